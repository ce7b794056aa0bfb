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
from vision.mini_football.printing import LIGHT
from vision.scene.foreground import CHANNEL_WEIGHTS
from vision.scene.hands import Hands
from vision.scene.lighting import NEUTRAL, Lighting
from vision.scene.masks import dilated, filled, opened, outlines_of, over
from vision.scene.top_view import INSIDE, PIXEL_MM, TopDownView, share, to_mm
from vision.sources.frame import Frame

EVERY_S = 1 / 8
KEPT_VIEWS = 160
"""Twenty seconds of movement."""
UNLIKE_LEVELS = 22.0
FINGER_MM = 8.0
"""Half a finger's width."""
HAND_MM = 80.0
DWELL_S = 0.24
EDGE_MM = 32.0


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

    @property
    def since_t(self) -> float:
        """When the oldest view that is still kept was taken."""
        return self._views[0][0] if self._views else math.inf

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
        backdrops = [_Backdrop(view) for view in (self._first, views[len(views) // 2], views[-1])]
        unlike = [[backdrop.unlike(colours) for backdrop in backdrops] for colours in map(_colours, views)]
        # A man who has been moved is in the first view or the last. Where either has a hand, the middle one votes.
        finder, spoilt = Hands(), dilated(_hands(Hands(), unlike[-1][0]))
        hands = [_hands(finder, (first & last) | (spoilt & middle & (first | last))) for first, middle, last in unlike]
        hands = [_with_fingers(hand, view, backdrops[0]) for hand, view in zip(hands, views, strict=True)]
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


def _hands(finder: Hands, changed: Image) -> Image:
    solid = opened(changed)
    return np.asarray(solid & over(finder.find(solid, np.zeros_like(solid)), 0))


def _with_fingers(hands: Image, view: Image, bare: "_Backdrop") -> Image:
    """Skin over printing of its own hue passes for shade. It is told by having the colour of the hand beside it."""
    if not cv2.hasNonZero(hands):
        return hands
    colours, window, weight = _colours(view), (round(HAND_MM / PIXEL_MM) | 1,) * 2, (hands > 0).astype(np.float32)
    nearby = cv2.blur(weight, window)
    off_skin = colours - cv2.blur(colours * weight[..., None], window) / (nearby[..., None] + 1e-6)
    change = colours - bare.colours
    skin = (nearby > 0.01) & (_dot(off_skin, off_skin) < UNLIKE_LEVELS**2) & (_dot(change, change) > UNLIKE_LEVELS**2)
    return np.asarray(hands | opened(hands | skin.astype(np.uint8) * 255))


def _spells(flags: Sequence[bool]) -> list[tuple[int, int]]:
    """The first and last place of each stretch that is true, but for single lapses."""
    places = np.flatnonzero(flags)
    stretches = np.split(places, np.flatnonzero(np.diff(places) > 2) + 1)
    return [(int(stretch[0]), int(stretch[-1])) for stretch in stretches if len(stretch)]


class _Backdrop:
    def __init__(self, view: Image) -> None:
        self.colours = _colours(view)
        self._power = _dot(self.colours, self.colours) + 1

    def unlike(self, colours: Image) -> Image:
        """A mask of what is not the backdrop, in light or shade."""
        along = _dot(colours, self.colours)
        light = (along / self._power).clip(*LIGHT)
        left = _dot(colours, colours) + light * (light * self._power - 2 * along)
        return over(left, UNLIKE_LEVELS**2).astype(np.uint8)


def _colours(view: Image) -> Image:
    """Measured from black."""
    from_black = np.column_stack([np.diag(CHANNEL_WEIGHTS), -CHANNEL_WEIGHTS * NEUTRAL])
    return cv2.transform(view.astype(np.float32), from_black)


def _dot(one: Image, other: Image) -> Image:
    return cv2.transform(one * other, np.ones((1, 3)))


def _fingertips(hands: Image) -> Iterator[Floats]:
    """The pad of the finger that reaches furthest from where each arm comes over the frame."""
    hands = _with_arms(hands)
    for outline in outlines_of(hands):
        hand = cv2.bitwise_and(filled([outline], hands.shape), hands)
        if (outside := _outside(hand)).any():
            points, root = (to_mm(cv2.findNonZero(mask).reshape(-1, 2)) for mask in (hand, outside))
            reach = np.hypot(*(points - root.mean(0)).T)
            yield points[reach >= reach.max() - FINGER_MM].mean(0)


def _with_arms(hands: Image) -> Image:
    """A sleeve of the field's colour cuts a hand off from its arm. It is joined to the nearest one by a line."""
    joined, arms = hands.copy(), cv2.findNonZero(_outside(hands))
    for outline in () if arms is None else outlines_of(hands):
        if not _outside(filled([outline], hands.shape)).any():
            middle, ends = outline.reshape(-1, 2).mean(0), arms.reshape(-1, 2)
            cv2.line(joined, middle.astype(int).tolist(), ends[np.hypot(*(ends - middle).T).argmin()].tolist(), [255])
    return joined


def _outside(mask: Image) -> Image:
    """The part that is over the frame, or close by it: a sleeve may show against nothing but the field."""
    outside, edge = mask.copy(), round(EDGE_MM / PIXEL_MM)
    outside[INSIDE][edge:-edge, edge:-edge] = 0
    return outside


def _nearest(tip: Floats, men: Sequence[Man], reach_mm: float) -> tuple[int, ...]:
    gaps = sorted((math.dist(tip, man.xy), man.number) for man in men)
    return tuple(number for gap, number in gaps if gaps[0][0] <= reach_mm and gap <= gaps[0][0] + FINGER_MM)
