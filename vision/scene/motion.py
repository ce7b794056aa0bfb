"""Telling motion from rest on small grey frames, whatever the light does."""

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.exposure import gain
from vision.scene.masks import over
from vision.sources.frame import Frame

LOOK_S = 0.055
"""The least time between the frames that are looked at: fifteen a second follow a puck, a die or a hand."""
REST_S = 0.19
"""Longer than a piece teeters on an edge, and short enough for the call to seem immediate."""
CHANGE_LEVELS = 12
"""Grey levels by which a small pixel must change: well above sensor noise and compression once shrunk."""
MOVING_PIXELS = 3
SAMPLE_STEP = 6


def changed(now: Image, before: Image, levels: int = CHANGE_LEVELS) -> Image:
    """A mask of what differs between two grey pictures, once a change of exposure is taken out."""
    sample = np.s_[::SAMPLE_STEP, ::SAMPLE_STEP]
    return over(cv2.absdiff(now, cv2.convertScaleAbs(before, alpha=gain(now[sample], before[sample]))), levels)


class Stillness:
    """How long a region has been still.

    Each frame is compared with the one at which the stillness began, so a slow creep counts as motion too.
    """

    def __init__(self, region: Image | None = None) -> None:
        self.region = region
        """A mask the size of `Frame.small`; None for the whole picture."""
        self.since = 0.0
        self.mask: Image | None = None
        """What moved in the latest frame; None if nothing did."""
        self._reference: Image | None = None

    def update(self, frame: Frame, view: Image | None = None) -> float:
        """The seconds for which nothing has moved; 0 if something just did. A grey `view` stands for `Frame.small`."""
        grey = frame.small if view is None else view
        self.mask = None
        if self._reference is not None:
            mask = self.moved(grey, self._reference)
            if self.region is not None:
                mask = cv2.bitwise_and(mask, self.region)
            if cv2.countNonZero(mask) < MOVING_PIXELS:
                return frame.t - self.since
            self.mask = mask
        self._reference, self.since = grey, frame.t
        return 0.0

    def moved(self, now: Image, before: Image) -> Image:
        return changed(now, before)
