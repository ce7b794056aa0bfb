"""The centre of a round piece's top, from whatever concentric edges it has.

Everything here works on a patch: the piece seen squarely, `RADIUS_PX` in radius, near the middle of a float picture.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import cv2
import numpy as np

from common.arrays import Floats, Image

RADIUS_PX = 40
PATCH_PX = 3 * RADIUS_PX
MIDDLE = np.full(2, (PATCH_PX - 1) / 2)
SPOKES = 64
DIRECTIONS = np.stack([turn(np.arange(SPOKES) * 2 * np.pi / SPOKES) for turn in (np.cos, np.sin)], -1)
RADII = np.arange(0.0, 1.3 * RADIUS_PX)
SHIFT_PX = 5
"""How far the search's guess may be from the centre."""
FAINT_EDGE_SHARE = 0.012
"""An edge across which the patch's brightness changes by this share in one of the camera's pixels counts half."""
TOP_SHARE = 0.93
"""Further out, an edge is the bevel's or the wall's, which lie lower than the top and so off centre."""
WINDOW_SLACK = 0.07
SMALLEST_RING = 0.2
CLEAR_RING, SURE_RING = 0.38, 0.6
"""How much of a circle must show for it to be used alone, and for it to join the window's edge."""
STRAY_PX = 1.0
"""An edge this far from its circle belongs to something else."""
LEAST_SIGMA_PX = 0.05
NEAR = np.arange(-2, 3)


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
        seen = cv2.dilate(self.clarity, np.ones((1, 3), np.uint8)).mean(0)
        return float(seen[round(low * RADIUS_PX) : round(high * RADIUS_PX) + 1].max())

    def outline(self, wall_px: Floats) -> float:
        """How much is seen of the piece's outline, whose foot appears shifted by `wall_px` from its top."""
        feet = np.maximum(DIRECTIONS @ wall_px, 0)
        wide = cv2.dilate(self.clarity, np.ones((1, 5), np.uint8))
        radii = np.arange(round(0.93 * RADIUS_PX), RADIUS_PX + 2)
        below = np.minimum(radii + np.rint(feet).astype(np.intp)[:, None], len(RADII) - 1)
        return float(np.maximum(wide[:, radii], np.take_along_axis(wide, below, 1)).mean(0).max())

    def blotchiness(self, low: float, high: float) -> float:
        """The grey levels by which most of that band differs from its own circles' colours."""
        band = self.colours[:, round(low * RADIUS_PX) : round(high * RADIUS_PX) + 1]
        return float(np.quantile(np.abs(band - np.median(band, 0)).mean((1, 2)), 0.7))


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
        move, sigma = _agree([_fit_circle(*_crests(steepness, clarity, radii)) for radii in expected])
        centre = centre + move
    colours = spokes(patch, centre)
    return Rings(centre, sigma, basis, _edges(colours, faint)[1], colours)


def rim_offsets(patch: Image, pixel_px: float) -> tuple[Floats, Floats]:
    """By spoke from the patch's middle, how far outside `RADIUS_PX` the nearest edge lies, and how clear it is."""
    steepness, clarity = _edges(spokes(patch, MIDDLE), _faint_levels(patch, pixel_px))
    return _crests(steepness, clarity, np.full(SPOKES, float(RADIUS_PX)))


def smoothed(patch: Image, pixel_px: float) -> Image:
    """As floats, with sensor noise and the blocks of compression calmed."""
    return cv2.GaussianBlur(patch.astype(np.float32), (0, 0), max(0.7, 0.35 * pixel_px))


def spokes(patch: Image, centre_px: Floats) -> Image:
    points = (centre_px + DIRECTIONS[:, None] * RADII[:, None]).astype(np.float32)
    return cv2.remap(patch, points[..., 0], points[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _faint_levels(patch: Image, pixel_px: float) -> float:
    return FAINT_EDGE_SHARE * (float(patch.mean()) + 20) / max(pixel_px, 1)


def _edges(colours: Image, faint: float) -> tuple[Image, Image]:
    """How steeply the colour changes along each spoke, and how clearly each sample is the crest of a round edge."""
    mean = np.full((1, 3), 1 / 3, np.float32)
    along = cv2.transform(np.gradient(colours, axis=1) ** 2, mean)
    arcs = (4 * np.pi / SPOKES * np.maximum(RADII, 1)).astype(np.float32)
    around = cv2.transform((np.roll(colours, 1, 0) - np.roll(colours, -1, 0)) ** 2, mean) / arcs**2
    crest = along / (cv2.dilate(along, np.ones((1, 5), np.uint8)) + 1e-6)
    return np.sqrt(along), crest**2 * along / (along + 4 * around + faint**2)


@cache
def _shifts(inner: float) -> tuple[Floats, Image]:
    """Every whole shift of the centre, and for each the samples that lie on circles around it."""
    steps = np.arange(-SHIFT_PX, SHIFT_PX + 1.0)
    shifts = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    radii = np.arange(round(inner * RADIUS_PX), RADIUS_PX + 1)
    samples = np.rint(shifts @ DIRECTIONS.T).astype(np.intp)[:, None] + radii[:, None]
    return shifts, samples.clip(0) + np.arange(SPOKES) * len(RADII)


def _best_shift(clarity: Image, inner: float) -> Floats:
    shifts, samples = _shifts(inner)
    return np.asarray(shifts[np.argmax((clarity.ravel()[samples].mean(-1) ** 4).sum(-1))])


def _best_edges(clarity: Image, inner: float, window: float, wall_px: Floats) -> tuple[Basis, list[Floats]]:
    if window > inner and (radii := _clear_rings(clarity, inner, window + WINDOW_SLACK)):
        return Basis.WINDOW, radii + _clear_rings(
            clarity, min(window + 2 * WINDOW_SLACK, TOP_SHARE), TOP_SHARE, SURE_RING
        )
    if radii := _clear_rings(clarity, inner, TOP_SHARE):
        return Basis.CIRCLES, radii
    return Basis.OUTLINE, [_outline_radii(clarity, wall_px)]


def _clear_rings(clarity: Image, low: float, high: float, least: float = CLEAR_RING) -> list[Floats]:
    seen = clarity.mean(0)
    radii = range(round(low * RADIUS_PX), round(high * RADIUS_PX) + 1)
    floor = max(least, 0.7 * seen[radii].max())
    return [np.full(SPOKES, float(r)) for r in radii if seen[r] >= max(floor, seen[r - 2 : r + 3].max())]


def _outline_radii(clarity: Image, wall_px: Floats) -> Floats:
    """By spoke, the radius of the top's rim, or that of the wall's foot where it is the clearer of the two."""
    feet = np.minimum(RADIUS_PX + np.maximum(DIRECTIONS @ wall_px, 0), len(RADII) - 5)
    wide = cv2.dilate(clarity, np.ones((1, 5), np.uint8))
    on_foot = wide[np.arange(SPOKES), np.rint(feet).astype(np.intp)] >= wide[:, RADIUS_PX]
    return np.where(on_foot, feet, RADIUS_PX) - 0.5


def _crests(steepness: Image, clarity: Image, expected: Floats) -> tuple[Floats, Floats]:
    """By spoke, how far outside the expected radius the nearest edge lies, and how clear it is."""
    rows, window = np.arange(SPOKES), np.rint(expected).astype(np.intp)[:, None] + NEAR
    best = window[rows, np.argmax(clarity[rows[:, None], window] * (1 - 0.05 * NEAR**2), 1)]
    before, at, after = (steepness[rows, best + step] for step in (-1, 0, 1))
    between = np.clip(0.5 * (after - before) / np.maximum(2 * at - before - after, 1e-3), -1, 1)
    return best + between - expected, clarity[rows, best].astype(np.float64)


def _fit_circle(offsets: Floats, trust: Floats) -> tuple[Floats, float]:
    """The move of the centre that best explains one circle's crests, and its sigma."""
    basis = np.column_stack([DIRECTIONS, np.ones(SPOKES)])
    weights = trust**2
    for _ in range(4):
        inverse = np.linalg.inv((basis.T * weights) @ basis + 1e-3 * np.eye(3))
        solution = inverse @ (basis.T * weights) @ offsets
        misses = offsets - basis @ solution
        weights = trust**2 / (1 + (misses / STRAY_PX) ** 2) ** 2
    scatter = (weights * misses**2).sum() / (weights.sum() + 1e-9)
    return solution[:2].clip(-SHIFT_PX, SHIFT_PX), float(np.sqrt(scatter * (inverse[0, 0] + inverse[1, 1])))


def _agree(circles: list[tuple[Floats, float]]) -> tuple[Floats, float]:
    """The circles' common centre. A shadow along an edge shifts it smoothly, which only their disagreement shows."""
    moves, sigmas = (np.array(column) for column in zip(*circles, strict=True))
    weights = 1 / (sigmas**2 + LEAST_SIGMA_PX**2)
    move = weights @ moves / weights.sum()
    return move, float(np.sqrt((weights @ ((moves - move) ** 2).sum(1) + 1) / weights.sum()))
