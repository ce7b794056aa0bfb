"""A log run through its rules: each event with the state around it and the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from common.text import printable
from rules.engine import Json, MalformedError, RuleError
from tableref.games.registry import load_game
from tableref.games.seats import team_names
from tableref.match.doubts import Doubts
from tableref.match.header import Header
from tableref.match.ledger import CLOCK, CORRECTIONS, Entry, Ledger
from tableref.match.lines import Line, LineError
from tableref.match.naming import Naming
from tableref.match.position import Position as Position

UNPRINTED = ("refused", "request", "effects", "continued")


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
    rests_on: Entry | None = None
    """The earliest open question whose answer could change it."""

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def event(self) -> Json:
        """As `analyze --json` prints it."""
        entry = self.entry
        event = {key: value for key, value in entry.body.items() if key not in UNPRINTED}
        signed = (entry.corrections or [entry.first])[-1].body.get("by")
        return event | _given(
            id=self.id,
            t=self.t if "t" in event else None,
            by=signed,
            refused=self.refused,
            close=bool(self.rests_on or entry.reread) or None,
            rests_on=self.rests_on and self.rests_on.id,
            reread=entry.reread or None,
            excused=entry.excused or None,
        )


class GameHistory:
    def __init__(self, header: Header, lines: Sequence[Line] = ()) -> None:
        self.header = header
        self._naming = Naming(header.names)
        self.names = team_names(header.game, header.options, header.names)
        """By the scoreboard's sides, where the header has them by seat."""
        self.game = self._naming.game(load_game(header.game), Naming(self.names))
        self.opening = Position(self.game.engine, self.game.engine.begin(header.options))
        self.lines = list(lines)
        self.ledger = Ledger(lines)
        self.calls: list[Call] = []
        self.questions: list[Entry] = []
        """Those still open."""
        self.observations: list[Entry] = []
        self.now = self.opening
        self._doubts = Doubts()
        self._places: dict[Entry, int] = {}
        self._before: dict[Entry, Position] = {}
        self._offsets: dict[Entry, float] = {}
        self._offset = header.video_offset
        for entry in self.ledger.entries:
            self._take(entry)

    @property
    def state(self) -> Any:
        """The state after the last event. For running clocks, use `now.at(t).state`."""
        return self.now.state

    @property
    def rests_on(self) -> list[Entry]:
        """The open questions whose answers could change the present state, oldest first."""
        return self._doubts.questions

    @property
    def revision(self) -> int:
        """Grows with every call, question and correction."""
        for line in reversed(self.lines):
            if line.body.get("type") != "observation" and line.body.get("by") != CLOCK:
                return line.number
        return 0

    def named(self, text: object) -> str:
        """Text from the log, such as a question, as it is shown. Reasons and scoreboards have their names already."""
        return self._naming(printable(str(text)))

    def call_of(self, entry: Entry) -> Call | None:
        return self.calls[self._places[entry]] if entry in self._places else None

    def time_of(self, entry: Entry) -> float:
        call = self.call_of(entry)
        return call.t if call else self._before[entry].t if entry.t is None else entry.t

    def video_time(self, t: float, near: Entry) -> float:
        """When in the recording the game's clock read `t`. A live game's stops and starts against the video's."""
        return t + self._offsets[near]

    def append(self, line: Line) -> None:
        """Take one more line that corrects nothing."""
        self.lines.append(line)
        self.ledger.add(line)
        self._take(self.ledger[str(line.body["id"])])

    def position_before(self, entry: Entry) -> Position:
        """Where the game stood when any entry came, be it an event or not, void or not."""
        return self._before[entry]

    def check(self) -> None:
        """Raise `LineError` for the first refused event that neither the match flagged nor a correction explains."""
        uncorrected = [line for line in self.lines if line.body.get("type") not in CORRECTIONS]
        corrected, once_legal = len(uncorrected) < len(self.lines), None
        for call in self.calls:
            line = (call.entry.corrections or [call.entry.first])[-1]
            checked_when_written = "request" in line.body
            if not call.refused or call.entry.body.get("refused") or (corrected and checked_when_written):
                continue
            if once_legal is None:
                once_legal = {call.id for call in GameHistory(self.header, uncorrected).calls if not call.refused}
            if not corrected or call.id not in once_legal or self._malformed(call):
                raise LineError(line.number, call.refused)

    def _malformed(self, call: Call) -> bool:
        try:
            Position(self.game.engine, call.before).step(call.entry.body)
        except RuleError as error:
            return isinstance(error, MalformedError) and bool(call.entry.corrections)
        return False

    def _take(self, entry: Entry) -> None:
        if isinstance(offset := entry.body.get("offset"), int | float):
            self._offset = offset
        self._before[entry], self._offsets[entry] = self.now, self._offset
        if entry.type == "observation":
            self.observations.append(entry)
        elif not entry.void:
            (self._play if entry.is_event else self._ask)(entry)

    def _play(self, entry: Entry) -> None:
        before, event, rests_on = self.now, entry.event_after(self.now.t), next(iter(self.rests_on), None)
        self._places[entry] = len(self.calls)
        try:
            self.now, reasons = before.step(event)
            call = Call(entry, self.now.t, before.state, self.now.state, tuple(map(self._naming, reasons)))
        except RuleError as error:
            t = event["t"] if isinstance(event.get("t"), int | float) else before.t
            call = Call(entry, t, before.state, before.state, refused=self._naming(str(error)))
        self.calls.append(replace(call, rests_on=rests_on) if rests_on else call)
        self._doubts.follow(entry, event, self.now)

    def _ask(self, question: Entry) -> None:
        self.questions.append(question)
        own = [entry for entry in self.ledger.group(question.observation or "") if entry in self._places]
        if self._doubts.ask(question, self._before[own[0]] if own else self.now, self.now):
            for place in (self._places[entry] for entry in own):
                self.calls[place] = replace(self.calls[place], rests_on=self.calls[place].rests_on or question)


def _given(**values: Any) -> Json:
    return {key: value for key, value in values.items() if value is not None}
