from dataclasses import replace

import pytest

from tableref.games.mini_football.presets import PRESETS
from tableref.games.mini_football.settings import SETTINGS
from tableref.games.registry import load_referee
from tableref.match.commands import Answer
from tableref.match.header import Header
from tableref.match.match import Match
from vision.mini_football.observations import (
    CarryEnd,
    Catch,
    Flag,
    Foul,
    IllegalPivot,
    OtherHistory,
    Play,
    PlayEnding,
    PlayKind,
    PlayResult,
    Stance,
)

HOME, AWAY = Stance(300, 200, 0, "home"), Stance(322, 200, 180, "away")


def ending(spot, end=CarryEnd.TACKLE, carrier=HOME, **more):
    return PlayEnding(end=end, after_s=1.5, spot=spot, sigma=0.05, carrier=carrier, frame=75, frame_t=2.5, **more)


def seen(kind=PlayKind.RUN, **more):
    play = Play(
        t=4, began=1, frame=75, frame_t=2.5, play=kind, offence="home", toward=1, line=30, path=((0, 0), (1, 1))
    )
    return replace(play, **more)


def refereed(play, spot=30, **settings):
    match = Match.create(Header("mini-football", {"start": {"spot": spot}} if spot else {}, settings))
    match.observe(play)
    return match


def position(match):
    state = match.history.state
    return state.possession, state.spot, state.down


def answer(match, words):
    (question,) = match.history.questions
    match.do(Answer(question.id, next(i for i, c in enumerate(question.body["choices"]) if words in c["label"])))
    return match


def test_the_offence_and_the_line_open_the_game_at_that_down():
    referee = load_referee("mini-football", {"offence": "away", "line": 67}, live=False)
    assert referee.opening_options({"start": {"down": 3}}) == {"start": {"possession": "away", "spot": 67, "down": 3}}


def test_a_run_is_timed_from_the_snap_to_the_tackle():
    match = refereed(seen(ending=ending(34.6)))
    event = match.history.calls[0].event
    assert (event["t"], event["ended"], event["made_line_to_gain"]) == (1, 2.5, False)
    assert (position(match), match.history.questions) == (("home", 34, 2), [])


@pytest.mark.parametrize(
    ("spot", "down", "close"), [(39.8, 2, False), (39.9, 2, True), (40.1, 1, True), (40.2, 1, False)]
)
def test_a_spot_too_near_the_line_to_gain_is_a_question(spot, down, close):
    match = refereed(seen(ending=ending(spot)))
    assert (position(match)[2], bool(match.history.questions)) == (down, close)
    if close:
        match.do(Answer(match.history.questions[0].id, 1))
        assert position(match)[2] == 3 - down


@pytest.mark.parametrize(("spot", "points"), [(-0.3, 2), (0.3, 0)])
def test_a_tackle_in_his_own_end_zone_is_a_safety(spot, points):
    assert refereed(seen(line=3, ending=ending(spot)), 3).history.state.score["away"] == points


def test_a_touch_too_close_to_call_offers_both_endings():
    match = refereed(seen(ending=ending(33, tackler=AWAY, gap_mm=0.5), alternative=replace(ending(48), after_s=3)))
    assert match.history.calls[0].event["close"]
    assert position(answer(match, "48")) == ("home", 48, 1)


@pytest.mark.parametrize(
    "play", [seen(), seen(ending=ending(33, CarryEnd.LOST)), seen(PlayKind.PASS), seen(PlayKind.PUNT)]
)
def test_a_play_that_was_not_followed_makes_no_call_and_asks(play):
    history = refereed(play).history
    assert (len(history.calls), len(history.questions)) == (0, 1)


@pytest.mark.parametrize(("other_spot", "asked"), [(33.8, False), (34.1, True)])
def test_a_doubtful_touch_is_always_marked_but_asked_only_if_it_moves_the_ball(other_spot, asked):
    history = refereed(seen(ending=ending(33.2, tackler=AWAY, gap_mm=0.5), alternative=ending(other_spot))).history
    assert (history.calls[0].event["close"], bool(history.questions)) == (True, asked)


@pytest.mark.parametrize(("doubt", "close"), [({}, False), ({"sigma": 0.4}, True), ({"doubt_s": 0.4}, True)])
def test_a_tackle_on_a_hidden_base_is_marked(doubt, close):
    history = refereed(seen(ending=replace(ending(33.5), **doubt))).history
    assert (history.calls[0].event.get("close", False), history.questions) == (close, [])


@pytest.mark.parametrize(("other_spot", "asked"), [(33.8, False), (37.5, True)])
def test_who_had_the_ball_is_asked_only_if_it_matters_with_the_likeliest_first(other_spot, asked):
    other = OtherHistory(chance=0.4, play=PlayKind.RUN, ending=ending(other_spot))
    match = refereed(seen(ending=ending(33.5), chance=0.6, others=(other,)))
    assert (position(match), bool(match.history.questions)) == (("home", 33, 2), asked)
    if asked:
        match.do(Answer(match.history.questions[0].id, 1))
        assert position(match) == ("home", 37, 2)


def test_a_line_up_far_from_the_ball_may_mean_a_missed_play():
    match = refereed(seen(line=36, ending=ending(38.5)))
    assert position(match) == ("home", 38, 2)
    assert position(answer(match, "was missed")) == ("home", 38, 3)


def test_the_board_running_on_after_a_dead_ball_is_a_question_and_no_play():
    history = refereed(seen(ending=ending(38.5), afterward=True)).history
    assert (len(history.calls), len(history.questions)) == (0, 1)


def test_an_illegal_pivot_is_a_warning_and_no_question():
    play = seen(ending=ending(33.5), pivots=(IllegalPivot("turned while engaged", AWAY, AWAY, 2),))
    state = Match.create(Header("mini-football", {"start": {"spot": 30}})).history.state
    verdict = load_referee("mini-football", {}, live=False).judge(state, play)
    assert (verdict.warnings, verdict.question) == (
        ("at the stoppage, a man of Away's was turned while engaged",),
        None,
    )


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_each_preset_starts_a_game(preset):
    settings = {option.key: option for option in SETTINGS}
    assert all(settings[key].accepts(value) for key, value in preset.settings.items())
    assert Match.create(Header("mini-football", preset.options, preset.settings)).history.state.phase == "toss"


def test_a_flag_is_only_proposed_and_may_be_enforced_or_played_on():
    play = seen(ending=ending(33), flags=(Flag(Foul.OFFSIDE, "away", "across the line", (0,)),))
    assert position(refereed(play)) == ("home", 33, 2)
    assert position(answer(refereed(play), "Penalise away")) == ("home", 35, 1)
    assert answer(refereed(play), "Free play").history.state.phase == "decision"


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        (seen(PlayKind.PASS, result=PlayResult.INCOMPLETE), ("home", 30, 2)),
        (seen(PlayKind.PASS, ending=ending(9.9, CarryEnd.COVERAGE_SACK)), ("home", 9, 2)),
        (seen(PlayKind.PASS, catch=Catch(AWAY, 55), ending=ending(62.5, carrier=AWAY)), ("away", 62, 1)),
        (seen(PlayKind.PUNT, catch=Catch(AWAY, 70), ending=ending(38.5, carrier=AWAY)), ("away", 38, 1)),
        (seen(PlayKind.PUNT, result=PlayResult.BLOCKED, ending=ending(17, CarryEnd.BLOCKED)), ("away", 85, 1)),
        (seen(ending=ending(35.5), result=PlayResult.FUMBLE), ("away", 64, 1)),
    ],
)
def test_each_kind_of_play_reaches_the_rules(play, expected):
    assert position(refereed(play)) == expected


def test_a_league_may_call_a_knock_down_a_fumble():
    play = seen(ending=ending(35.5, CarryEnd.FALLEN))
    assert position(refereed(play)) == ("home", 35, 2)
    assert position(refereed(play, knock_down="fumble")) == ("away", 64, 1)


def test_a_place_kick_waits_for_the_coachs_word():
    match = refereed(seen(PlayKind.PLACE_KICK, line=80), 80)
    assert match.history.state.score["home"] == 0
    assert answer(match, "good").history.state.score["home"] == 3


def test_a_recording_may_start_at_a_kickoff_or_at_any_down():
    assert position(refereed(seen(PlayKind.KICKOFF, result=PlayResult.TOUCHBACK), None)) == ("away", 20, 1)
    assert position(refereed(seen(ending=ending(33)), None)) == ("home", 33, 2)


def test_the_wrong_team_snapping_is_a_question():
    match = refereed(seen(offence="away", ending=ending(33, carrier=AWAY)))
    assert "score sheet" in match.history.questions[0].body["text"]
    assert position(answer(match, "No play")) == ("home", 30, 1)
