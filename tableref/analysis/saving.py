"""Saving an analysis as logs, without ever losing an earlier log or a person's corrections."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice, takewhile
from pathlib import Path

from common.files import replacing
from tableref.analysis.recording import Analysis
from tableref.match.carrying import carry_corrections
from tableref.match.journal import Journal
from tableref.match.lines import LogError
from tableref.match.match import Match
from tableref.match.recordings import describe_recording, is_recording


def log_paths(first: Path) -> Iterator[Path]:
    """`final.jsonl`, then `final.game-2.jsonl` and so on for a recording of several games."""
    yield first
    yield from (first.with_name(f"{first.stem}.game-{number}{first.suffix}") for number in count(2))


def check_writable(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise LogError(f"{path}: a folder, not a game log")
    if path.exists() and not overwrite:
        raise LogError(f"{path}: it exists already; --overwrite analyses again and keeps its corrections")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise LogError(f"{path}: cannot write the log: {folder} is not a folder that can be written to")


def is_log_of(log: Path, video: Path) -> bool:
    try:
        return is_recording(Match.read(log).header.recording, video) is True
    except LogError:
        return False


def save_logs(analysis: Analysis, first: Path, overwrite: bool = False) -> list[str]:
    """Write one log a game, and say what was done. The first is written last: once it is there, all are."""
    video, matches, names = analysis.video.path, analysis.matches, log_paths(first)
    paths = list(islice(names, len(matches)))
    earlier = [path for path in (*paths, *takewhile(Path.exists, names)) if is_log_of(path, video)]
    for path in paths:
        check_writable(path, overwrite or (path in earlier and not first.exists()))
    for path in filter(Path.exists, (*paths, *earlier)):
        Journal(path, create=False).close()  # Refuses a log that a review has open.
    recording = describe_recording(video)
    for match in matches:
        match.history.header = replace(match.header, recording=match.header.recording | recording)
    notes = [
        f"{path} is not a log of this recording, so nothing is carried over from it" for path in _others(paths, earlier)
    ]
    notes += _keep_corrections(earlier, matches)
    notes += [_save(match, path) for match, path in zip(matches[::-1], paths[::-1], strict=True)][::-1]
    return notes + [
        f"{path} is no longer a game; it is kept as {_set_aside(path)}" for path in earlier if path not in paths
    ]


def _others(paths: list[Path], earlier: list[Path]) -> list[Path]:
    return [path for path in paths if path.exists() and path not in earlier]


def _keep_corrections(logs: list[Path], matches: list[Match]) -> list[str]:
    histories = {log: Match.read(log).history for log in logs}
    earlier = [history for history in histories.values() if history.header.game == matches[0].header.game]
    for match, history in zip(matches, earlier, strict=False):
        match.history.header = replace(match.header, names=history.header.names | match.header.names)
    notes = [
        f"{log} is of another game, so nothing is carried over from it" for log in logs if histories[log] not in earlier
    ]
    kept = carry_corrections(earlier, matches)
    return notes + [f"Corrections carried over: {kept}"] * bool(kept)


def _save(match: Match, path: Path) -> str:
    with _writing(path), replacing(path) as partial:
        partial.unlink(missing_ok=True)
        match.save_as(partial)
        earlier = f"; the earlier log is {_set_aside(path)}" if path.exists() else ""
    return f"Saved {path}{earlier}"


def _set_aside(path: Path) -> str:
    backups = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    with _writing(path):
        return path.rename(next(name for name in backups if not name.exists())).name


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LogError(f"{path}: cannot write the log: {error.strerror}") from None
