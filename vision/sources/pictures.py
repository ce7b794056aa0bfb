"""Still pictures, as phones and cameras save them."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from common.arrays import Image
from vision.sources.frame import MAX_PIXELS, Frame, SourceError, check_size

HEIF_BRANDS = (b"heic", b"heix", b"mif1", b"heim", b"heis")
SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"BM", b"II*\0", b"MM\0*")
FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "AVIF")
"""Pillow opens only these: some of its other readers start outside programs."""


def is_picture(start: bytes) -> bool:
    """Judged from a file's first twelve bytes, since its name may lie."""
    return start.startswith(SIGNATURES) or start[8:12] in (b"WEBP", b"avif", *HEIF_BRANDS)


class Picture:
    """A source of one frame."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.first = Frame(read_picture(path))
        self.size = self.first.size

    def frames(self, start_t: float = 0.0) -> Iterator[Frame]:
        yield self.first

    def frame_at(self, t: float) -> Frame:
        return self.first


def read_picture(path: Path) -> Image:
    """The picture upright, in 8-bit BGR."""
    import PIL.Image
    import PIL.ImageOps

    formats = _formats(path)
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(path, formats=formats) as stored:
            check_size(path, *stored.size)
            upright = PIL.ImageOps.exif_transpose(stored)
            if upright.mode.startswith("I;16"):
                return cv2.cvtColor(cv2.convertScaleAbs(np.asarray(upright), alpha=1 / 256), cv2.COLOR_GRAY2BGR)
            return cv2.cvtColor(np.asarray(upright.convert("RGB")), cv2.COLOR_RGB2BGR)
    except SourceError:
        raise
    except PIL.Image.DecompressionBombError:
        raise SourceError(f"{path}: the picture is over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise SourceError(f"{path}: the picture is damaged or cut short") from None


def _formats(path: Path) -> tuple[str, ...]:
    with path.open("rb") as file:
        if file.read(12)[8:] not in HEIF_BRANDS:
            return FORMATS
    try:
        import pillow_heif
    except ImportError:
        raise SourceError(f'{path}: HEIC needs an extra: run pip install ".[heic]", or save it as JPEG') from None
    pillow_heif.register_heif_opener()
    return ("HEIF", "AVIF")
