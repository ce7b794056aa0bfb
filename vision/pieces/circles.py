"""Circle votes from the structure tensor: where edges run round a point, whatever their colour and light."""

from functools import cache

import cv2
import numpy as np

from calibration.pixels import slopes
from common.arrays import Image
from vision.scene.exposure import FAINT_EDGE

RING_WIDTH_PX = 0.8


def circle_votes(bgr: Image, radius_px: int, rings: tuple[float, ...]) -> Image:
    """For each pixel, how much of the circles around it the edges follow, from -1 to 1."""
    kernels = _kernels(radius_px, rings)
    straight, diagonal = (cv2.filter2D(f, -1, k) for f, k in zip(_edge_directions(bgr), kernels, strict=True))
    return np.asarray(straight + diagonal)


def _edge_directions(bgr: Image) -> tuple[Image, Image]:
    """The cosine and sine of twice each edge's angle, which do not care which side is brighter; 0 where it is plain."""
    dx, dy = slopes(bgr)
    mean = np.full((1, 3), 1 / 3, np.float32)
    xx, yy, xy = (cv2.transform(a * b, mean) for a, b in ((dx, dx), (dy, dy), (dx, dy)))
    strength = xx + yy + (FAINT_EDGE * (cv2.mean(bgr)[1] + 20)) ** 2
    return (xx - yy) / strength, 2 * xy / strength


@cache
def _kernels(radius_px: int, rings: tuple[float, ...]) -> tuple[Image, Image]:
    y, x = np.mgrid[-radius_px - 2 : radius_px + 3, -radius_px - 2 : radius_px + 3]
    bands = [np.exp(-0.5 * ((np.hypot(x, y) - ring * radius_px) / RING_WIDTH_PX) ** 2) for ring in rings]
    weights = np.mean([band / band.sum() for band in bands], 0)
    doubled = 2 * np.arctan2(y, x)
    return (weights * np.cos(doubled)).astype(np.float32), (weights * np.sin(doubled)).astype(np.float32)
