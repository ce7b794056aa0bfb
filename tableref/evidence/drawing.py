"""Drawing shapes and text on pictures."""

from collections.abc import Callable, Iterable

import cv2
import numpy as np

from calibration.camera.model import Camera
from common.arrays import Floats, Image
from common.shapes import Circle, Ink, Label, Outline, Shape
from tableref.evidence.lettering import Colour, text_width, write

Projection = Callable[[Floats, float], Floats]
"""From a shape's points and height to pixels of the picture being drawn on."""

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
BACKGROUND: Colour = (34, 26, 20)
FAINT: Colour = (190, 180, 170)
SCALE_BARS_MM = (200, 100, 50, 20, 10, 5, 2, 1)
INKS: dict[Ink, Colour] = {
    Ink.BOARD: (225, 225, 225),
    Ink.LINE: (60, 225, 255),
    Ink.PIECE: (255, 205, 120),
    Ink.FOCUS: (130, 255, 90),
    Ink.PATH: (255, 150, 225),
    Ink.DOUBT: (40, 160, 255),
    Ink.FOUL: (80, 80, 255),
}
SUBPIXEL_BITS = 4
FAR_PX = 30_000
"""Points are held this near, so that they fit OpenCV's fixed-point coordinates."""
BEND_STEP_MM = 25
"""A straight line is drawn in pieces this long, so that it follows the lens."""
CIRCLE_POINTS = 72


def through(camera: Camera | None, scale: float = 1.0) -> Projection:
    """Onto the camera's picture, resized by `scale`. With no camera, shapes are in pixels already."""
    return lambda xy, height: ((camera.project(xy, height) if camera else xy) + 0.5) * scale - 0.5


def trace(shape: Outline | Circle) -> Floats:
    """Points along a shape, near enough to one another to be joined by straight lines after a lens."""
    if isinstance(shape, Circle):
        turns = np.linspace(0, 2 * np.pi, CIRCLE_POINTS + 1)
        return np.asarray(np.stack([np.cos(turns), np.sin(turns)], -1) * shape.radius + shape.centre)
    corners = np.array([*shape.points, *shape.points[: int(shape.closed)]], np.float64).reshape(-1, 2)
    steps = np.ceil(np.linalg.norm(np.diff(corners, axis=0), axis=1) / BEND_STEP_MM).clip(1, 200).astype(int)
    sides = [np.linspace(corners[i], corners[i + 1], count, endpoint=False) for i, count in enumerate(steps)]
    return np.concatenate([*sides, corners[-1:]])


def draw_shapes(
    image: Image, shapes: Iterable[Shape], project: Projection, text_px: int = 16, line_px: int = 1
) -> None:
    """Lines first, each over a dark edge that shows on any board; then labels."""
    labels = []
    for shape in shapes:
        if isinstance(shape, Label):
            labels.append(shape)
        elif len(points := trace(shape)):
            px = np.nan_to_num(project(points, shape.height)).clip(-FAR_PX, FAR_PX)
            fixed = [np.round(px * 2**SUBPIXEL_BITS).astype(np.int32)]
            width_px = 1 if shape.ink is Ink.BOARD else line_px
            if shape.ink is not Ink.BOARD:
                cv2.polylines(image, fixed, False, BLACK, width_px + 1, cv2.LINE_AA, SUBPIXEL_BITS)
            cv2.polylines(image, fixed, False, INKS[shape.ink], width_px, cv2.LINE_AA, SUBPIXEL_BITS)
    for label in labels:
        x, y = project(np.array([label.at], np.float64), label.height)[0]
        if 0 <= x < image.shape[1] and 0 <= y < image.shape[0]:
            tag(image, label.text, (x, y), INKS[label.ink], text_px)


def tag(image: Image, text: str, centre: tuple[float, float], colour: Colour, size_px: int) -> None:
    """Text on a dark plate, kept inside the picture."""
    width, height = text_width(text, size_px) + size_px // 2, round(1.45 * size_px)
    left = max(0, min(round(centre[0] - width / 2), image.shape[1] - width))
    top = max(0, min(round(centre[1] - height / 2), image.shape[0] - height))
    image[top : top + height, left : left + width] //= 4
    write(image, text, (left + size_px // 4, top + round(1.08 * size_px)), colour, size_px)


def scale_bar(panel: Image, px_per_mm: float) -> None:
    length_mm = next((mm for mm in SCALE_BARS_MM if mm * px_per_mm < len(panel) / 4), SCALE_BARS_MM[-1])
    left, right, y = 14, 14 + round(length_mm * px_per_mm), len(panel) - 14
    panel[y - 3 : y + 5, left - 2 : right + 2] = 0
    panel[y - 1 : y + 3, left:right] = WHITE
    tag(panel, f"{length_mm} mm", ((left + right) / 2, y - 17), WHITE, 14)


def letterboxed(image: Image, size: tuple[int, int]) -> Image:
    scale = min(size[0] / image.shape[1], size[1] / image.shape[0])
    fitted = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[: size[1], : size[0]]
    canvas = np.full((size[1], size[0], 3), BACKGROUND, np.uint8)
    top, left = (len(canvas) - len(fitted)) // 2, (canvas.shape[1] - fitted.shape[1]) // 2
    canvas[top : top + len(fitted), left : left + fitted.shape[1]] = fitted
    return canvas
