"""A close look at one place where a piece may lie."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Image
from calibration.boards import Disc
from calibration.topdown import TopDown
from vision.puck_football.planes import Artwork, Plane
from vision.puck_football.rings import PATCH_PX, RADIUS_PX, Rings, fit_rings

SMOOTHING_PX = 0.7
"""In the patch. Enough to calm sensor noise and the blocks of compression."""


@dataclass(frozen=True)
class Top:
    """The top of a piece, if there is one, fitted on the plane where it should be."""

    plane: Plane
    view: TopDown
    patch: Image
    rings: Rings
    wall_px: Floats
    """How far the foot of its wall appears from its top."""

    @property
    def centre_mm(self) -> Floats:
        """On its own plane."""
        return self.view.to_mm(self.rings.centre_px)

    @property
    def sigma_mm(self) -> float:
        return self.rings.sigma_px / self.view.px_per_mm

    @property
    def outline(self) -> float:
        return self.rings.outline(self.wall_px)

    def likeness(self, artwork: Artwork) -> float:
        """How well the artwork explains the detail here: near 1 for a printed circle, near 0 for a piece."""
        y, x = np.ogrid[:PATCH_PX, :PATCH_PX]
        inside = np.hypot(x - self.rings.centre_px[0], y - self.rings.centre_px[1]) < RADIUS_PX
        printed = artwork.render(self.plane, self.view).astype(np.float32)
        seen, expected = (_detail(picture)[inside].ravel() for picture in (self.patch, printed))
        return float(seen @ expected / (np.linalg.norm(seen) * np.linalg.norm(expected) + 1))


def look_at(bgr: Image, plane: Plane, guess_mm: Floats, piece: Disc, window: float) -> Top:
    """Fit a piece near the guess. Its `window` is a share of its diameter, 0 if it is solid."""
    px_per_mm = 2 * RADIUS_PX / piece.diameter
    camera = plane.facing_camera
    view = TopDown.around(camera, guess_mm, PATCH_PX / 2 / px_per_mm, px_per_mm, plane.height_mm)
    patch = cv2.GaussianBlur(view.render(bgr, cv2.INTER_CUBIC).astype(np.float32), (0, 0), SMOOTHING_PX)
    lens = np.array(camera.position_mm)
    wall_px = (lens[:2] - guess_mm) * piece.height / (lens[2] - plane.height_mm + piece.height) * px_per_mm
    return Top(plane, view, patch, fit_rings(patch, window, wall_px), wall_px)


def _detail(picture: Image) -> Image:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), 1.5) - cv2.blur(picture, (17, 17)))
