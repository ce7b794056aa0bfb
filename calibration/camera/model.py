"""The camera model: where a point above the table appears, and which point a pixel shows."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import Flags, Floats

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
    stretch: float = 0.0
    """How much longer in x, and shorter in y, the real board is than its file says: no tape is exact."""
    skew: float = 0.0
    """Likewise along its diagonals: no board is quite square, and a moving camera's shutter leans the picture."""
    mirrored: bool = False
    """Whether the picture is flipped left to right, as a front camera's often is."""

    @cached_property
    def rotation_matrix(self) -> Floats:
        return np.asarray(cv2.Rodrigues(np.array(self.rotation, np.float64))[0], np.float64)

    @property
    def shape(self) -> Floats:
        """The matrix that turns the file's (x, y, height) into the real board's (x, y, depth)."""
        return np.array([(1 + self.stretch, self.skew, 0), (self.skew, 1 - self.stretch, 0), (0, 0, -1)])

    @property
    def focal_xy(self) -> tuple[float, float]:
        return -self.focal_px if self.mirrored else self.focal_px, self.focal_px

    @property
    def tilt_degrees(self) -> float:
        """How far the camera is from looking straight down."""
        return float(np.degrees(np.arccos(np.clip(self.rotation_matrix[2, 2], -1, 1))))

    @cached_property
    def _axes(self) -> Floats:
        return self.rotation_matrix @ self.shape

    @cached_property
    def _inverse_axes(self) -> Floats:
        return np.asarray(np.linalg.inv(self._axes), np.float64)

    def seen(self, xy_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """Points in the camera's own axes: right, down and ahead."""
        xy = np.asarray(xy_mm, np.float64)
        points = np.empty((*xy.shape[:-1], 3))
        points[..., :2], points[..., 2] = xy, height_mm
        return np.asarray((points - self.position_mm) @ self._axes.T)

    def project(self, xy_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The pixels at which points at that height appear."""
        seen = self.seen(xy_mm, height_mm)
        ideal = seen[..., :2] / seen[..., 2:]
        gain, shift = self._lens(ideal)
        return (ideal * gain + shift) * self.focal_xy + self.centre_px

    def unproject(self, px: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The points of the surface under what the pixels show at that height."""
        bent = (np.asarray(px, np.float64) - self.centre_px) / self.focal_xy
        ideal = bent
        for _ in range(UNDISTORT_STEPS):
            gain, shift = self._lens(ideal)
            ideal = (bent - shift) / gain
        rays = np.concatenate([ideal, np.ones_like(ideal[..., :1])], -1) @ self._inverse_axes.T
        reach = (np.asarray(height_mm, np.float64) - self.position_mm[2]) / rays[..., 2]
        return np.asarray(rays[..., :2] * reach[..., None] + self.position_mm[:2])

    def mm_per_px(self, xy_mm: ArrayLike, height_mm: float = 0.0) -> float:
        """The size of a pixel at one point."""
        return float(abs(np.linalg.det(self.px_by_mm(xy_mm, height_mm))) ** -0.5)

    def px_by_mm(self, xy_mm: ArrayLike, height_mm: float = 0.0) -> Floats:
        """At each point, the matrix that turns a small step on the table into a step in the picture."""
        near = self.project(np.asarray(xy_mm, np.float64)[..., None, :] + np.array([(0, 0), (1, 0), (0, 1)]), height_mm)
        return np.swapaxes(near[..., 1:, :] - near[..., :1, :], -1, -2)

    def sees(self, xy_mm: ArrayLike, margin_px: float = 0.0) -> Flags:
        """Whether points of the surface lie within the picture, by at least that margin."""
        seen, px = self.seen(xy_mm), self.project(xy_mm)
        inside = ((px >= margin_px - 0.5) & (px <= np.subtract(self.size_px, margin_px + 0.5))).all(-1)
        # Far off the axis the lens's polynomial folds back into the picture.
        r2 = (seen[..., :2] ** 2).sum(-1) / seen[..., 2] ** 2
        unfolded = 1 + r2 * (3 * self.distortion[0] + 5 * self.distortion[1] * r2) > 0
        return np.asarray(inside & unfolded & (seen[..., 2] > 0))

    def _lens(self, ideal: Floats) -> tuple[Floats, Floats]:
        k1, k2, p1, p2 = self.distortion
        x, y = ideal[..., 0], ideal[..., 1]
        r2 = x * x + y * y
        shift = np.stack([2 * p1 * x * y + p2 * (r2 + 2 * x * x), p1 * (r2 + 2 * y * y) + 2 * p2 * x * y], -1)
        return (1 + r2 * (k1 + k2 * r2))[..., None], shift
