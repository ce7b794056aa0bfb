"""Reading a log's lines, as the match writes them and as people save and type them."""

import io
import json
from dataclasses import dataclass
from pathlib import Path

from common.errors import InputError
from common.text import decode
from common.typed_json import parse_object
from rules.engine import Json

MAX_LOG_BYTES = 200_000_000
MAX_HEADER_BYTES = 50_000_000
"""The header holds the board's picture."""
MAX_LINE_BYTES = 1_000_000


class LogError(InputError):
    """A game log cannot be read or written."""


class LineError(ValueError):
    """What is wrong with one line. Whoever knows the file's name turns it into a `LogError`."""

    def __init__(self, number: int, cause: object) -> None:
        super().__init__(f"line {number}: {cause}")


@dataclass(frozen=True)
class Line:
    number: int
    body: Json


@dataclass(frozen=True)
class Contents:
    lines: list[Line]
    torn: bytes
    """The last command's lines, if a crash cut them short."""
    encoding: str


def read_lines(path: Path) -> Contents:
    return parse_lines(read_log(path), path)


def parse_lines(data: bytes, path: Path) -> Contents:
    text, encoding = decode(data)
    rows = list(io.StringIO(text, newline=""))
    lines: list[Line] = []
    whole = len(rows)
    for number, row in enumerate(rows, 1):
        try:
            if body := _parse(row, MAX_LINE_BYTES if lines else MAX_HEADER_BYTES):
                lines.append(Line(number, body))
        except ValueError as error:
            if not (lines and number == len(rows) and _is_torn(row, lines[0].body)):
                raise LogError(f"{path}, line {number}: {error}") from None
            whole -= 1
    if not lines:
        raise LogError(f"{path}: the log is empty")
    # Half of a correction is worse than none.
    while len(lines) > 1 and lines[-1].body.get("continued") is True:
        whole = lines.pop().number - 1
    return Contents(lines, "".join(rows[whole:]).encode(encoding, "replace"), encoding)


def encode(body: Json) -> str:
    """One line of a log, without its line break. Whatever this returns, `read_lines` can read back."""
    return json.dumps(body, allow_nan=False)


def as_read(body: Json, limit: int = MAX_LINE_BYTES) -> Json:
    """A line about to be written, as it will be read back."""
    try:
        return _parse(encode(body) + "\r\n", limit) or {}
    except (ValueError, RecursionError) as error:
        raise LogError(f"this cannot go in the log: {error}") from None


def read_log(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise LogError(f"{path}: a folder, not a game log")
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > MAX_LOG_BYTES else file.read(MAX_LOG_BYTES + 1)
        if max(len(data), path.stat().st_size) > MAX_LOG_BYTES:
            raise LogError(f"{path}: over the limit of {MAX_LOG_BYTES // 10**6} MB for a game log")
    except OSError as error:
        raise LogError(f"{path}: {'no such file' if not path.exists() else error.strerror}") from None
    return data


def _is_torn(row: str, header: Json) -> bool:
    """Only the match's own logs tear, and it ends every line. In a typed log a broken last line is a mistake."""
    return "written" in header and not row.endswith(("\n", "\r"))


def _parse(row: str, limit: int) -> Json | None:
    if len(row) > limit:
        raise ValueError(f"the line is over the limit of {limit / 10**6:g} MB")
    text = row.strip().strip("\x1a\ufeff")
    if not text:
        return None
    return parse_object(text)
