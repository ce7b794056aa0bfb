"""Appending to a log so that it survives a crash, with one writer at a time."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from rules.engine import Json
from tableref.match.lines import Contents, LogError, encode, read_lines

WINDOWS_LOCK_BYTE = 2**30
"""Windows locks keep readers out too, so the locked byte lies past the end of any log."""


class LogInUseError(LogError):
    """Another program is writing this log."""


class Journal:
    """Holds the log's lock until it is closed. The system lets go of it if the process is killed."""

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        self._encoding = "utf-8"
        self._owed = ""
        try:
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("x+b" if create else "r+b", buffering=0)
        except FileExistsError:
            raise LogError(f"{path}: a file of that name already exists") from None
        except OSError as error:
            raise LogError(f"{path}: {error.strerror}") from None
        self._lock()

    def recover(self) -> Contents:
        """Read the log, moving a torn last line to a `.torn` file beside it."""
        contents = read_lines(self.path)
        self._encoding = contents.encoding
        size = self._file.seek(0, os.SEEK_END) - len(contents.torn)
        if contents.torn:
            with self.path.with_name(f"{self.path.name}.torn").open("ab") as aside:
                aside.write(contents.torn + b"\n")
            self._file.truncate(size)
        line_end = "\n".encode(self._encoding)
        self._file.seek(size - len(line_end))
        self._owed = "" if self._file.read(len(line_end)) == line_end else "\n"
        return contents

    def append(self, bodies: Sequence[Json]) -> None:
        """Put all the lines on the disk, or none of them."""
        data = (self._owed + "".join(encode(body) + "\n" for body in bodies)).encode(self._encoding)
        size = self._file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[self._file.write(data) :]
            os.fsync(self._file.fileno())
        except OSError as error:
            self._file.truncate(size)
            raise LogError(f"{self.path}: cannot write the log: {error.strerror}") from None
        self._owed = ""

    def close(self) -> None:
        self._file.close()

    def _lock(self) -> None:
        try:
            if sys.platform == "win32":
                import msvcrt

                self._file.seek(WINDOWS_LOCK_BYTE)
                msvcrt.locking(self._file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            self.close()
            raise LogInUseError(f"{self.path}: another tableref has this game open; close that one first") from None
