"""What a slide comes to: a play with its declaration, a return, or a question."""

import pytest

from rules.puck_football import ENGINE
from tableref.games.referee import Verdict
from tableref.games.registry import load_referee
from tableref.match.header import Header
from tableref.match.match import Match
from vision.puck_football.observations import Defender, Earlier, Ending, Fault, Misplacement, Reading, Slide, TargetCall

GAIN, MISS, HANGER = Reading("pass", "gain", 12), Reading("pass", "miss"), Reading("pass", "hanger")
RING, STRAY = Reading("kick", "ring", punt=50, field_goal=45), Reading("kick", "short")
DEFENDER = Defender(px=(0, 0), x=880, y=200, sigma=0.3)


def slide(reading=GAIN, toward="blue", margin=10.0, runner_up=None, t=3.0, **more):
    call = TargetCall(
        toward=toward, reading=reading, zone=None, margin=margin, sigma=0.6, close=margin < 1.8, runner_up=runner_up
    )
    seen = {"ending": Ending.MEASURED, "across": 1.0, "aimed_s": 1.5} | more
    return Slide(t=t, began=t - 1, frame=0, frame_t=t, toward=toward, call=call, puck=None, path=((1128, 307),), **seen)


def state(*events, start=None, **options):
    game = ENGINE.begin(options | ({"start": start} if start else {}))
    for event in events:
        game = ENGINE.apply(game, {"t": 0} | event).state
    return game


def judge(game, seen, **settings):
    return load_referee("puck-football", settings, live=False).judge(game, seen)


def told(events):
    return [event.get("play") or event.get("result") or event["type"] for event in events]


def offered(verdict):
    return [told(choice.events) for choice in verdict.question.choices]


TOUCHDOWN = {"type": "slide", "lane": "pass", "result": "hanger"}
SAFETY = {"type": "slide", "lane": "pass", "result": "short"}


def test_a_slide_toward_the_defence_is_a_play():
    verdict = judge(state(), slide())
    assert (told(verdict.events), verdict.events[0]["yards"], verdict.question) == (["gain"], 12, None)


@pytest.mark.parametrize(
    ("game", "seen", "play"),
    [
        (state(TOUCHDOWN), slide(RING), "pat"),
        (state(TOUCHDOWN), slide(GAIN), "two-point"),
        (state(SAFETY, start={"spot": 2}), slide(MISS), "punt"),
        (state(start={"down": 4}), slide(RING), "punt"),
        (state(start={"down": 4, "spot": 55}), slide(RING), "field-goal"),
        (state(start={"spot": 70, "clock": 10}), slide(RING), "field-goal"),
        (state(), slide(STRAY, across=0.4), "run"),
        (state(), slide(STRAY, across=0.6), "pass"),
    ],
)
def test_an_unspoken_declaration_is_inferred_and_marked_as_assumed(game, seen, play):
    declaration, _ = judge(game, seen).events
    assert declaration == {"type": "declare", "t": seen.began, "play": play, "assumed": True}


@pytest.mark.parametrize(
    ("game", "seen"),
    [
        (state({"type": "declare", "play": "punt"}, start={"down": 4, "spot": 70}), slide(RING)),
        (state(start={"down": 4}), slide(GAIN)),
        (state(), slide(RING)),
    ],
    ids=["declared", "going-for-it", "stray"],
)
def test_nothing_is_assumed_where_nothing_need_be(game, seen):
    verdict = judge(game, seen)
    assert (told(verdict.events), verdict.question) == ([seen.call.reading.result], None)


def test_an_early_ring_within_range_asks_whether_it_was_a_field_goal():
    assert offered(judge(state(start={"spot": 70}), slide(RING))) == [["ring"], ["field-goal", "ring"]]


def test_a_hanger_behind_the_kicking_rings_does_not_score():
    assert state(*judge(state(), slide(Reading("kick", "hanger"))).events).score["red"] == 0


def test_a_puck_on_a_line_is_left_to_the_rules():
    verdict = judge(state(), slide(margin=0.3, runner_up=MISS))
    assert (verdict.events[0]["alternative"], verdict.question) == ({"lane": "pass", "result": "miss"}, None)


@pytest.mark.parametrize(("reading", "margin"), [(HANGER, 0.3), (GAIN, 1.5)], ids=["hanger", "cameras-doubt"])
def test_a_close_hanger_or_a_vague_measurement_is_put_to_the_players(reading, margin):
    verdict = judge(state(), slide(reading, margin=margin, runner_up=MISS))
    assert offered(verdict) == [[reading.result], ["miss"]]
    assert "alternative" not in verdict.events[0]


def test_no_question_is_asked_whose_answers_come_to_the_same():
    punting = state({"type": "declare", "play": "punt"})
    assert judge(punting, slide(HANGER, margin=0.3, runner_up=MISS)).question is None


@pytest.mark.parametrize("ending", [Ending.LOST, Ending.UNCOVERED, Ending.UNSEEN])
def test_a_puck_not_measured_in_time_gives_a_marked_call_and_a_question(ending):
    verdict = judge(state(), slide(ending=ending))
    assert (told(verdict.events), offered(verdict)) == (["gain"], [["gain"], ["miss"], ["short"], []])
    assert verdict.events[0]["close"]


@pytest.mark.parametrize("ending", Ending)
@pytest.mark.parametrize("aimed_s", [0.3, 1.6, None])
def test_the_opponents_return_is_not_a_play_however_it_ends(ending, aimed_s):
    back = slide(HANGER, "red", ending=ending, aimed_s=aimed_s, earlier=(Earlier("blue", 1.5),))
    assert judge(state(), back) == Verdict()


def played(toward, **more):
    return Earlier(toward, **{"aimed_s": 1.5, "reading": GAIN, "rested_s": 1.4} | more)


def sent_back(toward, **more):
    return Earlier(toward, **{"aimed_s": 0.5, "reading": MISS, "rested_s": 0.3} | more)


def test_a_slow_return_after_a_sure_play_is_no_question():
    rally = (played("blue"), sent_back("red"), played("blue"))
    assert judge(state(start={"spot": 40}), slide(toward="red", aimed_s=3, earlier=rally)) == Verdict()


def test_with_the_ball_given_to_the_wrong_team_the_referee_finds_its_place_by_the_second_play():
    game, rally = state(start={"spot": 40}), (sent_back("blue"), played("red"))
    back = judge(game, slide(MISS, aimed_s=0.4, ending=Ending.LOST, earlier=rally[1:]))
    assert (told(back.events), back.events[0]["set"]) == (["adjust"], {"possession": "blue"})
    verdict = judge(game, slide(toward="red", earlier=rally))
    assert (told(verdict.events), verdict.events[-1]["close"]) == (["adjust", "gain"], True)
    assert offered(verdict) == [["adjust", "gain"], []]


def test_defenders_at_the_other_end_show_a_return_for_what_it_is():
    verdict = judge(state(start={"spot": 40}), slide(aimed_s=0.5, defended=False, earlier=(played("red"),)))
    assert "looked like a return" in verdict.question.text


def test_two_returns_running_mean_that_a_play_was_missed():
    verdict = judge(state(start={"spot": 40}), slide(toward="red", aimed_s=0.5, earlier=(sent_back("red"),)))
    assert (verdict.events, "may have been missed" in verdict.question.text) == ((), True)


@pytest.mark.parametrize(("margin", "asks"), [(40, False), (1.5, True)])
def test_a_puck_placed_only_roughly_is_asked_about_only_near_a_line(margin, asks):
    assert bool(judge(state(), slide(margin=margin, ending=Ending.STOPPED)).question) == asks


def test_a_recording_may_open_with_blues_play():
    adjustment, _ = judge(state(), slide(toward="red")).events
    assert (adjustment["set"], adjustment["assumed"]) == ({"possession": "blue", "spot": 25}, True)


def test_where_the_puck_is_carried_back_every_slide_is_a_play():
    assert told(judge(state(), slide(toward="red", aimed_s=0.2), returns="carried").events) == ["adjust", "gain"]


def test_a_slide_in_a_pause_does_not_count():
    verdict = judge(state({"type": "pause"}), slide())
    assert (verdict.events, "paused" in verdict.warnings[0]) == ((), True)


ALLOWED_TWO = {"defenders": {"red": 0, "blue": 2}}
OVER_THE_LINE = (Misplacement(0, Fault.PAST_GOAL_LINE, 4.0),)


@pytest.mark.parametrize(
    ("game", "seen", "warning"),
    [
        (state(mode="competitive"), slide(late_mm=40), "Red seemed to let go about 40 mm past the release line."),
        (state(), slide(late_mm=40), None),
        (state(**ALLOWED_TWO), slide(defenders=(DEFENDER,) * 2), None),
        (
            state(**ALLOWED_TWO),
            slide(defenders=(DEFENDER,) * 3),
            "Blue has 3 defenders on the field, and is allowed 2.",
        ),
        (
            state(TOUCHDOWN, **ALLOWED_TWO),
            slide(RING, defenders=(DEFENDER,)),
            "Blue may place no defenders against a kick, and has 1.",
        ),
        (
            state(**ALLOWED_TWO),
            slide(defenders=(DEFENDER,), misplaced=OVER_THE_LINE),
            "A defender is 4 mm over the goal line.",
        ),
    ],
)
def test_a_late_release_and_wrong_defenders_are_warnings_and_the_play_stands(game, seen, warning):
    verdict = judge(game, seen)
    assert (verdict.warnings, verdict.events[-1]["type"]) == ((warning,) if warning else (), "slide")


def test_from_a_recording_delay_of_game_is_only_proposed():
    options = load_referee("puck-football", {}, live=False).opening_options({"mode": "competitive"})
    match = Match.create(Header("puck-football", options))
    match.observe(slide(MISS))
    match.observe(slide(MISS, t=25.0))
    [question] = match.history.questions
    assert (match.history.state.spot, "delay of game" in question.body["text"]) == (25, True)


@pytest.mark.parametrize("returns", ["slid", "carried"])
def test_a_puck_that_a_hand_leaves_at_the_far_end_is_asked_about_and_one_carried_home_is_not(returns):
    verdict = judge(state(), slide(ending=Ending.CARRIED), returns=returns)
    assert (verdict.events, offered(verdict)) == ((), [["gain"], []])
    assert judge(state(), slide(toward="red", ending=Ending.CARRIED), returns=returns) == Verdict()
