"""Evidence pictures, like a line call on television: the frame as filmed, beside magnified views from above."""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from common.errors import InputError
from common.shapes import CloseUp, Exhibit, Ink, Label, Outline, Shape
from tableref.evidence.drawing import BACKGROUND, FAINT, INKS, WHITE, Projection, draw_shapes, scale_bar, tag, through
from tableref.evidence.lettering import text_width, wrap, write

HEIGHT_PX = 640
FRAME_WIDTH_PX, CROWDED_FRAME_WIDTH_PX = 1140, 800
"""Beside several close-ups the frame gives way, since they are what a player needs to see on a small screen."""
GAP_PX = 12
TITLE_PX, DETAIL_PX = 34, 20
JPEG_QUALITY = 90


def draw_evidence(
    image: Image,
    camera: Camera | None,
    exhibit: Exhibit,
    footnote: str = "",
    image_at: Callable[[float], Image] | None = None,
) -> Image:
    """`image_at` fetches the frame for a close-up of another moment; without it, all are taken from `image`."""
    panels = [_as_filmed(image, camera, exhibit)]
    for view in exhibit.close_ups:
        source = image_at(view.frame_t) if image_at and view.frame_t is not None else image
        panels.append(_close_up(source, camera, view, exhibit.shapes, HEIGHT_PX))
    row = np.hstack([_padded(panel) for panel in panels])
    row = cv2.copyMakeBorder(row, GAP_PX, GAP_PX, 0, GAP_PX, cv2.BORDER_CONSTANT, value=BACKGROUND)
    return np.vstack([row, _banner(exhibit, footnote, row.shape[1])])


def encode_jpeg(image: Image, quality: int = JPEG_QUALITY) -> bytes:
    return cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def save_picture(image: Image, path: Path) -> Path:
    """As JPEG. OpenCV's own writer cannot open paths with accents on Windows."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode_jpeg(image))
    except OSError as error:
        raise InputError(f"{path}: cannot save the picture: {error.strerror}") from None
    return path


def _as_filmed(image: Image, camera: Camera | None, exhibit: Exhibit) -> Image:
    widest_px = CROWDED_FRAME_WIDTH_PX if len(exhibit.close_ups) > 1 else FRAME_WIDTH_PX
    scale = min(HEIGHT_PX / image.shape[0], widest_px / image.shape[1])
    size = (max(1, round(image.shape[1] * scale)), max(1, round(image.shape[0] * scale)))
    panel = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    windows = [
        Outline(tuple(map(tuple, corners * view.reach + view.centre)), Ink.BOARD, True, view.height)
        for view in exhibit.close_ups
    ]
    draw_shapes(panel, [*windows, *exhibit.shapes], through(camera, scale), text_px=14)
    return panel


def _close_up(image: Image, camera: Camera | None, view: CloseUp, shared: Sequence[Shape], side: int) -> Image:
    scale = side / (2 * view.reach)
    corner = np.subtract(view.centre, view.reach)
    if camera:
        above = TopDown.around(camera, view.centre, view.reach, scale, view.height)
        panel = above.render(image, cv2.INTER_CUBIC, cv2.BORDER_CONSTANT)
    else:
        zoom = np.column_stack([np.eye(2) * scale, -corner * scale - 0.5])
        panel = cv2.warpAffine(image, zoom, (side, side), flags=cv2.INTER_CUBIC)
    lines = [shape for shape in shared if not isinstance(shape, Label)]
    draw_shapes(panel, [*lines, *view.shapes], _from_above(corner, scale), text_px=20)
    if camera:
        scale_bar(panel, scale)
    if view.caption:
        tag(panel, view.caption, (0, 0), WHITE, 18)
    return panel


def _from_above(corner: Floats, scale: float) -> Projection:
    """Each shape is drawn where it stands on the table, whatever its height: that is what the call is made on."""
    return lambda xy, _: (xy - corner) * scale - 0.5


def _padded(panel: Image) -> Image:
    spare = HEIGHT_PX - len(panel)
    return cv2.copyMakeBorder(panel, spare // 2, spare - spare // 2, GAP_PX, 0, cv2.BORDER_CONSTANT, value=BACKGROUND)


def _banner(exhibit: Exhibit, footnote: str, width: int) -> Image:
    left, row_px = 3 * GAP_PX, round(1.4 * DETAIL_PX)
    rows = [(row, WHITE) for row in wrap(exhibit.detail, width - 2 * left, DETAIL_PX)]
    rows += [(row, FAINT) for row in wrap(footnote, width - 2 * left, DETAIL_PX)]
    banner = np.full((TITLE_PX + len(rows) * row_px + 2 * GAP_PX, width, 3), BACKGROUND, np.uint8)
    accent = INKS[Ink.DOUBT if exhibit.close else Ink.FOCUS]
    banner[:-GAP_PX, GAP_PX : GAP_PX + 8] = accent
    write(banner, exhibit.title, (left, TITLE_PX - 4), WHITE, TITLE_PX, bold=True)
    if exhibit.close:
        after_title = left + text_width(exhibit.title, TITLE_PX, bold=True) + 2 * GAP_PX
        write(banner, "CLOSE CALL", (after_title, TITLE_PX - 4), accent, DETAIL_PX + 4, bold=True)
    for number, (row, colour) in enumerate(rows, 1):
        write(banner, row, (left, TITLE_PX + number * row_px), colour, DETAIL_PX)
    return banner
