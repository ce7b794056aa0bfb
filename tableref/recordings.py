"""How a log names its recording, and knows it again after it has been moved."""

import hashlib
import os
from pathlib import Path

from calibration.errors import InputError
from rules.engine import Json

SAMPLE_BYTES = 1 << 20


class RecordingError(InputError):
    """A log's recording is missing, or is not the one that it was refereed from."""


def describe_recording(path: Path) -> Json:
    """What a header keeps. `sample` is quick to check; `sha256` is the whole file's."""
    with path.open("rb") as file:
        whole = hashlib.file_digest(file, "sha256").hexdigest()
    return {"file": str(path.resolve()), "bytes": path.stat().st_size, "sample": _sample(path), "sha256": whole}


def find_recording(recording: Json, log: Path, pointed: Path | None = None) -> Path:
    """The video that the user pointed to, or else the one where the log says, or one of that name beside the log."""
    named = str(recording.get("file", ""))
    name = named.replace("\\", "/").rpartition("/")[2]
    places = [pointed] if pointed else [log.parent / named, log.parent / name]
    found = [path for path in places if path.is_file()]
    if not found:
        raise RecordingError(f"{pointed}: no such file" if pointed else f"{log}: its recording {name} is not found")
    for path in found:
        if recording.get("sample") in (None, _sample(path)):
            return path
    raise RecordingError(f"{found[0]}: not the recording that {log.name} was refereed from")


def _sample(path: Path) -> str:
    """A hash of the file's size, start, middle and end."""
    with path.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for start in (0, size // 2, max(0, size - SAMPLE_BYTES)):
            file.seek(start)
            digest.update(file.read(SAMPLE_BYTES))
    return digest.hexdigest()
