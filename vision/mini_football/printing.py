"""Telling a figure from the field's own printing, which the board's picture shows."""

import cv2
import numpy as np

from calibration.arrays import Floats, Image
from calibration.boards import MiniFootballBoard
from calibration.patches import grey_of
from calibration.table import Table

PX_PER_MM = 0.8
REACH_MM = 8.0
"""About as much as a base hides."""
ALIKE_ABOVE = 0.8
PLAIN_LEVELS = 4.0
"""Added to the printing's contrast, so that plain turf matches nothing."""


class Printing:
    def __init__(self, table: Table[MiniFootballBoard]) -> None:
        self._table, picture = table, table.design.picture
        size_px = [round(side * PX_PER_MM) for side in table.board.size]
        self._grey = None if picture is None else cv2.resize(grey_of(picture), size_px, interpolation=cv2.INTER_AREA)
        steps = np.arange(-REACH_MM, REACH_MM + 0.1, 1.0)
        self._around = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)

    def shows(self, bgr: Image, places_mm: Floats) -> list[bool]:
        """Whether the field can be seen, uncovered, where a base is thought to be. Its colours need not match."""
        if self._grey is None or not len(places_mm):
            return [False] * len(places_mm)
        camera, board = self._table.camera, self._table.board
        points = camera.unproject(camera.project(places_mm, board.base.height))[:, None] + self._around
        seen = grey_of(_sampled(bgr, camera.project(points))).astype(np.float32)
        printed = _sampled(self._grey, points * self._grey.shape[::-1] / board.size - 0.5).astype(np.float32)
        seen, printed = (levels - levels.mean(1, keepdims=True) for levels in (seen, printed))
        likeness = (seen * printed).mean(1) / ((seen.std(1) + 1) * np.hypot(printed.std(1), PLAIN_LEVELS))
        return [bool(alike) for alike in np.abs(likeness) > ALIKE_ABOVE]


def _sampled(picture: Image, px: Floats) -> Image:
    x, y = px.astype(np.float32).transpose(2, 0, 1)
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
