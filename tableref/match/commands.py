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
    """Replace an event. Unless the new one says otherwise, it happens at the same time."""

    target: str
    event: Json

    def write(self, history: GameHistory, draft: Draft) -> None:
        entry = _event(history, self.target)
        kept = {key: entry.body[key] for key in MEASUREMENT_KEYS if key in entry.body}
        draft.write({"type": "amend", "target": entry.id, "event": kept | _own(self.event)})
        _close_questions(history, draft, entry.observation)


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
        events = [_own({"t": seen.body.get("t", at.t)} | event) for event in self.events]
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
        if asked.type != "question" or asked.void:
            raise IllegalError("that question is no longer open")
        choices = asked.body.get("choices")
        if not isinstance(choices, list) or not 0 <= self.choice < len(choices):
            raise MalformedError(f"the question has no choice {self.choice}")
        events = choices[self.choice].get("events", []) if isinstance(choices[self.choice], dict) else []
        if asked.observation is not None:
            return Settle(asked.observation, events, self.choice).write(history, draft)
        for event in reversed(events):
            Insert(asked.id, event).write(history, draft)
        draft.write({"type": "void", "target": asked.id, "choice": self.choice})
        return None


@dataclass(frozen=True)
class Undo(Command):
    """Take back the latest call, key or correction that still has an effect. Again, it takes back the one before."""

    strict: ClassVar[bool] = False

    def write(self, history: GameHistory, draft: Draft) -> None:
        causes = [(line, _cause(history, line)) for line in history.lines if _undoable(history, line)]
        if not causes:
            raise IllegalError("there is nothing to undo")
        latest = _request(max((cause for _, cause in causes), key=lambda cause: cause.number))
        for line, cause in causes:
            if _request(cause) == latest:
                draft.write({"type": "void", "target": line_id(line), "undoes": latest})


def _cause(history: GameHistory, line: Line) -> Line:
    """A call that was derived again dates from its observation, not from the correction that brought it in."""
    observation = history.ledger.group(history.ledger[line_id(line)].observation or "")[:1]
    return observation[0].first if observation and line.body.get("by") == REFEREE else line


def _request(line: Line) -> str:
    return str(line.body.get("request", line_id(line)))


def _undoable(history: GameHistory, line: Line) -> bool:
    kind, name = line.body.get("type"), line_id(line)
    if kind == "tick" or "undoes" in line.body or (kind == "observation" and "replaces" not in line.body):
        return False
    if kind in ("amend", "void"):
        return line.body.get("by") != REFEREE and name not in history.ledger.undone
    return not history.ledger[name].void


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
    event = substance(as_read(event)) if isinstance(event, dict) and event else {}
    if not isinstance(event.get("type"), str) or event["type"] in (*CORRECTIONS, "observation", "question"):
        raise MalformedError("an event needs a `type` that the game knows")
    return event


def _not_before(event: Json, t: float) -> Json:
    return event | {"t": t} if isinstance(event["t"], int | float) and event["t"] < t else event


def _close_questions(history: GameHistory, draft: Draft, observation: str | None, choice: int | None = None) -> None:
    for entry in history.ledger.group(observation or ""):
        if entry.type == "question" and not entry.void:
            draft.write({"type": "void", "target": entry.id} | ({} if choice is None else {"choice": choice}))
