import cv2
import numpy as np
import pytest

from tests.support.mini_football import SHAPE, SKIN, TABLE, Actor, burst, film, pixel, right
from vision.mini_football.touches import HandLog
from vision.sources.frame import Frame

POSES = [right(30, -100), right(30, 80)]


def touched(actors, covers, altered=lambda frame: frame, seconds=2):
    log = HandLog(TABLE)
    for frame in film(actors, seconds, covers=covers):
        log.add(altered(frame), moving=True)
    return [touch.numbers for touch in log.touches(burst(*actors, end=0).start, SHAPE.length, seconds, as_stopped=True)]


def arm_to(pose, bare=range(55, 400, 20)):
    x, y, _ = pose
    return [(x, y + 6, 9), (x, y + 20, 9), *((x, y + along, 30) for along in bare)]


@pytest.mark.parametrize("bare", [range(55, 400, 20), [*range(55, 170, 20), *range(270, 400, 20)]])
def test_a_finger_is_found_even_where_a_cuff_of_the_fields_colour_parts_it_from_the_arm(bare):
    actors = [Actor(True, {0: pose}) for pose in POSES]
    assert touched(actors, lambda t: arm_to(POSES[0], bare) if 0.2 < t < 0.8 else ()) == [(0,)]


def test_an_arm_that_shows_only_against_the_field_still_has_a_fingertip():
    reach = round(TABLE.board.size[1] - POSES[0][1]) - 55
    actors = [Actor(True, {0: pose}) for pose in POSES]
    assert touched(actors, lambda t: arm_to(POSES[0], [*range(55, reach, 20), reach]) if 0.2 < t < 0.8 else ()) == [
        (0,)
    ]


def test_fingers_over_printing_of_their_own_hue_are_not_taken_for_shade():
    def tinted(frame):
        image, skin = frame.bgr.copy(), (frame.bgr == SKIN).all(-1)
        cv2.circle(image, np.rint(pixel(POSES[0])).astype(int).tolist(), 45, SKIN, -1)
        image[skin] = np.multiply(SKIN, 0.6)
        return Frame(image, frame.t, frame.index)

    assert touched([Actor(True, {0: POSES[0]})], lambda t: arm_to(POSES[0]) if 0.2 < t < 0.8 else (), tinted) == [(0,)]
