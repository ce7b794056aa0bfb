"""The circles on a puck's top, of unknown size and seen from an unknown angle, near a click."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import Floats, Image
from vision.pieces.circles import circle_votes
from vision.pieces.rims import FIT_ROUNDS, fit_offsets
from vision.puck_football.crosshair import Crosshair, find_crosshair
from vision.puck_football.rings import DIRECTIONS, MIDDLE, PATCH_PX, RADIUS_PX, SPOKES, STRAY_PX, rim_offsets, smoothed

SMALLEST_RADIUS_PX, SIZE_STEP = 7.0, 1.11
SEARCH_RADIUS_PX = 12
SHAPES = ((1.0, 0), *((ratio, turn) for ratio in (0.84, 0.68) for turn in range(0, 180, 30)))
"""The ratio of an ellipse's axes, and the direction of the shorter in degrees."""
CLICK_REACH = 1.4
"""How far from a circle's centre the click may be, in its radii: it may be on the cap, and the circle the window."""
GUESSES = 24
CLEAR_CIRCLE = 0.66
ARM_SHARES = (0.33, 0.45, 0.62)
"""The lengths tried for a crosshair's arm, as shares of the radius of a circle around it."""
WINDOW_ARM_SHARE, WINDOWS_IN_A_PUCK = 0.45, 1.8
"""A circle that its crosshair fills this far is the window, and a puck is about that much wider."""
OFF_CENTRE_PX = 2.0
LEAST_CROSSHAIR = 0.55
CONCENTRIC = 0.22


@dataclass(frozen=True)
class Ellipse:
    centre_px: Floats
    axes_px: Floats
    """The symmetric matrix that takes the unit circle to it."""
    seen: float = 0.0
    """How much of it shows in the picture, from 0 to 1."""

    @property
    def radius_px(self) -> float:
        return math.sqrt(abs(np.linalg.det(self.axes_px)))

    @property
    def flatness(self) -> float:
        shorter, longer = np.linalg.eigvalsh(self.axes_px)
        return float(shorter / longer)

    def to_px(self, units: ArrayLike) -> Floats:
        return np.asarray(self.centre_px + np.asarray(units) @ self.axes_px)

    def to_units(self, px: ArrayLike) -> Floats:
        return np.asarray((np.asarray(px) - self.centre_px) @ np.linalg.inv(self.axes_px))


class EdgePicture:
    """A picture at every size, so that a view of any scale can be cut from it without aliasing."""

    def __init__(self, bgr: Image) -> None:
        self._levels = [bgr]
        while min(self._levels[-1].shape[:2]) > 4 * SEARCH_RADIUS_PX:
            self._levels.append(cv2.pyrDown(self._levels[-1]))

    def squarely(self, ellipse: Ellipse, radius_px: float, side_px: int) -> Image:
        """A view in which the ellipse is a circle of that radius, in the middle."""
        level = int(np.clip(math.log2(ellipse.radius_px / radius_px) + 0.3, 0, len(self._levels) - 1))
        linear = ellipse.axes_px / radius_px
        warp = np.column_stack([linear, ellipse.centre_px - linear @ np.full(2, (side_px - 1) / 2)]) / 2**level
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self._levels[level], warp, (side_px,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)

    def patch(self, ellipse: Ellipse, side_px: int = PATCH_PX) -> Image:
        return smoothed(self.squarely(ellipse, RADIUS_PX, side_px), RADIUS_PX / ellipse.radius_px)


def find_top(picture: EdgePicture, click_px: Floats, largest_px: float) -> Ellipse | None:
    """Roughly the rim of the puck near the click: centred on its crosshair, and shaped as its clearest circle is."""
    guesses = sorted(_guesses(picture, click_px, largest_px), key=lambda guess: -guess.seen)[:GUESSES]
    circles = sorted((refined(picture, guess) for guess in guesses), key=lambda circle: -circle.seen)
    circles = [circle for i, circle in enumerate(circles) if not any(_same(circle, other) for other in circles[:i])]
    marked = [(circle, *_crosshair_in(picture, circle)) for circle in circles if circle.seen >= CLEAR_CIRCLE]
    marked = [(circle, crosshair, arm) for circle, crosshair, arm in marked if crosshair.strength >= LEAST_CROSSHAIR]
    if not marked:
        return None
    best, crosshair, arm = max(marked, key=lambda found: found[1].strength * found[0].seen)
    family = [circle for circle in circles if circle.seen >= CLEAR_CIRCLE and _concentric(circle, best)]
    radius = max(circle.radius_px for circle in family)
    if radius < 1.2 * best.radius_px and arm >= WINDOW_ARM_SHARE:
        radius = WINDOWS_IN_A_PUCK * best.radius_px
    centre = best.to_px((crosshair.centre_px - MIDDLE) / RADIUS_PX)
    return Ellipse(centre, family[0].axes_px * radius / family[0].radius_px, family[0].seen)


def refined(picture: EdgePicture, ellipse: Ellipse) -> Ellipse:
    """Pull an ellipse onto the edge that runs near it."""
    x, y = DIRECTIONS.T
    basis = np.column_stack([x, y, x * x, 2 * x * y, y * y])
    for _ in range(FIT_ROUNDS):
        offsets, clarity = rim_offsets(picture.patch(ellipse), RADIUS_PX / ellipse.radius_px)
        step, misses, _ = fit_offsets(basis, offsets, clarity**2, STRAY_PX, np.full(5, 1e-2))
        dx, dy, xx, xy, yy = step / RADIUS_PX
        stretched = ellipse.axes_px @ np.array([[1 + xx, xy], [xy, 1 + yy]])
        turn, lengths, _ = np.linalg.svd(stretched)
        seen = float(clarity @ np.minimum(1, 1.5 / (1 + misses**2))) / SPOKES
        ellipse = Ellipse(ellipse.to_px((dx, dy)), turn * lengths @ turn.T, seen)
    return ellipse


def _guesses(picture: EdgePicture, click_px: Floats, largest_px: float) -> Iterator[Ellipse]:
    """For each size, the best two of the shapes."""
    reach = round(CLICK_REACH * SEARCH_RADIUS_PX)
    skip = SEARCH_RADIUS_PX + 3
    for radius in np.exp(np.arange(math.log(SMALLEST_RADIUS_PX), math.log(largest_px), math.log(SIZE_STEP))):
        found = []
        for ratio, turn_deg in SHAPES:
            short = np.array([math.cos(math.radians(turn_deg)), math.sin(math.radians(turn_deg))])
            shape = Ellipse(click_px, radius / math.sqrt(ratio) * (np.eye(2) - (1 - ratio) * np.outer(short, short)))
            view = picture.squarely(shape, SEARCH_RADIUS_PX, 2 * (reach + skip) + 1)
            _, vote, _, place = cv2.minMaxLoc(circle_votes(view, SEARCH_RADIUS_PX, (1.0,))[skip:-skip, skip:-skip])
            found.append(Ellipse(shape.to_px((np.array(place) - reach) / SEARCH_RADIUS_PX), shape.axes_px, vote))
        yield from sorted(found, key=lambda ellipse: -ellipse.seen)[:2]


def _crosshair_in(picture: EdgePicture, circle: Ellipse) -> tuple[Crosshair, float]:
    """The likeliest crosshair near a circle's centre, and the share of the radius that its arms take."""
    steps = np.arange(-4.5, 5.0, 1.5)
    offsets = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    log_priors = -0.5 * (offsets**2).sum(1) / OFF_CENTRE_PX**2
    patch, pixel_px = picture.patch(circle), RADIUS_PX / circle.radius_px
    found = [
        (find_crosshair(patch, MIDDLE + offsets, log_priors, arm * RADIUS_PX, pixel_px), arm) for arm in ARM_SHARES
    ]
    return max(found, key=lambda pair: pair[0].strength)


def _concentric(one: Ellipse, other: Ellipse) -> bool:
    return bool(np.linalg.norm(one.centre_px - other.centre_px) < CONCENTRIC * min(one.radius_px, other.radius_px))


def _same(one: Ellipse, other: Ellipse) -> bool:
    return _concentric(one, other) and abs(math.log(one.radius_px / other.radius_px)) < 0.04
