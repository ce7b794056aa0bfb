"""What has changed on the table, judged by edges, so that soft shadows and the room's light count for nothing."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Image

DARK_LEVELS = 20
"""Added before taking logarithms, so that noise in the dark makes no edges."""
LEVELS_AN_E_FOLD = 95
LOGARITHM = np.round(LEVELS_AN_E_FOLD * np.log1p(np.arange(256) / DARK_LEVELS)).astype(np.uint8)
NEW_EDGE = round(4 * LEVELS_AN_E_FOLD * 0.13)
"""A step of 13 % in brightness, as the Sobel kernel (of weight 4) measures it."""
LEAST_CHANGE_PX = 8
JOIN = np.ones((5, 5), np.uint8)
FLICKER = 0.06
"""The share of a still patch that noise, compression or a shaking camera may disturb."""
REST_S = 0.19
"""Longer than a die teeters on an edge, and short enough for the call to seem immediate."""
MEMORY_S = 2.0
"""A throw, and the wait for a hand beside it to move off."""


def edges_of(small: Image) -> Image:
    """Three planes: the slope of log brightness along x and y, and its size."""
    across, down = cv2.spatialGradient(cv2.LUT(small, LOGARITHM))
    return np.stack([across, down, np.abs(across) + np.abs(down)])


def differ(one: Image, other: Image) -> Image:
    """A mask of where two sets of edges differ. An edge that is in both may waver: cameras shake."""
    change = cv2.absdiff(one[0], other[0]) + cv2.absdiff(one[1], other[1])
    mask: Image = (change > NEW_EDGE + (np.minimum(one[2], other[2]) >> 1)).view(np.uint8)
    return mask


@dataclass(frozen=True)
class Glimpse:
    t: float
    small: Image
    moved: Image
    """A mask of what differs from the glimpse before."""


@dataclass(frozen=True)
class Patch:
    """A part of the table that is not as it was, in small pixels."""

    left: int
    top: int
    width: int
    height: int
    sharper: bool = False
    """It has more edges than before: something has come rather than gone."""

    @property
    def extent(self) -> int:
        return max(self.width, self.height)

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + (self.width - 1) / 2, self.top + (self.height - 1) / 2

    def touches_border(self, shape: tuple[int, ...]) -> bool:
        return min(self.left, self.top, shape[1] - self.left - self.width, shape[0] - self.top - self.height) <= 0


class Changes:
    """Follows each part of the table to rest on its own, so that a busy hand elsewhere delays nothing."""

    def __init__(self, t: float, small: Image) -> None:
        self.edges = edges_of(small)
        self.before = self.edges
        """The table as it last lay at rest, until the latest update."""
        self.unsettled = np.zeros_like(small)
        """A mask of what differs from `before`."""
        self.moving: list[Patch] = []
        self.history = deque([Glimpse(t, small, self.unsettled)])
        self._settled = self.edges

    def update(self, t: float, small: Image, rest_s: float = REST_S) -> list[Patch]:
        """The patches that have just come to rest."""
        previous, self.edges, self.before = self.edges, edges_of(small), self._settled
        self.history.append(Glimpse(t, small, differ(self.edges, previous)))
        while len(self.history) > 2 and self.history[0].t < t - MEMORY_S:
            self.history.popleft()
        self.unsettled, self.moving = differ(self.edges, self.before), []
        return self._settle(t - rest_s) if cv2.countNonZero(self.unsettled) >= LEAST_CHANGE_PX else []

    def _settle(self, still_since: float) -> list[Patch]:
        recent = [glimpse.moved for glimpse in self.history if glimpse.t > still_since]
        joined = cv2.dilate(self.unsettled, JOIN)
        outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        rested = []
        for outline in outlines:
            left, top, width, height = cv2.boundingRect(outline)
            box = np.s_[top : top + height, left : left + width]
            inside = np.zeros((height, width), np.uint8)
            cv2.drawContours(inside, [outline], 0, 1, cv2.FILLED, offset=(-left, -top))
            area = cv2.countNonZero(self.unsettled[box] & inside)
            if area < LEAST_CHANGE_PX:
                continue
            if any(cv2.countNonZero(moved[box] & inside) > max(2, area * FLICKER) for moved in recent):
                self.moving.append(Patch(left, top, width, height))
                continue
            rested.append(Patch(left, top, width, height, bool(self.edges[2][box].sum() > self.before[2][box].sum())))
            if self._settled is self.before:
                self._settled = self.before.copy()
            np.copyto(self._settled[:, box[0], box[1]], self.edges[:, box[0], box[1]], where=inside.view(bool))
        return rested
