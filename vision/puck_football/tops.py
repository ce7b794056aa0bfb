"""A close look at one place where a piece may lie."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.boards.models import DiscSize, PuckFootballBoard
from calibration.table import Table
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from vision.puck_football.planes import Plane, PlaneArtwork
from vision.puck_football.rings import PATCH_PX, RADIUS_PX, Rings, fit_rings, smoothed
from vision.puck_football.search import roundest_px

LEAST_FIT, SURE_FIT = 0.62, 0.8
"""On the scale of 0 to 1 on which a top is judged: hands, shadows and paint stay under the first, and at the second
there is no need to look further."""
PLAIN_SHARE = 0.82
"""Further out, a metal rim catches the light unevenly."""
BLOTCHY_LEVELS, LEAST_PLAINNESS = 50.0, 0.5
"""The edge of a shadow can make a real piece blotchy, so perfect circles must be able to outweigh that."""
PRINTED_LIKENESS = 0.6
"""The correlation with the artwork: about 0.85 for a printed circle, and under 0.45 for a piece that lies on one."""
DETECTOR_PX = 0.1
"""What no fit averages away: the camera's sharpening, compression and uneven light on an edge."""


@dataclass(frozen=True)
class Top:
    """The top of a piece, if there is one, fitted on the plane where it should be."""

    plane: Plane
    view: TopDown
    patch: Image
    rings: Rings
    wall_px: Floats
    """How far the foot of its wall appears from its top."""
    pixel_px: float
    """The size of one of the camera's pixels in the patch."""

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

    def plainness(self, inner: float) -> float:
        """How alike it is all the way round, outside that share of its radius."""
        return max(LEAST_PLAINNESS, 1 - self.rings.blotchiness(inner, PLAIN_SHARE) / BLOTCHY_LEVELS)

    def is_printed(self, artwork: PlaneArtwork) -> bool:
        """Whether the board's own picture explains the detail here."""
        y, x = np.ogrid[:PATCH_PX, :PATCH_PX]
        inside = np.hypot(x - self.rings.centre_px[0], y - self.rings.centre_px[1]) < RADIUS_PX
        printed = artwork.render(self.plane, self.view).astype(np.float32)
        seen, expected = (_detail(picture)[inside].ravel() for picture in (self.patch, printed))
        # Otherwise any dark disc between two white lines would correlate, by being darker than its surroundings.
        seen, expected = seen - seen.mean(), expected - expected.mean()
        return bool(seen @ expected > PRINTED_LIKENESS * np.linalg.norm(seen) * np.linalg.norm(expected))


def look_at(bgr: Image, plane: Plane, guess_mm: Floats, piece: DiscSize, window: float) -> Top:
    """Fit a piece near the guess. Its `window` is a share of its diameter, 0 if it is solid."""
    px_per_mm = 2 * RADIUS_PX / piece.diameter
    camera = plane.facing_camera
    view = TopDown.around(camera, guess_mm, PATCH_PX / 2 / px_per_mm, px_per_mm, plane.height_mm)
    pixel_px = camera.mm_per_px(guess_mm, plane.height_mm) * px_per_mm
    patch = smoothed(view.render(bgr, cv2.INTER_CUBIC), pixel_px)
    lens = np.array(camera.position_mm)
    wall_px = (lens[:2] - guess_mm) * piece.height / (lens[2] - plane.height_mm + piece.height) * px_per_mm
    return Top(plane, view, patch, fit_rings(patch, window, wall_px, pixel_px), wall_px, pixel_px)


def look_around(bgr: Image, plane: Plane, guess_mm: Floats, piece: DiscSize, window: float) -> Iterator[Top]:
    """Fits from several starts. A search by the outline alone may hit on the top, the foot or the shadow."""
    first = look_at(bgr, plane, guess_mm, piece, window)
    yield first
    wall_mm = first.wall_px / first.view.px_per_mm
    for start in (first.view.to_mm(roundest_px(first.patch, RADIUS_PX)), guess_mm - wall_mm / 2, guess_mm - wall_mm):
        yield look_at(bgr, plane, start, piece, window)


def sigma_mm(table: Table[PuckFootballBoard], xy_mm: tuple[float, float], height_mm: float, fit_mm: float) -> float:
    return round(math.hypot(table.sigma_mm(xy_mm, height_mm, DETECTOR_PX), fit_mm), 3)


def _detail(picture: Image) -> Image:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), 1.5) - cv2.blur(picture, (17, 17)))
