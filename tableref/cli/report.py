"""`tableref report`."""

import sys
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from common.errors import InputError
from tableref.cli.output import Failures, note, say, warn
from tableref.match.match import Match

if TYPE_CHECKING:
    from tableref.report.seasons import Season

SUFFIXES = {".html": "html", ".htm": "html", ".csv": "csv", ".json": "json"}
HELD_BYTES = 2_000_000
"""Logs beyond this much are not held in memory, where each takes many times its size, but read again as needed."""


class Rows(StrEnum):
    PLAYERS = "players"
    GAMES = "games"
    PLAYS = "plays"


def report(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Game logs, or folders of them.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save a page (.html), or .csv or .json.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Give every number as JSON.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Give a spreadsheet.")] = False,
    rows: Annotated[Rows, typer.Option(help="What each line of a spreadsheet is about.")] = Rows.GAMES,
) -> None:
    """Statistics and charts for one game or many, by player."""
    from tableref.report.results import read_result
    from tableref.report.seasons import seasons

    form, failures, results = _form(output, as_json, as_csv), Failures(), []
    room = HELD_BYTES
    for path in _log_files(logs, failures):
        if output and output.resolve() == path.resolve():
            raise InputError(f"{output}: that is one of the logs; save the report under another name")
        with failures.caught():
            match = Match.read(path)
            for warning in match.warnings:
                warn(warning)
            room -= path.stat().st_size
            results.append(read_result(match, path, hold=room > 0 or not path.is_file()))
    if results and form:
        _save(seasons(results), form, rows, output)
    elif results:
        _print(seasons(results))
    failures.exit()


def _save(played: Sequence["Season"], form: str, rows: Rows, output: Path | None) -> None:
    from common.files import replacing
    from tableref.report import exports, page

    writers: dict[str, Callable[[Sequence[Season]], Iterable[str]]] = {
        "html": page.as_page,
        "json": exports.as_json,
        "csv": partial(exports.as_csv, rows=rows),
    }
    pieces = (piece.encode(errors="replace") for piece in writers[form](played))
    if output is None:
        sys.stdout.buffer.writelines(pieces)
        return
    try:
        with replacing(output) as unfinished, unfinished.open("wb") as file:
            file.writelines(pieces)
    except OSError as error:
        raise InputError(f"{output}: cannot be written ({error.strerror})") from None
    note(f"Saved {output}")


def _print(played: Sequence["Season"]) -> None:
    from tableref.report.text import as_lines

    for line in as_lines(played):
        say(line)
    note("For the charts and the play-by-play, add -o report.html")


def _form(output: Path | None, as_json: bool, as_csv: bool) -> str | None:
    if as_json and as_csv:
        raise InputError("give --json or --csv, not both")
    if output and output.suffix.lower() not in SUFFIXES:
        raise InputError(f"{output}: a report is saved as .html, .csv or .json")
    return "json" if as_json else "csv" if as_csv else SUFFIXES[output.suffix.lower()] if output else None


def _log_files(given: Sequence[Path], failures: Failures) -> list[Path]:
    """Each once, so that a game that is named twice does not count twice."""
    files: dict[Path, Path] = {}
    for path in given:
        found = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
        if not found:
            failures.add(f"{path}: there are no game logs (.jsonl) in this folder")
        files |= {file.resolve(): file for file in found}
    return list(files.values())
