"""The lines of one command, before they are written."""

from collections.abc import Sequence

from rules.engine import Json
from tableref.match.history import GameHistory
from tableref.match.ledger import REFEREE, Entry
from tableref.match.lines import Line, as_read

BOOKKEEPING = (
    *("id", "by", "request", "note", "observation", "continued", "effects"),
    *("refused", "rests_on", "reread", "excused"),
)


def substance(body: Json) -> Json:
    """An event or question without the match's own keys."""
    return {key: value for key, value in body.items() if key not in BOOKKEEPING}


class Draft:
    def __init__(self, history: GameHistory, request: str, by: str, note: str) -> None:
        self.lines: list[Line] = []
        self._base = history
        self._request = request
        self._signature = {"by": by} | ({"note": note} if note else {})
        self._drafted: GameHistory | None = history

    def history(self) -> GameHistory:
        """The game as it would be with these lines."""
        self._drafted = self._drafted or GameHistory(self._base.header, [*self._base.lines, *self.lines])
        return self._drafted

    def write(self, body: Json, *, by_referee: bool = False) -> str:
        """Add a line, and give its id. The referee signs what follows from a person's decision."""
        number = max((line.number for line in self.lines[-1:] or self._base.lines[-1:]), default=1) + 1
        name = f"{body.get('type')}-{number}"
        while name in self._base.ledger:
            name += "b"
        signature = {"by": REFEREE} if by_referee else self._signature
        self.lines.append(Line(number, as_read(body | signature | {"request": self._request, "id": name})))
        self._drafted = None
        return name

    def note_effects(self, **entry_ids: list[str]) -> None:
        """Record on the last line what these lines do to entries that they do not rewrite."""
        if effects := {effect: names for effect, names in entry_ids.items() if names}:
            last = self.lines[-1]
            self.lines[-1], self._drafted = Line(last.number, as_read(last.body | {"effects": effects})), None

    def replace_ruling(
        self, history: GameHistory, observation: Entry, events: Sequence[Json], *, by_referee: bool = False
    ) -> list[str]:
        """Make these the observation's events, and give their ids.

        A person signs each of them; the referee only those that differ.
        """
        standing = [entry for entry in history.ledger.group(observation.id) if entry.is_event and not entry.void]
        types = {event.get("type") for event in events}
        for entry in sorted(standing, key=lambda entry: entry.type in types)[: max(0, len(standing) - len(events))]:
            self.write({"type": "void", "target": entry.id}, by_referee=by_referee)
            standing.remove(entry)
        for entry, event in zip(standing, events, strict=False):
            if not by_referee or substance(entry.body) != substance(event):
                self.write({"type": "amend", "target": entry.id, "event": event}, by_referee=by_referee)
        names = [observation.id, *(entry.id for entry in standing)]
        for event in events[len(standing) :]:
            insert = {"type": "insert", "after": names[-1], "event": event | {"observation": observation.id}}
            names.append(self.write(insert, by_referee=by_referee))
        return names[1:]
