"""The lines of one command, before they are written."""

from collections.abc import Sequence
from typing import Any

from rules.engine import Json, RuleError
from tableref.games.referee import Referee
from tableref.match.history import GameHistory, Position
from tableref.match.ledger import REFEREE, Entry
from tableref.match.lines import Line, LogError, as_read
from tableref.match.verdicts import Ruling, flag_refused, read_observation, rule

BOOKKEEPING = ("id", "by", "request", "note", "observation", "refused")


def substance(body: Json) -> Json:
    """An event or question without the match's own keys."""
    return {key: value for key, value in body.items() if key not in BOOKKEEPING}


class Draft:
    def __init__(self, history: GameHistory, request: str, by: str, note: str) -> None:
        self.lines: list[Line] = []
        self._base = history
        self._signature = {"by": by, "request": request} | ({"note": note} if note else {})

    def history(self) -> GameHistory:
        """The game as it would be with these lines."""
        return GameHistory(self._base.header, [*self._base.lines, *self.lines])

    def write(self, body: Json) -> str:
        """Add a line, and give its id."""
        number = max((line.number for line in self.lines[-1:] or self._base.lines[-1:]), default=1) + 1
        name = f"{body.get('type')}-{number}"
        while name in self._base.ledger:
            name += "b"
        self.lines.append(Line(number, as_read(body | self._signature | {"id": name})))
        return name

    def replace_ruling(self, history: GameHistory, observation: Entry, events: Sequence[Json]) -> None:
        """Make these the observation's events. A person signs each of them; the referee only those that differ."""
        standing = [entry for entry in history.ledger.group(observation.id) if entry.is_event and not entry.void]
        for entry, event in zip(standing, events, strict=False):
            if self._signature["by"] != REFEREE or substance(entry.body) != substance(event):
                self.write({"type": "amend", "target": entry.id, "event": event})
        for entry in standing[len(events) :]:
            self.write({"type": "void", "target": entry.id})
        after = standing[-1].id if standing else _event_before(history, observation)
        for event in events[len(standing) :]:
            after = self.write({"type": "insert", "after": after, "event": event | {"observation": observation.id}})

    def derive_again(self, referee: Referee[Any]) -> None:
        """Rule again on each observation after the first entry that this draft touched, unless a person settled it.

        A return slide looks just like a play, so overturning a fumble changes which of the later slides count.
        """
        history, written = self.history(), {line.body["id"] for line in self.lines}
        touched = {history.ledger[name] for name in written}
        self._signature = {"by": REFEREE, "request": self._signature["request"]}
        at, reached, derived = history.opening, False, set[str | None]()
        for entry in history.ledger.entries:
            reached = reached or entry in touched
            if entry.type == "observation" and reached and (ruling := _rule_again(history, referee, at, entry)):
                self.replace_ruling(history, entry, ruling.events)
                self._replace_question(history, entry, ruling.question)
                at = flag_refused(ruling.events, at)[1]
                derived.add(entry.id)
            elif entry.is_event and not entry.void and entry.observation not in derived:
                at = flag_refused([entry.body], at)[1]

    def _replace_question(self, history: GameHistory, observation: Entry, question: Json | None) -> None:
        asked = [entry for entry in history.ledger.group(observation.id) if entry.type == "question" and not entry.void]
        if [substance(entry.body) for entry in asked] != ([question] if question else []):
            for entry in asked:
                self.write({"type": "void", "target": entry.id})
            if question:
                self.write(question | {"observation": observation.id})


def _rule_again(history: GameHistory, referee: Referee[Any], at: Position, entry: Entry) -> Ruling | None:
    if entry.void or history.ledger.settled(entry.id):
        return None
    proposed = types if isinstance(types := entry.body.get("proposed"), list) else ()
    try:
        return rule(history.game, referee, at, read_observation(entry, referee), proposed)
    except (LogError, RuleError):
        return None  # Another program's observation: its events stay as they are.


def _event_before(history: GameHistory, entry: Entry) -> str | None:
    earlier = history.ledger.entries[: history.ledger.entries.index(entry)]
    return next((other.id for other in reversed(earlier) if other.is_event), None)
