"""The games played at a table. Each is a folder with its log, its recording and its evidence."""

import itertools
import os
import threading
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from common.errors import InputError
from tableref.games.descriptor import Scoreboard
from tableref.games.seats import team_names
from tableref.match.header import Header
from tableref.match.history import GameHistory
from tableref.match.lines import LogError
from tableref.match.match import Match

LOG = "game.jsonl"
RECORDING = "game.mp4"
OPEN_MATCHES = 4
"""A review keeps its game open, and so locked. Beyond this many, the one untouched for longest is let go."""


@dataclass(frozen=True)
class Summary:
    title: str
    date: str
    scoreboard: Scoreboard
    names: dict[str, str]


class Archive:
    """It opens each log once, so that play and review share one writer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._open: dict[str, Match] = {}
        self._changed: set[str] = set()
        self._lock = threading.Lock()
        self.playing: str | None = None
        """The game that is never let go."""

    def ids(self) -> list[str]:
        """Newest first."""
        return sorted(filter(self.stamp, self.folder_names()), reverse=True)

    def folder_names(self) -> list[str]:
        return [path.name for path in os.scandir(self._folder)] if self._folder.is_dir() else []

    def folder(self, game_id: str) -> Path:
        if Path(game_id).name != game_id or game_id in ("", "..") or not self.stamp(game_id):
            raise InputError(f"there is no game {game_id[:60]!r} at this table")
        return self._folder / game_id

    def log(self, game_id: str) -> Path:
        return self._folder / game_id / LOG

    def stamp(self, game_id: str) -> str | None:
        """Differs whenever the game's log does. None if it has none, or a kill left one with nothing in it."""
        try:
            status = os.stat(f"{self._folder}/{game_id}/{LOG}")  # noqa: PTH116 - a Path costs more than the call
        except (OSError, ValueError):
            return None
        return f"{status.st_size}-{status.st_mtime_ns}" if status.st_size else None

    def take_changed(self) -> set[str]:
        """The games that this table has written to since the last time of asking."""
        return {self._changed.pop() for _ in range(len(self._changed))}

    def release(self, game_id: str) -> None:
        """Close a log, so that its file can be replaced."""
        with self._lock:
            if match := self._open.pop(game_id, None):
                with match.lock:
                    match.close()

    def recordings_besides(self, game_id: str) -> list[Path]:
        """Oldest first."""
        return [self._folder / other / RECORDING for other in reversed(self.ids()) if other != game_id]

    def create(self, header: Header) -> tuple[str, Match]:
        stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{header.game}"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        with self._lock:
            game_id = next(name for name in names if not (self._folder / name / LOG).exists())
            return game_id, self._keep(game_id, self._followed(game_id, Match.create(header, self.log(game_id))))

    def match(self, game_id: str) -> Match:
        with self._lock:
            match = self._open.pop(game_id, None) or self._followed(game_id, Match.open(self.folder(game_id) / LOG))
            return self._keep(game_id, match)

    def history(self, game_id: str) -> GameHistory:
        return Match.read(self.folder(game_id) / LOG).history

    def summary(self, game_id: str) -> Summary:
        log = self._folder / game_id / LOG
        try:
            return _summary(log, log.stat().st_size)
        except OSError as error:
            raise LogError(f"{log}: {error.strerror}") from None

    def close(self) -> None:
        for match in self._open.values():
            match.close()

    def _followed(self, game_id: str, match: Match) -> Match:
        self._changed.add(game_id)
        match.listeners.append(lambda outcome: self._changed.add(game_id))
        return match

    def _keep(self, game_id: str, match: Match) -> Match:
        self._open[game_id] = match
        if len(self._open) > OPEN_MATCHES:
            stale = self._open.pop(next(other for other in self._open if other != self.playing))
            with stale.lock:
                stale.close()
        return match


@lru_cache(maxsize=1024)
def _summary(log: Path, size: int) -> Summary:
    """A log only ever grows, so its size tells whether this is still true."""
    history = Match.read(log).history
    date = str(history.header.written.get("date", ""))
    names = team_names(history.header.game, history.header.options, history.header.names)
    return Summary(history.game.title, date, history.game.scoreboard(history.state), names)
