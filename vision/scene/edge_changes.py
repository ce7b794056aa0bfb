"""What has changed on the table, judged by edges, so that soft shadows and the room's light count for nothing."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.exposure import STEPS_AN_E_FOLD, logarithmic
from vision.scene.masks import dilated, filled, outlines_of
from vision.scene.motion import REST_S

NEW_EDGE = round(4 * STEPS_AN_E_FOLD * 0.13)
"""A step of 13 % in brightness, as the Sobel kernel (of weight 4) measures it."""
NOISE_LEVELS = 6
"""A picture in which no pixel has changed by more is not measured again."""
LEAST_CHANGE_PX = 8
GAINED_EDGES = 1.5
APART = 1.3
"""A margin round a patch that stands apart adds less than this many times its change."""
HALO_PX = 4
"""Changes this near are joined, which makes a patch as much wider than the thing that changed."""
FLICKER = 0.06
"""The share of a still patch that noise, compression or a shaking camera may disturb."""
MEMORY_S = 2.0
"""A play, and the wait for a hand beside it to move off."""


class Edges(NamedTuple):
    """The slope of log brightness."""

    across: Image
    down: Image
    waver: Image
    """How far it may change when the camera shakes: half of its size."""


def edges_of(small: Image) -> Edges:
    across, down = cv2.spatialGradient(logarithmic(small))
    waver = np.abs(across)
    waver += np.abs(down)
    waver >>= 1
    return Edges(across, down, waver)


def differ(one: Edges, other: Edges, faintest: int = NEW_EDGE) -> Image:
    """A mask of where two sets of edges differ. Only an edge that is in both may waver."""
    change: Image = cv2.absdiff(one.across, other.across)
    change += cv2.absdiff(one.down, other.down)
    change -= np.minimum(one.waver, other.waver)
    return (change > faintest).view(np.uint8)


@dataclass(frozen=True)
class Sample:
    """One of the last few frames."""

    t: float
    edges: Edges
    moved: Image
    """A mask of what differs from the sample before."""


class Patch(NamedTuple):
    """A part of the table that is not as it was, in small pixels."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, outline: Image) -> "Patch":
        return cls(*cv2.boundingRect(outline))

    @property
    def box(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    @property
    def breadth(self) -> int:
        return min(self.width, self.height)

    @property
    def extent(self) -> int:
        return max(self.width, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + (self.width - 1) / 2, self.top + (self.height - 1) / 2

    def touches_border(self, shape: tuple[int, ...]) -> bool:
        return min(self.left, self.top, shape[1] - self.left - self.width, shape[0] - self.top - self.height) <= 0


def patches_in(mask: Image, wanted: Callable[[Patch], bool] = lambda patch: True) -> Iterator[tuple[Patch, Image]]:
    """Each group of marked pixels, with a mask of what it encloses in its box."""
    for outline in outlines_of(dilated(mask, HALO_PX + 1)):
        patch = Patch.around(outline)
        if wanted(patch) and np.count_nonzero(mask[patch.box]) >= LEAST_CHANGE_PX:
            yield patch, filled([outline - (patch.left, patch.top)], (patch.height, patch.width))


class EdgeChanges:
    """Follows each part of the table to rest on its own, so that a busy hand elsewhere delays nothing."""

    def __init__(self, t: float, small: Image) -> None:
        self.edges = edges_of(small)
        self.before = self.edges
        """The table as it last lay at rest, until the latest update."""
        self.unsettled = np.zeros_like(small)
        """A mask of what differs from `before`."""
        self.moving: list[Patch] = []
        self.history = deque([Sample(t, self.edges, self.unsettled)])
        self._settled = self.edges
        self._measured = small
        """The picture that `edges` were taken from."""

    def update(self, t: float, small: Image, is_piece: Callable[[Patch], bool], rest_s: float = REST_S) -> list[Patch]:
        """The patches that have just come to rest. One that `is_piece` may do so beside something that still moves."""
        alike = cv2.norm(small, self._measured, cv2.NORM_INF) <= NOISE_LEVELS
        previous = self.edges
        if not alike:
            self.edges, self._measured = edges_of(small), small
        self.history.append(Sample(t, self.edges, np.zeros_like(small) if alike else differ(self.edges, previous)))
        while len(self.history) > 2 and self.history[0].t < t - MEMORY_S:
            self.history.popleft()
        if not alike or self.before is not self._settled:
            self.before, self.unsettled = self._settled, differ(self.edges, self._settled)
        self.moving = []
        return self._rested(t - rest_s, is_piece) if cv2.countNonZero(self.unsettled) >= LEAST_CHANGE_PX else []

    def _rested(self, still_since: float, is_piece: Callable[[Patch], bool]) -> list[Patch]:
        recent = [sample.moved for sample in self.history if sample.t > still_since]

        def is_still(patch: Patch, inside: Image) -> bool:
            allowed = max(2, FLICKER * int(np.count_nonzero(self.unsettled[patch.box] & inside)))
            return all(np.count_nonzero(moved[patch.box] & inside) <= allowed for moved in reversed(recent))

        rested = []
        for patch, inside in patches_in(self.unsettled):
            if is_still(patch, inside):
                rested.append((patch, inside))
            else:
                self.moving.append(patch)
        if not all(map(is_piece, self.moving)):
            quiet = cv2.subtract(self.unsettled, dilated(reduce(cv2.bitwise_or, recent), HALO_PX + 1))
            for patch, inside in rested:
                quiet[patch.box][inside > 0] = 0
            apart = patches_in(quiet, lambda patch: is_piece(patch) and self._stands_apart(patch))
            rested += [each for each in apart if is_still(*each)]
        if rested:
            self._settled = Edges(*(plane.copy() for plane in self.before))
        for patch, inside in rested:
            for settled, now in zip(self._settled, self.edges, strict=True):
                cv2.copyTo(now[patch.box], inside, settled[patch.box])
        return [patch for patch, _ in rested]

    def unsettle(self, patch: Patch) -> None:
        """Take back a part of what has just come to rest. A large patch can seem still while a piece in it moves."""
        for settled, before in zip(self._settled, self.before, strict=True):
            settled[patch.box] = before[patch.box]

    def _stands_apart(self, patch: Patch) -> bool:
        """Unlike the part of an arm that happens to be still, which has more of the arm all round it."""
        rows, columns = (slice(max(0, span.start - HALO_PX), span.stop + HALO_PX) for span in patch.box)
        own = np.count_nonzero(self.unsettled[patch.box])
        return bool(np.count_nonzero(self.unsettled[rows, columns]) < APART * own) and self.has_gained(patch)

    def has_gained(self, patch: Patch) -> bool:
        """Whether something has come there rather than gone, going by how many more edges it has."""
        return bool(self.edges.waver[patch.box].sum() > GAINED_EDGES * self.before.waver[patch.box].sum())
