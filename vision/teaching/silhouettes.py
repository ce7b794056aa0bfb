"""The outline of a round piece: its top's rim on the far side from the camera, and its foot on the near side."""

import cv2
import numpy as np

from calibration.pixels import slopes
from common.arrays import Floats, Image
from common.errors import InputError
from common.shapes import Circle, Point
from vision.scene.masks import dilated, peaks
from vision.teaching.piece_views import PieceView
from vision.teaching.profiles import colours_at
from vision.teaching.regions import circle
from vision.teaching.surface import FINEST_PX_PER_MM

RADII_PX = np.arange(10 * FINEST_PX_PER_MM, 42 * FINEST_PX_PER_MM)
TAP_SLIP_PX = 30
HEADINGS = np.exp(2j * np.pi * (np.arange(60) + 0.5) / 60)
HEIGHTS_MM = (4.0, 24.0)
HEIGHT_SIGMA_MM = 1.5
LEAST_SLANT = 0.4
"""The tangent of the angle from straight down at which enough of a piece's side shows to measure it."""
CLEAR_FOOT = 0.25
SOFT_PX = 4.0
"""A slope that is as steep this far to either side is a shadow's, and no edge."""
HALF_EDGE = 0.4
"""In levels a pixel. A steeper edge counts little more, so that a rim must show all the way round."""
CLEAR_RIM = 0.4
FACE_SHARE = 0.65
"""A piece's rim is at least this clear beside the clearest ring on its face."""


def find_rim(view: PieceView) -> Circle:
    """The top of the widest clear piece round the tap that is not printed on the surface."""
    edges = _new_edges(view)
    lean_px = complex(*view.lean_mm) * FINEST_PX_PER_MM
    wall = lean_px * ((HEADINGS * lean_px.conjugate()).real > 0)
    scores = np.array([_scores(edges, radius * HEADINGS + wall) for radius in RADII_PX])
    best = scores.max((1, 2))
    rims = np.flatnonzero(peaks(best[:, None], max(CLEAR_RIM, FACE_SHARE * best.max()), 7))
    if not len(rims):
        raise InputError("No round piece shows there. Tap its middle, or put it on a part of another colour.")
    index = int(rims[-1])
    near = slice(max(index - 2, 0), index + 3)
    weights = np.maximum(scores[near] - 0.9 * best[index], 0)
    radius, y, x = (np.average(grid, weights=weights) for grid in np.indices(weights.shape))
    centre_px = np.array([x, y]) + len(edges) // 2 - TAP_SLIP_PX
    return circle((centre_px + 0.5) / FINEST_PX_PER_MM, (RADII_PX[near][0] + radius) / FINEST_PX_PER_MM)


def find_height(view: PieceView, rim: Circle, top: Point) -> float | None:
    """Of a point on the piece's axis, from how far it appears from the foot. None from too nearly straight above."""
    slant = complex(*view.lean_mm) / view.height_mm
    if abs(slant) < LEAST_SLANT:
        return None
    edges, toward = _new_edges(view), slant / abs(slant)
    near = (HEADINGS * toward.conjugate()).real > 0
    shifts = np.arange(*HEIGHTS_MM, 0.1) * slant * FINEST_PX_PER_MM
    places = (
        (complex(*top) * FINEST_PX_PER_MM - 0.5 - 0.5j)
        + shifts[:, None]
        + rim.radius * view.foot_scale * FINEST_PX_PER_MM * HEADINGS[near]
    )
    seen = colours_at(np.dstack([edges.real, edges.imag]), np.stack([places.real, places.imag], -1)) @ (1, 1j)
    shown = (seen * HEADINGS[near] ** -2).real.mean(1)
    # The shoulder's edge, and any band round the side, lie within the foot.
    feet = np.flatnonzero(
        (shown > np.roll(shown, 1))
        & (shown >= np.roll(shown, -1))
        & (shown > max(CLEAR_FOOT, FACE_SHARE * shown.max()))
    )
    return (
        float(abs(shifts[feet[-1]] / slant)) / FINEST_PX_PER_MM if len(feet) and 0 < feet[-1] < len(shown) - 1 else None
    )


def _new_edges(view: PieceView) -> Image:
    return np.asarray(_edges(view.seen.picture) * (1 - 0.7 * np.abs(_edges(view.empty.picture))))


def _edges(bgr: Image) -> Image:
    """Complex: twice the angle across each sharp edge, so that light on dark is as dark on light."""
    smooth = cv2.GaussianBlur(bgr.astype(np.float32), (0, 0), 1.0)
    across, down = slopes(smooth)
    doubled = ((across + 1j * down) ** 2).mean(-1)
    steepness = np.sqrt(np.abs(doubled))
    sharp = np.maximum(steepness - cv2.GaussianBlur(steepness, (0, 0), SOFT_PX), 0)
    crest = steepness / (dilated(steepness) + 1e-6)
    return np.asarray(doubled / (np.abs(doubled) + 1e-6) * crest * sharp / (sharp + HALF_EDGE), np.complex64)


def _scores(edges: Image, offsets_px: Floats) -> Floats:
    """For each centre near the tap, the share of that outline which runs along an edge."""
    start, side = len(edges) // 2 - TAP_SLIP_PX, 2 * TAP_SLIP_PX + 1
    total = np.zeros((side, side), np.complex64)
    xs, ys = (
        (np.rint(part) + start).clip(0, len(edges) - side).astype(int) for part in (offsets_px.real, offsets_px.imag)
    )
    for x, y, factor in zip(xs.tolist(), ys.tolist(), (HEADINGS**-2).astype(np.complex64), strict=True):
        total += edges[y : y + side, x : x + side] * factor
    return total.real / len(HEADINGS)
