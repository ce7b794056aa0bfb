"""Four-sided shapes in a picture that may be a square about a board's centre: its surface, frame or base lines."""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.pixels import slopes
from common.arrays import Floats, Image

WORK_PX = 400
"""The long side at which shapes are sought: base lines still show, and grain does not."""
LEAST_AREA = 0.04
"""The share of the picture that a shape must cover."""
LEAST_FILL = 0.85
"""The share of its four-sided outline that its hull must fill."""
EDGE_STEEPNESS = (0.012, 0.025, 0.05, 0.1)
"""In log levels a pixel. Which of these closes the outline of the surface depends on the frame and the light."""
TINT_GAPS = (0.05, 0.1, 0.2)
SHADE_WORTH = 0.25
"""Brightness varies across a board far more than its tint does."""
SAME_OUTLINE = 0.025
"""Two outlines whose corners agree to this share of their side are one."""


def outlines(bgr: Image) -> list[Floats]:
    """Corners in pixels, clockwise from the top left."""
    scale = WORK_PX / max(bgr.shape)
    small = cv2.resize(bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found: list[Floats] = []
    for mask in _masks(small):
        for corners in _four_sided(mask):
            side = np.sqrt(cv2.contourArea(corners.astype(np.float32)))
            if all(np.abs(corners - other).max() > SAME_OUTLINE * side for other in found):
                found.append(corners)
    return [(corners + 0.5) / scale - 0.5 for corners in found]


def clockwise(corners_px: Floats) -> Floats:
    """From the top left, so that the last side but one, south, faces the bottom of the picture."""
    offsets = corners_px - corners_px.mean(0)
    ring = corners_px[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    onward = np.roll(ring, -1, 0) - ring
    headings = np.angle((onward - np.roll(onward, 2, 0)) @ (1, 1j))
    return np.roll(ring, -int(np.argmin(np.abs(headings))), 0)


def _masks(small: Image) -> Iterator[Image]:
    """Regions of one tint, regions that edges enclose, and the edges themselves."""
    plain = np.log(cv2.medianBlur(small, 7) + np.float32(20))
    height, width = plain.shape[:2]
    for across in (0.5, 0.3, 0.7):
        middle = plain[height // 4 : -height // 4, int((across - 0.2) * width) : int((across + 0.2) * width)]
        gaps = plain - np.median(middle[::4, ::4].reshape(-1, 3), 0)
        distance = np.hypot(gaps.std(-1), SHADE_WORTH * gaps.mean(-1))
        yield from (_without_necks(distance < gap) for gap in TINT_GAPS)
    for tones in (plain, np.log(cv2.GaussianBlur(small, (3, 3), 0) + np.float32(20))):
        steepness = np.hypot(*slopes(tones)).max(-1)
        for least in EDGE_STEEPNESS:
            yield _without_necks(steepness < least)
            yield (steepness >= least).astype(np.uint8)


def _without_necks(region: Image) -> Image:
    return cv2.morphologyEx(region.astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))


def _four_sided(mask: Image) -> Iterator[Floats]:
    for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if len(contour) < 4 or cv2.contourArea(hull := cv2.convexHull(contour)) < LEAST_AREA * mask.size:
            continue
        if len(hull) < 4:
            continue
        quad = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
        sides = np.linalg.norm(quad - np.roll(quad, 1, 0), axis=1)
        if (
            len(quad) == 4
            and cv2.contourArea(hull) > LEAST_FILL * cv2.contourArea(quad)
            and sides.min() > 0.4 * sides.max()
        ):
            yield clockwise(quad.astype(np.float64))
