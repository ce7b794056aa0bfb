"""A log run through its rules: each event with the state around it and the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rules.engine import Engine, Json, MalformedError, RuleError, Step
from tableref.games.registry import load_game
from tableref.match.header import Header
from tableref.match.ledger import CORRECTIONS, Entry, Ledger
from tableref.match.lines import Line, LineError


@dataclass(frozen=True)
class Call:
    """One effective event, and what the rules made of it."""

    entry: Entry
    t: float
    before: Any
    after: Any
    reasons: tuple[str, ...] = ()
    refused: str | None = None
    """Why the rules skipped it."""

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def event(self) -> Json:
        """As `analyze --json` prints it."""
        event = {key: value for key, value in self.entry.body.items() if key not in ("refused", "request")}
        signed = (self.entry.corrections or [self.entry.first])[-1].body.get("by")
        return event | {"id": self.id} | _given(by=signed, refused=self.refused)


@dataclass(frozen=True)
class Position:
    """A state, and the time that it has reached."""

    engine: Engine[Any]
    state: Any
    t: float = 0.0

    def step(self, event: Json) -> tuple["Position", tuple[str, ...]]:
        step = self._adjust(event) if event.get("type") == "adjust" else self.engine.apply(self.state, event)
        return Position(self.engine, step.state, self.t if event.get("t") is None else event["t"]), step.reasons

    def at(self, t: float) -> "Position":
        """Later, with nothing having happened. An earlier time changes nothing."""
        return self.step({"type": "tick", "t": t})[0] if t > self.t else self

    def _adjust(self, event: Json) -> Step[Any]:
        notes = ("type", "t", "id", "by", "note", "request", "observation", "assumed", "refused")
        changes = event.get("set", {key: value for key, value in event.items() if key not in notes})
        if not isinstance(changes, dict):
            raise MalformedError("adjust needs `set`, an object of what to change")
        waited = self.engine.apply(self.state, {"type": "tick"} | _given(t=event.get("t")))
        adjusted = self.engine.adjust(waited.state, changes)
        return Step(adjusted.state, waited.reasons + adjusted.reasons)


class GameHistory:
    def __init__(self, header: Header, lines: Sequence[Line] = ()) -> None:
        self.header = header
        self.game = load_game(header.game)
        self.opening = Position(self.game.engine, self.game.engine.begin(header.options))
        self.lines = list(lines)
        self.ledger = Ledger(lines)
        self.calls: list[Call] = []
        self.now = self.opening
        for entry in self.ledger.standing():
            self._play(entry)

    @property
    def state(self) -> Any:
        """The state after the last event. For running clocks, use `now.at(t).state`."""
        return self.now.state

    @property
    def questions(self) -> list[Entry]:
        """Those still open."""
        return [entry for entry in self.ledger.standing() if entry.type == "question"]

    @property
    def observations(self) -> list[Entry]:
        return [entry for entry in self.ledger.entries if entry.type == "observation"]

    @property
    def revision(self) -> int:
        """Grows with every call, question and correction."""
        lines = reversed(self.lines)
        return next((line.number for line in lines if line.body.get("type") not in ("observation", "tick")), 0)

    def video_time(self, t: float, near: Entry) -> float:
        """When in the recording the game's clock read `t`. A live game's stops and starts against the video's."""
        offsets = (entry.body.get("offset") for entry in self.ledger.entries[self.ledger.entries.index(near) :: -1])
        return t + next((offset for offset in offsets if isinstance(offset, int | float)), self.header.video_offset)

    def append(self, line: Line) -> None:
        """Take one more line that corrects nothing."""
        self.lines.append(line)
        self.ledger.add(line)
        self._play(self.ledger.entries[-1])

    def position_before(self, entry: Entry) -> Position:
        """Where the game stood when any entry came, be it an event or not, void or not."""
        earlier = set(self.ledger.entries[: self.ledger.entries.index(entry)])
        last = next((call for call in reversed(self.calls) if call.entry in earlier and not call.refused), None)
        return Position(self.game.engine, last.after, last.t) if last else self.opening

    def check(self) -> None:
        """Raise `LineError` for the first refused event that neither the match flagged nor a correction explains."""
        doubtful = [call for call in self.calls if call.refused and not call.entry.body.get("refused")]
        if not doubtful:
            return
        plain = GameHistory(self.header, [line for line in self.lines if line.body.get("type") not in CORRECTIONS])
        once_legal = {call.id for call in plain.calls if not call.refused}
        corrected = len(plain.lines) < len(self.lines)
        for call in doubtful:
            line = (call.entry.corrections or [call.entry.first])[-1]
            checked_when_written = "request" in line.body
            if not (corrected and (checked_when_written or (call.id in once_legal and not self._malformed(call)))):
                raise LineError(line.number, call.refused)

    def _malformed(self, call: Call) -> bool:
        try:
            Position(self.game.engine, call.before).step(call.entry.body)
        except RuleError as error:
            return isinstance(error, MalformedError) and bool(call.entry.corrections)
        return False

    def _play(self, entry: Entry) -> None:
        if not entry.is_event:
            return
        before = self.now
        try:
            self.now, reasons = before.step(entry.body)
            self.calls.append(Call(entry, self.now.t, before.state, self.now.state, reasons))
        except RuleError as error:
            t = entry.body.get("t")
            t = t if isinstance(t, int | float) else before.t
            self.calls.append(Call(entry, t, before.state, before.state, refused=str(error)))


def _given(**values: Any) -> Json:
    return {key: value for key, value in values.items() if value is not None}
