"""Appending to a log so that it survives a crash, with one writer at a time."""

import itertools
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from io import FileIO
from pathlib import Path

from common.files import replacing
from rules.engine import Json
from tableref.match.lines import MAX_LOG_BYTES, Contents, LogError, encode, parse_lines, read_log

WINDOWS_LOCK_BYTE = 2**30
"""Windows locks keep readers out too, so the locked byte lies past the end of any log."""


class LogInUseError(LogError):
    """Another program is writing this log."""


class Journal:
    """Holds the log's lock until it is closed. The system lets go of it if the process is killed.

    An editor or a sync tool may put another file in the log's place. That one is kept beside it, and the log put back.
    """

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        self.set_aside: Path | None = None
        """Where the latest file that had taken the log's place is now."""
        self._encoding = "utf-8"
        self._data = bytearray()
        self._appended = False
        try:
            if create:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._file = _locked(path, path.open("x+b" if create else "r+b", buffering=0))
            self._stamp = self._stamp_at_path()
        except FileExistsError:
            raise LogError(f"{path}: a file of that name already exists") from None
        except OSError as error:
            raise LogError(f"{path}: {error.strerror}") from None

    def recover(self) -> Contents:
        """Read the log, moving what a crash cut short to a `.torn` file beside it."""
        data = read_log(self.path)
        contents = parse_lines(data, self.path)
        self._encoding, self._data = contents.encoding, bytearray(data[: len(data) - len(contents.torn)])
        if contents.torn:
            with self.path.with_name(f"{self.path.name}.torn").open("ab") as aside:
                aside.write(contents.torn + b"\n")
            self._file.truncate(len(self._data))
        self._stamp = self._stamp_at_path()
        return contents

    def append(self, bodies: Sequence[Json]) -> None:
        """Put all the lines on the disk, or none of them."""
        line_end = "\n".encode(self._encoding)
        owed = line_end if self._data and not self._data.endswith(line_end) else b""
        data = owed + "".join(encode(body) + "\n" for body in bodies).encode(self._encoding)
        if len(self._data) + len(data) > MAX_LOG_BYTES:
            raise LogError(f"{self.path}: the log is full, at {MAX_LOG_BYTES // 10**6} MB; start a new game")
        self.keep()
        try:
            self._write(data)
        except OSError as error:
            self._file.truncate(len(self._data))
            raise LogError(f"{self.path}: cannot write the log: {error.strerror}") from None
        finally:
            self._stamp = _stamp(os.fstat(self._file.fileno()))
        self._data += data
        self._appended = True

    def keep(self) -> None:
        """See that the file at the log's path is still this log."""
        if self._file.closed:
            raise LogError(f"{self.path}: this game has been closed; open it again")
        try:
            if self._stamp_at_path() != self._stamp:
                self._take_back()
        except OSError as error:
            raise LogError(f"{self.path}: the log was replaced, and cannot be put back: {error.strerror}") from None

    def close(self) -> None:
        if self._appended and self.path.exists():
            with suppress(LogError):
                self.keep()
        self._file.close()

    def _write(self, data: bytes) -> None:
        self._file.seek(len(self._data))
        while data:
            data = data[self._file.write(data) :]
        os.fsync(self._file.fileno())

    def _stamp_at_path(self) -> tuple[int, ...] | None:
        try:
            return _stamp(self.path.stat())
        except FileNotFoundError:
            return None

    def _take_back(self) -> None:
        if self.path.exists() and not os.path.samestat(self.path.stat(), os.fstat(self._file.fileno())):
            self._reopen()
        other = self.path.read_bytes() if self.path.exists() else b""
        if other != self._data:
            if not self._data.startswith(other):
                names = (self.path.with_name(f"{self.path.name}.replaced-{number}") for number in itertools.count(1))
                aside = next(name for name in names if not name.exists())
                aside.write_bytes(other)
                self.set_aside = aside
            with replacing(self.path) as partial, partial.open("wb") as file:
                file.write(self._data)
                file.flush()
                os.fsync(file.fileno())
                if sys.platform == "win32":  # It renames nothing onto an open file.
                    self._file.close()
            self._reopen()
        self._stamp = self._stamp_at_path()

    def _reopen(self) -> None:
        self._file, old = _locked(self.path, self.path.open("r+b", buffering=0)), self._file
        old.close()


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns


def _locked(path: Path, file: FileIO) -> FileIO:
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(WINDOWS_LOCK_BYTE)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        raise LogInUseError(f"{path}: another tableref has this game open; close that one first") from None
    return file
