"""The centre of a round piece's top, from whatever concentric edges it has.

Everything here works on a patch: the piece seen squarely, `RADIUS_PX` in radius, near the middle of a float picture.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from common.arrays import Floats, Image
from vision.pieces.rims import crests, fit_offsets, spoke_directions
from vision.scene.exposure import FAINT_EDGE, middle
from vision.scene.masks import square

RADIUS_PX = 40
PATCH_PX = 3 * RADIUS_PX
MIDDLE = np.full(2, (PATCH_PX - 1) / 2)
SPOKES = 64
DIRECTIONS = spoke_directions(SPOKES)
RADII = np.arange(0, 1.3 * RADIUS_PX, dtype=np.float32)
SPOKE_OFFSETS = (DIRECTIONS.T[..., None] * RADII).astype(np.float32)
SHIFT_PX = 5
"""How far the search's guess may be from the centre."""
TOP_SHARE = 0.93
"""Further out, an edge is the bevel's or the wall's, which lie lower than the top and so off centre."""
WINDOW_SLACK = 0.07
SMALLEST_RING = 0.2
CLEAR_RING, SURE_RING = 0.38, 0.6
"""How much of a circle must show for it to be used alone, and for it to join the window's edge."""
STRAY_PX = 1.0
"""An edge this far from its circle belongs to something else."""
LEAST_SIGMA_PX = 0.05


class Basis(Enum):
    """Which edges gave the centre. The earlier, the nearer they lie to the top's own height."""

    WINDOW = auto()
    CIRCLES = auto()
    OUTLINE = auto()


@dataclass(frozen=True)
class Rings:
    centre_px: Floats
    sigma_px: float
    basis: Basis
    clarity: Image
    """By spoke and radius, how clearly a round edge lies there, from 0 to 1."""
    colours: Image
    """By spoke and radius."""

    def ring(self, low: float, high: float) -> float:
        """How much is seen of the best circle between those shares of the radius."""
        seen = _widened(self.clarity, 3).mean(0)
        return float(seen[round(low * RADIUS_PX) : round(high * RADIUS_PX) + 1].max())

    def outline(self, wall_px: Floats) -> float:
        """How much is seen of the piece's outline, whose foot appears shifted by `wall_px` from its top."""
        feet = np.maximum(DIRECTIONS @ wall_px, 0)
        wide = _widened(self.clarity, 5)
        radii = np.arange(round(0.93 * RADIUS_PX), RADIUS_PX + 2)
        below = np.minimum(radii + np.rint(feet).astype(np.intp)[:, None], len(RADII) - 1)
        return float(np.maximum(wide[:, radii], np.take_along_axis(wide, below, 1)).mean(0).max())

    def blotchiness(self, low: float, high: float) -> float:
        """The grey levels by which most of that band differs from its own circles' colours."""
        band = self.colours[:, round(low * RADIUS_PX) : round(high * RADIUS_PX) + 1]
        return float(np.sort(np.abs(band - middle(band)).mean((1, 2)))[round(0.7 * (SPOKES - 1))])


def fit_rings(patch: Image, window: float, wall_px: Floats, pixel_px: float) -> Rings:
    """Fit the window's edge and any other circles on the top; failing those, the outline.

    `window` is a share of the radius. What shows inside it is not the piece, and is ignored.
    `pixel_px` is the size of one of the camera's pixels in the patch.
    """
    inner = max(window - WINDOW_SLACK, SMALLEST_RING)
    faint = _faint_levels(patch, pixel_px)
    centre, sigma = MIDDLE + _best_shift(_edges(spokes(patch, MIDDLE), faint)[1], inner), np.inf
    for _ in range(2):
        steepness, clarity = _edges(spokes(patch, centre), faint)
        basis, expected = _best_edges(clarity, inner, window, wall_px)
        move, sigma = _agree([_fit_circle(*crests(steepness, clarity, radii)) for radii in expected])
        centre = centre + move
    colours = spokes(patch, centre)
    return Rings(centre, sigma, basis, _edges(colours, faint)[1], colours)


def rim_offsets(patch: Image, pixel_px: float) -> tuple[Floats, Floats]:
    """By spoke from the patch's middle, how far outside `RADIUS_PX` the nearest edge lies, and how clear it is."""
    steepness, clarity = _edges(spokes(patch, MIDDLE), _faint_levels(patch, pixel_px))
    return crests(steepness, clarity, np.full(SPOKES, float(RADIUS_PX)))


def smoothed(patch: Image, pixel_px: float) -> Image:
    """As floats, with sensor noise and the blocks of compression calmed."""
    return cv2.GaussianBlur(patch.astype(np.float32), (0, 0), max(0.7, 0.35 * pixel_px))


def spokes(patch: Image, centre_px: Floats) -> Image:
    x, y = (offsets + along for offsets, along in zip(SPOKE_OFFSETS, centre_px.tolist(), strict=True))
    return cv2.remap(patch, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _faint_levels(patch: Image, pixel_px: float) -> float:
    return FAINT_EDGE * (sum(cv2.mean(patch)) / 3 + 20) / max(pixel_px, 1)


def _edges(colours: Image, faint: float) -> tuple[Image, Image]:
    """How steeply the colour changes along each spoke, and how clearly each sample is the crest of a round edge."""
    wrapped = cv2.copyMakeBorder(colours, 1, 1, 0, 0, cv2.BORDER_WRAP)
    slopes = cv2.Sobel(colours, -1, 1, 0, ksize=1, scale=0.5), wrapped[2:] - wrapped[:-2]
    along, around = (cv2.transform(slope * slope, np.full((1, 3), 1 / 3, np.float32)) for slope in slopes)
    arcs = 4 * np.pi / SPOKES * np.maximum(RADII, 1)
    crest = along / (_widened(along, 5) + 1e-6)
    return np.sqrt(along), crest * crest * along / (along + 4 * around / arcs**2 + faint**2)


def _widened(by_spoke: Image, samples: int) -> Image:
    """The greatest of that many samples along the spoke."""
    return cv2.dilate(by_spoke, square(samples)[:1])


@cache
def _shifts() -> tuple[Floats, Image]:
    """Every whole shift of the centre, and for each a vote for the step by which it moves each spoke's samples."""
    steps = np.arange(-SHIFT_PX, SHIFT_PX + 1.0)
    shifts = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    outward = np.rint(shifts @ DIRECTIONS.T).astype(np.intp)
    return shifts, (outward[..., None] == np.arange(outward.min(), outward.max() + 1)).astype(np.float32) / SPOKES


def _best_shift(clarity: Image, inner: float) -> Floats:
    """A Hough transform for concentric circles."""
    shifts, ballots = _shifts()
    reach, first = ballots.shape[2] // 2, round(inner * RADIUS_PX)
    samples = sliding_window_view(clarity[:, first - reach : RADIUS_PX + 1 + reach], RADIUS_PX + 1 - first, 1)
    seen = np.tensordot(ballots, samples, 2)
    return np.asarray(shifts[np.argmax(np.square(seen * seen).sum(-1))])


def _best_edges(clarity: Image, inner: float, window: float, wall_px: Floats) -> tuple[Basis, list[Floats]]:
    if window > inner and (radii := _clear_rings(clarity, inner, window + WINDOW_SLACK)):
        return Basis.WINDOW, radii + _clear_rings(
            clarity, min(window + 2 * WINDOW_SLACK, TOP_SHARE), TOP_SHARE, SURE_RING
        )
    if radii := _clear_rings(clarity, inner, TOP_SHARE):
        return Basis.CIRCLES, radii
    return Basis.OUTLINE, [_outline_radii(clarity, wall_px)]


def _clear_rings(clarity: Image, low: float, high: float, least: float = CLEAR_RING) -> list[Floats]:
    seen = clarity.mean(0).tolist()
    radii = range(round(low * RADIUS_PX), round(high * RADIUS_PX) + 1)
    floor = max(least, 0.7 * max(seen[r] for r in radii))
    return [np.full(SPOKES, float(r)) for r in radii if seen[r] >= max(floor, *seen[r - 2 : r + 3])]


def _outline_radii(clarity: Image, wall_px: Floats) -> Floats:
    """By spoke, the radius of the top's rim, or that of the wall's foot where it is the clearer of the two."""
    feet = np.minimum(RADIUS_PX + np.maximum(DIRECTIONS @ wall_px, 0), len(RADII) - 5)
    wide = _widened(clarity, 5)
    on_foot = wide[np.arange(SPOKES), np.rint(feet).astype(np.intp)] >= wide[:, RADIUS_PX]
    return np.where(on_foot, feet, RADIUS_PX) - 0.5


def _fit_circle(offsets: Floats, trust: Floats) -> tuple[Floats, float]:
    """The move of the centre that best explains one circle's crests, and its sigma."""
    basis = np.column_stack([DIRECTIONS, np.ones(SPOKES)])
    move, _, sigma = fit_offsets(basis, offsets, trust**2, STRAY_PX, np.full(3, 1e-3))
    return move[:2].clip(-SHIFT_PX, SHIFT_PX), float(sigma)


def _agree(circles: list[tuple[Floats, float]]) -> tuple[Floats, float]:
    """The circles' common centre. A shadow along an edge shifts it smoothly, which only their disagreement shows."""
    moves, sigmas = (np.array(column) for column in zip(*circles, strict=True))
    weights = 1 / (sigmas**2 + LEAST_SIGMA_PX**2)
    move = weights @ moves / weights.sum()
    return move, float(np.sqrt((weights @ ((moves - move) ** 2).sum(1) + 1) / weights.sum()))
