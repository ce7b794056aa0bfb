"""Opening a file as a source of frames, by what it holds and not by its name."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from vision.sources.chapters import ChapteredVideo
from vision.sources.frame import Frame, SourceError
from vision.sources.pictures import Picture, is_picture
from vision.sources.videos import Video

Source = Picture | Video

RETRY_TIMES_S = (1, 2, 4, 8, 16)
"""When to look again for the board: a video's first frames may be dark, blurred or full of arms."""


def open_source(path: str | Path, slowdown: float | None = None, chapters: Sequence[str] = ()) -> Source:
    """`slowdown` is how many times slower than life a video plays, where the file itself does not say.

    `chapters` are the names of the files beside it that the recording goes on in.
    """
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
    if chapters:
        return ChapteredVideo([path, *(path.parent / Path(str(name)).name for name in chapters)], slowdown)
    return Picture(path) if is_picture(start) else Video(path, slowdown)


def open_video(path: str | Path, slowdown: float | None = None, chapters: Sequence[str] = ()) -> Video:
    source = open_source(path, slowdown, chapters)
    if not isinstance(source, Video):
        raise SourceError(f"{path}: a picture, not a video; `tableref call` rules on pictures")
    return source


def early_frames(source: Source) -> Iterator[Frame]:
    """Frames to calibrate from, decoded only as they are needed."""
    yield source.first
    if isinstance(source, Video):
        with suppress(SourceError):
            yield from (source.frame_at(t) for t in RETRY_TIMES_S if t < source.times[-1])


def names_camera(source: str | Path) -> bool:
    """Whether a SOURCE argument is a camera or a stream, and not a file."""
    if Path(source).is_file():
        return False
    from vision.sources.cameras import is_camera

    return is_camera(str(source))


def snapshot(camera: str) -> Frame:
    from vision.sources.cameras import Connection

    with Connection(camera) as connection:
        return next(connection.frames())
