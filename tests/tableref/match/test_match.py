"""The match's commands, with a referee so simple that only the match is under test."""

import random
from dataclasses import dataclass

import pytest

from rules.engine import RuleError
from tableref.analysis.splitting import Games
from tableref.games.referee import Choice, Question, Referee, Verdict
from tableref.match.carrying import carry_corrections
from tableref.match.commands import Amend, Answer, Enter, Insert, Remeasure, Settle, Undo, Uphold, Void
from tableref.match.header import Header
from tableref.match.match import Match
from tableref.match.play_by_play import marks
from tableref.match.verdicts import Ruling, observation_body
from tableref.pipeline import PipelineResult
from vision.observation import Observation

FUMBLE = {"type": "slide", "lane": "run", "result": "fumble"}


def gain(yards):
    return {"type": "slide", "lane": "run", "result": "gain", "yards": yards}


@dataclass(frozen=True, kw_only=True)
class Slid(Observation):
    kind = "slid"
    team: str
    event: dict
    doubtful: bool = False


class Possession(Referee):
    """A slide counts if its team has the ball."""

    observations = (Slid,)

    def judge(self, state, observation):
        if state.possession not in (observation.team, None):
            return Verdict()
        choices = (Choice("As seen", (observation.event,)), Choice("Nine", (gain(9),)), Choice("No play"))
        return Verdict((observation.event,), Question("Which?", choices) if observation.doubtful else None)


@pytest.fixture(autouse=True)
def simple_referee(monkeypatch):
    monkeypatch.setattr("tableref.match.match.load_referee", lambda _, settings, live: Possession(settings, live))


@pytest.fixture
def match(tmp_path):
    with Match.create(Header("puck-football"), tmp_path / "game.jsonl") as match:
        yield match
        reread = Match.read(match.path).history
        assert (reread.state, [call.event for call in reread.calls]) == (match.history.state, events(match))


def slid(t, team, event, doubtful=False):
    return Slid(t=t, began=t - 1, frame=int(30 * t), frame_t=t, team=team, event=event, doubtful=doubtful)


def events(match):
    return [call.event for call in match.history.calls]


def yards(match):
    return [event.get("yards", event.get("result")) for event in events(match)]


def after_a_fumble(match):
    """Red fumbles. Then Blue's slide is a play and Red's a return; without the fumble, the other way round."""
    fumble = match.observe(slid(5, "red", FUMBLE)).calls[0]
    match.observe(slid(10, "blue", gain(2)))
    match.observe(slid(15, "red", gain(6)))
    return fumble


def test_overturning_a_fumble_derives_the_later_plays_again(match):
    fumble = after_a_fumble(match)
    assert yards(match) == ["fumble", 2]
    outcome = match.do(Amend(fumble.id, gain(1)), by="Ann", note="It stayed on the +1")
    assert yards(match) == [1, 6]
    assert [call.event["yards"] for call in outcome.dropped] == [2]
    assert [event["t"] for event in events(match)] == [5, 15]
    assert match.history.ledger[fumble.id].original["result"] == "fumble"


def test_a_dry_run_shows_the_change_and_writes_nothing(match):
    fumble, before = after_a_fumble(match), match.path.read_bytes()
    outcome = match.do(Amend(fumble.id, gain(1)), dry_run=True)
    assert (outcome.before.possession, outcome.after.possession) == ("blue", "red")
    assert (match.path.read_bytes(), yards(match)) == (before, ["fumble", 2])


def test_what_a_person_settled_is_never_derived_again(match):
    fumble = after_a_fumble(match)
    match.do(Uphold(match.history.calls[1].id))
    match.do(Amend(fumble.id, gain(1)))
    assert yards(match) == [1, 2, 6]


def test_an_observation_that_a_person_called_no_play_stays_one(match):
    fumble = after_a_fumble(match)
    match.do(Settle(match.history.observations[2].id, []))
    match.do(Amend(fumble.id, gain(1)))
    assert yards(match) == [1]


def test_undo_walks_back_through_corrections_keys_and_calls(match):
    fumble = after_a_fumble(match)
    match.do(Enter(gain(4)))
    match.do(Amend(fumble.id, gain(1)))
    history = []
    for _ in range(4):
        match.do(Undo())
        history.append(yards(match))
    assert history == [["fumble", 2, 4], ["fumble", 2], ["fumble"], [6]]
    match.do(Undo())
    assert yards(match) == []
    with pytest.raises(RuleError, match="nothing to undo"):
        match.do(Undo())


def test_a_request_sent_twice_takes_effect_once_even_after_a_restart(match):
    assert not match.do(Enter(gain(1)), request="phone-1").repeated
    assert match.do(Enter(gain(1)), request="phone-1").repeated
    assert Match.read(match.path).do(Enter(gain(1)), request="phone-1").repeated
    assert yards(match) == [1]


@pytest.mark.parametrize(("choice", "expected"), [(0, [3, 1]), (1, [9, 1]), (2, [1])])
def test_an_answer_replaces_the_events_in_their_place_and_can_be_undone(match, choice, expected):
    match.observe(slid(5, "red", gain(3), doubtful=True))
    match.observe(slid(9, "red", gain(1)))
    question = match.history.questions[0].id
    match.do(Answer(question, choice))
    assert (yards(match), match.history.questions) == (expected, [])
    with pytest.raises(RuleError, match="no longer open"):
        match.do(Answer(question, 0))
    match.do(Undo())
    assert (yards(match), len(match.history.questions)) == ([3, 1], 1)


def test_a_proposed_call_waits_for_a_person(match):
    match.observe(slid(5, "red", gain(3)), proposed={"slide"})
    assert yards(match) == []
    match.do(Answer(match.history.questions[0].id, 0))
    assert yards(match) == [3]


def test_an_event_that_the_rules_refuse_is_kept_and_flagged(match):
    match.observe(slid(5, "red", {"type": "declare", "play": "pat"}))
    match.observe(slid(9, "red", gain(1)))
    assert [bool(event.get("refused")) for event in events(match)] == [True, False]


@pytest.mark.parametrize(
    "command",
    [
        Enter({"type": "declare", "play": "pat"}),
        Enter({"type": "void", "target": "slide-2"}),
        Enter({}),
        Amend("slide-2", {"type": "slide", "lane": "run"}),
        Amend("nothing", gain(1)),
        Insert(None, {"type": "resume"}),
    ],
)
def test_a_persons_bad_command_is_refused_and_writes_nothing(match, command):
    match.do(Enter(gain(1)))
    before = match.path.read_bytes()
    with pytest.raises(RuleError):
        match.do(command)
    assert match.path.read_bytes() == before


def test_the_clock_may_start_later_than_the_video():
    match = Match.create(Header("puck-football", video_offset=8))
    match.observe(slid(5, "red", gain(3)))
    match.observe(slid(12, "red", gain(1)))
    assert [(event["t"], event["frame_t"], event["yards"]) for event in events(match)] == [(4, 12, 1)]


def test_a_key_pressed_while_the_camera_measured_does_not_refuse_its_call(match):
    match.do(Enter({"type": "declare", "play": "run", "t": 5.2}))
    assert match.observe(slid(5, "red", gain(3))).calls[0].refused is None


def test_a_new_analysis_keeps_what_people_decided(match):
    fumble = after_a_fumble(match)
    match.do(Amend(fumble.id, gain(1)), by="Ann", note="Not a fumble")
    match.do(Insert(fumble.id, {"type": "timeout", "team": "blue", "t": 7}), by="Bo")
    again = Match.create(Header("puck-football", video_offset=1))
    after_a_fumble(again)
    assert carry_corrections([match.history], [again]) == 2
    assert [(event["t"], event.get("yards"), event["by"]) for event in events(again)] == [
        (4, 1, "Ann"),
        (6, None, "Bo"),
        (14, 6, "referee"),
    ]
    assert again.history.calls[0].entry.corrections[-1].body["note"] == "Not a fumble"


def analysed(*slides, offset=0):
    again = Match.create(Header("puck-football", video_offset=offset))
    for t, gained in slides:
        again.observe(slid(t, "red", gain(gained)))
    return again


@pytest.mark.parametrize(("undone", "expected"), [(False, [4]), (True, [3])])
def test_a_new_analysis_keeps_a_new_measurement_unless_it_was_undone(undone, expected):
    old, again = analysed((5, 3)), analysed((5, 3))
    measured = observation_body(slid(5, "red", gain(4)))
    old.do(Remeasure(old.history.observations[0].id, measured, Ruling([gain(4) | {"t": 5}], None, ())))
    if undone:
        old.do(Undo())
    carry_corrections([old.history], [again])
    assert yards(old) == yards(again) == expected


def test_the_withdrawal_of_a_false_call_does_not_land_on_the_true_one_beside_it():
    old, again = analysed((5, 1), (5.8, 2)), analysed((5.8, 2))
    old.do(Void(old.history.calls[0].id))
    carry_corrections([old.history], [again])
    assert yards(again) == [2]


@pytest.mark.parametrize(("seen_now", "mark"), [(3, "upheld"), (4, "corrected")])
def test_an_upheld_call_stands_in_a_new_analysis_whatever_the_camera_now_says(seen_now, mark):
    old, again = analysed((5, 3)), analysed((5.1, seen_now))
    old.do(Uphold(old.history.calls[0].id))
    carry_corrections([old.history], [again])
    assert (yards(again), marks(again.history.calls[0])) == ([3], [mark])


def test_decisions_follow_their_plays_when_a_recording_is_split_differently():
    first, second, whole = analysed((5, 1)), analysed((65, 2), offset=60), analysed((5, 1), (65, 2))
    second.do(Amend(second.history.calls[0].id, gain(6)))
    second.do(Enter({"type": "timeout", "team": "blue", "t": 9}))
    assert carry_corrections([first.history, second.history], [whole]) == 2
    assert [(event["t"], event.get("yards")) for event in events(whole)] == [(5, 1), (65, 6), (69, None)]


def test_a_slide_that_comes_to_count_after_a_correction_is_still_only_proposed(match):
    fumble = match.observe(slid(5, "red", FUMBLE)).calls[0]
    match.observe(slid(15, "red", gain(6)), proposed={"slide"})
    assert match.history.questions == []
    match.do(Amend(fumble.id, gain(1)))
    assert (yards(match), len(match.history.questions)) == ([1], 1)


@pytest.mark.parametrize(
    ("times", "split", "expected"),
    [
        ([5, 10, 60, 65], True, [2, 2]),
        ([5, 10, 25, 30], True, [4]),
        ([5, 10, 25, 30, 90, 95], True, [4, 2]),
        ([5, 10, 60, 65], False, [4]),
    ],
    ids=["after a break", "an overrun, then the end", "an overrun, then a break", "not asked to"],
)
def test_a_recording_is_split_into_games(times, split, expected):
    games = Games(Header("puck-football", {"game_seconds": 20, "overtime": "none"}), split)
    for t in times:
        games.observe(PipelineResult(slid(t, "red", gain(1)), {}))
    games.take_a_break()
    assert [len(match.history.calls) for match in games.matches] == expected


def test_a_long_game_straight_after_another_is_a_game_of_its_own():
    games = Games(Header("puck-football", {"game_seconds": 300, "overtime": "none"}))
    for t in range(10, 560, 15):
        games.observe(PipelineResult(slid(t, "red", gain(0)), {}))
    games.take_a_break()
    assert len(games.matches) == 2


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_calls_and_corrections_leaves_an_append_only_log_that_replays(match, seed):
    chance = random.Random(seed)
    for step in range(1, 40):
        before, history = match.path.read_bytes(), match.history
        event = chance.choice([FUMBLE, gain(3), gain(80), {"type": "declare", "play": "pat"}])
        target = chance.choice(history.ledger.entries).id if history.ledger.entries else "none"
        commands = [Enter(event), Amend(target, event), Void(target), Insert(target, event), Uphold(target), Undo()]
        commands += [Answer(target, chance.randrange(3)), Settle(target, [event])]
        try:
            if chance.random() < 0.4:
                match.observe(slid(5 * step, chance.choice(["red", "blue"]), event, chance.random() < 0.3))
            else:
                match.do(chance.choice(commands))
        except RuleError:
            assert match.path.read_bytes() == before
        assert match.path.read_bytes().startswith(before)
        assert Match.read(match.path).history.state == match.history.state
