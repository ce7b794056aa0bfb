"""Commands from several screens at once, each taking effect once."""

import time
from dataclasses import dataclass

from tableref.match.commands import Command, Enter
from tableref.match.match import PLAYER, Match, Outcome, StaleError

TOGETHER_SECONDS = 2.0
"""Two players who reach for the same key do so within about this long of each other."""
DOUBLE_TAP_SECONDS = 0.6
"""The same key again on the same screen within this long is a finger that bounced. No play is so quick."""


@dataclass(frozen=True)
class Press:
    command: Command
    request: str | None = None
    device: str | None = None
    seen: str | None = None
    """The revision of the game that the screen was showing."""
    dry_run: bool = False
    by: str = PLAYER
    note: str = ""


class Presses:
    def __init__(self, game_id: str, match: Match) -> None:
        self._game_id = game_id
        self._match = match
        self._last: tuple[Press, float] | None = None

    @property
    def revision(self) -> str:
        return f"{self._game_id}:{self._match.history.revision}"

    def take(self, press: Press, t: float) -> Outcome:
        """An entered event happens at game time `t`."""
        with self._match.lock:
            history, command = self._match.history, press.command
            if self._match.has_done(press.request) or self._is_echo(press):
                return Outcome((), history.state, history.state, repeated=True)
            if isinstance(command, Enter):
                command = Enter(command.event | {"t": max(t, history.now.t)})
            outcome = self._match.do(
                command,
                by=press.by,
                note=press.note,
                request=press.request,
                seen=self._revision_seen(press),
                dry_run=press.dry_run,
            )
            if not press.dry_run:
                self._last = (press, time.monotonic())
            return outcome

    def _is_echo(self, press: Press) -> bool:
        """The last press again: by a double tap, by a second player at once, or before its effect was on the screen."""
        if self._last is None or press.dry_run or self._last[0].command != press.command:
            return False
        last, at = self._last
        within = TOGETHER_SECONDS if press.device != last.device else DOUBLE_TAP_SECONDS if press.device else 0.0
        same_words = (press.by, press.note) == (last.by, last.note)
        return same_words and (time.monotonic() - at < within or (press.seen is not None and press.seen == last.seen))

    def _revision_seen(self, press: Press) -> int | None:
        if press.seen is None:
            return None
        game_id, _, revision = press.seen.rpartition(":")
        if game_id != self._game_id:
            raise StaleError("Another game has begun since you looked.")
        return read_revision(revision)


def read_revision(text: str) -> int:
    """One that is no number is out of date."""
    return int(text) if text.isdecimal() else -1
