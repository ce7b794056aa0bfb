"""What holds in every game, whatever is played, corrected, undone or pressed late."""

import json
import random

import pytest

from rules.engine import RuleError
from tableref.games.registry import GAMES
from tableref.match.commands import Enter, Undo
from tableref.match.header import Header
from tableref.match.history import GameHistory
from tableref.match.ledger import REFEREE
from tableref.match.lines import parse_lines
from tableref.match.match import Match, StaleError
from tableref.match.play_by_play import effective_lines, marks
from tableref.match.rereading import wait_is_penalised
from tests.support.disputes import Table
from tests.support.games import SHORT_GAMES

STEPS = 60


def snapshot(history):
    return history.state, [call.event for call in history.calls], [entry.id for entry in history.questions]


def meaning(history, call):
    before, after = (history.game.scoreboard(state).sides for state in (call.before, call.after))
    return [(was.active, now.score - was.score) for was, now in zip(before, after, strict=True)]


def penalties(history):
    calls = (call for call in history.calls if not call.refused and not call.entry.excused)
    return {call.id for call in calls if wait_is_penalised(history.game, history.position_before(call.entry), call.t)}


def check_correction(old, new, outcome):
    own = {new.ledger[line.body["id"]] for line in outcome.lines if line.body["by"] != REFEREE}
    earlier = {call.id: call for call in old.calls if not call.refused}
    for call in new.calls:
        if call.refused or call.entry in own or call.entry.keeps_time:
            continue
        was = earlier.get(call.id)
        if was is None or was.entry.type != call.entry.type or meaning(old, was) != meaning(new, call):
            assert "reread" in marks(call) and call.event["close"], call.event
    if not penalties(old):
        assert penalties(new) <= {entry.id for entry in own}


def can_be_undone(what, written, history):
    if what == "wait":
        return bool(history.calls[-1].reasons)
    return len(written) > 1 if what == "move" else what != "rules" and "undoes" not in written[0].body


def check_replay(table):
    history = table.match.history
    assert snapshot(Match.read(table.match.path).history) == snapshot(history)
    printed = "\n".join(map(json.dumps, effective_lines(history))).encode()
    first, *events = parse_lines(printed, table.match.path).lines
    assert GameHistory(Header.from_json(first.body), events).state == history.state


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", GAMES)
def test_any_evening_of_disputes(tmp_path, monkeypatch, game, seed):
    monkeypatch.setattr("os.fsync", lambda _: None)
    options = SHORT_GAMES.get(game, [{}])
    options = {key: 900 if key.endswith("_seconds") else it for key, it in options[seed % len(options)].items()}
    chance = random.Random(seed)
    table = Table(Match.create(Header(game, options), tmp_path / "game.jsonl"), chance)
    undo_stack, other_screen, undone = [], table.presses.revision, 0
    for step in range(STEPS):
        old, before, lines = table.match.history, snapshot(table.match.history), len(table.match.history.lines)
        clock_before = table.keeper.t
        what = chance.choices(
            ("wait", "move", "key", "correction", "undo", "late", "rules", "restart"), (5, 6, 4, 5, 3, 1, 0.5, 0.5)
        )[0]
        try:
            if what == "wait":
                table.wait(chance.choice((1, 4, 9, 9, 17)))
            elif what == "move":
                table.move()
            elif what == "rules":
                table.read_the_rules(30)
            elif what == "restart":
                table.restart()
                assert (snapshot(table.match.history), table.keeper.t) == (before, pytest.approx(clock_before))
            elif what == "late" and other_screen != table.presses.revision:
                with pytest.raises(StaleError):
                    table.press(chance.choice((table.correction, table.key, Undo))(), seen=other_screen, by="Late")
                other_screen = table.presses.revision
            elif what in ("key", "correction"):
                command = getattr(table, what)()
                foreseen = table.press(command, dry_run=True)
                outcome = table.press(command, by=f"Ann {step}", seen=table.presses.revision)
                assert outcome.after == foreseen.after
                if not isinstance(command, Enter | Undo):
                    check_correction(old, table.match.history, outcome)
            elif what == "undo":
                table.press(Undo())
                if undo_stack:
                    was, latest_t = undo_stack.pop()
                    assert snapshot(table.match.history) == was
                    assert table.keeper.t <= latest_t + 0.001
                    undone += 1
        except RuleError:
            assert snapshot(table.match.history) == before
        written = table.match.history.lines[lines:]
        if written and can_be_undone(what, written, table.match.history):
            undo_stack.append((before, clock_before))
        elif written and what != "undo":
            undo_stack.clear()
        if step % 6 == 5:
            check_replay(table)
    table.match.close()
    assert undone
