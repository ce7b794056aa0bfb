"""The edges in a photo that run along or across the table: whatever bends them is the lens."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.camera.model import Camera
from common.arrays import Floats, Image
from common.shapes import Point

BLUR_PX = 1.2
FAINT_STEP, CLEAR_STEP = 14, 36
"""Canny's thresholds: faint enough for a dim room, and above most wood grain."""
MOST_SLANT = 0.36
"""The sine of the angle by which a wide lens, not yet known, can turn an edge."""
MARGIN_SHARE = 0.05
"""The frame's edges are as straight as the surface's. The tablecloth's, further out, need not be square to them."""
SHORTEST_SHARE = 0.045
"""Of the table's size. Anything shorter may be the side of a letter or of a circle."""
EVERY = 3
SAME_LINE_PX = 0.5

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class EdgePoints:
    """Points on edges, numbered by the straight line that each belongs to."""

    px: Floats
    axis: Indices
    """The coordinate that stays the same along the line: 0 for x, 1 for y."""
    rising: Indices
    line: Indices

    def means(self, values: Floats) -> Floats:
        """For each point, the mean over its line."""
        return np.asarray(np.bincount(self.line, values) / np.bincount(self.line).clip(1))[self.line]

    def places_mm(self, camera: Camera) -> Floats:
        return camera.unproject(self.px)[np.arange(len(self.px)), self.axis]

    def joined(self, camera: Camera, mm_per_px: float) -> "EdgePoints":
        """With pieces that lie in line made one: a long line tells far more of the lens than its pieces do."""
        apart = 1e6 * (2 * self.axis + self.rising)
        places, pieces = np.unique(self.means(self.places_mm(camera)) + apart, return_inverse=True)
        lines = np.cumsum(np.diff(places, prepend=places[:1]) > SAME_LINE_PX * mm_per_px, dtype=np.intp)
        return EdgePoints(self.px, self.axis, self.rising, lines[pieces])


def straight_edges(bgr: Image, rough: Camera, size_mm: Point) -> EdgePoints:
    px, cells, slopes = _edge_points(bgr)
    with np.errstate(all="ignore"):
        xy = rough.unproject(px)
    near = (np.abs(xy - np.divide(size_mm, 2)) < np.divide(size_mm, 2) + MARGIN_SHARE * min(size_mm)).all(1)
    px, cells, xy = px[near], cells[near], xy[near]
    normals = (slopes[near, None] @ rough.px_by_mm(xy))[:, 0]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    axis = np.abs(normals).argmax(1)
    rising = (normals.sum(1) > 0).astype(np.intp)
    square = np.abs(normals).min(1) < MOST_SLANT
    line = np.zeros(len(px), np.intp)
    for kind in range(4):
        chosen = square & (2 * axis + rising == kind)
        line[chosen] = 4 * _connected(cells[chosen], bgr.shape) + kind
    shortest_px = SHORTEST_SHARE * np.sqrt(np.prod(size_mm)) / rough.mm_per_px(np.divide(size_mm, 2))
    kept = np.flatnonzero(square & (np.bincount(line, minlength=1)[line] > shortest_px))
    kept = kept[np.argsort(line[kept], kind="stable")][::EVERY]
    return EdgePoints(px[kept], axis[kept], rising[kept], line[kept])


def _edge_points(bgr: Image) -> tuple[Floats, Indices, Floats]:
    """Each edge pixel's place to a fraction of a pixel, its column and row, and the slope there."""
    grey = cv2.GaussianBlur(cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), BLUR_PX)
    across, down = (cv2.Sobel(grey, cv2.CV_32F, dx, 1 - dx) for dx in (1, 0))
    crests = cv2.Canny(across.astype(np.int16), down.astype(np.int16), FAINT_STEP, CLEAR_STEP, L2gradient=True)
    cells = np.argwhere(crests[2:-2, 2:-2])[:, ::-1] + 2
    slopes = np.stack([part[cells[:, 1], cells[:, 0]] for part in (across, down)], -1).astype(np.float64)
    step, steepness = np.eye(2, dtype=np.intp)[np.abs(slopes).argmax(1)], cv2.magnitude(across, down)
    before, at, after = (steepness[tuple((cells + way * step).T[::-1])] for way in (-1, 0, 1))
    shift = ((after - before) / np.maximum(2 * (2 * at - before - after), 1e-6)).clip(-1, 1)
    return cells + shift[:, None] * step, cells, slopes


def _connected(cells: Indices, shape: tuple[int, ...]) -> Indices:
    mask = np.zeros(shape[:2], np.uint8)
    mask[cells[:, 1], cells[:, 0]] = 1
    return np.asarray(cv2.connectedComponents(mask)[1][cells[:, 1], cells[:, 0]], np.intp)
