import math

import numpy as np
import pytest

from tests.support.mini_football import GRID, SHAPE, left, right
from vision.mini_football.gridiron import Man
from vision.mini_football.pivots import Pivots

FREE, BLOCKER, BLOCKED, OTHER = right(30), right(40, 60), left(40, 60), right(30, -80)
STOPPED = [Man(0, True, FREE), Man(1, True, BLOCKER), Man(2, False, BLOCKED), Man(3, True, OTHER)]


def pivoted(pose, angle, about_mm=0.0):
    """Turned about a point that far ahead of the base's middle."""
    x, y, was = pose
    now = was + angle
    return x + about_mm * (math.cos(was) - math.cos(now)), y + about_mm * (math.sin(was) - math.sin(now)), now


def breaches(poses, most=11, exempt=(), frozen=None, fallen=None):
    resumed = [Man(m.number, m.dark, poses.get(m.number, m.pose), fallen=m.number == fallen) for m in STOPPED]
    return {it.after.number: it.text for it in Pivots(STOPPED, resumed, GRID).breaches(most, exempt, frozen)}


def test_a_free_man_may_be_turned_about_any_point_along_his_base():
    rng = np.random.default_rng(0)
    for angle, share in rng.uniform((-3, -0.5), (3, 0.5), (50, 2)):
        assert breaches({0: pivoted(FREE, angle, share * SHAPE.length)}) == {}


def test_a_man_who_is_moved_is_flagged_unless_he_is_the_passer_or_the_returner():
    assert breaches({0: right(30, 20)}) == {0: "moved 20 mm, and not just turned"}
    assert breaches({0: right(30, 20)}, exempt={0}) == breaches({0: right(30, 3)}) == {}


def test_an_engaged_man_may_not_be_turned():
    assert breaches({2: pivoted(BLOCKED, 0.6)}) == {2: "turned while engaged"}


@pytest.mark.parametrize(("most", "flagged"), [(2, []), (1, [0, 3])])
def test_a_side_may_turn_only_so_many(most, flagged):
    assert sorted(breaches({0: pivoted(FREE, 0.6), 3: pivoted(OTHER, -1)}, most)) == flagged


def test_without_turn_and_burn_the_receiver_stays_as_he_is():
    assert breaches({0: pivoted(FREE, 0.6)}, frozen=0) == {0: "turned after his catch"}


def test_a_man_knocked_over_by_a_hand_is_noticed():
    assert breaches({}, fallen=3) == {3: "knocked over"}
