"""Applying a log's corrections: which entries stand, in what order, and with what history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rules.engine import Json
from rules.fields import is_number
from tableref.match.lines import Line, LineError

CAMERA = "camera"
REFEREE = "referee"
"""Signs what is derived again from an observation after a correction."""
CLOCK = "clock"
"""Signs the pause that the table makes while the rules are read."""
MACHINES = (CAMERA, REFEREE, CLOCK)
CORRECTIONS = ("amend", "void", "insert")


@dataclass(eq=False)
class Entry:
    """An event, observation or question in its place in the game. Only the ledger changes it."""

    id: str
    body: Json
    """As it now stands."""
    first: Line
    """The line that brought it in."""
    corrections: list[Line] = field(default_factory=list)
    """The amendments and withdrawals that apply to it, oldest first."""
    void: bool = False
    reread: bool = False
    """A correction of something else has changed its meaning, and no person has looked at it since."""
    excused: bool = False
    """A correction has lengthened the wait before it, which therefore costs nobody a penalty."""

    @property
    def type(self) -> str:
        return str(self.body.get("type"))

    @property
    def is_event(self) -> bool:
        return self.type not in ("observation", "question")

    @property
    def is_open_question(self) -> bool:
        return self.type == "question" and not self.void

    @property
    def keeps_time(self) -> bool:
        """Whether it is the table's own note of time passing or standing still, and nobody's play."""
        return self.type == "tick" or self.first.body.get("by") == CLOCK

    @property
    def t(self) -> float | None:
        return t if is_number(t := self.body.get("t")) else None

    @property
    def original(self) -> Json:
        body: Json = self.first.body["event"] if self.first.body.get("type") == "insert" else self.first.body
        return body

    @property
    def observation(self) -> str | None:
        """The id of the observation that it was derived from, or its own if it is one."""
        source = self.id if self.type == "observation" else self.original.get("observation")
        return None if source is None else str(source)

    @property
    def by_machine(self) -> bool:
        return self.first.body.get("by") in MACHINES

    @property
    def corrected_by_person(self) -> bool:
        return any(line.body.get("by") not in MACHINES for line in self.corrections)

    @property
    def upheld(self) -> bool:
        return self.corrected_by_person and bool(self.corrections[-1].body.get("upheld"))

    @property
    def text(self) -> str:
        return str(self.body.get("text", ""))

    @property
    def choices(self) -> list[str]:
        """A question's, by their labels. A typed one may have plain text for each."""
        given = self.body.get("choices")
        return [str(it.get("label") if isinstance(it, dict) else it) for it in given] if isinstance(given, list) else []

    def answer(self, choice: int) -> list[Json]:
        """The events of one of a question's choices."""
        events = given.get("events") if isinstance(given := self.body["choices"][choice], dict) else None
        return [event for event in events if isinstance(event, dict)] if isinstance(events, list) else []

    def event_after(self, t: float) -> Json:
        """As the rules get it. The clocks go back after a dispute, so a call that is restored can overtake this one."""
        overtaken = "request" in self.first.body and self.t is not None and self.t < t
        return self.body | ({"t": t} if overtaken else {}) | ({"excused": True} if self.excused else {})


def line_id(line: Line) -> str:
    """A typed line needs no id: it goes by its number."""
    return f"line-{line.number}" if line.body.get("id") is None else str(line.body["id"])


class Ledger:
    def __init__(self, lines: Sequence[Line] = ()) -> None:
        self.entries: list[Entry] = []
        self.undone = _undone(lines)
        """The ids of the corrections that were themselves withdrawn."""
        self._undone_requests = {str(line.body["undoes"]) for line in lines if "undoes" in line.body}
        self._by_id: dict[str, Entry] = {}
        self._groups: dict[str, list[Entry]] = {}
        for line in lines:
            self.add(line)

    def __contains__(self, entry_id: str) -> bool:
        return entry_id in self._by_id

    def __getitem__(self, entry_id: str) -> Entry:
        return self._by_id[entry_id]

    def get(self, entry_id: str) -> Entry | None:
        return self._by_id.get(entry_id)

    def standing(self) -> Iterator[Entry]:
        return (entry for entry in self.entries if not entry.void)

    def group(self, observation_id: str) -> list[Entry]:
        """An observation, then every event and question derived from it, void or not."""
        return self._groups.get(observation_id, [])

    def settled(self, observation_id: str) -> bool:
        """Whether a person has ruled on an observation, so that it is never derived again."""
        group = self.group(observation_id)
        return any(entry.corrected_by_person if entry.by_machine else not entry.void for entry in group[1:])

    def add(self, line: Line) -> None:
        kind = line.body.get("type")
        if line_id(line) in self._by_id:
            raise LineError(line.number, f"the id {line_id(line)!r} is used twice")
        if kind in ("amend", "void"):
            self._correct(self._named(line, "target"), line)
        elif kind == "insert":
            entry = Entry(line_id(line), _event(line), line)
            self._place(entry, self._insertion_point(entry, line))
            entry.reread = line.body.get("by") == REFEREE
            self._by_id.setdefault(str(entry.body.get("id", entry.id)), entry)
        else:
            entry = Entry(line_id(line), line.body, line)
            beside = line.body.get("replaces" if kind == "observation" else "observation")
            self._place(entry, None if entry.is_event else self._end_of_group(beside))
        if isinstance(effects := line.body.get("effects"), dict):
            self._take_effects(effects, line)

    def _take_effects(self, effects: Json, line: Line) -> None:
        if str(line.body.get("request")) in self._undone_requests:
            return
        for entry in self._listed(effects.get("reread")):
            entry.reread = True
        for entry in self._listed(effects.get("excused")):
            entry.excused = True

    def _listed(self, names: object) -> list[Entry]:
        return [self[str(name)] for name in names if str(name) in self] if isinstance(names, list) else []

    def _correct(self, entry: Entry, line: Line) -> None:
        self._by_id[line_id(line)] = entry
        if line_id(line) in self.undone or _undoes_a_correction(line, entry):
            return
        entry.corrections.append(line)
        entry.void = line.body["type"] == "void"
        entry.reread = entry.is_event and line.body.get("by") == REFEREE and "undoes" not in line.body
        if not entry.void:
            if not entry.is_event:
                raise LineError(line.number, f"only an event can be amended, and {entry.id!r} is not one")
            kept = {key: entry.body[key] for key in ("t", "observation") if key in entry.body}
            entry.body = kept | _event(line)

    def _insertion_point(self, entry: Entry, line: Line) -> int:
        if (end := self._end_of_group(entry.observation)) is not None:
            return end
        if line.body.get("after", "") is None:
            return 0
        return self._after(self._named(line, "after"))

    def _end_of_group(self, observation_id: object) -> int | None:
        group = self.group(str(observation_id))
        return self._after(group[-1]) if group else None

    def _after(self, entry: Entry) -> int:
        return len(self.entries) if self.entries[-1] is entry else self.entries.index(entry) + 1

    def _place(self, entry: Entry, position: int | None) -> None:
        self.entries.insert(len(self.entries) if position is None else position, entry)
        self._by_id[entry.id] = entry
        if entry.type == "observation":
            self._groups[entry.id] = [entry]
        elif entry.observation in self._groups:
            self._groups[entry.observation].append(entry)

    def _named(self, line: Line, key: str) -> Entry:
        if key not in line.body:
            raise LineError(line.number, f"{line.body['type']} needs `{key}`, the id of an earlier line")
        if (entry := self._by_id.get(str(line.body[key]))) is None:
            raise LineError(line.number, f"no earlier line has the id {line.body[key]!r}")
        return entry


def _event(line: Line) -> Json:
    event = line.body.get("event")
    if not isinstance(event, dict) or event.get("type") in (*CORRECTIONS, "observation", "question"):
        raise LineError(line.number, f"{line.body['type']} needs `event`, an event of the game")
    return event


def _undoes_a_correction(line: Line, entry: Entry) -> bool:
    return line.body["type"] == "void" and str(line.body["target"]) not in (entry.id, str(entry.original.get("id")))


def _undone(lines: Sequence[Line]) -> set[str]:
    """Voiding a correction undoes it, and voiding that brings it back, so the newest lines are read first."""
    undone: set[str] = set()
    corrections = {line_id(line) for line in lines if line.body.get("type") in ("amend", "void")}
    for line in reversed(lines):
        target = str(line.body.get("target"))
        if line.body.get("type") == "void" and line_id(line) not in undone and target in corrections:
            undone.add(target)
    return undone
