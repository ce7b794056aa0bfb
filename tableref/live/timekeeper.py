"""When a live game's clocks run, and logging what time alone decides."""

import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

from rules.engine import Json, RuleError
from tableref.games.descriptor import Clock
from tableref.live.clock import GameClock
from tableref.match.history import GameHistory
from tableref.match.ledger import CAMERA, CLOCK
from tableref.match.match import Match, Outcome

LEASE_SECONDS = 10.0
"""A page renews its holds. One that was closed or lost the network does not stop the clocks for good."""
MAX_HOLDS = 64


class Hold(StrEnum):
    REVIEW = "review"
    RULES = "rules"


class Timekeeper:
    """`source_t` reads the source's time. A game that is `waiting` keeps its clocks stopped until it is played on."""

    def __init__(
        self, match: Match, source_t: Callable[[], float], clock: GameClock, *, timed: bool, waiting: bool = False
    ) -> None:
        self.clock = clock
        self.waiting = waiting
        self._match = match
        self._source_t = source_t
        self._timed = timed
        self._holds: dict[str, tuple[Hold, float]] = {}
        self._run_or_stop()

    @property
    def t(self) -> float:
        return max(round(self.clock.read(self._source_t()), 3), self._match.history.now.t)

    @property
    def held(self) -> bool:
        return self.clock.stopped_at is not None

    def clocks(self) -> list[Clock]:
        history = self._match.history
        clocks = history.game.scoreboard(history.now.at(self.t).state).clocks
        return [replace(clock, running=clock.running and not self.held) for clock in clocks]

    def hold(self, name: str, reason: Hold) -> None:
        with self._match.lock:
            if name in self._holds or len(self._holds) < MAX_HOLDS:
                self._holds[name] = (reason, time.monotonic() + LEASE_SECONDS)
            self.update()

    def release(self, name: str) -> None:
        with self._match.lock:
            self._holds.pop(name, None)
            self.update()

    def play_on(self) -> None:
        with self._match.lock:
            self.waiting = False
            self.update()

    def hear(self, outcome: Outcome) -> None:
        """Listens to the match. A question stops the clocks at once, and a correction gives back the time it took."""
        if outcome.resume_t is None:
            self.waiting = self.waiting and all(call.entry.keeps_time for call in outcome.calls)
        else:
            self.clock = self.clock.set_to(outcome.resume_t, self._source_t())
            if self._timed and self.clocks() and any("undoes" in line.body for line in outcome.lines):
                self.waiting = True  # The play has to be made again, perhaps with a second left on the clock.
        self._run_or_stop()

    def update(self) -> None:
        with self._match.lock:
            self._holds = {name: hold for name, hold in self._holds.items() if hold[1] > time.monotonic()}
            self._follow_the_rules()
            self._run_or_stop()

    def tick(self, source_t: float) -> None:
        """If a clock had run out by then, put that in the log."""
        with self._match.lock:
            history, t = self._match.history, round(self.clock.read(source_t), 3)
            logged, later = (history.game.scoreboard(state) for state in (history.state, history.now.at(t).state))
            if replace(logged, clocks=()) != replace(later, clocks=()):
                self._match.tick(t)

    def _is_held_for(self, reason: Hold) -> bool:
        return any(held_for is reason for held_for, _ in self._holds.values())

    def _run_or_stop(self) -> None:
        history = self._match.history
        idle = self.waiting or not self._timed or history.game.scoreboard(history.state).over
        stop = idle or self._is_held_for(Hold.REVIEW) or _awaits_an_answer(history)
        self.clock = (self.clock.stopped if stop else self.clock.started)(self._source_t())

    def _follow_the_rules(self) -> None:
        """The log says whether the table has paused the game, so that an undo or a restart cannot leave it stuck."""
        history, reading = self._match.history, self._is_held_for(Hold.RULES)
        if events := history.game.pause:
            if reading:
                self._enter(events[0])
            elif _is_paused_by_table(history, events):
                self._enter(events[1])

    def _enter(self, event: Json) -> None:
        """The game may be paused already, or over."""
        with contextlib.suppress(RuleError):
            self._match.keep_time(event | {"t": self.t})


def _is_paused_by_table(history: GameHistory, events: tuple[Json, Json]) -> bool:
    pause, resume = (event["type"] for event in events)
    entries = (call.entry for call in reversed(history.calls) if not call.refused)
    last = next((entry for entry in entries if entry.type in (pause, resume)), None)
    return last is not None and last.type == pause and last.first.body.get("by") == CLOCK


def _awaits_an_answer(history: GameHistory) -> bool:
    """A question that the players have played on past stays open, but no longer holds up the game.

    Nor does one about a gap in the pictures, since the game may be going on by the keypad.
    """
    for entry in reversed(history.ledger.entries if history.questions else ()):
        if entry.is_open_question and "gap" not in entry.body:
            return True
        if entry.is_event and not entry.void and entry.observation and entry.first.body.get("by") == CAMERA:
            return any(other.is_open_question for other in history.ledger.group(entry.observation))
    return False
