"""Noticing that a video is hand-held, and holding it still. A single knock is left to `calibration.locate.drift`."""

import numpy as np

from calibration.boards.models import Board
from calibration.table import Table
from common.arrays import Floats
from vision.sources.frame import Frame
from vision.stabilise.registration import LaidFrame, Reference, gap_px

SHAKE_PX = 0.6
"""Less than this may be noise on a plain surface."""
SURE_SHAKE_PX = 0.9
OPENING_S = 0.4
"""A camera that moves this soon was never at rest."""
CHECK_EVERY_S = 0.75
"""The checks start at every frame and spread out to this, so that a steady video pays almost nothing."""
LONGEST_KNOCK_S = 1.4
"""A knocked camera or table has settled by then; a hand never does."""
SEARCH_EVERY_S = 0.5


class Stabiliser:
    """Takes every frame in order, and returns it as the first frame's camera would have seen it."""

    def __init__(self, first: Frame, table: Table[Board] | None = None) -> None:
        self.hand_held = False
        self._reference = self._at_rest = Reference(first, table)
        self._checked_t = first.t
        self._moving_since: float | None = None
        self._homography: Floats = np.eye(3)
        self._behind = first.grey

    def __call__(self, frame: Frame) -> Frame:
        """The frame itself while the camera is steady, and a `LaidFrame` ever after."""
        self.hand_held = self.hand_held or self._shaken(frame)
        if not self.hand_held:
            return frame
        found = self._reference.homography(frame, self._homography)
        if found is None and frame.t - self._checked_t >= SEARCH_EVERY_S:
            self._checked_t, found = frame.t, self._reference.homography(frame)
        if found is not None:
            self._homography = found
        laid = LaidFrame(frame, self._homography, self._behind)
        self._behind = laid.grey
        return laid

    def _shaken(self, frame: Frame) -> bool:
        checked_after_s = self._checked_t - self._reference.frame.t
        if frame.t - self._checked_t < min(CHECK_EVERY_S, checked_after_s / 2):
            return False
        self._checked_t = frame.t
        if not self._moved(frame):
            self._moving_since = None
            return False
        if self._moving_since is None:
            self._moving_since = frame.t
        return frame.t - self._reference.frame.t < OPENING_S or frame.t - self._moving_since > LONGEST_KNOCK_S

    def _moved(self, frame: Frame) -> bool:
        """Whether the whole view has moved since it last did. Arms, pieces and lamps do not count."""
        shift_px = self._at_rest.shift_px(frame)
        if shift_px is not None and shift_px < SHAKE_PX:
            return False
        homography = self._at_rest.homography(frame)
        if homography is not None and gap_px(homography, np.eye(3), frame.size) < SURE_SHAKE_PX:
            return False
        self._at_rest = Reference(frame)
        return homography is not None


def laid_onto(first: Frame, frame: Frame, table: Table[Board] | None = None) -> LaidFrame | None:
    """Any one frame of a hand-held video, laid onto its first; None if they do not show the same table."""
    homography = Reference(first, table).homography(frame)
    return None if homography is None else LaidFrame(frame, homography, np.zeros_like(first.grey))
