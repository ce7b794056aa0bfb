"""The outline of a round piece: its top's rim on the far side from the camera, and its foot on the near side."""

import cv2
import numpy as np

from common.arrays import Floats, Image
from common.errors import InputError
from common.shapes import Circle
from vision.teaching.piece_views import PieceView
from vision.teaching.regions import circle
from vision.teaching.surface import FINEST_PX_PER_MM

RADII_PX = np.arange(10 * FINEST_PX_PER_MM, 42 * FINEST_PX_PER_MM)
TAP_SLIP_PX = 30
HEADINGS = np.exp(2j * np.pi * (np.arange(60) + 0.5) / 60)
EVENLY = np.ones(len(HEADINGS))
HEIGHTS_MM = (5.0, 24.0)
HEIGHT_SIGMA_MM = 1.0
LEAST_SLANT = 0.22
"""The tangent of the angle from straight down at which enough of a piece's side shows to measure it."""
TOP_EDGE_WORTH = 0.6
"""The top and the side may be of one colour."""
SOFT_PX = 4.0
"""A slope that is as steep this far to either side is a shadow's, and no edge."""
HALF_EDGE = 0.4
"""In levels a pixel. A steeper edge counts little more, so that a rim must show all the way round."""
CLEAR_RIM = 0.4
FACE_SHARE = 0.65
"""A piece's rim is at least this clear beside the clearest ring on its face."""


def find_rim(view: PieceView) -> Circle:
    """The top of the widest clear piece round the tap that is not printed on the surface."""
    edges = _new_edges(view)
    lean_px = complex(*view.lean_mm) * FINEST_PX_PER_MM
    wall = lean_px * ((HEADINGS * lean_px.conjugate()).real > 0)
    scores = np.array([_scores(edges, radius * HEADINGS + wall) for radius in RADII_PX])
    best = scores.max((1, 2))
    peaks = (best >= cv2.dilate(best[:, None], np.ones((7, 1), np.uint8))[:, 0]) & (
        best > max(CLEAR_RIM, FACE_SHARE * best.max())
    )
    if not peaks.any():
        raise InputError("No round piece shows there. Tap its middle, or put it on a part of another colour.")
    index = int(np.flatnonzero(peaks)[-1])
    near = slice(max(index - 2, 0), index + 3)
    weights = np.maximum(scores[near] - 0.9 * best[index], 0)
    radius, y, x = (np.average(grid, weights=weights) for grid in np.indices(weights.shape))
    centre_px = np.array([x, y]) + len(edges) // 2 - TAP_SLIP_PX
    return circle((centre_px + 0.5) / FINEST_PX_PER_MM, (RADII_PX[near][0] + radius) / FINEST_PX_PER_MM)


def find_height(view: PieceView, rim: Circle) -> float | None:
    """From how much of its side shows. None if the camera looks too nearly straight down on it."""
    lean_px = complex(*view.lean_mm) * FINEST_PX_PER_MM
    if abs(lean_px) < LEAST_SLANT * view.height_mm * FINEST_PX_PER_MM:
        return None
    edges = _new_edges(view)
    near = (HEADINGS * lean_px.conjugate()).real > 0.3 * abs(lean_px)
    far = (HEADINGS * lean_px.conjugate()).real < 0
    heights = np.arange(*HEIGHTS_MM, view.height_mm / abs(lean_px) / 2)
    best = np.zeros(len(heights))
    for radius in rim.radius * FINEST_PX_PER_MM + np.arange(-3, 4):
        top = _scores(edges, radius * HEADINGS, np.where(far, 1, TOP_EDGE_WORTH))
        for index, height in enumerate(heights):
            foot = _scores(edges, radius * HEADINGS + lean_px * height / view.height_mm, near * 1.0)
            best[index] = max(best[index], (top + foot).max())
    weights = np.maximum(best - 0.98 * best.max(), 0) * (np.abs(heights - heights[best.argmax()]) < 2)
    return float(np.average(heights, weights=weights)) if 1 < best.argmax() < len(best) - 2 else None


def _new_edges(view: PieceView) -> Image:
    return np.asarray(_edges(view.seen.picture) * (1 - 0.7 * np.abs(_edges(view.empty.picture))))


def _edges(bgr: Image) -> Image:
    """Complex: twice the angle across each sharp edge, so that light on dark is as dark on light."""
    smooth = cv2.GaussianBlur(bgr.astype(np.float32), (0, 0), 1.0)
    slopes = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, scale=1 / 8) + 1j * cv2.Sobel(smooth, cv2.CV_32F, 0, 1, scale=1 / 8)
    doubled = (slopes**2).mean(-1)
    steepness = np.sqrt(np.abs(doubled))
    sharp = np.maximum(steepness - cv2.GaussianBlur(steepness, (0, 0), SOFT_PX), 0)
    crest = steepness / (cv2.dilate(steepness, np.ones((3, 3), np.uint8)) + 1e-6)
    return np.asarray(doubled / (np.abs(doubled) + 1e-6) * crest * sharp / (sharp + HALF_EDGE), np.complex64)


def _scores(edges: Image, offsets_px: Floats, weights: Floats = EVENLY) -> Floats:
    """For each centre near the tap, the share of that outline which runs along an edge."""
    start, side = len(edges) // 2 - TAP_SLIP_PX, 2 * TAP_SLIP_PX + 1
    total = np.zeros((side, side), np.complex64)
    xs, ys = ((np.rint(part) + start).clip(0, len(edges) - side).astype(int) for part in (offsets_px.real, offsets_px.imag))
    for x, y, factor in zip(xs.tolist(), ys.tolist(), (weights * HEADINGS**-2).astype(np.complex64), strict=True):
        if factor:
            total += edges[y : y + side, x : x + side] * factor
    return total.real / len(HEADINGS)
