"""Writing a file all at once or not at all."""

from pathlib import Path

from calibration.errors import InputError


def write_whole(path: Path, data: bytes) -> None:
    """Write beside the file and rename, so that a crash or a full disk leaves the old one as it was."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror})") from None
