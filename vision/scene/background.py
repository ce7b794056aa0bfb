"""What is new in a frame: each view is set against the board as it last rested, and against the bare board."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.ghosts import ghosts_in
from vision.scene.hands import Hands
from vision.scene.lighting import SAMPLE, Lighting, middle
from vision.scene.top_view import INSIDE, PIXEL_MM, patch, share
from vision.sources.frame import Frame

CHANNEL_WEIGHTS = np.array([1.0, 2.0, 2.0])
"""Colour differences are smaller than those of brightness, and shadows make fewer of them."""
WEIGHING = np.tile(CHANNEL_WEIGHTS, (3, 1))
CHANGE_LEVELS = 18
"""Just under the difference between a cream puck and pale wood."""
NOISE_MULTIPLE = 3.5
SMEAR_BLUR = (5, 5)
SURROUND_BLUR = (13, 13)
FAINT_SHARE = 0.4
RIPPLE_SHARE = 0.2
STIRRING_PIXELS = 3
HAND_HALO_MM = 16.0
"""Fingertips and the edges of shadows flicker this far from a hand."""
DISC_SHADOW_MM = 10.0
EDGE_SHARE = 0.03
"""The share of the surface, sharpest first, that is watched for a shift of the whole board."""
SHIFTED_SHARE = 0.35
"""An arm hides fewer of the board's edges than this."""
DRIFT_EVERY_S = 2.0
SPECK = np.ones((3, 3), np.uint8)
HALO = np.ones((2 * round(HAND_HALO_MM / PIXEL_MM) + 1,) * 2, np.uint8)


class Footprint(Protocol):
    """The circle that a piece covers, in millimetres."""

    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...

    @property
    def radius(self) -> float: ...


def difference(one: Image, other: Image) -> Image:
    # OpenCV has a fast path from three channels to three, but none to one.
    return cv2.extractChannel(cv2.transform(cv2.absdiff(one, other), WEIGHING), 0)


def over(levels: Image, threshold: float) -> Image:
    return cv2.threshold(levels, threshold, 255, cv2.THRESH_BINARY)[1]


@dataclass(frozen=True, eq=False)
class Foreground:
    """One frame's view, in the background's own light, and its masks."""

    frame: Frame
    view: Image
    rest: Image
    plate: Image
    unseen: Image
    """Where the plate is only a guess, since a disc has always lain there."""
    threshold: float
    changed: Image
    """Whatever differs from the last rest, including the places that discs have left."""
    new: Image
    """Whatever has arrived since the last rest."""
    cover: Image
    """Hands and their shadows, each numbered by its side as in `Hands`."""
    shifted: bool
    """Whether the whole board seems to have moved in the picture."""

    @property
    def t(self) -> float:
        return self.frame.t

    @cached_property
    def halo(self) -> Image:
        return cv2.dilate(over(self.cover, 0), HALO)

    @cached_property
    def hand_on_surface(self) -> bool:
        return cv2.countNonZero(self.cover[INSIDE]) > 0

    @cached_property
    def differs(self) -> bool:
        return cv2.countNonZero(self.changed[INSIDE]) > 0

    @cached_property
    def softened(self) -> tuple[Image, Image]:
        """The view and the plate, with a striker's printed rings averaged into one colour."""
        return cv2.blur(self.view, SPECK.shape), cv2.blur(self.plate, SPECK.shape)

    @cached_property
    def faintly_new(self) -> Image:
        """Whatever has arrived that shows only over a wider patch, as a long smear does."""
        now, rest, plate = (cv2.blur(image, SMEAR_BLUR) for image in (self.view, self.rest, self.plate))
        return over(cv2.min(difference(now, rest), difference(now, plate)), FAINT_SHARE * self.threshold)

    def covers(self, disc: Footprint) -> bool:
        return share(self.halo, (disc.x, disc.y), disc.radius) > 0

    def moved_since(self, earlier: "Foreground") -> Image:
        return over(difference(self.view, earlier.view), self.threshold)

    def stirs_since(self, earlier: "Foreground") -> bool:
        """Whether something has moved on the surface, clear of any hand."""
        if not self.differs:
            return False
        free = self.moved_since(earlier) & self.new & ~(self.halo | earlier.halo)
        return bool(np.count_nonzero(free[INSIDE]) >= STIRRING_PIXELS)

    def faintly_stirs_since(self, earlier: "Foreground") -> bool:
        """Whether a patch of a puck's size has changed at all. Wider changes are flicker or soft shadows."""
        change = cv2.subtract(self.view[..., 0], earlier.view[..., 0], dtype=cv2.CV_32F)
        ripple = np.abs(cv2.blur(change, SMEAR_BLUR) - cv2.blur(change, SURROUND_BLUR))
        free = (ripple > RIPPLE_SHARE * self.threshold) & ((self.halo | earlier.halo) == 0)
        return bool(np.count_nonzero(free[INSIDE]) >= 2 * STIRRING_PIXELS)


class Background:
    """`rest` is the board with its discs, and `plate` the board without them, as far as it has been seen."""

    def __init__(self, view: Image, discs: Sequence[Footprint], hands: Hands) -> None:
        self._hands, self._lighting = hands, Lighting(view.shape)
        self._drifted_t = 0.0
        self.uncovered = False
        """Whether a part of the board has come into view that was hidden at the last rest."""
        self.rest = view.copy()
        self.plate = np.empty_like(view)
        self.plate[:] = np.median(view[INSIDE][SAMPLE], (0, 1))
        self._unseen: Image = np.full(view.shape[:2], 255, np.uint8)
        self.settle(view, discs, np.zeros(view.shape[:2], np.uint8))

    def settle(self, view: Image, discs: Sequence[Footprint], hidden: Image) -> None:
        """Take a view as the board at rest, except where it is hidden."""
        self._discs, self.uncovered = np.zeros_like(hidden), False
        for disc in discs:
            self._discs[patch(hidden.shape, (disc.x, disc.y), disc.radius + DISC_SHADOW_MM)] = 255
        cv2.copyTo(view, ~hidden, self.rest)
        cv2.copyTo(view, cv2.bitwise_not(cv2.bitwise_or(hidden, self._discs)), self.plate)
        self._unseen = self._unseen & (hidden | self._discs)
        sharpness = cv2.morphologyEx(self.rest[..., 0], cv2.MORPH_GRADIENT, SPECK) & ~self._discs
        self._edges = np.flatnonzero(sharpness[INSIDE] > np.quantile(sharpness[INSIDE], 1 - EDGE_SHARE))

    def keep_up(self, foreground: Foreground) -> None:
        """Follow the daylight on the bare board, as it drifts too slowly to count as a change."""
        if foreground.t - self._drifted_t >= DRIFT_EVERY_S:
            self._drifted_t = foreground.t
            steady = ~(cv2.dilate(foreground.changed, HALO) | self._discs)
            cv2.copyTo(foreground.view, steady, self.plate)
            cv2.copyTo(foreground.view, steady, self.rest)

    def foreground(self, frame: Frame, view: Image) -> Foreground:
        foreground = self._compared(frame, self._lighting(view, self.rest))
        if foreground.shifted or not foreground.hand_on_surface:
            return foreground
        if (ghosts := ghosts_in(foreground.cover, foreground.view, self.plate, foreground.threshold)) is None:
            return foreground
        bare = cv2.dilate(ghosts, HALO) & ~self._discs & (ghosts | ~over(foreground.cover, 0))
        cv2.copyTo(foreground.view, bare, self.plate)
        cv2.copyTo(foreground.view, bare, self.rest)
        self.uncovered = True
        return self._compared(frame, foreground.view)

    def _compared(self, frame: Frame, view: Image) -> Foreground:
        levels = difference(view, self.rest)
        threshold = max(CHANGE_LEVELS, NOISE_MULTIPLE * float(middle(levels[INSIDE][SAMPLE].ravel())))
        differs = over(levels, threshold)
        shifted = cv2.countNonZero(differs[INSIDE].ravel()[self._edges]) > SHIFTED_SHARE * self._edges.size
        changed = cv2.morphologyEx(differs, cv2.MORPH_OPEN, SPECK)
        new = changed & over(difference(view, self.plate), threshold) if cv2.hasNonZero(changed) else changed
        cover = self._hands.find(new, self._discs)
        return Foreground(frame, view, self.rest, self.plate, self._unseen, threshold, changed, new, cover, shifted)
