"""A correction changes only what was corrected, and doubt is never lost."""

import json
import random

import pytest

from rules.engine import RuleError
from tableref.games.registry import load_game
from tableref.live.bookmark import Bookmark
from tableref.match.commands import Amend, Answer, Enter, Undo, Uphold, Void
from tableref.match.header import Header
from tableref.match.match import Match, StaleError
from tableref.match.play_by_play import marks, moments_to_review, play_by_play
from tableref.match.rulings import persons_rulings
from tests.support.disputes import Table
from tests.tableref.match.test_match import FUMBLE, Possession, after_a_fumble, gain, slid

HANGER = {"type": "slide", "lane": "run", "result": "hanger"}
HEBREW, ARABIC = "שלום", "مرحبا"
MISS = HANGER | {"result": "miss"}


def passed(yards):
    return Enter(gain(yards) | {"lane": "pass"})


@pytest.fixture
def table():
    """Competitive puck football: +12, nine seconds, then +20."""
    table = Table(Match.create(Header("puck-football", {"mode": "competitive"})), random.Random(0))
    table.press(passed(12))
    table.wait(9)
    table.press(passed(20))
    return table


@pytest.fixture
def match():
    match = Match.create(Header("puck-football", names={"red": "Ann", "blue": "Bo"}))
    match.referee = Possession({}, live=False)
    return match


def shown(table):
    """The spot, and the game and play clocks."""
    return table.match.history.now.at(table.keeper.t).state.spot, *(clock.seconds for clock in table.keeper.clocks())


def test_the_time_spent_on_an_undone_call_is_charged_to_nobody(table):
    table.wait(8)
    table.press(Undo())
    table.wait(60)
    assert shown(table) == (37, 891, 6)
    table.press(passed(3))
    table.wait(2)
    assert shown(table) == (40, 889, 13)


def test_a_kill_straight_after_an_undo_does_not_charge_the_time_again(table):
    table.wait(8)
    bookmark = Bookmark(source_t=17, game_t=17, lines=len(table.match.history.lines))
    table.press(Undo())
    source_t, clock = bookmark.resumption(table.match.history)
    assert clock.read(source_t) == 0


def test_a_delay_of_game_that_came_during_the_dispute_is_given_back(table):
    table.wait(16)
    assert shown(table)[0] == 52
    table.press(Amend(table.match.history.calls[1].id, passed(8).event))
    assert shown(table) == (45, 891, 15)


def test_withdrawing_a_call_does_not_make_the_wait_around_it_a_delay_of_game(table):
    table.wait(9)
    table.press(passed(3))
    table.press(Void(table.match.history.calls[1].id))
    assert shown(table) == (40, 882, 15)


def test_undo_passes_over_a_visit_to_the_rules(table):
    table.wait(2)
    table.read_the_rules(100)
    table.wait(3)
    table.press(Undo())
    table.wait(1)
    assert shown(table) == (37, 891, 6) and not table.match.history.state.paused


def test_a_kill_while_the_rules_are_open_does_not_leave_the_game_paused(tmp_path):
    table = Table(Match.create(Header("puck-football"), tmp_path / "game.jsonl"), random.Random(0))
    table.match.keep_time({"type": "pause", "t": 0})
    table.restart()
    table.wait(1)
    table.match.close()
    assert not table.match.history.state.paused


def test_undo_on_the_time_card_gives_the_game_back_as_it_was():
    table = Table(Match.create(Header("puck-football", {"game_seconds": 30, "overtime": "none"})), random.Random(0))
    table.wait(20)
    before = table.press(passed(12)).after
    table.wait(11)
    assert table.match.history.state.over
    table.press(Undo())
    table.wait(60)
    assert (table.match.history.state, shown(table)) == (before, (37, 10))


def test_a_return_that_becomes_a_play_is_marked_until_someone_has_looked(match):
    match.do(Amend(after_a_fumble(match).id, gain(1)))
    new = match.history.calls[1]
    assert (marks(new), new.event["close"], list(moments_to_review(match.history))) == (["reread"], True, [new.entry])
    assert "  0:10  No longer counts: Run, 2 yards [reread]" in play_by_play(match.history)
    match.do(Uphold(new.id))
    assert (marks(match.history.calls[1]), list(moments_to_review(match.history))) == (["upheld"], [])


def test_a_keyed_play_that_passes_to_the_other_team_is_marked_and_undo_takes_the_mark_off(match):
    fumble = match.do(Enter(FUMBLE)).calls[0]
    match.do(Enter(gain(2)))
    match.do(Amend(fumble.id, gain(1)))
    assert (marks(match.history.calls[1]), match.history.calls[1].event["by"]) == (["reread"], "player")
    match.do(Undo())
    assert [marks(call) for call in match.history.calls] == [[], []]


def test_a_correction_does_not_rule_again_on_what_it_cannot_have_changed(match):
    """As when the log was written by an earlier tableref, which judged otherwise."""
    first = match.observe(slid(5, "red", gain(1))).calls[0]
    match.observe(slid(10, "red", gain(2)))
    match.referee.judge = lambda state, seen, judge=match.referee.judge: judge(state, slid(10, "red", gain(7)))
    match.do(Amend(first.id, gain(3)))
    assert [call.event["yards"] for call in match.history.calls] == [3, 2]


def test_calls_after_an_open_question_rest_on_it_until_it_is_answered(match, tableref, tmp_path):
    match.observe(slid(2, "red", gain(1)))
    match.observe(slid(5, "red", gain(3), doubtful=True))
    match.observe(slid(9, "red", gain(1)))
    [question] = match.history.questions
    assert [call.event.get("rests_on") for call in match.history.calls] == [None, question.id, question.id]
    assert [call.event.get("close") for call in match.history.calls] == [None, True, True]
    match.save_as(tmp_path / "game.jsonl")
    assert json.loads(tableref("replay", tmp_path / "game.jsonl", "--json")[1])["rests_on"] == [question.id]
    printed = tableref("replay", tmp_path / "game.jsonl")[1]
    assert "Run, 1 yard [provisional: see 0:05]" in printed and "This rests on the open question at 0:05." in printed
    match.do(Answer(question.id, 0))
    assert not match.history.rests_on and not any(call.rests_on for call in match.history.calls)


def test_a_question_stops_mattering_once_all_its_answers_lead_to_the_same_state(match):
    match.observe(slid(5, "red", gain(3), doubtful=True))
    match.do(Enter(HANGER))
    match.do(Enter({"type": "declare", "play": "pat"}))
    match.observe(slid(9, "red", {"type": "slide", "lane": "kick", "result": "miss"}))
    match.do(Enter({"type": "adjust", "set": {"spot": 40}}))
    assert (len(match.history.questions), match.history.rests_on) == (1, [])
    assert match.history.calls[1].rests_on and not match.history.calls[-1].rests_on


def test_everything_after_a_gap_in_the_pictures_is_provisional(match):
    match.mark_gap(62, 69)
    call = match.observe(slid(70, "red", gain(3)), doubt="The pictures broke off.").calls[0]
    assert marks(call) == ["close", "provisional"]
    match.do(Answer(match.history.questions[0].id, 0))
    assert marks(match.history.calls[0]) == ["close"]


def test_a_stale_command_is_told_of_the_newer_ruling(match):
    call = match.do(Enter(HANGER | {"t": 12})).calls[0]
    seen = match.history.revision
    match.do(Amend(call.id, MISS), by="Cy", seen=seen)
    with pytest.raises(StaleError, match=r"0:12 Run, hanger\. Changed to: Run, no target, by Cy\.$"):
        match.do(Amend(call.id, gain(6)), seen=seen)


def test_a_ruling_has_both_calls_its_maker_and_its_effect_as_of_then(match):
    call = match.observe(slid(5, "red", HANGER)).calls[0]
    match.do(Amend(call.id, gain(9)), by="Di")
    match.do(Undo())
    match.do(Amend(call.id, MISS), by="Cy", note="Tilted")
    match.do(Enter({"type": "adjust", "set": {"score": {"blue": 3}}}))
    [ruling] = persons_rulings(match.history, match.history.ledger[call.id])
    assert (ruling.was, *vars(ruling.decision).values()) == ("Run, hanger", "Run, no target", "Cy", "Tilted")
    assert (ruling.effect.before.score, ruling.effect.after.score) == ("Ann 6, Bo 0", "Ann 0, Bo 0")


def test_names_stand_for_sides_in_reasons_headlines_questions_and_refusals():
    match = Match.create(
        Header("puck-football", {"start": {"timeouts": {"red": 0, "blue": 3}}}, names={"red": "Blue Ann", "blue": "Bo"})
    )
    call = match.do(Enter(FUMBLE)).calls[0]
    assert "Bo" in " ".join(call.reasons) and "Red" not in " ".join(call.reasons)
    assert match.history.game.scoreboard(call.after).headline == "1st and 10 at Blue Ann's 25"
    assert load_game("puck-football").scoreboard(call.after).headline == "1st and 10 at the Red 25"
    assert (
        match.history.named("Red seemed to play, but Blue has the ball")
        == "Blue Ann seemed to play, but Bo has the ball"
    )
    with pytest.raises(RuleError, match="Blue Ann has no timeouts"):
        match.do(Enter({"type": "timeout", "team": "red"}))


@pytest.mark.parametrize(
    ("names", "line"),
    [
        (("a b \x1b[31m\x07", "\u202eAnn"), "a b 7, Ann 13."),
        ((HEBREW, ARABIC), f"\u2068{HEBREW}\u2069 7, \u2068{ARABIC}\u2069 13."),
        (("\x1b[2J", "\ud83d"), "Red 7, \ufffd 13."),
    ],
    ids=["controls", "right to left", "nothing left"],
)
def test_no_name_restyles_the_terminal_or_swaps_the_scores(tableref, tmp_path, names, line):
    header = {"game": "puck-football", "names": dict(zip(("red", "blue"), names, strict=True))}
    lines = [header, {"type": "adjust", "set": {"score": {"red": 7, "blue": 13}}}, FUMBLE]
    (tmp_path / "game.jsonl").write_text("\n".join(map(json.dumps, lines)))
    printed = tableref("replay", tmp_path / "game.jsonl")[1]
    assert printed.splitlines()[-1].startswith(line) and not {"\x1b", "\x07", "\u202e"} & set(printed)
