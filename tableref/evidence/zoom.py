"""A virtual camera over the real frames: from the table as filmed to a close-up from straight above."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera.model import Camera
from common.arrays import Floats, Image
from common.shapes import CloseUp, Point, Shape
from tableref.evidence.drawing import BACKGROUND, draw_shapes, through

Size = tuple[int, int]
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float64)
MARGIN = 1.12
"""Round the surface, for the troughs, the frame and the players' hands."""
TURN_GAIN = 1.3
"""The table is turned on its side where that shows it this much larger."""


@dataclass(frozen=True)
class Viewport:
    """A quadrilateral of the camera's picture, shown at `size`."""

    corners_px: Floats
    """Clockwise from the view's top left."""
    size: Size
    camera: Camera | None
    plane_mm: float = 0.0
    overhead: float = 0.0
    """From 0, where a shape is drawn as the camera saw it, to 1, where it is drawn as it stands on the table."""

    @classmethod
    def whole(cls, picture: Size, camera: Camera | None, board_mm: Point | None, size: Size) -> "Viewport":
        low, high = np.zeros(2), np.array(picture, np.float64)
        if camera and board_mm:
            board = camera.project((1 + MARGIN * CORNERS) / 2 * board_mm)
            low, high = np.clip(board.min(0), low, high - 1), np.clip(board.max(0), low + 1, high)
        straight, turned = (float(np.max((high - low) / sides)) for sides in (size, size[::-1]))
        axes = np.array([(0, 1), (-1, 0)]) * turned if straight > TURN_GAIN * turned else np.eye(2) * straight
        return cls((low + high) / 2 - 0.5 + (CORNERS * size / 2) @ axes, size, camera)

    def close_on(self, view: CloseUp) -> "Viewport":
        """Square to the board, and as nearly the same way up as this one."""
        axes = self.corners_px[[1, 3]] - self.corners_px[0]
        if self.camera:
            steps = self.camera.project(np.add(view.centre, [(0, 0), (1, 0), (0, 1)]), view.height)
            axes = axes @ np.linalg.inv(steps[1:] - steps[0])
        square = np.eye(2) if abs(axes[0, 0]) > abs(axes[0, 1]) else np.eye(2)[::-1]
        window = view.centre + (CORNERS * self.size * view.reach / min(self.size)) @ np.copysign(square, axes)
        return Viewport(through(self.camera)(window, view.height), self.size, self.camera, view.height, 1.0)

    def toward(self, other: "Viewport", progress: float) -> "Viewport":
        """Eased at both ends, and magnifying at an even rate."""
        eased = progress * progress * (3 - 2 * progress)
        ratio = other.source_px_per_px / self.source_px_per_px
        share = eased if math.isclose(ratio, 1) else (ratio**eased - 1) / (ratio - 1)
        corners = self.corners_px + share * (other.corners_px - self.corners_px)
        overhead = self.overhead + eased * (other.overhead - self.overhead)
        plane_mm = other.plane_mm + self.overhead * (1 - eased) * (self.plane_mm - other.plane_mm)
        return Viewport(corners, self.size, self.camera, plane_mm, overhead)

    @property
    def source_px_per_px(self) -> float:
        return math.dist(self.corners_px[0], self.corners_px[1]) / self.size[0]

    def render(self, image: Image, shapes: Iterable[Shape]) -> Image:
        own_corners = (CORNERS + 1) / 2 * self.size - 0.5
        to_view = cv2.getPerspectiveTransform(self.corners_px.astype(np.float32), own_corners.astype(np.float32))
        warp, shrink = to_view, self.source_px_per_px
        while shrink > 2:  # A warp samples too few pixels to shrink a picture further without losing thin lines.
            image, warp, shrink = cv2.pyrDown(image), warp @ np.diag([2, 2, 1]), shrink / 2
        smooth = cv2.INTER_CUBIC if self.overhead == 1 else cv2.INTER_LINEAR
        view = cv2.warpPerspective(image, warp, self.size, flags=smooth, borderValue=BACKGROUND)

        def project(xy: Floats, height: float) -> Floats:
            px = through(self.camera)(xy, height + self.overhead * (self.plane_mm - height))
            return np.asarray(cv2.perspectiveTransform(px[None], to_view)[0], np.float64)

        draw_shapes(view, shapes, project, text_px=min(self.size) // (24 if self.overhead else 36), line_px=2)
        return view
