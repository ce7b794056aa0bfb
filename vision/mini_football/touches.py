"""Which figures the coaches touched or pointed at while the board was off."""

import math
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.boards.models import MiniFootballBoard
from calibration.table import Table
from common.arrays import Floats, Image
from vision.mini_football.gridiron import Man
from vision.scene.lighting import NEUTRAL, Lighting
from vision.scene.top_view import INSIDE, PIXEL_MM, TopDownView, share, to_mm
from vision.sources.frame import Frame

EVERY_S = 1 / 8
KEPT_VIEWS = 160
"""Twenty seconds of movement."""
UNLIKE_LEVELS = 22.0
DEEPEST_SHADE = 0.3
HAND_MM2 = 2500.0
FINGER_MM = 8.0
"""Half a finger's width."""
DWELL_S = 0.24


@dataclass(frozen=True)
class Touch:
    numbers: tuple[int, ...]
    """The figure under the fingertip, and any other who is nearly as near it."""
    t: float
    placed: bool
    """Whether his place looked otherwise just before: he was put there, and not only pointed out."""
    seconds: float = 1.0


class HandLog:
    """Coarse views of the field since the board last stopped. They are searched for hands only if that is needed."""

    def __init__(self, table: Table[MiniFootballBoard]) -> None:
        self.table = table
        self._view = TopDownView(table.board.size, table.board.figure.height, table.camera)
        self._first: Image | None = None
        self._views = deque[tuple[float, Image]](maxlen=KEPT_VIEWS)
        self._owed = True

    def clear(self) -> None:
        self._first, self._owed = None, True
        self._views.clear()

    def add(self, frame: Frame, moving: bool) -> None:
        self._owed |= moving
        if self._owed and not (self._views and frame.t - self._views[-1][0] < EVERY_S):
            self._views.append((frame.t, self._view(frame)))
            self._first, self._owed = self._views[0][1] if self._first is None else self._first, False

    def touches(self, men: Sequence[Man], reach_mm: float, until_t: float, as_stopped: bool) -> list[Touch]:
        """In order of time. `men` stand as the board stopped, or else as they do at `until_t`."""
        times = [t for t, _ in self._views if t <= until_t]
        if self._first is None or not times or not men:
            return []
        lighting = Lighting(self._first.shape)
        views = [lighting(view, self._first) for t, view in self._views if t <= until_t]
        # Any one view of the field may have a hand in it, so three vote.
        backdrops = [_Backdrop(view) for view in (self._first, views[len(views) // 2], views[-1])]
        unlike = [[backdrop.unlike(view) for backdrop in backdrops] for view in views]
        hands = [_hands((first & middle) | (last & (first | middle))) for first, middle, last in unlike]
        nearest = [[_nearest(tip, men, reach_mm) for tip in _fingertips(hand)] for hand in hands]
        under = [{number: numbers for numbers in now for number in numbers} for now in nearest]
        found = []
        for man in men:
            for first, last in _spells([man.number in now for now in under]):
                seconds = times[min(last + 1, len(times) - 1)] - EVERY_S - times[first]
                if seconds >= DWELL_S:
                    clear = next((i for i in range(first, -1, -1) if not share(hands[i], man.xy, reach_mm / 2)), 0)
                    placed = bool(share(unlike[clear][0 if as_stopped else -1], man.xy, FINGER_MM) > 0.5)
                    numbers = Counter(now[man.number] for now in under[first : last + 1] if man.number in now)
                    found.append(Touch(numbers.most_common(1)[0][0], times[first], placed, seconds))
        return sorted(found, key=lambda touch: touch.t)


def _spells(flags: Sequence[bool]) -> list[tuple[int, int]]:
    """The first and last place of each stretch that is true, but for single lapses."""
    places = np.flatnonzero(flags)
    stretches = np.split(places, np.flatnonzero(np.diff(places) > 2) + 1)
    return [(int(stretch[0]), int(stretch[-1])) for stretch in stretches if len(stretch)]


class _Backdrop:
    def __init__(self, view: Image) -> None:
        self._colours = _colours(view)
        self._power = _dot(self._colours, self._colours) + 1

    def unlike(self, view: Image) -> Image:
        """A mask of what is not the backdrop, in light or shade."""
        colours = _colours(view)
        along = _dot(colours, self._colours)
        light = (along / self._power).clip(DEEPEST_SHADE, 1.1)
        left = _dot(colours, colours) + light * (light * self._power - 2 * along)
        return np.asarray(left > UNLIKE_LEVELS**2, np.uint8)


def _colours(view: Image) -> Image:
    """From black, with chroma counted double, since shadows change it less."""
    weights = np.array([1.0, 2.0, 2.0])
    return cv2.transform(view.astype(np.float32), np.column_stack([np.diag(weights), -weights * NEUTRAL]))


def _dot(one: Image, other: Image) -> Image:
    product = one * other
    return np.asarray(product[..., 0] + product[..., 1] + product[..., 2])


def _hands(mask: Image) -> Image:
    """Each large patch under its own number."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3))))
    return np.asarray(
        labels * (stats[:, cv2.CC_STAT_AREA] * PIXEL_MM**2 >= HAND_MM2).take(labels.astype(int)), np.uint8
    )


def _fingertips(hands: Image) -> Iterator[Floats]:
    """The pad of the finger that reaches furthest from where each arm comes over the frame."""
    for number in np.flatnonzero(np.bincount(hands.ravel())[1:]) + 1:
        hand = hands == number
        outside = hand.copy()
        outside[INSIDE][2:-2, 2:-2] = False
        if outside.any():
            points, root = (to_mm(np.argwhere(mask)[:, ::-1]) for mask in (hand, outside))
            reach = np.hypot(*(points - root.mean(0)).T)
            yield points[reach >= reach.max() - FINGER_MM].mean(0)


def _nearest(tip: Floats, men: Sequence[Man], reach_mm: float) -> tuple[int, ...]:
    gaps = sorted((math.dist(tip, man.xy), man.number) for man in men)
    return tuple(number for gap, number in gaps if gaps[0][0] <= reach_mm and gap <= gaps[0][0] + FINGER_MM)
