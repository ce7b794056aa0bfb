"""A coarse colour view of the board from above, cheap enough to make from every frame."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from vision.sources.frame import Frame

PIXEL_MM = 4.0
"""A puck is eight pixels across, which still gives its centre to about half a millimetre."""
BORDER_MM = 72.0
"""The frame is in view too: hands come over it, and so do discs that leave the board."""
BORDER_PX = round(BORDER_MM / PIXEL_MM)
INSIDE = np.s_[BORDER_PX:-BORDER_PX, BORDER_PX:-BORDER_PX]
"""The playing surface's part of a view."""


def to_px(xy_mm: ArrayLike) -> Floats:
    return (np.asarray(xy_mm, np.float64) + BORDER_MM) / PIXEL_MM - 0.5


def to_mm(px: ArrayLike) -> Floats:
    return (np.asarray(px, np.float64) + 0.5) * PIXEL_MM - BORDER_MM


def patch(shape: tuple[int, ...], xy_mm: ArrayLike, radius_mm: float) -> tuple[Image, Image]:
    """The rows and columns of a view that lie within a circle, to the nearest pixel."""
    x, y = (round(value) for value in to_px(xy_mm).tolist())
    down, across, reach = stencil(round(radius_mm))
    rows, columns = down + y, across + x
    if reach <= x < shape[1] - reach and reach <= y < shape[0] - reach:
        return rows, columns
    inside = (rows >= 0) & (rows < shape[0]) & (columns >= 0) & (columns < shape[1])
    return rows[inside], columns[inside]


@cache
def stencil(radius_mm: int) -> tuple[Image, Image, int]:
    """The steps down and across from a pixel to all within a circle about it, and the longest of them."""
    reach = int(radius_mm / PIXEL_MM)
    steps = np.arange(-reach, reach + 1)
    down, across = np.nonzero(np.hypot(steps[:, None], steps) * PIXEL_MM <= radius_mm)
    return down - reach, across - reach, reach


def share(mask: Image, xy_mm: ArrayLike, radius_mm: float) -> float:
    """How much of a circle a mask takes up."""
    inside = mask[patch(mask.shape, xy_mm, radius_mm)]
    return np.count_nonzero(inside) / max(inside.size, 1)


class TopDownView:
    """Views are YUV, since a yellow striker can be exactly as bright as the wood."""

    def __init__(
        self,
        surface_mm: tuple[float, float],
        height_mm: float,
        camera: Camera,
        pixel_mm: float = PIXEL_MM,
        soft: bool = False,
    ) -> None:
        """A `soft` view gives up some sharpness, for less noise and less work."""
        border_mm = BORDER_PX * pixel_mm
        size_mm = (surface_mm[0] + 2 * border_mm, surface_mm[1] + 2 * border_mm)
        self.plane = plane = TopDown(camera, (-border_mm, -border_mm), size_mm, 1 / pixel_mm, height_mm)
        # Halving until two pixels about span one of the view's makes the interpolation an average.
        pixels_across = pixel_mm / camera.mm_per_px(np.array(surface_mm) / 2)
        self._shrink = 2 ** max(1, round(math.log2(pixels_across / (1.2 if soft else 2))))
        source = np.stack(plane.source_px, -1)
        limit = np.array(camera.size_px) // self._shrink
        low = np.clip(source.min((0, 1)) // self._shrink, 0, limit - 1).astype(int)
        high = np.clip(source.max((0, 1)) // self._shrink + 2, low + 1, limit).astype(int)
        shrunk = ((source + 0.5) / self._shrink - 0.5 - low).astype(np.float32)
        self._whole, self._part = cv2.convertMaps(shrunk[..., 0], shrunk[..., 1], cv2.CV_16SC2)
        self._merged = np.empty((*(high - low)[::-1], 3), np.uint8)
        self._box: list[int] = [*low.tolist(), *high.tolist()]
        self._latest: tuple[Frame, Image] | None = None

    def __call__(self, frame: Frame) -> Image:
        planes = [self._luma(frame), *(self._shrunk(plane, frame.size) for plane in frame.planes[1:])]
        return self._warped(cv2.merge(planes, self._merged))

    def brightness(self, frame: Frame) -> Image:
        """The view's first channel alone, to tell whether the rest is worth making."""
        return self._warped(self._luma(frame))

    def _warped(self, shrunk: Image) -> Image:
        return cv2.remap(shrunk, self._whole, self._part, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def _luma(self, frame: Frame) -> Image:
        if self._latest is None or self._latest[0] is not frame:
            self._latest = frame, self._shrunk(frame.grey, frame.size)
        return self._latest[1]

    def _shrunk(self, plane: Image, size_px: tuple[int, int]) -> Image:
        across, down = (
            self._shrink // min(max(round(full / own), 1), self._shrink)
            for full, own in zip(size_px, plane.shape[::-1], strict=True)
        )
        left, top, right, bottom = self._box
        part, width, height = (
            plane[top * down : bottom * down, left * across : right * across],
            right - left,
            bottom - top,
        )
        while part.shape[0] > 2 * height and part.shape[1] > 2 * width:
            part = cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return (
            part if part.shape == (height, width) else cv2.resize(part, (width, height), interpolation=cv2.INTER_AREA)
        )
