"""A board's picture, read in millimetres."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import Floats, Image
from common.shapes import Point
from vision.teaching.profiles import colours_at

SKETCH_PX = 1500
"""The long side of the copy in which regions are sought: about a pixel a millimetre on a usual table."""
FINEST_PX_PER_MM = 3.0
"""A finer picture is shrunk, so that sampling it averages the grain."""


@dataclass(frozen=True, eq=False)
class Surface:
    picture: Image
    size_mm: Point

    def colours(self, xy_mm: ArrayLike) -> Floats:
        """At rows of points."""
        return colours_at(self._fine, np.asarray(xy_mm) * np.divide(self._fine.shape[1::-1], self.size_mm) - 0.5)

    def at_scale(self, px_per_mm: float) -> Image:
        width, height = (max(round(side * px_per_mm), 1) for side in self.size_mm)
        shrinking = width < self.picture.shape[1]
        return cv2.resize(self.picture, (width, height), interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC)

    def holds(self, xy_mm: Floats, margin_mm: float = 0.0) -> Image:
        return np.asarray(((xy_mm >= margin_mm) & (xy_mm <= np.subtract(self.size_mm, margin_mm))).all(-1))

    @property
    def sketch_px_per_mm(self) -> float:
        return min(SKETCH_PX / max(self.size_mm), 1.5)

    @cached_property
    def sketches(self) -> tuple[Image, Image]:
        """In Lab: with its thin lines, and smoothed until lettering and wear are gone."""
        small = self.at_scale(self.sketch_px_per_mm)
        lined, plain = cv2.GaussianBlur(small, (0, 0), 0.7), cv2.medianBlur(small, 11)
        return cv2.cvtColor(lined, cv2.COLOR_BGR2Lab), cv2.cvtColor(plain, cv2.COLOR_BGR2Lab)

    @cached_property
    def _fine(self) -> Image:
        too_fine = self.picture.shape[1] > FINEST_PX_PER_MM * self.size_mm[0]
        return self.at_scale(FINEST_PX_PER_MM) if too_fine else self.picture
