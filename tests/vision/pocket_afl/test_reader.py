"""Reading dice in single pictures."""

import cv2
import numpy as np
import pytest

from tests.vision.pocket_afl.staging import BODIES, FELT, WOOD, Cube, Hand, picture
from training.dice.jumbles import jumble
from training.dice.scenes import photograph, render_scene
from training.dice.surfaces import surface
from vision.pocket_afl.layouts import LAYOUTS
from vision.pocket_afl.moment import read_moment
from vision.pocket_afl.reader import DiceReader
from vision.sources.frame import Frame

READER = DiceReader()
UNSEEN_SEED = 987
"""Training uses low seeds."""


def row_of_six(side_px=32, gap=1.7, **look):
    cubes = [
        Cube((side_px * (gap * face - 0.4), side_px * 1.5), face, side_px=side_px, **{"spin": face * 0.4} | look)
        for face in range(1, 7)
    ]
    return cubes, (round(side_px * (gap * 6 + 1)), side_px * 3)


def faces(image):
    return [die.face for die in READER.read(image)]


@pytest.mark.parametrize("colour", BODIES)
def test_every_face_and_the_colour_are_read(colour):
    cubes, size = row_of_six(colour=colour)
    dice = READER.read(picture(cubes, WOOD, size))
    assert [(die.face, die.colour, len(die.pips)) for die in dice] == [(n, colour, n) for n in range(1, 7)]
    tops = [np.add(cube.xy, np.multiply(cube.lean, cube.side_px / 2)) for cube in cubes]
    assert np.array([die.px for die in dice]) == pytest.approx(np.array(tops), abs=2.5)


@pytest.mark.parametrize(
    "look",
    [
        pytest.param({"side_px": 22}, id="tiny"),
        pytest.param({"gap": 1.0, "spin": 0.0}, id="touching"),
        pytest.param({"lean": (0.4, 0.3)}, id="side faces"),
        pytest.param({"lean": (0.0, -0.72)}, id="low camera"),
        pytest.param({"lean": (0.0, -0.85), "side_px": 44}, id="very low camera"),
        pytest.param({"six_spread": (0.28, 0.5)}, id="narrow six"),
        pytest.param({"six_spread": (0.48, 0.41), "spin": 0.8}, id="crowded six"),
        pytest.param({"colour": "red", "clarity": 0.9}, id="translucent"),
    ],
)
def test_awkward_dice_are_read(look):
    cubes, size = row_of_six(**look)
    assert faces(picture(cubes, FELT, size)) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("face", [1, 6])
def test_a_close_up_is_one_die(face):
    assert faces(picture([Cube((200, 200), face, side_px=260)], size=(400, 400))) == [face]


def test_a_white_die_under_a_warm_lamp_is_still_white():
    image = picture([Cube((60, 60), 3), Cube((140, 60), 3, "yellow")], size=(200, 120)) * (0.55, 0.8, 1.0)
    assert [die.colour for die in READER.read(image.astype(np.uint8))] == ["white", "yellow"]


def test_random_scenes_are_mostly_read_and_hardly_ever_misread():
    rng, outcomes = np.random.default_rng(UNSEEN_SEED), []
    for scene in (render_scene(rng) for _ in range(40)):
        if scene.upright:
            continue
        found = READER.read(scene.picture)
        for true in (die for die in scene.dice if die.face in LAYOUTS):
            face = next((die.face for die in found if die.sides_from(true.centre) < 0.4), None)
            outcomes.append(None if face is None else face == true.face)
    assert outcomes.count(True) >= 0.7 * len(outcomes), "some are rendered too dark, worn or blurred to read"
    assert outcomes.count(False) <= 0.01 * len(outcomes)


def test_cluttered_tables_hold_no_dice():
    rng = np.random.default_rng(UNSEEN_SEED)
    seen = [face for _ in range(20) for face in faces(photograph(rng, surface(rng, 240, 30), 30))]
    assert seen in ([], [None]), "a lettered tile may pass for a word die, but nothing is given a number"


def test_heaps_of_other_things_hardly_ever_hold_dice():
    rng = np.random.default_rng(UNSEEN_SEED)
    assert sum(any(faces(photograph(rng, jumble(rng, 176), 25))) for _ in range(30)) <= 1


@pytest.mark.parametrize("ink", [(20, 20, 20), (235, 235, 235)], ids=["dark", "pale"])
@pytest.mark.parametrize("face", [1, 2, 3, 4])
def test_dust_that_lies_like_pips_is_not_a_die(face, ink):
    image = picture([], WOOD, (120, 120))
    for column, row in LAYOUTS[face]:
        cv2.circle(image, (60 + 9 * column, 60 + 9 * row), 1, ink, -1, cv2.LINE_AA)
    assert faces(image) == []


@pytest.mark.parametrize("size", [(1, 1), (9, 400), (320, 240)])
def test_a_blank_picture_of_any_size_holds_no_dice(size):
    assert faces(np.zeros((*size, 3), np.uint8)) == []


def test_a_hand_is_not_a_die():
    assert faces(picture([Hand((300, 40))])) == []


def glared():
    image = picture([Cube((60, 60), 5, "blue", side_px=40)], size=(120, 120))
    return cv2.circle(image, (62, 58), 17, (255, 255, 255), -1, cv2.LINE_AA)


def test_a_face_lost_in_glare_is_not_given_a_number():
    assert not any(faces(glared()))


def test_reading_a_box_gives_only_its_dice_in_the_pictures_own_pixels():
    image = picture([Cube((100, 100), 2), Cube((400, 200), 5)])
    (die,) = READER.read(image, box=(350, 150, 450, 250))
    assert die.face == 5
    assert die.px == pytest.approx((400, 198), abs=2)


def test_the_frames_of_one_rest_give_each_die_once():
    frames = [Frame(picture([Cube((60, 60), 5)], size=(120, 120)), t) for t in (0.0, 0.1, 0.2)]
    assert [die.face for die in read_moment(READER, frames)] == [5]
