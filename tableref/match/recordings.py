"""How a log names its recording, and knows it again after it has been moved."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from common.errors import InputError
from rules.engine import Json

SAMPLE_BYTES = 1 << 20


class RecordingError(InputError):
    """A log's recording is missing, or is not the one that it was refereed from."""


def describe_recording(path: Path) -> Json:
    """What a header keeps. `sample` is quick to check; `sha256` is the whole file's."""
    return {"file": str(path.resolve()), "bytes": path.stat().st_size, "sample": _sample(path), "sha256": sha256(path)}


def growing_recording(name: str) -> Json:
    """What a header keeps of a video that is yet to be recorded. Whoever records it puts the tag near its start."""
    return {"file": name, "tag": f"tableref-{os.urandom(16).hex()}"}


def is_recording(recording: Json, video: Path) -> bool | None:
    """Whether this is the video that a header describes. None if it gives nothing to know it by."""
    if "tag" in recording:
        with video.open("rb") as file:
            return str(recording["tag"]).encode(errors="replace") in file.read(SAMPLE_BYTES)
    return recording["sample"] == _sample(video) if "sample" in recording else None


def can_be_checked(recording: Json) -> bool:
    return "tag" in recording or "sample" in recording


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def find_recording(recording: Json, log: Path, pointed: Path | None = None) -> Path:
    """The video that the user pointed to, or else the one where the log says, or one of that name beside the log."""
    if not recording.get("file") and not pointed:
        raise RecordingError(f"{log.name}: this game has no recording")
    places = [pointed] if pointed else usual_places(recording, log)
    name = places[-1].name
    found = [path for path in places if path.is_file()]
    if not found:
        raise RecordingError(f"{pointed}: no such file" if pointed else f"{log}: its recording {name} is not found")
    for path in found:
        if is_recording(recording, path) is not False:
            return path
    raise RecordingError(f"{found[0]}: not the recording that {log.name} was refereed from")


def usual_places(recording: Json, log: Path) -> list[Path]:
    named = str(recording.get("file", ""))
    return [*_remembered(log), log.parent / named, log.parent / named.replace("\\", "/").rpartition("/")[2]]


def still_path(folder: Path, observation_id: str) -> Path | None:
    """Where a live table keeps the evidence that it drew for an observation. A typed id could be any text."""
    return folder / "evidence" / f"{observation_id}.jpg" if observation_id.replace("-", "").isalnum() else None


def typed_path(text: str) -> Path:
    """A path as it is pasted from a file manager, which may put quotes round it."""
    return Path(os.path.expanduser(text.strip().strip("\"'").replace("\0", "")))  # noqa: PTH111 (never raises)


def remember_recording(log: Path, video: Path) -> None:
    """Note beside the log where its recording now is. The log itself is never rewritten."""
    with suppress(OSError):
        _note(log).write_text(str(video.resolve()), "utf-8")


def _remembered(log: Path) -> list[Path]:
    try:
        return [Path(_note(log).read_text("utf-8").strip())]
    except (OSError, ValueError):
        return []


def _note(log: Path) -> Path:
    return log.with_name(f"{log.name}.recording")


def _sample(path: Path) -> str:
    """A hash of the file's size, start, middle and end."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for start in (0, size // 2, max(0, size - SAMPLE_BYTES)):
            file.seek(start)
            digest.update(file.read(SAMPLE_BYTES))
    return digest.hexdigest()
