"""Levelling the bands that a flickering lamp leaves on a rolling shutter's picture."""

import math

import cv2
import numpy as np

from common.arrays import Floats, Image
from vision.conditioning.corrected import CorrectedFrame
from vision.scene.exposure import middle
from vision.scene.motion import SAMPLE_STEP
from vision.sources.frame import Frame

LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 1)
BLACK_BAR_LEVEL = 28
BAND_DEPTH = 0.012
"""The share by which a usual line must brighten or darken from one frame to the next."""
ROUGHNESS = 0.6
"""Bands change little from line to line. A trembling camera's edges do not."""
HALVES_CORRELATION = 0.8
PROBE_EVERY_S = 0.5
LEARNING_FRAMES = 10
MEMORY_FRAMES = 30
"""A line's true brightness is its mean over about this many."""


class BandFilter:
    """Follows each line's brightness from frame to frame, by a median that moving things do not sway.

    The lines are the picture's rows, or in a turned video its columns.
    """

    def __init__(self, patient: bool) -> None:
        self._patient = patient
        self.note: str | None = None
        self._previous: Frame | None = None
        self._probed_t = -math.inf
        self._axis: int | None = None
        """That along which the light varies; None while there are no bands."""
        self._held: list[Frame] = []
        self._levels: list[Floats] = []
        """The logarithm of each line's brightness: in the held frames, or else in the latest."""
        self._mean: Floats | None = None
        self._quiet_frames = 0

    def feed(self, frame: Frame) -> list[Frame]:
        previous, self._previous = self._previous, frame
        if previous is None:
            self._held = [frame]
            return [] if self._patient else self.flush()
        if self._axis is None and abs(frame.t - self._probed_t) >= PROBE_EVERY_S:
            self._probed_t = frame.t
            self._axis = next((axis for axis in (0, 1) if _is_banded(_ratios(frame, previous, axis))), None)
        if self._axis is None:
            return [*self.flush(), frame]
        step = _profile(_ratios(frame, previous, self._axis))
        self._quiet_frames = 0 if np.median(np.abs(step)) > BAND_DEPTH / 2 else self._quiet_frames + 1
        if self._mean is None:
            return self._learn(frame, step, self._axis)
        if self._quiet_frames > MEMORY_FRAMES:
            self._axis, self._mean, self._levels = None, None, []
            return [frame]
        level = self._levels[-1] + step
        self._levels, self._mean = [level], self._mean + (level - self._mean) / MEMORY_FRAMES
        return [LevelledFrame(frame, np.exp(self._mean - level), self._axis)]

    def flush(self) -> list[Frame]:
        held, self._held = self._held, []
        return held

    def _learn(self, frame: Frame, step: Floats, axis: int) -> list[Frame]:
        """Bands must last. A passing shadow, or one jolt, is left as it is."""
        self._held.append(frame)
        self._levels = [*self._levels, self._levels[-1] + step] if self._levels else [np.zeros_like(step), step]
        if self._quiet_frames > 2:
            self._axis, self._levels, self._quiet_frames = None, [], 0
            return self.flush()
        if len(self._held) < LEARNING_FRAMES:
            return []
        self._mean = mean = np.mean(self._levels, axis=0)
        self.note = "a flickering lamp draws bands on the picture; they are levelled, but an undimmed lamp is better"
        levels = self._levels[-len(self._held) :]
        return [
            LevelledFrame(each, np.exp(mean - level), axis) for each, level in zip(self.flush(), levels, strict=True)
        ]


class LevelledFrame(CorrectedFrame):
    def __init__(self, filmed: Frame, gains: Floats, axis: int) -> None:
        super().__init__(filmed)
        self._gains, self._axis = gains, axis

    def corrected_bgr(self) -> Image:
        return self._scaled(self.filmed.bgr, 0)

    def corrected_plane(self, index: int) -> Image:
        return self._scaled(self.filmed.planes[index], self.black[index])

    def _scaled(self, picture: Image, black: float) -> Image:
        gains = cv2.resize(self._gains.astype(np.float32)[:, None], (1, picture.shape[self._axis]))
        gains = gains.reshape([-1 if axis == self._axis else 1 for axis in range(picture.ndim)])
        scaled: Image = picture * gains
        scaled += np.float32(black) * (1 - gains)
        return cv2.convertScaleAbs(scaled)


def _ratios(frame: Frame, previous: Frame, axis: int) -> Image:
    """The logarithm of how much lighter each sample has become, with a line of the picture in each row."""
    black = frame.black[0]
    now, before = (np.moveaxis(each.thumbnail, axis, 0)[:, ::SAMPLE_STEP] for each in (frame, previous))
    lit = now.mean(axis=0) > BLACK_BAR_LEVEL
    now, before = (
        cv2.subtract(each[:, lit] if lit.sum() > 1 else each, np.array(float(black))) for each in (now, before)
    )
    return np.asarray(cv2.LUT(now, LOG_LEVELS) - cv2.LUT(before, LOG_LEVELS))


def _profile(ratios: Image) -> Floats:
    """Each line's change, by its interquartile mean, less that of the exposure."""
    quarter = ratios.shape[1] // 4
    profile = np.sort(ratios, axis=1)[:, quarter : ratios.shape[1] - quarter].mean(axis=1, dtype=np.float64)
    return np.asarray(profile - profile.mean())


def _is_banded(ratios: Image) -> bool:
    profile = _profile(ratios)
    depth = middle(np.abs(profile - middle(profile)))
    if depth < BAND_DEPTH or np.median(np.abs(np.diff(profile))) > ROUGHNESS * depth:
        return False
    one, other = (_profile(half) for half in np.array_split(ratios, 2, axis=1))
    return bool(one @ other > HALVES_CORRELATION * np.linalg.norm(one) * np.linalg.norm(other))
