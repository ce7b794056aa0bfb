import pytest

from tests.support.mini_football import SHAPE, TABLE, Actor, burst, film, right
from vision.mini_football.touches import HandLog

POSES = [right(30, -100), right(30, 80)]


def touched(actors, covers, seconds=2):
    log = HandLog(TABLE)
    for frame in film(actors, seconds, covers=covers):
        log.add(frame, moving=True)
    return [touch.numbers for touch in log.touches(burst(*actors, end=0).start, SHAPE.length, seconds, as_stopped=True)]


def arm_to(pose, bare=range(55, 400, 20)):
    x, y, _ = pose
    return [(x, y + 6, 9), (x, y + 20, 9), *((x, y + along, 30) for along in bare)]


@pytest.mark.parametrize("bare", [range(55, 400, 20), [*range(55, 170, 20), *range(270, 400, 20)]])
def test_a_finger_is_found_even_where_a_cuff_of_the_fields_colour_parts_it_from_the_arm(bare):
    actors = [Actor(True, {0: pose}) for pose in POSES]
    assert touched(actors, lambda t: arm_to(POSES[0], bare) if 0.2 < t < 0.8 else ()) == [(0,)]
