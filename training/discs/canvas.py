"""A square of the board from above, and the strokes that scenes are drawn with. Places are complex, in millimetres."""

import cmath
import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from common.arrays import Floats, Image
from vision.puckpool.discs.network import PX_PER_MM

SCENE_PX = 128
SIDE_MM = SCENE_PX / PX_PER_MM
CANVAS_PX = 2 * SCENE_PX
SCALE = CANVAS_PX / SIDE_MM
SHIFT_BITS = 4


def anywhere(rng: Generator, margin_mm: float = 0.0) -> complex:
    return complex(*rng.uniform(margin_mm, SIDE_MM - margin_mm, 2))


def any_way(rng: Generator, length: float = 1.0) -> complex:
    return cmath.rect(length, rng.uniform(0, math.tau))


def vivid(rng: Generator, red_share: float = 0.5) -> Floats:
    hue = rng.normal(0, 8) if rng.random() < red_share else rng.uniform(0, 180)
    hsv = np.array([[(hue % 180, rng.uniform(110, 245), rng.uniform(110, 245))]], np.uint8)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR)[0, 0], np.float64)


def clouds(rng: Generator, rows: int, columns: int, side_px: int = CANVAS_PX) -> Image:
    """Smooth noise with that many features down and across."""
    return cv2.resize(rng.standard_normal((rows, columns), np.float32), (side_px, side_px), None, 0, 0, cv2.INTER_CUBIC)


def blank() -> Image:
    return np.zeros((CANVAS_PX, CANVAS_PX), np.uint8)


def circle(image: Image, at: complex, radius: float, colour: ArrayLike, width: float | None = None) -> None:
    thickness = cv2.FILLED if width is None else _thickness(width)
    cv2.circle(image, _px(at), round(radius * SCALE * 2**SHIFT_BITS), _ink(colour), thickness, cv2.LINE_AA, SHIFT_BITS)


def line(image: Image, points: Sequence[complex], colour: ArrayLike, width: float) -> None:
    corners = np.array([_px(point) for point in points], np.int32)
    cv2.polylines(image, [corners], False, _ink(colour), _thickness(width), cv2.LINE_AA, SHIFT_BITS)


def polygon(image: Image, points: Sequence[complex], colour: ArrayLike) -> None:
    cv2.fillPoly(image, [np.array([_px(point) for point in points], np.int32)], _ink(colour), cv2.LINE_AA, SHIFT_BITS)


def shaded(image: Image, gain: Image) -> Image:
    return cv2.multiply(image, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def pasted(image: Image, paint: Image, mask: Image) -> Image:
    share = mask * np.float32(1 / 255)
    return cv2.blendLinear(paint, image, share, 1 - share)


def flat(colour: ArrayLike) -> Image:
    return cv2.merge([np.full((CANVAS_PX, CANVAS_PX), level, np.uint8) for level in _ink(colour)])


def _px(at: complex) -> tuple[int, int]:
    return round((at.real * SCALE - 0.5) * 2**SHIFT_BITS), round((at.imag * SCALE - 0.5) * 2**SHIFT_BITS)


def _thickness(width_mm: float) -> int:
    return max(1, round(width_mm * SCALE))


def _ink(colour: ArrayLike) -> list[float]:
    return [min(max(level, 0.0), 255.0) for level in np.ravel(colour).tolist()]
