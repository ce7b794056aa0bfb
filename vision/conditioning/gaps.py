"""Noticing that pictures were missing for long enough to hide a play."""

from dataclasses import dataclass

import cv2

from vision.scene.motion import MOVING_PIXELS, changed
from vision.sources.frame import Frame

SHORTEST_GAP_S = 1.0
WHOLE_PLAY_S = 5.0
"""In this time a piece can be played and put back, so a table that looks the same proves nothing."""
USUAL_STEPS = 3
"""A gap is this much longer than the step before it. A time-lapse is warned of once, not at every frame."""


@dataclass(frozen=True)
class Gap:
    began: float
    ended: float


class GapFinder:
    def __init__(self) -> None:
        self._last: Frame | None = None
        self._step_s = 0.0

    def before(self, frame: Frame) -> Gap | None:
        last, self._last = self._last, frame
        if last is None:
            return None
        usual_s, self._step_s = self._step_s, frame.t - last.t
        if self._step_s < max(SHORTEST_GAP_S, USUAL_STEPS * usual_s):
            return None
        if self._step_s < WHOLE_PLAY_S and cv2.countNonZero(changed(frame.small, last.small)) < MOVING_PIXELS:
            return None
        return Gap(last.t, frame.t)
