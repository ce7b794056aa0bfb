"""What is new in a frame: each view is set against the board as it last rested, and against the bare board."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.exposure import middle
from vision.scene.foreground import HALO_PX, Footprint, Foreground, difference, footprints
from vision.scene.ghosts import is_ghost, patches_where
from vision.scene.hands import Hands
from vision.scene.lighting import SAMPLE, Lighting
from vision.scene.masks import dilated, eroded, opened, over
from vision.scene.top_view import BORDER_PX, INSIDE, PIXEL_MM
from vision.sources.frame import Frame

CHANGE_LEVELS = 18
"""Just under the difference between a cream puck and pale wood."""
NOISE_MULTIPLE = 3.5
BLIND_LEVELS = 80
"""If so great a change is only noise, most of the board is covered or dark."""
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
        sharpness = (dilated(self.rest[..., 0]) - eroded(self.rest[..., 0])) & ~self._discs
        self._edges = np.flatnonzero(
            np.pad(sharpness[INSIDE] > np.quantile(sharpness[INSIDE], 1 - EDGE_SHARE), BORDER_PX)
        )

    def keep_up(self, foreground: Foreground, watched: Sequence[Footprint]) -> None:
        """Follow the daylight, and take in what passes for a hand but never stirs, unless it touches a watched disc."""
        if self._snapshots and foreground.t - self._snapshots[-1].t < STILL_S / 2:
            return
        if not (foreground.differs or foreground.shifted):
            self._take_in(foreground, cv2.bitwise_not(dilated(foreground.changed, HALO_PX)))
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
            cv2.bitwise_and(dilated(patches, HALO_PX), cv2.max(patches, cv2.bitwise_not(over(foreground.cover, 0)))),
        )
        self.uncovered |= cv2.hasNonZero(patches[INSIDE])

    def _take_in(self, foreground: Foreground, mask: Image) -> None:
        for image in (self.plate, self.rest):
            cv2.copyTo(foreground.view, cv2.subtract(mask, self._discs), image)

    def _compared(self, frame: Frame, view: Image) -> Foreground:
        levels = difference(view, self.rest)
        threshold = max(CHANGE_LEVELS, NOISE_MULTIPLE * float(middle(levels[INSIDE][SAMPLE].ravel())))
        differs = over(levels, threshold)
        shifted = bool(np.count_nonzero(differs.ravel()[self._edges]) > SHIFTED_SHARE * self._edges.size)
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
