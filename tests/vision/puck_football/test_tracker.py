import random
from itertools import chain

import cv2
import numpy as np
import pytest

from tests.support.puck_football import (
    BLACK,
    BLUE_HOME,
    CAMERA,
    GRASS,
    PASS_12,
    RED_HOME,
    TABLE,
    WHITE,
    Play,
    defender,
    puck,
    stage,
)
from tests.support.render import knocked
from vision.observation import Activity
from vision.puck_football.finder import PieceFinder
from vision.puck_football.observations import Ending, Fault, Reading
from vision.puck_football.pucks import PuckFinder
from vision.puck_football.resting import StandingDefenders
from vision.puck_football.slides import OpenSlide
from vision.puck_football.tracker import SlideTracker
from vision.scene.movers import MotionDetector
from vision.sources.frame import Frame

TWELVE_YARDS = Reading("pass", "gain", 12)


def slides_in(frames):
    tracker = SlideTracker(TABLE)
    return [*(slide for frame in frames for slide in tracker.feed(frame)), *tracker.finish()]


def assert_the_pass(slides, rest_t=None):
    [slide] = slides
    assert (slide.toward, slide.ending, slide.call.reading) == ("blue", Ending.MEASURED, TWELVE_YARDS)
    assert (slide.puck.x, slide.puck.y) == pytest.approx(PASS_12, abs=0.8)
    if rest_t:
        assert slide.t == pytest.approx(rest_t, abs=0.25)


@pytest.fixture(scope="module")
def plain():
    play = Play().play("red", PASS_12)
    return play, list(play.film())


def test_a_slide_is_one_observation_timed_at_its_rest(plain):
    play, frames = plain
    slides = slides_in(frames)
    assert_the_pass(slides, play.rests[0])
    assert (slides[0].late_mm, slides[0].defenders) == (0, ())
    assert slides[0].aimed_s == pytest.approx(1.2, abs=0.3)


def test_the_tracker_says_what_it_is_waiting_for(plain):
    tracker, seen = SlideTracker(TABLE), []
    for frame in plain[1]:
        tracker.feed(frame)
        seen += [tracker.activity] * (seen[-1:] != [tracker.activity])
    assert seen == [Activity.WAITING, Activity.HAND, Activity.MOVING, Activity.WAITING]
    assert [piece.kind for piece in tracker.pieces] == ["puck"]


def test_the_pieces_to_draw_are_found_without_the_search_that_would_hold_up_live_frames(monkeypatch):
    monkeypatch.setattr(PuckFinder, "find", lambda *_: pytest.fail("searched in full"))
    for solids, kinds in (([], []), ([puck(PASS_12)], ["puck"])):
        tracker, image = SlideTracker(TABLE), stage().render(solids)
        for index in range(20):
            tracker.feed(Frame(image, index / 30, index))
        assert [piece.kind for piece in tracker.pieces] == kinds


def test_a_fast_puck_is_not_searched_for_when_the_camera_repeats_a_frame(plain, monkeypatch):
    play, frames = plain
    stuck = next(frame for frame in frames if frame.t > play.rests[0] - 0.5)
    frames = [Frame(stuck.bgr, frame.t, frame.index) if 0 < frame.t - stuck.t < 0.11 else frame for frame in frames]
    look, looked_t = OpenSlide.look, []
    monkeypatch.setattr(OpenSlide, "look", lambda *given: looked_t.append(given[1].t) or look(*given))
    assert_the_pass(slides_in(frames))
    assert min(looked_t) > play.rests[0] - 0.2


@pytest.mark.parametrize("saturation", [0.3, 0.0])
def test_pale_footage_loses_no_slide(plain, saturation):
    def paled(frame):
        grey = cv2.cvtColor(frame.grey, cv2.COLOR_GRAY2BGR)
        return Frame(cv2.addWeighted(frame.bgr, saturation, grey, 1 - saturation, 0), frame.t, frame.index)

    assert_the_pass(slides_in(map(paled, plain[1])))


def test_a_flickering_lamp_loses_no_slide(plain):
    def banded(frame):
        bands = 1 + 0.1 * np.sin(np.arange(frame.size[1]) / 25 + 2.1 * frame.index, dtype=np.float32)
        return Frame(cv2.convertScaleAbs(frame.bgr * bands[:, None, None]), frame.t, frame.index)

    assert_the_pass(slides_in(map(banded, plain[1])))


@pytest.mark.parametrize(
    "look",
    [{"cap": GRASS, "rim": (50, 95, 45)}, {"cap": BLACK, "rim": BLACK}, {"cap": WHITE, "windowed": False}],
    ids=["green", "black", "solid"],
)
def test_a_puck_of_any_colour_and_make_is_followed(look):
    assert_the_pass(slides_in(Play(**look).play("red", PASS_12, aim_s=0).film()))


def test_a_recording_that_ends_as_the_puck_runs_is_unsure(plain):
    play, frames = plain
    [slide] = slides_in(frame for frame in frames if frame.t < play.rests[0] - 0.3)
    assert (slide.ending, slide.call.close) == (Ending.LOST, True)


@pytest.mark.parametrize("lift", [0, 40], ids=["dragged", "lifted"])
def test_a_carried_puck_is_no_slide(lift):
    play = Play().reach("red").carry("red", (600, 280), 0.4, lift).carry("red", (900, 250), 0.4)
    assert slides_in(play.withdraw("red").wait(0.8).film()) == []


def test_a_hand_hovering_over_a_measured_puck_is_no_second_slide():
    play = Play().play("red", PASS_12, aim_s=0).hover("blue").wait(2).withdraw("blue").wait(0.8)
    assert_the_pass(slides_in(play.film()), play.rests[0])


def test_a_puck_that_stops_under_a_hovering_hand_is_measured_once_it_has_gone():
    play = Play().reach("red").slide("red", PASS_12).wait(-0.45).hover("blue").wait(2).withdraw("blue").wait(1.2)
    [slide] = slides_in(play.film())
    assert (slide.call.reading, slide.t) == (TWELVE_YARDS, pytest.approx(play.rests[0], abs=0.4))


def test_a_puck_picked_up_before_it_was_measured_is_not_guessed():
    play = Play().reach("red").slide("red", PASS_12).wait(-0.4).hover("blue").wait(0.1)
    play.carry("blue", (1540, 205), 0.3, lift=20).wait(1.5)
    [slide] = slides_in(play.film())
    assert (slide.ending, slide.puck, slide.call.close) == (Ending.LOST, None, True)


def test_a_puck_moved_as_it_stopped_is_not_called_where_it_was_put():
    play = Play().reach("red").slide("red", PASS_12).wait(-0.3).reach("blue").carry("blue", (1176, 307), 0.25)
    [slide] = slides_in(play.withdraw("blue").wait(1.6).film())
    assert slide.ending is not Ending.MEASURED or slide.call.reading == TWELVE_YARDS


def test_a_return_slide_is_seen_with_its_direction_and_its_haste():
    play = Play().play("red", PASS_12).reach("blue").slide("blue", RED_HOME).wait(0.4)
    there, back = slides_in(play.film())
    assert (there.toward, back.toward, back.earlier[0].toward) == ("blue", "red", "blue")
    assert back.aimed_s < 0.6 < there.aimed_s


def test_a_puck_in_the_trough_is_a_miss():
    [slide] = slides_in(Play(BLUE_HOME).play("blue", (-28, 90), aim_s=0).wait(1.2).film())
    assert (slide.toward, slide.call.reading, slide.call.close) == ("red", Reading("pass", "miss"), False)


def test_a_late_release_is_measured():
    [slide] = slides_in(Play().play("red", PASS_12, aim_s=0, push_mm=330).film(fps=30))
    assert slide.release[0] == pytest.approx(530, abs=45)
    assert slide.late_mm > 80


def test_defenders_are_counted_and_placed_at_the_release():
    [slide] = slides_in(Play(defenders=[(880, 80), (925, 200)]).play("red", PASS_12, aim_s=0).film())
    assert sorted(round(defender.x) for defender in slide.defenders) == [880, 925]
    [wrong] = slide.misplaced
    assert (wrong.fault, wrong.by_mm) == (Fault.PAST_GOAL_LINE, pytest.approx(10, abs=1))


@pytest.mark.parametrize(
    ("stop", "scattered"), [((905, 270), (1130, 370)), ((1032, 230), (990, 390))], ids=["head-on", "glancing"]
)
def test_a_puck_that_hits_a_defender_is_called_where_it_stops(stop, scattered):
    play = Play(defenders=[(900, 318)]).reach("red").slide("red", (975, 300)).rebound(stop, scattered).wait(1.5)
    [slide] = slides_in(play.film())
    assert (slide.ending, slide.misplaced) == (Ending.MEASURED, ())
    assert (slide.puck.x, slide.puck.y, slide.t) == pytest.approx((*stop, play.rests[0]), abs=0.6)


def test_something_small_that_moves_first_does_not_hide_the_puck():
    """As the parts of a hand do, once it has lain still long enough to pass for the table."""
    play = Play().play("red", PASS_12, aim_s=0.4)
    frames = stage().film(lambda t: [*play(t), defender((20 + 170 * min(t, 1.45), 60))], play.t, 15, blur_steps=3)
    assert_the_pass(slides_in(frames), play.rests[0])


def test_a_hand_that_rests_a_long_while_before_the_slide_is_no_event():
    play = Play().play("red", PASS_12, aim_s=4)
    assert_the_pass(slides_in(play.film()), play.rests[0])


@pytest.mark.parametrize("after_s", [0.5, 1.7, 2.1], ids=["aiming", "sliding", "stopping"])
def test_a_lamp_going_off_is_no_event_and_hides_none(plain, after_s):
    play, frames = plain
    dimmed = (Frame(cv2.multiply(frame.bgr, (0.55, 0.45, 0.4, 0)), frame.t, frame.index) for frame in frames)
    assert_the_pass(
        slides_in(dim if dim.t > after_s else lit for lit, dim in zip(frames, dimmed, strict=True)), play.rests[0]
    )


@pytest.mark.parametrize("after_s", [0.6, 1.8], ids=["aiming", "sliding"])
def test_a_knocked_camera_is_corrected_before_the_call(plain, after_s):
    play, frames = plain
    after = play.film(start_t=after_s, on=stage(knocked(CAMERA)))
    assert_the_pass(slides_in(chain(frames[: round(15 * after_s)], after)), play.rests[0])


def test_a_covered_lens_is_no_slide_and_play_goes_on_after_it(plain):
    _, frames = plain
    pictures = [frames[0].bgr] * 3 + [frames[0].bgr // 30] * 10 + [frame.bgr for frame in frames]
    assert_the_pass(slides_in(Frame(picture, index / 15, index) for index, picture in enumerate(pictures)))


def test_a_spare_puck_in_the_trough_is_not_taken_for_the_played_one():
    play = Play(defenders=[(880, 80)]).play("red", PASS_12, aim_s=0)
    spare = puck((600, TABLE.board.size[1] + 30))
    assert_the_pass(slides_in(stage().film(lambda t: [*play(t), spare], play.t, 15, blur_steps=3)), play.rests[0])


@pytest.mark.parametrize("seed", range(6))
def test_a_slide_whose_frames_are_cut_out_is_accounted_for_by_where_the_puck_lies(plain, seed):
    play, frames = plain
    chance = random.Random(seed)
    start, end = chance.uniform(0.2, play.rests[0] - 1.3), play.rests[0] + chance.uniform(0, 0.1)
    kept = [frame for frame in frames if not start < frame.t < end]
    kept += [Frame(kept[-1].bgr, kept[-1].t + step / 15) for step in range(1, 10)]
    spliced = [Frame(frame.bgr, index / 15, index) for index, frame in enumerate(kept)]
    [slide] = slides_in(spliced if seed % 2 else kept)
    assert (slide.ending, slide.toward, slide.call.reading) == (Ending.UNSEEN, "blue", TWELVE_YARDS)


def test_a_puck_found_far_off_the_course_of_the_slide_is_not_sure(plain):
    play, frames = plain
    elsewhere = stage().render([puck((1050, 60))])
    frames = [frame if frame.t < play.rests[0] - 0.1 else Frame(elsewhere, frame.t, frame.index) for frame in frames]
    frames += [Frame(elsewhere, frames[-1].t + step / 15) for step in range(1, 20)]
    [slide] = slides_in(frames)
    assert slide.ending is Ending.UNCOVERED


def test_a_puck_that_stops_but_cannot_be_made_out_is_placed_roughly(plain, monkeypatch):
    monkeypatch.setattr(PuckFinder, "_best", lambda *_: None)
    _, frames = plain
    [slide] = slides_in([*frames, *(Frame(frames[-1].bgr, frames[-1].t + step / 15) for step in range(1, 20))])
    assert (slide.ending, slide.path[-1]) == (Ending.STOPPED, pytest.approx(PASS_12, abs=12))


@pytest.mark.parametrize("stays_s", [0.2, 2], ids=["briefly", "until it passes for the table"])
def test_a_slide_under_someone_who_leans_over_is_noticed_before_it_is_carried_back(stays_s):
    before, after = (stage().render([puck(xy)]) for xy in (RED_HOME, PASS_12))

    def frame(index):
        t = index / 15
        rows = round(np.interp(t, [0.1, 0.5, 0.5 + stays_s, 0.9 + stays_s], [448, 235, 235, 448]))
        picture = (before if t < 0.6 else after).copy()
        picture[rows:] = (140, 60, 150)
        return Frame(picture, t, index)

    [slide] = slides_in(map(frame, range(round(15 * (2.2 + stays_s)))))
    assert (slide.toward, slide.call.reading) == ("blue", TWELVE_YARDS)
    assert slide.ending in (Ending.CARRIED, Ending.UNSEEN)


def test_a_puck_moved_among_the_targets_where_it_stopped_is_nothing_new():
    play = Play().play("red", PASS_12, aim_s=0).reach("blue").carry("blue", BLUE_HOME, 0.3).withdraw("blue").wait(1.3)
    assert_the_pass(slides_in(play.film()))


def test_a_defender_that_was_taken_for_the_puck_is_counted_the_next_time():
    frame, finder = Frame(stage().render([defender((880, 80))])), PieceFinder(TABLE)
    motion = MotionDetector(TABLE.board.size, 44, 5, CAMERA, frame).motion(frame)
    standing = StandingDefenders()
    assert standing.count(finder, frame, motion, (880, 80)) == ()
    assert [round(each.x) for each in standing.count(finder, frame, motion, RED_HOME)] == [880]
