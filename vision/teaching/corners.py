"""A first guess at where the playing surface's corners lie in a photo, for the player to confirm."""

import cv2
import numpy as np

from common.arrays import Floats, Image

SMALL_PX = 480
DARK_LEVELS = 15
SAME_TINT = 0.2
"""In log levels. Tint, unlike brightness, is the same in a shadow."""
BRIDGE_PX = 7
"""Wider than a painted line in the small picture."""
SMALLEST_SHARE, LARGEST_SHARE = 0.06, 0.97
BEYOND = np.linspace(0.03, 0.2, 6)
"""Where the next colour is sampled, as shares of the shorter side."""
UNSURE = np.array([(0.15, 0.2), (0.85, 0.2), (0.85, 0.8), (0.15, 0.8)])


def guess_corners(bgr: Image) -> Floats:
    """Those of the patch of colour in the middle, together with end zones of other colours."""
    size_px = np.array(bgr.shape[1::-1])
    width, height = np.maximum(size_px * SMALL_PX // size_px.max(), 1).tolist()
    tones = np.log(
        cv2.medianBlur(cv2.resize(bgr, (width, height), interpolation=cv2.INTER_AREA), 5) + np.float32(DARK_LEVELS)
    )
    tints = tones - tones.mean(-1, keepdims=True)
    middle = np.mgrid[0.35:0.65:15j, 0.35:0.65:15j].reshape(2, -1).T * (width, height)
    field = _patch(tints, middle, SAME_TINT)
    if (corners := _corners(field)) is not None:
        ends = [_patch(tints, *zone) for zone in _end_zones(tints, corners)]
        whole = _corners(np.bitwise_or.reduce([field, *ends]))
        return np.asarray(((corners if whole is None else whole) + 0.5) * size_px / (width, height) - 0.5)
    return np.asarray(UNSURE * size_px)


def _at(image: Image, px: Floats) -> Image:
    x, y = px.clip(0, np.subtract(image.shape[1::-1], 1)).astype(int).T
    return np.asarray(image[y, x])


def _patch(tints: Image, samples_px: Floats, slack: float) -> Image:
    """The connected pixels that have the usual tint of those."""
    alike = (np.linalg.norm(tints - np.median(_at(tints, samples_px), 0), axis=-1) < slack).astype(np.uint8)
    joined = cv2.morphologyEx(alike, cv2.MORPH_CLOSE, np.ones((BRIDGE_PX, BRIDGE_PX), np.uint8))
    labels = cv2.connectedComponents(cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)))[1]
    votes = np.bincount(_at(labels, samples_px), minlength=2)[1:]
    return np.asarray(labels == 1 + votes.argmax(), np.uint8)


def _corners(mask: Image) -> Floats | None:
    """The four points of the hull that stand out most, once the pixel that smoothing took from it is put back."""
    if not mask.any():
        return None
    hull = cv2.convexHull(cv2.findNonZero(cv2.dilate(mask, np.ones((3, 3), np.uint8)))).reshape(-1, 2).astype(
        np.float64
    ) @ (1, 1j)
    while len(hull) > 4:
        ears = np.abs(((np.roll(hull, 1) - hull).conj() * (np.roll(hull, -1) - hull)).imag)
        hull = np.delete(hull, ears.argmin())
    corners = np.column_stack([hull.real, hull.imag])
    share = cv2.contourArea(corners.astype(np.float32)) / mask.size
    return corners if len(corners) == 4 and SMALLEST_SHARE < share < LARGEST_SHARE else None


def _end_zones(tints: Image, corners: Floats) -> list[tuple[Floats, float]]:
    """Samples beyond two opposite sides of unlike colours, each with half its difference from what flanks the table."""
    sides = np.roll(corners, -1, 0) - corners
    shorter = np.linalg.norm(sides, axis=1).min()
    strips = []
    for start, side, outward in zip(corners, sides, np.roll(sides, 1, 0), strict=True):
        along = start + np.linspace(0.05, 0.95, 25)[:, None, None] * side
        strips.append((along + BEYOND[:, None] * shorter * outward / np.linalg.norm(outward)).reshape(-1, 2))
    usual = np.array([np.median(_at(tints, strip), 0) for strip in strips])
    apart = np.linalg.norm(usual[:, None] - usual, axis=-1)
    ends = int(apart[1, 3] > apart[0, 2])
    if apart[ends, ends + 2] < 2 * SAME_TINT or apart[1 - ends, 3 - ends] > apart[ends, ends + 2] / 3:
        return []
    return [(strips[end], float(apart[end, 1 - ends :: 2].min()) / 2) for end in (ends, ends + 2)]
