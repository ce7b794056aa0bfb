import math
from dataclasses import replace

import numpy as np
import pytest

from tests.support.mini_football import GRID, LENGTH_YARDS, MIDDLE, SHAPE, YARD, Actor, burst, left, right
from vision.mini_football.bursts import FigureTrail
from vision.mini_football.carry import follow_carry
from vision.mini_football.gridiron import Man
from vision.mini_football.observations import CarryEnd

RUNNER = Actor(True, {0: right(30), 2: right(40)})


def carry(*actors, **more):
    return follow_carry([burst(*actors)], 0, GRID, **more)


def standing_beside(gap_mm, dark=False, **more):
    return Actor(dark, {0: left(34, SHAPE.width + gap_mm)}, **more)


def test_a_tackle_is_spotted_at_the_first_touch_however_long_the_board_runs_on():
    stop = carry(Actor(True, {0: right(30), 1: right(35), 2: right(38)}), Actor(False, {1: left(35), 2: left(38)})).stop
    assert (stop.end, stop.sure) == (CarryEnd.TACKLE, True)
    assert stop.moment.t == pytest.approx(1, abs=0.04)
    assert GRID.front(stop.carrier) == pytest.approx(35, abs=0.1)


@pytest.mark.parametrize(
    ("gap_mm", "end", "alternative"),
    [
        (0, CarryEnd.TACKLE, None),
        (0.5, CarryEnd.TACKLE, CarryEnd.STOPPED),
        (0.8, CarryEnd.STOPPED, CarryEnd.TACKLE),
        (1.5, CarryEnd.STOPPED, None),
    ],
)
def test_a_brush_is_a_tackle_a_close_call_or_a_miss(gap_mm, end, alternative):
    ran = carry(RUNNER, standing_beside(gap_mm))
    assert (ran.stop.end, ran.alternative and ran.alternative.end) == (end, alternative)


@pytest.mark.parametrize(
    ("gap_mm", "end", "alternative"),
    [(0.5, CarryEnd.TACKLE, None), (0.95, CarryEnd.TACKLE, CarryEnd.STOPPED), (1.2, CarryEnd.STOPPED, None)],
)
def test_two_who_stop_each_other_have_met_if_the_gap_is_within_its_doubt(gap_mm, end, alternative):
    runner = Actor(True, {0: right(30), 1: right(35), 2: right(36)})
    tackler = Actor(False, {0: left(40), 1: left(35 + gap_mm / YARD), 2: left(36 + gap_mm / YARD)})
    ran = carry(runner, tackler)
    assert (ran.stop.end, ran.alternative and ran.alternative.end) == (end, alternative)
    assert ran.stop.moment.t == pytest.approx(1 if end == CarryEnd.TACKLE else 2, abs=0.04)


def test_a_gap_that_closes_slowly_leaves_the_spot_less_sure():
    def slack_mm(gap_mm):
        beside = Actor(False, {0: right(30, SHAPE.width + gap_mm), 1: right(35, SHAPE.width)})
        return carry(RUNNER, beside).stop.slack_mm

    assert slack_mm(20) < 1.5 < 4 < slack_mm(1.5)


def test_the_touch_is_timed_between_frames():
    runner, tackler = (
        Actor(True, {0: right(20), 1.01: right(35), 2: right(40)}),
        Actor(False, {1.01: left(35), 2: left(40)}),
    )
    t, man = carry(runner, tackler).stop.exact
    assert (t, GRID.front(man)) == (pytest.approx(1.01, abs=0.005), pytest.approx(35, abs=0.1))


@pytest.mark.parametrize(("across", "doubted"), [(0, True), (60, False)])
def test_an_opponent_who_is_hidden_on_his_way_to_the_carrier_may_have_tackled_him(across, doubted):
    hidden = Actor(False, {0: left(41, across), 0.6: left(38, across), 0.65: None})
    ran = carry(RUNNER, hidden)
    assert (ran.stop.end, ran.alternative and ran.alternative.end) == (
        CarryEnd.STOPPED,
        CarryEnd.TACKLE if doubted else None,
    )


def test_a_team_mate_cannot_tackle():
    assert carry(RUNNER, standing_beside(0, dark=True)).stop.end == CarryEnd.STOPPED


@pytest.mark.parametrize(("falls_at", "end"), [(0, CarryEnd.STOPPED), (1.3, CarryEnd.STOPPED), (1.9, CarryEnd.TACKLE)])
def test_a_tackler_who_is_down_or_falls_in_the_act_makes_no_tackle(falls_at, end):
    assert carry(RUNNER, standing_beside(0, falls_at=falls_at)).stop.end == end


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize(("over_mm", "end"), [(0.5, CarryEnd.OUT_OF_BOUNDS), (-0.5, CarryEnd.STOPPED)])
def test_any_of_the_base_on_a_sideline_is_out(side, over_mm, end):
    across = side * (GRID.field.sidelines[1] - MIDDLE - SHAPE.width / 2 + over_mm)
    ran = carry(Actor(True, {0: right(30, across - side * 20), 2: right(40, across)}))
    assert (ran.stop.end, ran.alternative) == (end, None)


@pytest.mark.parametrize(
    ("yards", "end", "close"),
    [(100.1, CarryEnd.TOUCHDOWN, False), (99.99, CarryEnd.STOPPED, True), (99.9, CarryEnd.STOPPED, False)],
)
def test_any_of_the_base_on_the_goal_line_scores(yards, end, close):
    ran = carry(Actor(True, {0: right(95), 2: right(yards)}))
    assert (ran.stop.end, ran.alternative is not None) == (end, close)


def test_the_other_team_scores_at_the_other_end():
    ran = follow_carry([burst(Actor(True, {0: right(95), 2: right(101)}).mirrored())], 0, GRID.reversed)
    assert ran.stop.end == CarryEnd.TOUCHDOWN


@pytest.mark.parametrize(("back_mm", "end"), [(4, CarryEnd.TURNED_AROUND), (2, CarryEnd.STOPPED)])
def test_a_runner_who_heads_back_is_spotted_where_he_turned(back_mm, end):
    x, y, _ = right(35)
    ran = carry(Actor(True, {0: right(30), 1: (x, y, 1.58), 2: (x - back_mm, y + 20, 1.6)}))
    assert ran.stop.end == end
    assert end == CarryEnd.STOPPED or GRID.front(ran.stop.carrier) == pytest.approx(
        GRID.yards(x + SHAPE.width / 2), abs=0.1
    )


def test_being_pushed_back_is_not_turning_around():
    assert carry(Actor(True, {0: right(30), 1: right(35), 2: right(32)})).stop.end == CarryEnd.STOPPED


@pytest.mark.parametrize(("front", "end"), [(29.8, CarryEnd.COVERAGE_SACK), (30.2, CarryEnd.STOPPED)])
def test_a_passer_may_drop_back_until_his_whole_base_is_20_yards_deep(front, end):
    assert carry(Actor(True, {0: left(40), 2: left(front - LENGTH_YARDS)}), passing_from=50).stop.end == end


def test_a_carrier_who_falls_is_down_where_he_last_stood():
    stop = carry(Actor(True, RUNNER.moves, falls_at=1)).stop
    assert stop.end == CarryEnd.FALLEN
    assert GRID.front(stop.carrier) == pytest.approx(35, abs=0.2)


@pytest.mark.parametrize(("back_at", "end"), [(1.2, CarryEnd.STOPPED), (1.6, CarryEnd.LOST)])
def test_a_carrier_may_be_hidden_only_for_a_moment(back_at, end):
    assert carry(Actor(True, {0: right(30), 0.9: right(34), 1: None, back_at: right(36), 2: right(40)})).stop.end == end


def test_a_carry_runs_on_through_a_stoppage_in_which_he_is_pivoted():
    x, y, _ = right(40)
    runner = Actor(True, RUNNER.moves | {3: (x, y, -0.5), 5: (x + 10 * YARD, y - 30, -0.5)})
    ran = follow_carry([burst(runner), burst(runner, start=3, end=5)], 0, GRID)
    assert GRID.front(ran.stop.carrier) == pytest.approx(50, abs=0.2)


def test_smoothing_keeps_a_steady_run_and_one_odd_reading_is_no_fall():
    times = np.arange(30) / 30
    noise = np.random.default_rng(1).normal(0, 0.5, 30)
    men = [
        Man(0, True, (50 * t + off, 0, 0), fallen=i == 12) for i, (t, off) in enumerate(zip(times, noise, strict=True))
    ]
    trail = FigureTrail.smoothed(times.tolist(), men)
    assert np.std([man.pose[0] for man in trail.men] - 50 * times) < 0.7 * noise.std()
    assert trail.fell_at == math.inf


@pytest.mark.parametrize("error_mm", [-1.5, 0, 0.4])
def test_a_steady_error_in_the_gap_hardly_moves_the_spot_of_a_slow_tackle(error_mm):
    """He gains on the tackler by only 15 mm a second, and their bases meet as he reaches the 47."""
    off = error_mm / YARD
    runner = Actor(True, {0: right(40), 1: right(47), 2: right(54)})
    tackler = Actor(False, {0: left(40 + 15 / YARD + off), 1: left(47 + off), 2: left(54 + off)})
    stop = follow_carry([burst(runner, tackler)], 0, GRID).stop
    assert GRID.front(stop.exact[1]) == pytest.approx(47, abs=0.5)


def test_a_blow_that_turns_a_hidden_base_without_slowing_it_is_a_tackle():
    """The runner's nose meets the tackler's flank near one end, which then swings away as fast as he comes on."""
    arm, speed = SHAPE.length / 2 - 2, 25
    nose = right(40)[0] + SHAPE.length / 2
    place = nose + 4 + SHAPE.width / 2, MIDDLE + arm
    runner = Actor(True, {0: right(40 - speed / YARD), 1.25: right(40 + speed / 4 / YARD)})
    tackler = Actor(False, {1: (*place, math.pi / 2), 1.25: (*place, math.pi / 2 + speed / 4 / arm)})
    seen = burst(runner, tackler, end=1.25)
    seen.trails[1] = FigureTrail(seen.trails[1].times, [replace(man, sigma_mm=2) for man in seen.trails[1].men])
    stop = follow_carry([seen], 0, GRID).stop
    assert (stop.end, stop.sure, stop.exact[0]) == (CarryEnd.TACKLE, False, pytest.approx(1, abs=0.15))


@pytest.mark.parametrize(("crowd", "end"), [(0, CarryEnd.TACKLE), (8, CarryEnd.STOPPED)])
def test_two_who_stop_short_of_each_other_with_everyone_else_were_stopped_by_the_switch(crowd, end):
    runner = Actor(True, {0: right(30), 1: right(35)})
    tackler = Actor(False, {0: left(40), 1: left(35 + 0.95 / YARD)})
    others = [Actor(True, {0: right(60, 20 * k), 1: right(64, 20 * k)}) for k in range(crowd)]
    assert carry(runner, tackler, *others).stop.end == end


@pytest.mark.parametrize(("later_s", "in_doubt"), [(0.3, False), (0.9, True)])
def test_a_near_miss_just_before_the_same_mans_tackle_puts_only_the_spot_in_doubt(later_s, in_doubt):
    def beside(t, gap_mm):
        return right(30 + 5 * t, SHAPE.width + gap_mm)

    gaps = {0: 5, 0.4: 5, 0.5: 0.8, 0.6: 3, 0.4 + later_s: 3, 0.5 + later_s: 0, 2: 0}
    ran = carry(RUNNER, Actor(False, {t: beside(t, gap) for t, gap in gaps.items()}))
    assert (ran.stop.end, ran.alternative is not None) == (CarryEnd.TACKLE, in_doubt)
    assert (ran.stop.slack_mm > 4 * later_s * YARD) != in_doubt


def test_the_spot_is_in_doubt_for_as_long_as_a_gap_under_the_limit_is_still_closing():
    gaps = {0.4: 8, 0.5: 0.5, 0.7: 0.5, 0.75: 0, 2: 0}
    beside = Actor(False, {t: right(30 + 5 * t, SHAPE.width + gap) for t, gap in gaps.items()})
    assert carry(RUNNER, beside).stop.slack_mm == pytest.approx(0.23 * 5 * YARD, abs=1.3)


def test_poorly_seen_bases_that_stop_closing_well_apart_have_more_likely_missed():
    runner = Actor(True, {0: right(30), 1: right(35), 2: right(36)})
    tackler = Actor(False, {0: left(40), 1: left(35 + 3.5 / YARD), 2: left(36 + 3.5 / YARD)})
    seen = burst(runner, tackler)
    poorly = {n: replace(it, men=[replace(man, sigma_mm=0.9) for man in it.men]) for n, it in seen.trails.items()}
    ran = follow_carry([replace(seen, trails=poorly)], 0, GRID)
    assert (ran.stop.end, ran.alternative.end) == (CarryEnd.STOPPED, CarryEnd.TACKLE)
