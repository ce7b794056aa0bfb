"""Opening a file as a source of frames, by what it holds and not by its name."""

from pathlib import Path

from vision.frame import SourceError
from vision.pictures import Picture, is_picture
from vision.videos import Video

Source = Picture | Video


def open_source(path: str | Path, slowdown: float | None = None) -> Source:
    """`slowdown` is how many times slower than life a video plays, where the file itself does not say."""
    path = Path(path)
    if not path.is_file():
        raise SourceError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    try:
        with path.open("rb") as file:
            start = file.read(12)
    except OSError as error:
        raise SourceError(f"{path}: {error.strerror}") from None
    if not start:
        raise SourceError(f"{path}: the file is empty")
    return Picture(path) if is_picture(start) else Video(path, slowdown)


def open_video(path: str | Path, slowdown: float | None = None) -> Video:
    source = open_source(path, slowdown)
    if not isinstance(source, Video):
        raise SourceError(f"{path}: a picture, not a video; `tableref call` rules on pictures")
    return source
