"""What is new in a frame: each view is set against the board as it last rested, and against the bare board."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.exposure import middle
from vision.scene.ghosts import is_ghost, patches_where
from vision.scene.hands import ENTERING_MM2, Hands
from vision.scene.lighting import SAMPLE, Lighting
from vision.scene.masks import dilated, eroded, opened, over, square
from vision.scene.top_view import INSIDE, PIXEL_MM, patch, share
from vision.sources.frame import Frame

CHANNEL_WEIGHTS = np.array([1.0, 2.0, 2.0])
"""Colour differences are smaller than those of brightness, and shadows make fewer of them."""
WEIGHING = np.tile(CHANNEL_WEIGHTS, (3, 1))
CHANGE_LEVELS = 18
"""Just under the difference between a cream puck and pale wood."""
NOISE_MULTIPLE = 3.5
BLIND_LEVELS = 80
"""If so great a change is only noise, most of the board is covered or dark."""
SMEAR_BLUR = (5, 5)
SURROUND_BLUR = (13, 13)
FAINT_SHARE = 0.4
RIPPLE_SHARE = 0.2
STIRRING_PIXELS = 6
HAND_HALO_MM = 16.0
"""Fingertips and the edges of shadows flicker this far from a hand."""
HAND_REACH_MM = 80.0
DISC_SHADOW_MM = 10.0
DARK_SHARE = 0.5
EDGE_SHARE = 0.03
"""The share of the surface, sharpest first, that is watched for a shift of the whole board."""
SHIFTED_SHARE = 0.35
"""An arm hides fewer of the board's edges than this."""
TREMBLE_MM = 2.5
LEAST_CORRELATION = 0.1
STILL_S = 2.5
"""What has not stirred for so long may be no hand, but a change of light or something put down."""
LONGEST_STAY_S = 20.0
"""If it was a hand after all, it is known by the place that it leaves within this time."""
SPECK = square(3)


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


def footprints(shape: tuple[int, ...], discs: Sequence[Footprint]) -> Image:
    """A mask of the discs with their shadows."""
    mask = np.zeros(shape[:2], np.uint8)
    for disc in discs:
        mask[patch(shape, (disc.x, disc.y), disc.radius + DISC_SHADOW_MM)] = 255
    return mask


def widened(mask: Image, by_mm: float = HAND_HALO_MM) -> Image:
    return dilated(mask, 2 * round(by_mm / PIXEL_MM) + 1)


@dataclass(frozen=True, eq=False)
class Foreground:
    """One frame's view, in the background's own light, and its masks."""

    frame: Frame
    view: Image
    rest: Image
    plate: Image
    unseen: Image
    """Where the plate is only a guess, since a disc has always lain there."""
    bright: Image
    """Where the plate is not so dark that noise passes for motion."""
    threshold: float
    changed: Image
    """Whatever differs from the last rest, including the places that discs have left."""
    new: Image
    """Whatever has arrived since the last rest."""
    cover: Image
    """Hands and their shadows, each numbered by its side as in `Hands`."""
    shifted: bool
    """Whether the board's edges are not as they were: it has moved, or trembles, or is out of focus."""
    displaced: bool
    """Whether it has moved by so much, or is so hidden, that the masks mean nothing."""

    @property
    def t(self) -> float:
        return self.frame.t

    @cached_property
    def halo(self) -> Image:
        return widened(over(self.cover, 0))

    @cached_property
    def hand_on_surface(self) -> bool:
        return cv2.countNonZero(self.cover[INSIDE]) > 0

    @cached_property
    def differs(self) -> bool:
        return cv2.countNonZero(self.changed[INSIDE]) > 0

    @cached_property
    def softened(self) -> tuple[Image, Image]:
        """The view and the plate, with a striker's printed rings averaged into one colour."""
        return cv2.blur(self.view, (3, 3)), cv2.blur(self.plate, (3, 3))

    @cached_property
    def faintly_new(self) -> Image:
        """Whatever has arrived that shows only over a wider patch, as a long smear does."""
        now, rest, plate = (cv2.blur(image, SMEAR_BLUR) for image in (self.view, self.rest, self.plate))
        return over(cv2.min(difference(now, rest), difference(now, plate)), FAINT_SHARE * self.threshold)

    def covers(self, disc: Footprint) -> bool:
        return share(self.halo, (disc.x, disc.y), disc.radius) > 0

    @cached_property
    def within_reach(self) -> Image:
        """Where parts of a hand that matches the board, or of its shadow, may show as patches of their own."""
        return widened(self.halo, HAND_REACH_MM) if cv2.hasNonZero(self.cover) else self.halo

    def moved_since(self, earlier: "Foreground") -> Image:
        return over(difference(self.view, earlier.view), self.threshold)

    def stirs_since(self, earlier: "Foreground", well_clear: bool = False) -> bool:
        """Whether something has moved on the surface, clear of any hand; or well clear of one that moves."""
        if not self.differs:
            return False
        moved = self.moved_since(earlier)
        sweeping = well_clear and np.count_nonzero(moved & self.halo) * PIXEL_MM**2 > ENTERING_MM2 / 2
        free = moved & self.new & self.bright & ~((self.within_reach if sweeping else self.halo) | earlier.halo)
        return bool(np.count_nonzero(free[INSIDE]) >= STIRRING_PIXELS)

    def faintly_stirs_since(self, earlier: "Foreground") -> bool:
        """Whether a patch of a puck's size has changed at all. Wider changes are flicker or soft shadows."""
        change = cv2.subtract(self.view[..., 0], earlier.view[..., 0], dtype=cv2.CV_32F)
        ripple = np.abs(cv2.blur(change, SMEAR_BLUR) - cv2.blur(change, SURROUND_BLUR))
        free = (ripple > RIPPLE_SHARE * self.threshold) & (self.bright > self.within_reach | earlier.within_reach)
        return bool(np.count_nonzero(free[INSIDE]) >= STIRRING_PIXELS)


class Background:
    """`rest` is the board with its discs, and `plate` the board without them, as far as it has been seen."""

    def __init__(self, view: Image, discs: Sequence[Footprint], hands: Hands) -> None:
        self._hands, self._lighting = hands, Lighting(view.shape)
        self.uncovered = False
        """Whether a part of the board has come into view that was hidden at the last rest."""
        self.rest, self.plate = view.copy(), np.empty_like(view)
        self.plate[:] = np.median(view[INSIDE][SAMPLE], (0, 1))
        self._former = self.plate.copy()
        """The plate before it last took in something that may be a hand. At first, that is plain board."""
        self._former_t: float | None = None
        self._snapshots: deque[Foreground] = deque(maxlen=2)
        self._unseen: Image = np.full(view.shape[:2], 255, np.uint8)
        self._discs: Image = np.zeros_like(self._unseen)
        self.settle(view, discs, self._discs)

    def settle(self, view: Image, discs: Sequence[Footprint], hidden: Image, also: Image | None = None) -> None:
        """Take a view as the board at rest, except where it is hidden.

        An arm's faint shadow can fall anywhere. So while one is over the surface, only the places that discs have left
        or taken are learnt, and `also` any others that matter.
        """
        left, self._discs, self.uncovered = self._discs, footprints(hidden.shape, discs), False
        if cv2.hasNonZero(hidden[INSIDE]):
            hidden = hidden | ~(left | self._discs | (0 if also is None else also))
        cv2.copyTo(view, ~hidden, self.rest)
        cv2.copyTo(view, cv2.bitwise_not(cv2.bitwise_or(hidden, self._discs)), self.plate)
        self._unseen = self._unseen & (hidden | self._discs)
        self._bright = over(self.plate[..., 0], DARK_SHARE * float(middle(self.plate[INSIDE][SAMPLE][..., 0].ravel())))
        sharpness = cv2.morphologyEx(self.rest[..., 0], cv2.MORPH_GRADIENT, square(3)) & ~self._discs
        self._edges = np.flatnonzero(sharpness[INSIDE] > np.quantile(sharpness[INSIDE], 1 - EDGE_SHARE))

    def keep_up(self, foreground: Foreground, watched: Sequence[Footprint]) -> None:
        """Follow the daylight, and take in what passes for a hand but never stirs, unless it touches a watched disc."""
        if self._snapshots and foreground.t - self._snapshots[-1].t < STILL_S / 2:
            return
        if not (foreground.differs or foreground.shifted):
            self._take_in(foreground, cv2.bitwise_not(widened(foreground.changed)))
        if len(self._snapshots) > 1 and cv2.hasNonZero(foreground.cover):
            moved = eroded(cv2.max(*map(foreground.moved_since, self._snapshots)), 2)
            alive = (moved | footprints(moved.shape, watched)) > 0
            if (still := patches_where(foreground.cover, lambda patch: not alive[patch].any())) is not None:
                self._former, self._former_t = self.plate.copy(), foreground.t
                self._take_in_patches(foreground, still)
        self._snapshots.append(foreground)

    def foreground(self, frame: Frame, view: Image) -> Foreground:
        seen = self._compared(frame, self._lighting(view, self.rest))
        self._former_t = frame.t if self._former_t is None else self._former_t
        if seen.shifted or not seen.hand_on_surface or frame.t - self._former_t > LONGEST_STAY_S:
            return seen
        ghosts = patches_where(
            seen.cover, lambda patch: is_ghost(patch, seen.view, self.plate, self._former, seen.threshold)
        )
        if ghosts is None:
            return seen
        self._take_in_patches(seen, ghosts)
        return self._compared(frame, seen.view)

    def _take_in_patches(self, foreground: Foreground, patches: Image) -> None:
        self._take_in(
            foreground,
            cv2.bitwise_and(widened(patches), cv2.max(patches, cv2.bitwise_not(over(foreground.cover, 0)))),
        )
        self.uncovered |= cv2.hasNonZero(patches[INSIDE])

    def _take_in(self, foreground: Foreground, mask: Image) -> None:
        for image in (self.plate, self.rest):
            cv2.copyTo(foreground.view, cv2.subtract(mask, self._discs), image)

    def _compared(self, frame: Frame, view: Image) -> Foreground:
        levels = difference(view, self.rest)
        threshold = max(CHANGE_LEVELS, NOISE_MULTIPLE * float(middle(levels[INSIDE][SAMPLE].ravel())))
        differs = over(levels, threshold)
        shifted = cv2.countNonZero(differs[INSIDE].ravel()[self._edges]) > SHIFTED_SHARE * self._edges.size
        shifted |= threshold > BLIND_LEVELS
        displaced = shifted and _is_displaced(view, self.rest)
        if shifted:  # Blur and tremble give a pixel only colours that its neighbours had.
            nearest = cv2.min(cv2.max(view, eroded(self.rest)), dilated(self.rest))
            differs = over(difference(view, nearest), threshold)
        changed = opened(differs)
        new = changed & over(difference(view, self.plate), threshold) if cv2.hasNonZero(changed) else changed
        cover = self._hands.find(new, self._discs)
        return Foreground(
            frame,
            view,
            self.rest,
            self.plate,
            self._unseen,
            self._bright,
            threshold,
            changed,
            new,
            cover,
            shifted,
            displaced,
        )


def _is_displaced(view: Image, rest: Image) -> bool:
    """By phase correlation."""
    shift_px, response = cv2.phaseCorrelate(*(image[INSIDE][..., 0].astype(np.float32) for image in (view, rest)))
    return not (response > LEAST_CORRELATION and math.hypot(*shift_px) * PIXEL_MM < TREMBLE_MM)
