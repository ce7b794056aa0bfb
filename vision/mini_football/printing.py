"""Telling a figure from the bare field: from its printing, which the board's picture shows, and from shadows on it."""

import cv2
import numpy as np

from calibration.boards.models import MiniFootballBoard
from calibration.camera.fitting import surface_grid
from calibration.pixels import sampled, unit_vectors
from calibration.table import Table
from common.arrays import Flags, Floats, Image

PX_PER_MM = 0.8
REACH_MM = 8.0
"""About as much as a base hides."""
ALIKE_ABOVE = 0.8
PLAIN_LEVELS = 4.0
"""Added to the printing's contrast, so that plain turf matches nothing."""
BODY_SHARES = (0.3, 0.65, 0.9)
"""The heights of legs, chest and helmet, as shares of the figure's."""
SPOTS_MM = (-3.0, 0.0, 3.0, 6.0)
"""Ahead of the base's middle: somewhere along here is a body, however it stoops."""
SPOT_MM = 4
"""The side of a square over which a camera's noise evens out, and a helmet does not."""
LIGHT = (0.35, 1.15)
"""From the deepest shadow to the brightest patch, as shares of the field's usual level."""
PLAINLY_SHARE = 0.45
"""Some spot of nearly every figure differs from the field by this share of the field's mean level."""
COLOUR_GRID = 24


class Printing:
    def __init__(self, table: Table[MiniFootballBoard]) -> None:
        self._table, picture = table, table.design.picture
        size_px = [round(side * PX_PER_MM) for side in table.board.size]
        self._picture = None if picture is None else cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA)

    def shows(self, bgr: Image, places_mm: Floats) -> Flags:
        """Whether the printing's pattern can be seen where a base is thought to be. Its colours need not match."""
        if self._picture is None or not len(places_mm):
            return np.zeros(len(places_mm), bool)
        points = self._behind(places_mm, self._table.board.base.height)[:, None] + _square(2 * REACH_MM)
        seen, printed = (colours.mean(-1) for colours in (self._seen(bgr, points), self._printed(points)))
        seen, printed = (levels - levels.mean(1, keepdims=True) for levels in (seen, printed))
        likeness = (seen * printed).mean(1) / ((seen.std(1) + 1) * np.hypot(printed.std(1), PLAIN_LEVELS))
        return np.asarray(np.abs(likeness) > ALIKE_ABOVE)

    def hidden(self, bgr: Image, poses: Floats) -> Floats:
        """From 0 where a body at that pose would be only the field, in light or shade, to 1 where it plainly is not."""
        if not len(poses):
            return np.zeros(0)
        spots = poses[:, None, :2] + unit_vectors(poses[:, 2:]) * np.array(SPOTS_MM)[:, None]
        spots = np.hstack([self._behind(spots, share * self._table.board.figure.height) for share in BODY_SHARES])
        points = spots.reshape(-1, 1, 2) + _square(SPOT_MM)
        seen = self._seen(bgr, points).mean(1).reshape(len(poses), -1, 3)
        grid = surface_grid(self._table.board.size, COLOUR_GRID)[:, None] + _square(2)
        field = self._seen(bgr, grid).mean(1)
        if self._picture is None:
            bare = np.median(seen, 1, keepdims=True)
        else:
            printed = self._printed(points).mean(1).reshape(seen.shape)
            bare = _with_ones(printed) @ _colour_map(self._printed(grid).mean(1), field)
        light = ((seen * bare).sum(-1) / ((bare * bare).sum(-1) + 1)).clip(*LIGHT)
        unlike = np.linalg.norm(seen - light[..., None] * bare, axis=-1).max(1)
        return np.asarray(np.minimum(unlike / (PLAINLY_SHARE * field.mean() + 1), 1))

    def _behind(self, places_mm: Floats, height_mm: float) -> Floats:
        """The points of the field that things at that height hide."""
        return self._table.camera.unproject(self._table.camera.project(places_mm, height_mm))

    def _seen(self, bgr: Image, points_mm: Floats) -> Image:
        return sampled(bgr, self._table.camera.project(points_mm)).astype(np.float32)

    def _printed(self, points_mm: Floats) -> Image:
        assert self._picture is not None
        px = points_mm * self._picture.shape[1::-1] / self._table.board.size - 0.5
        return sampled(self._picture, px).astype(np.float32)


def _square(side_mm: float) -> Floats:
    steps = np.arange(side_mm) - (side_mm - 1) / 2
    return np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)


def _with_ones(colours: Image) -> Image:
    return np.insert(colours, 3, 1, axis=-1)


def _colour_map(printed: Image, seen: Image) -> Floats:
    """How this camera shows the picture's colours. Points under figures and hands fit badly, and count for little."""
    known, weights = _with_ones(printed), np.ones((len(seen), 1))
    for _ in range(3):
        mapping = np.linalg.lstsq(known * weights, seen * weights)[0]
        weights = 1 / np.hypot(np.linalg.norm(known @ mapping - seen, axis=1, keepdims=True), 2 * PLAIN_LEVELS)
    return np.asarray(mapping)
