"""The corners of puck football that its conformance cases leave out."""

from functools import partial

import pytest

from rules.engine import IllegalError, MalformedError
from rules.puck_football import ENGINE
from tests.rules.playing import adjust, assert_shows, played, tick

after = partial(played, ENGINE)
COMPETITIVE = {"mode": "competitive"}
PROPOSED = COMPETITIVE | {"delay_of_game": "proposed"}
DECLINE = {"type": "decline"}
DELAY = {"type": "delay-of-game"}


def run(result, **more):
    return {"type": "slide", "lane": "run", "result": result, **more}


def declare(play):
    return {"type": "declare", "play": play}


def ring(punt, **more):
    return {"type": "slide", "lane": "kick", "result": "ring", "punt": punt, "field_goal": punt - 5, **more}


HOLDING = run("penalty", yards=-10)


def test_fifteen_seconds_in_tenths_is_still_no_delay():
    assert_shows(after(COMPETITIVE, run("miss", t=1.1), tick(16.1)), spot=25, play_clock=0, clock=885)


def test_an_endless_stall_with_the_clock_stopped_ends_on_the_one():
    assert_shows(after(COMPETITIVE, run("fumble"), tick(1e300)), possession="blue", spot=1, to_go=84, clock=892)


def test_a_delay_can_push_a_declared_field_goal_out_of_range():
    start = COMPETITIVE | {"start": {"spot": 55}}
    view = after(start, run("miss"), declare("field-goal"), ring(60, t=16))
    assert_shows(view, possession="blue", spot=50, score={"red": 0, "blue": 0})


def test_a_proposed_delay_is_counted_and_not_charged():
    assert_shows(after(PROPOSED, run("miss"), tick(46)), spot=25, delays_due=3, play_clock=0)
    assert_shows(after(PROPOSED, run("miss"), tick(46), run("miss")), spot=25, delays_due=0, play_clock=15)


def test_charging_every_proposed_delay_equals_the_automatic_game():
    assert after(PROPOSED, run("miss"), tick(31), DELAY, DELAY) == after(COMPETITIVE, run("miss"), tick(31))


@pytest.mark.parametrize(("options", "before"), [(COMPETITIVE, [run("miss")]), (PROPOSED, [])])
def test_a_delay_is_called_by_hand_only_on_a_proposed_play_clock(options, before):
    with pytest.raises(IllegalError):
        after(options, *before, DELAY)


@pytest.mark.parametrize("between", [declare("run"), {"type": "timeout", "team": "red"}, tick(16), DECLINE])
def test_the_chance_to_decline_lapses(between):
    with pytest.raises(IllegalError, match="no penalty to decline"):
        after(COMPETITIVE, HOLDING, between, DECLINE)


def test_a_penalty_can_be_declined_after_a_pause():
    view = after(COMPETITIVE, HOLDING, {"type": "pause", "t": 4}, {"type": "resume", "t": 99}, DECLINE)
    assert_shows(view, spot=25, down=2, play_clock=15, clock=896, clock_running=True)


def test_declining_on_fourth_down_stops_the_clock_with_no_run_off():
    view = after(COMPETITIVE | {"start": {"down": 4}}, HOLDING, DECLINE)
    assert_shows(view, possession="blue", spot=75, clock=900, clock_running=False)


def test_a_run_off_can_end_the_game_before_the_free_kick():
    view = after(COMPETITIVE | {"start": {"spot": 1, "clock": 8}}, run("short"))
    assert_shows(view, phase="over", winner="blue", clock=0)


def test_a_try_declared_before_time_runs_out_still_stands():
    view = after({"game_seconds": 10}, run("hanger"), declare("pat"), ring(40, t=30))
    assert_shows(view, phase="over", score={"red": 7, "blue": 0})


@pytest.mark.parametrize(("options", "winner"), [({}, "red"), (COMPETITIVE, None)])
def test_a_close_overtime_hanger_goes_by_the_mode(options, winner):
    close = run("miss", alternative={"lane": "run", "result": "hanger"})
    assert_shows(after(options, adjust(clock=0), close), winner=winner)


@pytest.mark.parametrize(
    "event", [run("gain", yards=True), run("gain", yards=2.5), ring(45), run("miss", alternative=[])]
)
def test_an_ill_formed_reading_is_malformed(event):
    with pytest.raises(MalformedError):
        after({}, event)


@pytest.mark.parametrize("start", [{"spot": 95, "to_go": 6}, {"score": {"red": 1}}, {"clock": 0}, {"yard": 4}])
def test_an_impossible_start_is_refused(start):
    with pytest.raises(MalformedError):
        after({"start": start})


def test_setting_one_score_leaves_the_try_owed():
    assert_shows(after({}, run("hanger"), adjust(score={"blue": 3})), phase="try", score={"red": 6, "blue": 3})


def test_setting_possession_turns_the_ball_over_where_it_lies():
    assert_shows(after({}, run("gain", yards=4), adjust(possession="blue")), possession="blue", spot=71, down=1)


def test_setting_the_final_score_decides_the_game_again():
    assert_shows(
        after({}, run("hanger"), declare("pat"), ring(40), tick(900), adjust(score={"blue": 8})), winner="blue"
    )


def test_putting_time_back_reopens_a_finished_game():
    assert_shows(after({"overtime": "none"}, tick(900), adjust(clock=30)), phase="scrimmage", winner=None, spot=25)


def test_a_players_level_sets_how_many_defenders_the_opponent_places():
    levels = {"red_level": "professional", "blue_level": "high-school"}
    assert ENGINE.begin(levels).options.defenders.as_dict() == {"red": 1, "blue": 3}
    outright = levels | {"defenders": {"red": 0, "blue": 4}}
    assert ENGINE.begin(outright).options.defenders.as_dict() == {"red": 0, "blue": 4}
