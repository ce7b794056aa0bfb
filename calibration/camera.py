"""The camera model: where a point above the table appears, and which point a pixel shows."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats

UNDISTORT_STEPS = 20


@dataclass(frozen=True)
class Camera:
    """A pinhole with a Brown lens, placed over the board. Heights are millimetres above the surface."""

    size_px: tuple[int, int]
    focal_px: float
    centre_px: tuple[float, float]
    distortion: tuple[float, float, float, float]
    """k1, k2, p1, p2, as OpenCV defines them."""
    rotation: tuple[float, float, float]
    """The Rodrigues vector that turns (x, y, -height) into the camera's axes."""
    position_mm: tuple[float, float, float]
    """The x, y and height of the lens."""

    @cached_property
    def _axes(self) -> Floats:
        return np.asarray(cv2.Rodrigues(np.array(self.rotation))[0], np.float64) * (1.0, 1.0, -1.0)

    def project(self, xy_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The pixels at which points at that height appear."""
        xy = np.asarray(xy_mm, np.float64)
        points = np.concatenate([xy, np.broadcast_to(np.asarray(height_mm, np.float64), xy.shape[:-1])[..., None]], -1)
        seen = (points - self.position_mm) @ self._axes.T
        ideal = seen[..., :2] / seen[..., 2:]
        gain, shift = self._lens(ideal)
        return (ideal * gain + shift) * self.focal_px + self.centre_px

    def unproject(self, px: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The points of the surface under what the pixels show at that height."""
        bent = (np.asarray(px, np.float64) - self.centre_px) / self.focal_px
        ideal = bent
        for _ in range(UNDISTORT_STEPS):
            gain, shift = self._lens(ideal)
            ideal = (bent - shift) / gain
        rays = np.concatenate([ideal, np.ones_like(ideal[..., :1])], -1) @ self._axes
        reach = (np.asarray(height_mm, np.float64) - self.position_mm[2]) / rays[..., 2]
        return np.asarray(rays[..., :2] * reach[..., None] + self.position_mm[:2])

    def mm_per_px(self, xy_mm: ArrayLike, height_mm: float = 0.0) -> float:
        """The size of a pixel at one point."""
        near = self.project(np.asarray(xy_mm, np.float64) + np.array([(0, 0), (1, 0), (0, 1)]), height_mm)
        return float(abs(np.linalg.det(near[1:] - near[0])) ** -0.5)

    def _lens(self, ideal: Floats) -> tuple[Floats, Floats]:
        k1, k2, p1, p2 = self.distortion
        x, y = ideal[..., 0], ideal[..., 1]
        r2 = x * x + y * y
        shift = np.stack([2 * p1 * x * y + p2 * (r2 + 2 * x * x), p1 * (r2 + 2 * y * y) + 2 * p2 * x * y], -1)
        return (1 + r2 * (k1 + k2 * r2))[..., None], shift
