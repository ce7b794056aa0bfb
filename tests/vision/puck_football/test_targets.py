import math

import numpy as np
import pytest

from tests.support.puck_football import BOARD
from vision.puck_football.observations import Defender, Fault, Puck, Reading
from vision.puck_football.placement import misplacements
from vision.puck_football.targets import FARTHEST_MARGIN_MM, call_puck, end_named


def call(x, y, reach=7.0, toward=None, **more):
    measured = {"sigma": 0.2, "angle": 0, "on_surface": True, "height": 10, "reach_sigma": 0.0} | more
    return call_puck(BOARD, Puck(px=(0, 0), x=x, y=y, reach=reach, **measured), toward and end_named(BOARD, toward))


@pytest.mark.parametrize(
    ("xy", "reading", "margin"),
    [
        ((1128, 280), Reading("pass", "gain", 12), 2.5),
        ((1128, 340), Reading("pass", "miss"), 2.5),
        ((1128, 400), Reading("pass", "penalty", -15, loss_of_down=True), 2.5),
        ((1128, 10), Reading("run", "fumble"), 2.5),
        ((926, 60), Reading("run", "short"), 4),
        ((1129, 235), Reading("kick", "ring", punt=50, field_goal=45), 9.87),
        ((1216, 60), Reading("run", "hanger"), 3),
        ((1211, 60), Reading("run", "miss"), 2),
        ((4, 60), Reading("pass", "hanger"), 3),
    ],
)
def test_a_puck_is_worth_what_lies_under_its_crosshair(xy, reading, margin):
    ruled = call(*xy)
    assert (ruled.reading, ruled.margin, ruled.close) == (reading, pytest.approx(margin, abs=0.01), False)


def test_dead_on_a_line_the_target_inside_it_counts_and_the_other_is_offered():
    ruled = call(1128, 277.5)
    assert (ruled.reading.yards, ruled.runner_up.result, ruled.close) == (12, "miss", True)


def test_a_hanger_goes_by_the_crosshairs_tips_so_by_its_angle():
    assert call(1214, 60, reach=7).reading.result == "hanger"
    assert call(1214, 60, reach=7 / math.sqrt(2)).reading.result == "miss"


def test_a_crosshair_of_doubtful_angle_makes_a_hanger_close():
    assert (call(1214, 60).close, call(1214, 60, reach_sigma=0.6).close) == (False, True)


def test_behind_the_kicking_rings_it_does_not_matter_whether_the_puck_hangs():
    ruled = call(1213.1, 205)
    assert (ruled.reading, ruled.close) == (Reading("kick", "hanger"), False)


def test_a_hanger_on_the_edge_of_the_kicking_lane_is_close():
    ruled = call(1217, 139.8)
    assert (ruled.reading, ruled.runner_up, ruled.close) == (Reading("run", "hanger"), Reading("kick", "hanger"), True)


def test_a_tilted_puck_is_not_a_hanger():
    assert call(1223, 60, on_surface=False, tilted=True).reading == Reading("run", "miss")


def test_a_puck_that_never_left_its_own_half_is_short_of_the_end_it_was_slid_toward():
    ruled = call(500, 60, toward="blue")
    assert (ruled.toward, ruled.reading, ruled.margin) == ("blue", Reading("run", "short"), FARTHEST_MARGIN_MM)


def test_no_move_within_the_margin_changes_what_a_puck_is_worth():
    def worth(reading):
        stray = reading.result == "miss" or (reading.lane, reading.result) == ("kick", "hanger")
        return "miss" if stray else "short" if reading.result == "short" else reading

    chance = np.random.default_rng(0)
    for x, y, turn in chance.uniform((900, 0, 0), (1220, 410, 2 * np.pi), (200, 3)):
        ruled = call(x, y)
        step = max(0, ruled.margin - 0.02)
        assert worth(call(x + step * math.cos(turn), y + step * math.sin(turn)).reading) == worth(ruled.reading)


@pytest.mark.parametrize(
    ("xy", "faults"),
    [
        ((914, 200), []),
        ((915.5, 200), []),
        ((920, 200), [(Fault.PAST_GOAL_LINE, 5)]),
        ((300, 200), [(Fault.PAST_GOAL_LINE, 5)]),
        ((880, 18), []),
        ((880, 401), [(Fault.OFF_GRASS, 6)]),
    ],
    ids=["short", "within-doubt", "over-blue", "over-red", "past-the-sideline", "overhanging"],
)
def test_a_defender_stands_wholly_on_the_grass(xy, faults):
    found = misplacements(BOARD, [Defender(px=(0, 0), x=xy[0], y=xy[1], sigma=0.3)])
    assert [(wrong.fault, wrong.by_mm) for wrong in found] == faults
