"""Saving an analysis as logs, without ever losing an earlier log or a person's corrections."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from tableref.analysis.recording import Analysis
from tableref.match.carrying import carry_corrections
from tableref.match.journal import Journal
from tableref.match.lines import LogError
from tableref.match.match import Match
from tableref.recordings import describe_recording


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


def save_logs(analysis: Analysis, first: Path, overwrite: bool = False) -> list[str]:
    """Write one log a game, and say what was done. The first is written last: once it is there, all are."""
    recording, notes = describe_recording(analysis.video.path), []
    for match, path in reversed(list(zip(analysis.matches, log_paths(first), strict=False))):
        check_writable(
            path, overwrite or (path != first and not first.exists() and is_log_of(path, recording["sha256"]))
        )
        match.story.header = replace(match.header, recording=match.header.recording | recording)
        notes.append(_save(match, path))
    return notes[::-1]


def _save(match: Match, path: Path) -> str:
    note = f"Saved {path}"
    partial = path.with_name(f".{path.name}.part")
    try:
        if path.exists():
            note += _keep_corrections(match, path)
        partial.unlink(missing_ok=True)
        match.save_as(partial)
        if path.exists():
            backups = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            note += f"; the earlier log is {path.rename(next(name for name in backups if not name.exists())).name}"
        partial.replace(path)
    except OSError as error:
        raise LogError(f"{path}: cannot write the log: {error.strerror}") from None
    return note


def _keep_corrections(match: Match, path: Path) -> str:
    Journal(path, create=False).close()  # Refuses a log that a review has open.
    if not is_log_of(path, match.header.recording["sha256"]):
        return ""
    earlier = Match.read(path)
    match.story.header = replace(match.header, names=earlier.header.names | match.header.names)
    kept = carry_corrections(earlier.story, match) if earlier.header.game == match.header.game else 0
    return f", with {kept} of its corrections carried over" if kept else ""


def is_log_of(log: Path, sha256: str) -> bool:
    """Whether a file is a log of that recording."""
    try:
        return bool(Match.read(log).header.recording.get("sha256") == sha256)
    except LogError:
        return False
