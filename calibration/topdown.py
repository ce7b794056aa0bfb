"""Views of the table from straight above, at a chosen height and scale."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera.model import Camera
from common.arrays import Floats, Image

GRID_STEP_PX = 8
"""The lens is smooth, so only every eighth pixel is projected and the rest are interpolated."""


@dataclass(frozen=True)
class TopDown:
    """A rectangle of the plane at `height_mm`. Keep it to render many frames: its map is built once."""

    camera: Camera
    corner_mm: tuple[float, float]
    size_mm: tuple[float, float]
    px_per_mm: float
    height_mm: float = 0.0

    @classmethod
    def around(
        cls, camera: Camera, xy_mm: ArrayLike, reach_mm: float, px_per_mm: float, height_mm: float = 0.0
    ) -> "TopDown":
        x, y = np.asarray(xy_mm, np.float64).tolist()
        return cls(camera, (x - reach_mm, y - reach_mm), (2 * reach_mm, 2 * reach_mm), px_per_mm, height_mm)

    @property
    def size_px(self) -> tuple[int, int]:
        return round(self.size_mm[0] * self.px_per_mm), round(self.size_mm[1] * self.px_per_mm)

    def to_mm(self, px: ArrayLike) -> Floats:
        return (np.asarray(px, np.float64) + 0.5) / self.px_per_mm + self.corner_mm

    def to_px(self, xy_mm: ArrayLike) -> Floats:
        return (np.asarray(xy_mm, np.float64) - self.corner_mm) * self.px_per_mm - 0.5

    def render(self, image: Image, interpolation: int = cv2.INTER_LINEAR, border: int = cv2.BORDER_REPLICATE) -> Image:
        return cv2.remap(image, *self.source_px, interpolation, borderMode=border)

    @cached_property
    def source_px(self) -> tuple[Image, Image]:
        """The x and the y in the camera's picture of each pixel of this view."""
        return _source_px(self.camera, self.corner_mm, 1 / self.px_per_mm, self.size_px, self.height_mm)


def straightened(image: Image, camera: Camera, size_mm: tuple[float, float], size_px: tuple[int, int]) -> Image:
    """The whole surface, exactly edge to edge, as a board's picture has it."""
    x, y = _source_px(camera, (0, 0), np.divide(size_mm, size_px), size_px, 0.0)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _source_px(
    camera: Camera, corner_mm: tuple[float, float], mm_per_px: ArrayLike, size_px: tuple[int, int], height_mm: float
) -> tuple[Image, Image]:
    width, height = size_px
    columns, rows = (np.arange(-1, math.ceil(n / GRID_STEP_PX) + 1) for n in size_px)
    nodes_mm = (np.stack(np.meshgrid(columns, rows), -1) + 0.5) * GRID_STEP_PX * mm_per_px + corner_mm
    coarse = camera.project(nodes_mm, height_mm).astype(np.float32)
    inside = np.s_[GRID_STEP_PX : GRID_STEP_PX + height, GRID_STEP_PX : GRID_STEP_PX + width]
    x, y = (cv2.resize(coarse[..., i], None, fx=GRID_STEP_PX, fy=GRID_STEP_PX)[inside] for i in (0, 1))
    return x, y
