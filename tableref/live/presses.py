"""Commands from several screens at once, each taking effect once."""

import time
from dataclasses import dataclass

from rules.engine import IllegalError
from tableref.match.commands import Command, Enter, Undo
from tableref.match.match import Match, Outcome

TOGETHER_SECONDS = 2.0
"""Two players who reach for the same key do so within about this long of each other."""
MOVED_ON = "The game has just moved on. Look again, and press again if it is still needed."


@dataclass(frozen=True)
class Press:
    command: Command
    request: str | None = None
    device: str | None = None
    seen: str | None = None
    """The revision of the game that the screen was showing."""
    dry_run: bool = False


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
            resent = press.request is not None and any(
                line.body.get("request") == press.request for line in history.lines
            )
            if resent or self._is_echo(press):
                return Outcome((), history.state, history.state, repeated=True)
            if self._is_stale(press):
                raise IllegalError(MOVED_ON)
            if isinstance(command, Enter):
                command = Enter(command.event | {"t": max(t, history.now.t)})
            outcome = self._match.do(command, request=press.request, dry_run=press.dry_run)
            if not press.dry_run:
                self._last = (press, time.monotonic())
            return outcome

    def _is_echo(self, press: Press) -> bool:
        """The last press again: from a screen that had not yet seen its effect, or from a second player at once."""
        if self._last is None or self._last[0].command != press.command:
            return False
        last, at = self._last
        together = press.device != last.device and time.monotonic() - at < TOGETHER_SECONDS
        return together or (press.seen is not None and press.seen == last.seen)

    def _is_stale(self, press: Press) -> bool:
        """A command that names its target means the same however the game has gone on; a key or an undo does not."""
        if press.seen is None:
            return False
        if isinstance(press.command, Enter | Undo):
            return press.seen != self.revision
        return press.seen.rpartition(":")[0] != self._game_id
