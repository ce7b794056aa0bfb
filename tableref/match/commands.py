"""What a person can tell the match. Each command writes its lines into a draft, or raises `RuleError`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from rules.engine import IllegalError, Json, MalformedError
from tableref.match.draft import Draft, substance
from tableref.match.history import GameHistory
from tableref.match.ledger import CORRECTIONS, REFEREE, Entry, line_id
from tableref.match.lines import Line, as_read
from tableref.match.verdicts import Ruling

MEASUREMENT_KEYS = ("frame", "frame_t")
"""An amended event keeps these, so that its frames can still be found."""
MAX_EVENT_BYTES = 20_000


class Command:
    strict: ClassVar[bool] = True
    """Whether the command fails if the rules refuse one of its own events."""

    def write(self, history: GameHistory, draft: Draft) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Enter(Command):
    """Add an event at the end. `{"type": "adjust", "set": {...}}` sets the score or position by hand."""

    event: Json

    def write(self, history: GameHistory, draft: Draft) -> None:
        event = _own(self.event)
        history.now.step(event)
        draft.write(event)


@dataclass(frozen=True)
class Amend(Command):
    """Replace an event, by default at the same time. Of a question or an observation, say what it came to."""

    target: str
    event: Json

    def write(self, history: GameHistory, draft: Draft) -> None:
        if not (entry := _entry(history, self.target)).is_event:
            return _resolve(history, draft, entry, [self.event])
        kept = {key: entry.body[key] for key in MEASUREMENT_KEYS if key in entry.body}
        draft.write({"type": "amend", "target": entry.id, "event": kept | _own(self.event)})
        return _close_questions(history, draft, entry.observation)


@dataclass(frozen=True)
class Uphold(Command):
    """Confirm an event as it stands. It is then no longer assumed, and is never derived again."""

    target: str

    def write(self, history: GameHistory, draft: Draft) -> None:
        entry = _event(history, self.target)
        event = {key: value for key, value in substance(entry.body).items() if key != "assumed"}
        draft.write({"type": "amend", "target": entry.id, "event": event, "upheld": True})
        _close_questions(history, draft, entry.observation)


@dataclass(frozen=True)
class Void(Command):
    """Withdraw an event, or dismiss a question."""

    target: str

    def write(self, history: GameHistory, draft: Draft) -> None:
        entry = _entry(history, self.target)
        if entry.void:
            raise IllegalError("that has been withdrawn already")
        draft.write({"type": "void", "target": entry.id})
        if entry.is_event:
            _close_questions(history, draft, entry.observation)


@dataclass(frozen=True)
class Insert(Command):
    """Add an event after the entry `after`, or with None before all the others."""

    after: str | None
    event: Json

    def write(self, history: GameHistory, draft: Draft) -> None:
        after = None if self.after is None else _entry(history, self.after).id
        draft.write({"type": "insert", "after": after, "event": _own(self.event)})


@dataclass(frozen=True)
class Settle(Command):
    """Say what an observation came to: these events and no others. It closes the observation's question."""

    observation: str
    events: Sequence[Json]
    choice: int | None = None

    def write(self, history: GameHistory, draft: Draft) -> None:
        seen = _entry(history, self.observation)
        if seen.type != "observation":
            raise MalformedError(f"{self.observation!r} is not an observation")
        at = history.position_before(seen)
        events = [_own(_place_of(seen, at.t) | event) for event in self.events]
        draft.replace_ruling(history, seen, [_not_before(event, at.t) for event in events])
        _close_questions(history, draft, seen.id, self.choice)
        if not draft.lines:  # It was no play already. This records that a person agrees.
            draft.write({"type": "void", "target": seen.id})


@dataclass(frozen=True)
class Remeasure(Command):
    """Put a new measurement, and the ruling on it, in the place of an observation."""

    observation: str
    body: Json
    ruling: Ruling

    def write(self, history: GameHistory, draft: Draft) -> None:
        old = _entry(history, self.observation)
        if old.type != "observation" or old.void:
            raise IllegalError("that is no longer an observation of this game")
        for entry in history.ledger.group(old.id):
            if not entry.void:
                draft.write({"type": "void", "target": entry.id})
        seen = draft.write(self.body | {"replaces": old.id})
        measured = draft.history()
        draft.replace_ruling(measured, measured.ledger[seen], self.ruling.events)
        if self.ruling.question:
            draft.write(self.ruling.question | {"observation": seen})


@dataclass(frozen=True)
class Answer(Command):
    """Take one of a question's choices, counted from 0."""

    question: str
    choice: int

    def write(self, history: GameHistory, draft: Draft) -> None:
        asked = _entry(history, self.question)
        if not asked.is_open_question:
            raise IllegalError("that question is no longer open")
        if not 0 <= self.choice < len(asked.choices):
            raise MalformedError(f"the question has no choice {self.choice}")
        _resolve(history, draft, asked, asked.answer(self.choice), self.choice)


@dataclass(frozen=True)
class Undo(Command):
    """Take back the latest call, key or correction, with all that followed from it. Again, the one before."""

    strict: ClassVar[bool] = False

    def write(self, history: GameHistory, draft: Draft) -> None:
        causes = [(line, _cause(history, line)) for line in history.lines if _undoable(history, line)]
        if not causes:
            raise IllegalError("there is nothing to undo")
        newest = max((cause for _, cause in causes), key=lambda cause: cause.number)
        latest = _request(newest)
        own = [line for line, cause in causes if _request(cause) == latest]
        if not any(line.body.get("type") in CORRECTIONS and line.body.get("by") != REFEREE for line in own):
            # The time since is given back, and so whatever the table noted of it goes too.
            since = (call.entry.first for call in history.calls if call.entry.keeps_time)
            own += [line for line in since if line.number > newest.number and line not in own]
        for line in own:
            draft.write({"type": "void", "target": line_id(line), "undoes": latest})
        for line in history.lines:
            if line.body.get("by") == REFEREE and _request(line) == latest and _has_effect(history, line):
                draft.write({"type": "void", "target": line_id(line), "undoes": latest}, by_referee=True)


def _resolve(history: GameHistory, draft: Draft, asked: Entry, events: list[Json], choice: int | None = None) -> None:
    if asked.observation is not None:
        return Settle(asked.observation, events, choice).write(history, draft)
    if asked.void:
        raise IllegalError("that question is no longer open")
    for event in reversed(events):
        Insert(asked.id, event).write(history, draft)
    draft.write({"type": "void", "target": asked.id} | ({} if choice is None else {"choice": choice}))
    return None


def _place_of(observation: Entry, t: float) -> Json:
    return {"t": t} | {key: observation.body[key] for key in ("t", *MEASUREMENT_KEYS) if key in observation.body}


def _cause(history: GameHistory, line: Line) -> Line:
    """A call that was derived again dates from its observation, not from the correction that brought it in."""
    observation = history.ledger.group(history.ledger[line_id(line)].observation or "")[:1]
    return observation[0].first if observation and line.body.get("by") == REFEREE else line


def _request(line: Line) -> str:
    return str(line.body.get("request", line_id(line)))


def _undoable(history: GameHistory, line: Line) -> bool:
    kind, entry = line.body.get("type"), history.ledger[line_id(line)]
    if "undoes" in line.body or (kind == "observation" and "replaces" not in line.body):
        return False
    if kind in ("amend", "void"):
        return line.body.get("by") != REFEREE and _has_effect(history, line)
    if entry.keeps_time:
        return entry.type == "tick" and bool((call := history.call_of(entry)) and call.reasons)
    return not entry.void


def _has_effect(history: GameHistory, line: Line) -> bool:
    if line.body.get("type") in ("amend", "void"):
        return line_id(line) not in history.ledger.undone
    return not history.ledger[line_id(line)].void


def _entry(history: GameHistory, name: str) -> Entry:
    if name not in history.ledger:
        raise MalformedError(f"nothing in this game has the id {name!r}")
    return history.ledger[name]


def _event(history: GameHistory, name: str) -> Entry:
    if not (entry := _entry(history, name)).is_event:
        raise MalformedError(f"{name!r} is not an event")
    return entry


def _own(event: Json) -> Json:
    """A person's event, without keys that only the match may set."""
    event = substance(as_read(event, MAX_EVENT_BYTES)) if isinstance(event, dict) and event else {}
    if not isinstance(event.get("type"), str) or event["type"] in (*CORRECTIONS, "observation", "question"):
        raise MalformedError("an event needs a `type` that the game knows")
    return event


def _not_before(event: Json, t: float) -> Json:
    return event | {"t": t} if isinstance(event["t"], int | float) and event["t"] < t else event


def _close_questions(history: GameHistory, draft: Draft, observation: str | None, choice: int | None = None) -> None:
    for entry in history.ledger.group(observation or ""):
        if entry.is_open_question:
            draft.write({"type": "void", "target": entry.id} | ({} if choice is None else {"choice": choice}))
