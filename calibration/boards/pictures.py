"""A board's picture: found inside its own folder, and measured before it is decoded."""

import struct
from pathlib import Path, PureWindowsPath

import cv2
import numpy as np

from calibration.boards.typed_files import read_bytes
from common.arrays import Image
from common.errors import BoardError

MAX_PICTURE_BYTES = 20_000_000
MAX_PICTURE_PIXELS = 50_000_000
SMALLEST_SIDE_PX = 64
PNG, JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"
JPEG_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
JPEG_END = b"\xff\xd9"


def picture_path(folder: Path, name: str) -> Path:
    """Where a board's picture belongs. A shared board must not be able to name a file elsewhere."""
    written = PureWindowsPath(name)
    path = folder.joinpath(*written.parts)
    try:
        inside = not written.anchor and folder.resolve() in path.resolve().parents
    except (OSError, ValueError, RuntimeError):
        inside = False
    if not inside or not name.isprintable():
        raise BoardError(f"{folder}: the picture {name[:80]!r} must lie inside the board's folder")
    return path


def in_any_case(path: Path) -> Path:
    """The file of that name in whatever letter case, since the board may have been made on Windows or a Mac."""
    try:
        if path.exists():
            return path
        return next((other for other in path.parent.iterdir() if other.name.lower() == path.name.lower()), path)
    except (OSError, ValueError):
        return path


def read_picture(folder: Path, name: str) -> bytes:
    found = in_any_case(picture_path(folder, name))
    return checked_picture(read_bytes(picture_path(folder, str(found.relative_to(folder))), MAX_PICTURE_BYTES), found)


def checked_picture(data: bytes, where: object) -> bytes:
    """The same bytes, if they are a whole picture of a size that may be decoded."""
    width, height = _stated_size(data, where)
    if width * height > MAX_PICTURE_PIXELS:
        raise BoardError(f"{where}: the picture is over the limit of {MAX_PICTURE_PIXELS // 10**6} megapixels")
    if min(width, height) < SMALLEST_SIDE_PX:
        raise BoardError(f"{where}: the picture must be at least {SMALLEST_SIDE_PX} pixels each way")
    return data


def decode_picture(data: bytes, where: object) -> Image:
    checked_picture(data, where)
    try:
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise _damaged(where)
    return picture


def _stated_size(data: bytes, where: object) -> tuple[int, int]:
    """From the header. Pillow could tell, but importing it takes longer than decoding the picture."""
    if not data.startswith((PNG, JPEG)):
        raise BoardError(f"{where}: the picture must be a JPEG or a PNG")
    try:
        if data.startswith(PNG):
            width, height = struct.unpack_from(">II", data, 16)
            whole = b"IEND" in data
        else:
            at = len(JPEG)
            while data[at + 1] not in JPEG_FRAME_MARKERS:
                at += 1 if data[at + 1] == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0]
            height, width = struct.unpack_from(">HH", data, at + 5)
            whole = data.rfind(JPEG_END) > at
    except (IndexError, struct.error):
        whole = False
    if not whole:
        raise _damaged(where)
    return width, height


def _damaged(where: object) -> BoardError:
    return BoardError(f"{where}: the picture is damaged or cut short")
