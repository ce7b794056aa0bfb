"""What one frame shows that the board at rest did not: masks of change, of motion and of hands."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.hands import ENTERING_MM2
from vision.scene.masks import dilated, over
from vision.scene.top_view import INSIDE, PIXEL_MM, patch, share
from vision.sources.frame import Frame

CHANNEL_WEIGHTS = np.array([1.0, 2.0, 2.0])
"""Colour differences are smaller than those of brightness, and shadows make fewer of them."""
SMEAR_BLUR = (5, 5)
SURROUND_BLUR = (13, 13)
FAINT_SHARE = 0.4
RIPPLE_SHARE = 0.2
STIRRING_PIXELS = 6
HAND_HALO_MM = 16.0
"""Fingertips and the edges of shadows flicker this far from a hand."""
HAND_REACH_MM = 80.0
DISC_SHADOW_MM = 10.0
HALO_PX, REACH_PX = (2 * round(mm / PIXEL_MM) + 1 for mm in (HAND_HALO_MM, HAND_REACH_MM))


class Footprint(Protocol):
    """The circle that a piece covers, in millimetres."""

    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...

    @property
    def radius(self) -> float: ...


def difference(one: Image, other: Image) -> Image:
    """The weighted sum over the channels of two views."""
    luma, blue, red = cv2.split(cv2.absdiff(one, other))
    colour = cv2.add(blue, red)
    return cv2.add(cv2.add(colour, colour), luma)


def footprints(shape: tuple[int, ...], discs: Sequence[Footprint]) -> Image:
    """A mask of the discs with their shadows."""
    mask = np.zeros(shape[:2], np.uint8)
    for disc in discs:
        mask[patch(shape, (disc.x, disc.y), disc.radius + DISC_SHADOW_MM)] = 255
    return mask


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
    _moved: dict[float, Image] = field(default_factory=dict)

    @property
    def t(self) -> float:
        return self.frame.t

    @cached_property
    def halo(self) -> Image:
        return dilated(over(self.cover, 0), HALO_PX) if cv2.hasNonZero(self.cover) else self.cover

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
        return dilated(self.halo, REACH_PX) if cv2.hasNonZero(self.cover) else self.halo

    def moved_since(self, earlier: "Foreground") -> Image:
        if earlier.t not in self._moved:
            self._moved[earlier.t] = over(difference(self.view, earlier.view), self.threshold)
        return self._moved[earlier.t]

    def stirs_since(self, earlier: "Foreground", well_clear: bool = False) -> bool:
        """Whether something has moved on the surface, clear of any hand; or well clear of one that moves."""
        clear = cv2.subtract(self.new, cv2.max(self.halo, earlier.halo))
        if cv2.countNonZero(clear[INSIDE]) < STIRRING_PIXELS:
            return False
        moved = self.moved_since(earlier)
        sweeping = well_clear and np.count_nonzero(moved & self.halo) * PIXEL_MM**2 > ENTERING_MM2 / 2
        free = cv2.min(cv2.min(moved, self.bright), cv2.subtract(clear, self.within_reach) if sweeping else clear)
        return bool(np.count_nonzero(free[INSIDE]) >= STIRRING_PIXELS)

    def faintly_stirs_since(self, earlier: "Foreground") -> bool:
        """Whether a patch of a puck's size has changed at all. Wider changes are flicker or soft shadows."""
        change = cv2.subtract(self.view[..., 0], earlier.view[..., 0], dtype=cv2.CV_32F)
        ripple = np.abs(cv2.blur(change, SMEAR_BLUR) - cv2.blur(change, SURROUND_BLUR))
        free = (ripple > RIPPLE_SHARE * self.threshold) & (self.bright > self.within_reach | earlier.within_reach)
        return bool(np.count_nonzero(free[INSIDE]) >= STIRRING_PIXELS)
