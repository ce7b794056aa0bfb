"""Keeping the table's colours as they first were, when a lamp or the camera's white balance changes."""

from functools import cached_property

import cv2
import numpy as np

from common.arrays import Floats, Image
from vision.conditioning.corrected import CorrectedFrame
from vision.scene.exposure import middle
from vision.sources.frame import Frame

SAMPLES = (40, 24)
DARKEST, BRIGHTEST = 20, 250
"""Outside these levels a sample no longer follows the light."""
FEWEST_SAMPLES = 60
MEASURE_EVERY_S, SUDDEN_LEVELS = 0.25, 1.5
"""The light is also measured whenever the picture's mean brightness steps by this much."""
AGREEMENT, QUORUM = 0.15, 0.6
"""A lamp changes this share of the samples by the same factors, to within the first. An arm does not."""
TINT_ON, TINT_OFF = 0.08, 0.04
"""How far the channels' gains must differ for the correction to start, and to go on."""
MOST_GAIN = 5.0


class WhiteBalance:
    """One gain for each of blue, green and red (von Kries), from the median ratio to a reference frame."""

    def __init__(self, reference: Frame | None) -> None:
        self.note: str | None = None
        self._reference = None if reference is None else _colours(reference)
        self._brightness, self._measured_t = 0.0, -np.inf
        self._gains: Floats | None = None

    def feed(self, frame: Frame) -> list[Frame]:
        brightness = cv2.mean(frame.thumbnail)[0]
        if abs(brightness - self._brightness) > SUDDEN_LEVELS or abs(frame.t - self._measured_t) >= self._every_s:
            self._measured_t = frame.t
            self._measure(_colours(frame))
        self._brightness = brightness
        return [frame if self._gains is None else BalancedFrame(frame, self._gains)]

    @property
    def _every_s(self) -> float:
        """A lamp that has changed once may be fading through its colours."""
        return MEASURE_EVERY_S if self.note is None else 0.0

    def flush(self) -> list[Frame]:
        return []

    def _measure(self, colours: Floats) -> None:
        if self._reference is None or _usable(self._reference).sum() < FEWEST_SAMPLES:
            self._reference = colours
            return
        usable = _usable(self._reference)
        ratios = np.log(self._reference[usable] / np.maximum(colours[usable], 1))
        log_gains = middle(ratios)
        if np.abs(log_gains).max() > np.log(MOST_GAIN) or np.ptp(log_gains) < (
            TINT_ON if self._gains is None else TINT_OFF
        ):
            self._gains = None
        elif (np.abs(ratios - log_gains).max(axis=1) < AGREEMENT).mean() > QUORUM:
            self._gains, self.note = np.exp(log_gains), "the light changed colour; this is corrected"


class BalancedFrame(CorrectedFrame):
    def __init__(self, filmed: Frame, gains: Floats) -> None:
        super().__init__(filmed)
        self._gains = gains

    def corrected_bgr(self) -> Image:
        return cv2.transform(self.filmed.bgr, np.diag(self._gains))

    def corrected_plane(self, index: int) -> Image:
        weights, (luma, blue, red) = self._mixing[index], self.filmed.planes
        chroma = cv2.addWeighted(blue, weights[1], red, weights[2], weights[3], dtype=cv2.CV_16S)
        if index == 0:
            chroma = cv2.resize(chroma, self.size, interpolation=cv2.INTER_NEAREST)
        else:
            luma = cv2.resize(luma, blue.shape[::-1], interpolation=cv2.INTER_LINEAR)
        return cv2.addWeighted(luma, weights[0], chroma, 1, 0, dtype=cv2.CV_8U)

    @cached_property
    def _mixing(self) -> Floats:
        """The same gains, as an affine map on YUV."""
        to_bgr = np.vstack([self.yuv_to_bgr, (0, 0, 0, 1)])
        return np.asarray(np.linalg.solve(to_bgr, np.diag([*self._gains, 1]) @ to_bgr), np.float64)


def _colours(frame: Frame) -> Floats:
    samples = cv2.merge([cv2.resize(plane, SAMPLES, interpolation=cv2.INTER_LINEAR) for plane in frame.planes])
    return np.asarray(cv2.transform(samples, frame.yuv_to_bgr), np.float64).reshape(-1, 3)


def _usable(colours: Floats) -> Image:
    return np.asarray(((colours > DARKEST) & (colours < BRIGHTEST)).all(axis=1))
