"""The folder in which a table keeps its choices, calibrations, boards and games."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self, TypeVar

import filelock

from calibration.table import Table
from calibration.table_files import load_table, save_table
from common.errors import InputError
from common.files import write_whole
from tableref.live.choices import Choices
from tableref.match.lines import LogError
from tableref.setup.catalogue import board_folder

BALLAST_BYTES = 8 << 20
"""Set aside while there is room, and given up when the disk fills: enough for a new game and hours of its log."""

Result = TypeVar("Result")


class Home:
    """One `watch` at a time holds a folder. The system lets go of it if the process is killed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.games = self.folder / "games"
        self.boards = self.folder / "boards"
        self._ballast = self.folder / "room-for-logs"
        self._lock = filelock.FileLock(self.folder / "lock", blocking=False, thread_local=False)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.games.mkdir(exist_ok=True)
            self._lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"{folder}: another `tableref watch` is keeping this table's game; use its page, or another --folder"
            ) from None
        except OSError as error:
            raise InputError(f"{folder}: {error.strerror}") from None
        self._set_room_aside()

    def _set_room_aside(self) -> None:
        if not self._ballast.exists() and shutil.disk_usage(self.folder).free > 2 * BALLAST_BYTES:
            # Random, so that a compressing file system really does set the room aside.
            self._note(self._ballast.name, os.urandom(BALLAST_BYTES))

    def with_room(self, write: Callable[[], Result]) -> Result:
        """Write to a log, giving up the ballast if the disk is full."""
        try:
            return write()
        except LogError as error:
            if not (isinstance(error.__context__, OSError) and self._ballast.exists()):
                raise
        self._ballast.unlink(missing_ok=True)
        return write()

    def choices(self) -> Choices:
        """Those of last time, if they can still be used."""
        try:
            return Choices.model_validate_json(self._read("choices.json")).but()
        except ValueError:
            return Choices()

    def remember(self, choices: Choices) -> None:
        """A video is watched once, and leaves the real table's set-up as it was."""
        if not choices.video:
            self._note("choices.json", choices.for_later_games().model_dump_json(indent=1).encode())

    def table(self, choices: Choices) -> Table[Any] | None:
        """The calibration of that board under that camera, unless the board has been edited since."""
        path = self._table_path(choices)
        try:
            folder = board_folder(choices.board) if choices.board else None
            edited = folder and any(file.stat().st_mtime > path.stat().st_mtime for file in folder.iterdir())
            return None if edited else load_table(path)
        except (InputError, OSError):
            return None

    def remember_table(self, choices: Choices, table: Table[Any]) -> None:
        with contextlib.suppress(InputError):
            if not choices.video:
                save_table(table, self._table_path(choices))

    def current_game(self) -> str:
        """The id of the game that was being played when `watch` last stopped, if any."""
        return self._read("current").decode(errors="replace").strip()

    def set_current_game(self, game_id: str) -> None:
        """Between games is also when ballast that was given up is made again, if there is room by now."""
        self._note("current", game_id.encode())
        self._set_room_aside()

    def _table_path(self, choices: Choices) -> Path:
        pair = hashlib.sha256(ascii((choices.source, choices.board)).encode()).hexdigest()[:8]
        return self.folder / "tables" / f"{choices.game}-{pair}.json"

    def _read(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError:
            return b""

    def _note(self, name: str, data: bytes) -> None:
        """Play goes on if this cannot be written."""
        with contextlib.suppress(InputError):
            write_whole(self.folder / name, data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._lock.release()
