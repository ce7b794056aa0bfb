"""The evidence pictures of a live game. They are drawn after a call is shown, so that it never waits for them."""

import contextlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from common.arrays import Image
from common.errors import InputError
from common.files import write_whole
from tableref.evidence.stills import encode_jpeg
from tableref.live.process import lower_priority
from tableref.live.recording.file import NoRoomError, check_room
from tableref.match.recordings import still_path

HELD_PICTURES = 12
"""The latest stay in memory too, for a warm-up and for a full disk."""


class Gallery:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._held: dict[str, Future[bytes]] = {}
        self._painter = ThreadPoolExecutor(1, "evidence", lower_priority)

    def add(self, observation_id: str, draw: Callable[[], Image]) -> None:
        if stale := self._saved(observation_id):  # Of an observation that a crash took out of the log.
            with contextlib.suppress(OSError):
                stale.unlink()
        self._held[observation_id] = self._painter.submit(self._paint, observation_id, draw)
        if len(self._held) > HELD_PICTURES:
            del self._held[next(iter(self._held))]

    def has(self, observation_id: str) -> bool:
        return observation_id in self._held or self._saved(observation_id) is not None

    def jpeg(self, observation_id: str) -> bytes | None:
        """Waits for a picture that is still being drawn."""
        if (drawn := self._held.get(observation_id)) is not None:
            return drawn.result()
        path = self._saved(observation_id)
        return path.read_bytes() if path else None

    def close(self) -> None:
        self._painter.shutdown()

    def _saved(self, observation_id: str) -> Path | None:
        path = self._folder and still_path(self._folder, observation_id)
        return path if path and path.is_file() else None

    def _paint(self, observation_id: str, draw: Callable[[], Image]) -> bytes:
        jpeg = encode_jpeg(draw())
        if self._folder and (path := still_path(self._folder, observation_id)):
            with contextlib.suppress(NoRoomError, InputError):
                check_room(self._folder, len(jpeg))
                write_whole(path, jpeg)
        return jpeg
