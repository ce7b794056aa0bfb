"""What a command did to a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tableref.match.history import Call, GameHistory
from tableref.match.ledger import line_id
from tableref.match.lines import Line


@dataclass(frozen=True)
class Outcome:
    """What a command did, or in a dry run would do."""

    lines: tuple[Line, ...]
    before: Any
    after: Any
    """The engine's states at the end of the log."""
    calls: tuple[Call, ...] = ()
    """The events that it added or changed, those derived again included."""
    dropped: tuple[Call, ...] = ()
    """Events that counted before, and are now withdrawn or no longer fit."""
    repeated: bool = False
    """The request had been carried out already, so nothing was written."""
    changes: tuple[tuple[Call | None, Call], ...] = ()
    """Every call that counts and reads otherwise than it did, or is new: as it was, and as it is."""
    resume_t: float | None = None
    """After a correction, the time that the clocks go back to: the dispute is charged to nobody."""


def difference(old: GameHistory, new: GameHistory, lines: Sequence[Line]) -> Outcome:
    touched = {new.ledger[line_id(line)] for line in lines}
    was = {call.id: call for call in old.calls if not call.refused}
    now = {call.id: call for call in new.calls if not call.refused}
    refused = {call.id: call for call in new.calls if call.refused}
    pairs = ((was.get(name), call) for name, call in now.items())
    withdrawn = {line.body.get("target") for line in lines if line.body.get("type") == "void"}
    disputed = (entry for entry in (*(call.entry for call in old.calls), *old.questions) if entry.id in withdrawn)
    made = (
        old.time_of(entry) for entry in disputed if not entry.keeps_time and entry.first.body.get("type") != "insert"
    )
    return Outcome(
        tuple(lines),
        old.state,
        new.state,
        calls=tuple(call for call in new.calls if call.entry in touched),
        dropped=tuple(refused.get(name, call) for name, call in was.items() if name not in now),
        changes=tuple((a, b) for a, b in pairs if a is None or b.entry in touched or a.reasons != b.reasons),
        resume_t=max(new.now.t, *made, *map(new.time_of, new.questions), 0.0),
    )
