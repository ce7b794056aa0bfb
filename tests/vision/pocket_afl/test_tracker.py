"""One observation a throw, and none for anything else that happens to a die."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.vision.pocket_afl.staging import WOOD, Cube, Hand, between, film, reaching, thrown
from vision.observation import Activity
from vision.pocket_afl.observations import Throw
from vision.pocket_afl.reader import DiceReader
from vision.pocket_afl.tracker import DiceTracker
from vision.sources.frame import Frame

READER = DiceReader()
FOUR = Cube((380, 150), 4)
SPARES = [Cube((90, 290), 2, "red"), Cube((560, 60), 6, "blue"), Cube((530, 200), 1, "yellow")]
SKINS = [(0.5, 0.62, 0.85), (0.14, 0.18, 0.28), (0.33, 0.46, 0.62)]


def throws_in(frames, tracker=None):
    tracker = tracker or DiceTracker(lambda: READER)
    return [throw for frame in frames for throw in tracker.feed(frame)] + list(tracker.finish())


def faces(throws):
    """A question about dice that were not seen thrown shows as a string."""
    return [
        sorted(each.die.face or 0 for each in throw.dice)
        if isinstance(throw, Throw)
        else f"{[die.face for die in throw.dice]}?"
        for throw in throws
    ]


@pytest.mark.parametrize("fps", [15, 24, 30, 60])
def test_a_throw_is_reported_once_and_promptly(fps):
    tracker = DiceTracker(lambda: READER)
    frames = film(lambda t: thrown(t, FOUR, 0.2), 1.8, fps)
    ((reported_t, throw),) = [(frame.t, throw) for frame in frames for throw in tracker.feed(frame)]
    assert faces([throw]) == [[4]]
    assert throw.t == pytest.approx(0.9, abs=0.1)
    assert reported_t <= 0.9 + 0.35
    assert not tracker.finish()


@pytest.mark.parametrize(("size", "side_px"), [((1920, 1080), 30), ((320, 240), 30), ((480, 848), 90)])
def test_any_size_of_picture_and_die_serves(size, side_px):
    cube = Cube((size[0] * 0.7, size[1] * 0.6), 5, "blue", side_px=side_px)
    assert faces(throws_in(film(lambda t: thrown(t, cube, 0.1), 1.2, size=size))) == [[5]]


@pytest.mark.parametrize("from_t", [0.3, 0.45, 0.6, 0.75, 0.9])
def test_a_quarter_second_of_dropped_frames_loses_no_throw(from_t):
    frames = (frame for frame in film(lambda t: thrown(t, FOUR, 0.2), 1.5) if not from_t < frame.t < from_t + 0.25)
    assert faces(throws_in(frames)) == [[4]]


def test_the_same_face_in_much_the_same_place_is_a_second_throw():
    def script(t):
        die = thrown(t, FOUR, 0.1) if t < 1.7 else thrown(t, replace(FOUR, xy=(388, 154)), 2.1)
        return [*die, *reaching(t, (380, 80), 1.6, 1.7)]

    assert faces(throws_in(film(script, 3.2))) == [[4], [4]]


def test_spare_dice_are_not_part_of_the_throw():
    (throw,) = throws_in(film(lambda t: [*SPARES, *thrown(t, FOUR, 0.5)], 1.7))
    assert faces([throw]) == [[4]]
    assert sorted(die.face for die in throw.spares) == [1, 2, 6]


def test_a_spare_die_that_is_bumped_is_not_part_of_the_throw():
    def script(t):
        return [Cube(between(t, (0.65, (400, 150)), (0.8, (422, 156))), 2), *thrown(t, FOUR, 0.2)]

    assert faces(throws_in(film(script, 1.5))) == [[4]]


def test_dice_thrown_together_are_one_throw():
    def script(t):
        return [*thrown(t, FOUR, 0.1, 0.6), *thrown(t, Cube((500, 280), 3, "red"), 0.1, 1.1, origin=(-30, 220))]

    assert faces(throws_in(film(script, 1.8))) == [[3, 4]]


@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize(
    "grip", [(0, -70), (0, -6), (-30, -30)], ids=["hidden", "at the fingertips", "between fingers"]
)
def test_a_die_carried_in_and_set_down_is_no_throw(skin, grip):
    def script(t):
        hands = reaching(t, tuple(np.add(FOUR.xy, grip)), 0.6, 0.9, skin=skin)
        carried = [replace(FOUR, xy=tuple(np.subtract(hand.tip, grip))) for hand in hands]
        return [*(carried if t < 0.6 else [FOUR]), *hands]

    tracker = DiceTracker(lambda: READER)
    unseen_hand = skin == SKINS[2] and grip == (0, -70)  # It is the shade of the table, and hides the die.
    assert faces(throws_in(film(script, 1.8, cloth=WOOD), tracker)) in ([], ["[4]?"] * unseen_hand)
    assert [die.face for die in tracker.pieces] == [4]


@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize("slides_px", [0, 90], ids=["pushed", "flicked"])
def test_a_nudged_die_is_no_throw(skin, slides_px):
    def script(t):
        tip = between(t, (0.1, (380, 420)), (0.5, (380, 266)), (0.7, (380, 226)), (0.8, (380, 226)), (1.2, (380, 420)))
        xy = between(t, (0.5, (380, 250)), (0.7, (380, 210)), (1.0, (380, 210 - slides_px)))
        return [replace(FOUR, xy=xy), Hand(tip, skin)]

    assert throws_in(film(script, 1.7, cloth=WOOD)) == []


@pytest.mark.parametrize("skin", SKINS)
def test_a_die_covered_and_uncovered_is_not_thrown_again(skin):
    def script(t):
        return [*thrown(t, FOUR, 0.1), *reaching(t, (380, 40), 1.6, 2.2, skin=skin)]

    assert faces(throws_in(film(script, 3.1, cloth=WOOD))) == [[4]]


def test_a_hand_that_keeps_moving_does_not_hold_up_the_call():
    tracker = DiceTracker(lambda: READER)
    frames = film(lambda t: [*thrown(t, FOUR, 0.2), Hand((130 + 30 * np.sin(9 * t), 220))], 1.3)
    assert faces(throw for frame in frames for throw in tracker.feed(frame)) == [[4]]
    assert tracker.activity is Activity.HAND


def test_a_lamp_going_off_is_no_event_and_play_goes_on():
    dimming = np.linspace(0.25, 0.6, 640)[None, :, None]
    frames = film(lambda t: [*SPARES, *thrown(t, FOUR, 1.2)], 2.4)
    dimmed = (Frame(np.uint8(f.bgr * dimming), f.t, f.index) if f.t > 0.4 else f for f in frames)
    assert faces(throws_in(dimmed)) == [[4]]


def test_a_shaking_then_knocked_camera_adds_no_throw():
    rng = np.random.default_rng(3)

    def shaken(frame):
        shift = np.column_stack([np.eye(2), rng.normal(0, 0.25, 2) + (frame.t > 1.5) * np.array([60, 25])])
        return Frame(cv2.warpAffine(frame.bgr, shift, frame.size, borderMode=cv2.BORDER_REFLECT), frame.t, frame.index)

    assert faces(throws_in(map(shaken, film(lambda t: [*SPARES, *thrown(t, FOUR, 0.2)], 2.2)))) == [[4]]


@pytest.mark.parametrize("level", [0, 12, 255], ids=["covered lens", "dark room", "dazzled"])
def test_a_camera_that_sees_nothing_for_a_while_adds_no_throw(level):
    rng = np.random.default_rng(5)

    def blinded(frame):
        grain = rng.normal(level, 2 + level % 255, frame.grey.shape).clip(0, 255).astype(np.uint8)
        return Frame(cv2.merge([grain] * 3), frame.t, frame.index) if 0.3 < frame.t < 1.3 else frame

    tracker = DiceTracker(lambda: READER)
    assert faces(throws_in(map(blinded, film(lambda t: [*SPARES, *thrown(t, FOUR, 1.8)], 3)), tracker)) == [[4]]
    assert sorted(die.face for die in tracker.pieces) == [1, 2, 4, 6]


def test_a_die_that_leaves_the_table_is_no_throw():
    assert throws_in(film(lambda t: thrown(t, Cube((760, 200), 3), 0.1), 1.4)) == []


def test_a_die_that_cannot_be_read_is_reported_without_a_face():
    (throw,) = throws_in(film(lambda t: thrown(t, replace(FOUR, blank=True), 0.1), 1.3))
    assert [each.die.face for each in throw.dice] == [None]


@pytest.mark.parametrize(
    ("lean", "neighbour", "cocked"),
    [((0.0, -0.15), (418, 150), False), ((-0.5, -0.1), (418, 150), True), ((-0.4, -0.1), (480, 150), False)],
    ids=["flat", "leaning on a die", "a slight lean on nothing"],
)
def test_a_die_that_leans_unlike_the_others_is_cocked(lean, neighbour, cocked):
    flat = [Cube((300, 240), 2, "red"), Cube(neighbour, 6, "blue", spin=0)]
    (throw,) = throws_in(film(lambda t: [*flat, *thrown(t, replace(FOUR, lean=lean), 0.1)], 1.3))
    assert [each.cocked for each in throw.dice] == [cocked]


def test_a_die_that_stops_just_before_the_recording_does_counts():
    assert faces(throws_in(film(lambda t: thrown(t, FOUR, 0.1), 0.96, fps=30))) == [[4]]


def test_a_die_still_tumbling_when_the_recording_stops_does_not():
    assert throws_in(film(lambda t: thrown(t, FOUR, 0.1), 0.6, fps=30)) == []


@pytest.mark.parametrize("seed", range(4))
def test_a_throw_whose_frames_are_cut_out_is_asked_about_and_the_others_are_called(seed):
    rng = np.random.default_rng(seed)
    shown, cut = rng.integers(1, 7, 3).tolist(), int(rng.integers(3))
    places = rng.permutation([(300, 120), (420, 90), (480, 250)]) + rng.uniform(-15, 15, (3, 2))
    cubes = [Cube(tuple(xy), face) for xy, face in zip(places, shown, strict=True)]

    def script(t):
        turn = min(int(t / 2), 2)
        lying = [cubes[turn - 1]] if turn and t % 2 < 0.4 else []
        fetching = reaching(t, np.add(cubes[turn - 1].xy, (0, -70)), 2 * turn + 0.4, 2 * turn + 0.4) if turn else []
        return [SPARES[0], *lying, *thrown(t, cubes[turn], 2 * turn + 0.8), *fetching]

    kept = [frame for frame in film(script, 6) if not 2 * cut < frame.t < 2 * cut + 1.6]
    spliced = [Frame(frame.bgr, index / 15, index) for index, frame in enumerate(kept)]
    wanted = [f"[{face}]?" if turn == cut else [face] for turn, face in enumerate(shown)]
    assert faces(throws_in(spliced if seed % 2 else kept)) == wanted


@pytest.mark.parametrize("skin", SKINS[:2])
def test_a_die_dropped_beside_a_hand_that_stays_is_a_throw(skin):
    def script(t):
        hand = reaching(t, (300 + 2 * np.sin(9 * t), 130), 0.4, 3, skin=skin)
        return [*thrown(t, FOUR, 0.5, 0.5, origin=(310, 150)), *hand]

    assert faces(throws_in(film(script, 1.6, cloth=WOOD))) == [[4]]


def test_a_die_that_rebounds_just_into_the_picture_is_a_throw():
    cube = Cube((300, 325), 3)
    assert faces(throws_in(film(lambda t: thrown(t, cube, 0.2, 0.4, origin=(290, 385)), 1.1))) == [[3]]


def test_a_die_thrown_before_the_last_has_stopped_is_a_throw_of_its_own():
    def script(t):
        return [*thrown(t, FOUR, 0.1, 1.0), *thrown(t, Cube((150, 280), 3, "red"), 0.85, 0.4, origin=(-30, 290))]

    throws = throws_in(film(script, 1.8))
    assert (faces(throws), [throw.hurried for throw in throws]) == ([[4], [3]], [True, True])


def test_a_die_that_shows_another_face_when_a_hand_leaves_it_is_asked_about():
    def script(t):
        return [FOUR if t < 0.7 else replace(FOUR, xy=(386, 156), face=2), *reaching(t, (380, 40), 0.5, 0.9)]

    assert faces(throws_in(film(script, 1.7))) == ["[2]?"]


@pytest.mark.parametrize("spot", [False, True], ids=["plain", "with a spot"])
def test_a_counter_that_is_slid_along_is_no_throw(spot):
    def with_counter(frame):
        image, (x, y) = frame.bgr.copy(), map(round, between(frame.t, (0.5, (380, 250)), (0.9, (380, 120))))
        cv2.circle(image, (x, y), 17, (225, 230, 235), -1, cv2.LINE_AA)
        cv2.circle(image, (x, y), 4, (30, 30, 30) if spot else (225, 230, 235), -1, cv2.LINE_AA)
        return Frame(image, frame.t, frame.index)

    frames = film(lambda t: [*SPARES, *reaching(t, (380, 266), 0.5, 0.5)], 1.4)
    assert not any(isinstance(face, list) and any(face) for face in faces(throws_in(map(with_counter, frames))))


def test_a_change_of_resolution_starts_afresh():
    larger = (Frame(cv2.resize(f.bgr, (800, 450)), f.t + 1, f.index) for f in film(lambda t: thrown(t, FOUR, 0.2), 1.3))
    assert faces(throws_in([*film(lambda t: SPARES, 0.5), *larger])) == [[4]]


@pytest.mark.parametrize(("away_s", "wanted"), [(4.5, ["[4]?"]), (1.2, [])], ids=["long enough to throw", "briefly"])
def test_a_die_that_is_taken_out_of_sight_and_comes_back_with_its_face_is_asked_about(away_s, wanted):
    back = replace(FOUR, xy=(250, 180))

    def script(t):
        lying = [FOUR] if t < 0.55 else [back] if t > 0.55 + away_s else []
        return [*lying, *reaching(t, (380, 80), 0.5, 0.6), *reaching(t, (250, 110), 0.5 + away_s, 0.8 + away_s)]

    assert faces(throws_in(film(script, 1.7 + away_s))) == wanted


def test_a_die_that_lies_long_under_a_hand_and_is_moved_aside_is_no_throw():
    def script(t):
        tip = between(t, (0.1, (420, 440)), (0.5, (380, 80)), (4.5, (380, 80)), (4.9, (280, 100)), (5.2, (280, 100)))
        hands = [Hand(tip)] if t < 5.2 else reaching(t, tip, 5.2, 5.2)
        return [replace(FOUR, xy=between(t, (4.5, FOUR.xy), (4.9, (280, 170)))), *hands]

    assert throws_in(film(script, 6.2)) == []
