"""A game's recording on the disk: which seconds are kept, and within what room."""

import contextlib
import shutil
import struct
import threading
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from pathlib import Path

from tableref.live.recording import fragments
from tableref.live.recording.fragments import Fragment, OtherFormatError

BEFORE_CALL_SECONDS = 2.0
AFTER_CALL_SECONDS = 1.0
RESERVE_BYTES = 200_000_000
"""Left free for the log, and for the rest of the computer."""
REMEMBERED_CALLS = 16


class Keep(StrEnum):
    GAME = "game"
    CALLS = "calls"
    NOTHING = "nothing"


class NoRoomError(Exception):
    """The disk, or the players' budget for it, is full."""


def check_room(folder: Path, more_bytes: int) -> None:
    if shutil.disk_usage(folder).free - more_bytes < RESERVE_BYTES:
        raise NoRoomError("the disk is full")


class RecordingFile:
    """`older` are the recordings that may make room within the budget, oldest first. Each keeps its `disputed` times.

    `tag` is what the game's log knows its recording by.
    """

    def __init__(
        self,
        path: Path,
        keep: Keep,
        budget_bytes: int,
        older: Iterable[Path] = (),
        tag: str = "",
        disputed: Callable[[Path], Sequence[tuple[float, float]]] = lambda recording: (),
    ) -> None:
        self.path = path
        self._tag = tag
        self.problem: str | None = None
        self.resting = False
        """Whether the game is over, and the table no longer worth keeping."""
        self._keep = keep
        self._budget_bytes = budget_bytes
        self._older = [path for path in older if path.exists()]
        self._disputed = disputed
        self._spared_bytes = 0
        self._lock = threading.Lock()
        self._wanted: list[tuple[float, float]] = [(0.0, 0.0)]
        self._stored_until: float | None = None

    def want(self, began: float, ended: float) -> None:
        with self._lock:
            self._wanted = [*self._wanted[-REMEMBERED_CALLS:], _around(began, ended)]

    def store(self, header: bytes, recent: Iterable[Fragment]) -> None:
        """Write those of the recent fragments that are wanted and not yet written."""
        try:
            for fragment in recent:
                if not (self.problem or self.resting) and self._is_due(fragment):
                    self._make_room(len(header) + len(fragment.data))
                    if self._stored_until is None:
                        fragments.begin(self.path, fragments.tagged(header, self._tag))
                    fragments.append(self.path, fragment.data)
                    self._stored_until = fragment.start
        except (NoRoomError, OtherFormatError, OSError) as error:
            self.stop(error)

    def stop(self, error: Exception) -> None:
        self.problem = str(getattr(error, "strerror", None) or error).lower()

    def _is_due(self, fragment: Fragment) -> bool:
        if self._stored_until is not None and fragment.start <= self._stored_until:
            return False
        return self._keep is Keep.GAME or any(
            fragment.start <= end and start <= fragment.end for start, end in self._wanted
        )

    def _make_room(self, more_bytes: int) -> None:
        room = self._budget_bytes - more_bytes - _size(self.path)
        if room < 0:
            raise NoRoomError("this game has used up the disk budget")
        while self._spared_bytes + sum(map(_size, self._older)) > room:
            if not self._older:
                raise NoRoomError("disputed calls of earlier games have used up the disk budget")
            self._give_up(oldest := self._older.pop(0))
            self._spared_bytes += _size(oldest)
        check_room(self.path.parent, more_bytes)

    def _give_up(self, recording: Path) -> None:
        # On Windows, one that is being reviewed cannot be changed. A damaged one is left as it is.
        with contextlib.suppress(OSError, ValueError, struct.error):
            if fragments.is_trimmed(recording):
                return
            if stretches := self._disputed(recording):
                check_room(recording.parent, 0)
                fragments.trim(recording, [_around(*stretch) for stretch in stretches])
            else:
                recording.unlink()


def _around(began: float, ended: float) -> tuple[float, float]:
    return began - BEFORE_CALL_SECONDS, ended + AFTER_CALL_SECONDS


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
