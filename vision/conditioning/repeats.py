"""Dropping repeated frames, in which a moving piece would seem to have stopped."""

import math
from collections import deque

import cv2

from common.arrays import Image
from vision.sources.frame import Frame

NOISE_LEVELS = 16
LEAST_MOTION = 200
"""Summed levels of change on the thumbnail: about that of a puck moving a millimetre."""
REPEAT_SHARE = 0.1
"""Compression keeps a repeat from being exact, but it changes this much less than the frame before did."""
PADDING_S = 0.14
"""Repeats pad a slow camera, of down to eight frames a second, to a steady rate."""
FREEZE_S = 0.7
"""They also fill in for a stream that has stalled."""
STEADY_SHARE = 0.6
"""Friction leaves the last step of a slide at most a third of the one before. A freeze comes at full speed."""
SAME_SPEED = (0.3, 1.5)
"""After a freeze, things move on at about their old speed. After a pause, as before a flick, they do not."""
SKIPPED_SPEED = 2.5
"""The step after a lone repeat may be two frames' worth."""
CADENCE_REPEATS, CADENCE_S, CADENCE_LASTS_S = 4, 0.75, 30.0
NOTED_REPEATS, NOTED_SHARE = 20, 0.1


class RepeatFilter:
    """Frames that show nothing new straight after motion are held.

    If the motion then goes on they were repeats, and are dropped. If not they were a rest, and are let through.
    """

    def __init__(self, patient: bool) -> None:
        self._patient = patient
        self._dropped = self._moving = 0
        self._shown: Frame | None = None
        self._held: list[Frame] = []
        self._jumped: Frame | None = None
        """The frame that seems to end a freeze. The one after it decides."""
        self._paused_at: deque[float] = deque(maxlen=CADENCE_REPEATS)
        self._cadence_t = -math.inf
        self._step: Image | None = None
        self._motion = self._earlier_motion = 0.0

    @property
    def note(self) -> str | None:
        if self._dropped < max(NOTED_REPEATS, NOTED_SHARE * self._moving):
            return None
        return "the camera repeats frames, so it is slower than it says; the repeats were left out"

    def feed(self, frame: Frame) -> list[Frame]:
        if self._shown is None:
            self._shown = frame
            return [frame]
        change = cv2.absdiff(frame.thumbnail, (self._jumped or self._shown).thumbnail)
        step = cv2.threshold(change, NOISE_LEVELS, 0, cv2.THRESH_TOZERO)[1]
        motion, waited_s = cv2.sumElems(step)[0], frame.t - self._shown.t
        if self._jumped:
            if SAME_SPEED[0] <= motion / self._motion <= SAME_SPEED[1]:
                self._drop()
        elif self._motion >= LEAST_MOTION and motion < REPEAT_SHARE * self._motion:
            if 0 <= waited_s <= (FREEZE_S if self._may_be_frozen(change) else PADDING_S):
                self._held.append(frame)
                return []
        elif self._held and self._held[-1].t - self._shown.t <= PADDING_S:
            speed = motion / self._motion
            if speed >= SAME_SPEED[0] and (self._is_padding(frame.t) or (self._is_steady and speed <= SKIPPED_SPEED)):
                self._drop()
        elif self._held and self._has_jumped(step, motion):
            self._jumped = frame
            return []
        self._shown, self._step, self._motion, self._earlier_motion = frame, step, motion, self._motion
        self._moving += motion >= LEAST_MOTION
        return [*self.flush(), frame]

    def flush(self) -> list[Frame]:
        held, self._held, self._jumped = [*self._held, *filter(None, [self._jumped])], [], None
        return held

    def _drop(self) -> None:
        self._dropped, self._held = self._dropped + len(self._held), []

    def _is_padding(self, t: float) -> bool:
        """Whether repeats have lately come in a cadence. A lone one may be the last still frame before a flick."""
        self._paused_at.append(t)
        if len(self._paused_at) == CADENCE_REPEATS and t - self._paused_at[0] <= CADENCE_S:
            self._cadence_t = t
        return t - self._cadence_t <= CADENCE_LASTS_S

    @property
    def _is_steady(self) -> bool:
        return self._earlier_motion >= LEAST_MOTION and self._motion >= STEADY_SHARE * self._earlier_motion

    def _may_be_frozen(self, change: Image) -> bool:
        """A live call cannot wait, unless the repeat is exact, as no sensor's picture is."""
        return self._is_steady and (self._patient or not change.any())

    def _has_jumped(self, step: Image, motion: float) -> bool:
        """Whether what was moving has leapt on. After a true stop, motion starts gently or somewhere else."""
        assert self._step is not None
        left_its_place = cv2.sumElems(cv2.min(step, self._step))[0] >= REPEAT_SHARE * self._motion
        return motion >= STEADY_SHARE * self._motion and left_its_place
