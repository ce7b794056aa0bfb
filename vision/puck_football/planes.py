"""The planes on which the top of a piece can lie, and what the camera and the artwork look like on them."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.boards.files import Design
from calibration.boards.models import PuckFootballBoard
from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from common.shapes import Box

FLIP = np.array([1.0, 1.0, -1.0])
ARTWORK_PX_PER_MM = 1.0
"""About what a camera resolves; finer artwork would only alias."""


def grown(box: Box, by_mm: float) -> Box:
    left, top, right, bottom = box
    return left - by_mm, top - by_mm, right + by_mm, bottom + by_mm


@dataclass(frozen=True)
class Hinge:
    """An edge of the surface, over which a puck can tip."""

    point: tuple[float, float]
    outward: tuple[float, float]
    tilt_deg: float

    @property
    def turn(self) -> Floats:
        """The rotation of (x, y, height) that lowers whatever lies outward of the edge."""
        axis = np.array([-self.outward[1], self.outward[0], 0.0])
        return np.asarray(cv2.Rodrigues(axis * math.radians(self.tilt_deg))[0], np.float64)


@dataclass(frozen=True)
class Plane:
    """Parallel to the surface at some height, or to the surface as if it were bent down at a hinge."""

    camera: Camera
    height_mm: float
    hinge: Hinge | None = None

    @property
    def facing_camera(self) -> Camera:
        """The camera in coordinates in which this plane is level."""
        if self.hinge is None:
            return self.camera
        pivot, turn = np.array([*self.hinge.point, 0.0]), self.hinge.turn
        axes = (cv2.Rodrigues(np.array(self.camera.rotation))[0] * FLIP) @ turn * FLIP
        x, y, height = (np.array(self.camera.position_mm) - pivot) @ turn + pivot
        a, b, c = cv2.Rodrigues(axes)[0].ravel().tolist()
        return replace(self.camera, rotation=(a, b, c), position_mm=(x, y, height))

    def view(self, box: Box, px_per_mm: float) -> TopDown:
        return TopDown(self.facing_camera, box[:2], (box[2] - box[0], box[3] - box[1]), px_per_mm, self.height_mm)

    def place(self, xy_mm: ArrayLike) -> Floats:
        """The x, y and height over the table of points of this plane."""
        xy = np.asarray(xy_mm, np.float64)
        points = np.concatenate([xy, np.full_like(xy[..., :1], self.height_mm)], -1)
        if self.hinge is None:
            return points
        pivot = np.array([*self.hinge.point, 0.0])
        return np.asarray((points - pivot) @ self.hinge.turn.T + pivot)

    def behind(self, xy_mm: ArrayLike) -> Floats:
        """The points of the surface that points of this plane hide from the camera."""
        lens = np.array(self.camera.position_mm)
        rays = self.place(xy_mm) - lens
        return np.asarray(lens[:2] - rays[..., :2] * lens[2] / rays[..., 2:])


class PlaneArtwork:
    """The board's own picture, to tell what is printed from what lies on it."""

    def __init__(self, design: Design[PuckFootballBoard]) -> None:
        size = [round(side * ARTWORK_PX_PER_MM) for side in design.board.size]
        blank = np.zeros((1, 1, 3), np.uint8)
        picture = blank if design.picture is None else design.picture
        self._picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        self._px_per_mm = np.divide(size, design.board.size)

    def render(self, plane: Plane, view: TopDown) -> Image:
        """What that view would show of the empty board. Around the board it is black."""
        width, height = view.size_px
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        source = plane.behind(view.to_mm(corners)) * self._px_per_mm - 0.5
        warp = cv2.getPerspectiveTransform(corners, source.astype(np.float32))
        return cv2.warpPerspective(self._picture, warp, view.size_px, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
