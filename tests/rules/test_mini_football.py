"""The corners of miniature football that its conformance cases leave out."""

from functools import partial

import pytest

from rules.engine import RuleError
from rules.mini_football import ENGINE
from tests.rules.playing import adjust, assert_shows, played, tick

after = partial(played, ENGINE)
TOSS = {"type": "toss", "winner": "home"}
FREE_PLAY = {"type": "penalty", "team": "away", "foul": "offside", "play_on": True}
INCOMPLETE = {"type": "play", "kind": "pass", "end": "incomplete"}
FIELD_GOAL = {"type": "field-goal", "result": "good"}
PAT = {"type": "pat", "result": "good"}


def run(end, **more):
    return {"type": "play", "kind": "run", "end": end, **more}


def choose(choice):
    return {"type": "choose", "choice": choice}


def intercepted(spot, /, **run_back):
    return {"type": "play", "kind": "pass", "end": "interception", "spot": spot, "return": run_back or None}


def in_overtime(kind, *events):
    options = {"timing": "plays", "overtime": kind, "start": {"period": 4, "plays_left": 1}}
    return after(options, INCOMPLETE, TOSS, choose("receive"), *events)


@pytest.mark.parametrize(
    ("run_back", "expected"),
    [
        ({"spot": 45.5}, {"possession": "home", "spot": 54, "down": 1}),
        ({"spot": 45.5, "recovered_by": "away"}, {"possession": "away", "spot": 45}),
        ({"spot": -1}, {"phase": "try", "possession": "home"}),
        ({"spot": 101}, {"possession": "home", "spot": 20}),
    ],
)
def test_a_returner_can_fumble(run_back, expected):
    assert_shows(after({"start": {}}, intercepted(60, end="fumble", **run_back)), **expected)


def test_a_ball_lost_a_hair_from_the_goal_line_is_on_the_one():
    assert_shows(after({"start": {}}, run("fumble", spot=1e-20)), possession="away", spot=99)


@pytest.mark.parametrize(
    "event",
    [
        run("tackle", spot=30),
        run("fumble", spot=30, recovered_by="home", pitch_out=True),
        INCOMPLETE,
        {"type": "punt", "end": "out-of-bounds", "spot": 90},
        FIELD_GOAL,
    ],
)
def test_a_return_where_there_is_none_is_refused(event):
    with pytest.raises(RuleError, match="cannot be returned"):
        after({"start": {"spot": 60}}, event | {"return": {"end": "touchdown"}})


def test_a_try_that_loses_the_ball_and_wins_it_back_scores_nothing():
    view = after({"start": {}}, run("touchdown"), intercepted(101, end="fumble", spot=-1))
    assert_shows(view, phase="kickoff", score={"home": 6, "away": 0})


def test_a_period_waits_for_a_free_play_and_its_decision():
    events = (INCOMPLETE, FREE_PLAY, tick(50), INCOMPLETE)
    assert_shows(after({"start": {"clock": 5}}, *events), period=1, clock=0, phase="decision", clock_running=False)
    assert_shows(after({"start": {"clock": 5}}, *events, choose("accept")), period=2, spot=25, clock_running=False)


def test_a_free_play_on_a_try_has_no_down():
    events = (run("touchdown"), FREE_PLAY, {"type": "pat", "result": "missed"})
    assert_shows(after({"start": {}}, *events), phase="decision", spot=98, down=None)
    assert_shows(after({"start": {}}, *events, choose("accept")), phase="try", spot=99)


def test_a_timeout_before_the_last_try_keeps_the_period_going():
    options = {"timing": "plays", "start": {"period": 4, "plays_left": 1}}
    view = after(options, run("touchdown"), {"type": "timeout", "team": "away"}, PAT)
    assert_shows(view, phase="kickoff", plays_left=1)


def test_an_owed_kickoff_carries_over_a_quarter_but_not_half_time():
    def ending(period):
        return after({"timing": "plays", "start": {"period": period, "plays_left": 1, "spot": 80}}, FIELD_GOAL)

    assert_shows(ending(1), period=2, phase="kickoff")
    assert_shows(ending(2), period=3, phase="choice", chooser="away")


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([intercepted(80, end="touchdown")], {"winner": "away", "score": {"home": 0, "away": 6}}),
        ([intercepted(80)], {"possession": "away", "spot": 75}),
        ([run("touchdown"), PAT, run("touchdown")], {"phase": "try", "possession": "away"}),
        ([run("touchdown"), PAT, run("touchdown"), run("touchdown")], {"winner": "away"}),
        ([FIELD_GOAL, intercepted(80, end="touchdown")], {"winner": "home", "score": {"home": 9, "away": 0}}),
        ([intercepted(80), run("tackle", spot=80), intercepted(90)], {"winner": None, "possession": "away"}),
    ],
)
def test_a_college_round(events, expected):
    assert_shows(in_overtime("college", *events), **expected)


def test_yardage_overtime_measures_a_turnover_on_downs_at_its_mark():
    stopped = (INCOMPLETE, INCOMPLETE, INCOMPLETE, run("tackle", spot=79.9))
    assert_shows(in_overtime("yardage", *stopped, run("tackle", spot=78), intercepted(99)), winner="home")
    assert_shows(in_overtime("yardage", *stopped, run("tackle", spot=79), intercepted(99)), winner=None, spot=75)


def test_nobody_defers_in_overtime():
    with pytest.raises(RuleError, match="must choose"):
        after({"timing": "plays", "start": {"period": 4, "plays_left": 1}}, INCOMPLETE, TOSS, choose("defer"))


@pytest.mark.parametrize(
    ("options", "events"),
    [
        ({}, []),
        ({}, [TOSS]),
        ({}, [TOSS, choose("kick")]),
        ({"start": {}}, [run("touchdown")]),
        ({"start": {}}, [FREE_PLAY, INCOMPLETE]),
        ({"start": {"period": 4, "clock": 1}, "overtime": "none"}, [INCOMPLETE, tick(9)]),
        ({"start": {"period": 4, "clock": 1}, "overtime": "college"}, [INCOMPLETE, tick(9)]),
    ],
)
def test_naming_a_spot_resumes_at_a_scrimmage_down_from_any_phase(options, events):
    view = after(options, *events, adjust(possession="away", spot=42), run("tackle", spot=45))
    assert_shows(view, phase="scrimmage", possession="away", spot=45, down=2, to_go=7, flag=None, chooser=None)


def test_setting_the_score_leaves_a_held_play_to_be_decided():
    view = after({"start": {}}, FREE_PLAY, run("touchdown"), adjust(score={"away": 3}), choose("decline"))
    assert_shows(view, phase="try", score={"home": 6, "away": 3})
