"""Bringing each view into the light of the board's last rest, through exposure, lamps, clouds and broad shadows."""

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.exposure import middle
from vision.scene.masks import dilated, eroded
from vision.scene.top_view import BORDER_PX, INSIDE

NEUTRAL = np.array([0, 128, 128], np.float32)
"""Black, in YUV. Light scales a colour's distance from it."""
SAMPLE_PX = 8
SAMPLE = np.s_[::SAMPLE_PX, ::SAMPLE_PX]
WINDOW_SAMPLES = 9
"""The light at a place is the median over 290 mm, most of which no arm takes up."""
SHADOW_TINT_LEVELS = 7.0
"""Shade keeps a colour's hue to within this. Most skin and cloth do not."""
LOG_STEP = 0.01
"""Gains are kept as bytes, in logarithmic steps of this size about 128, which OpenCV's median filter needs."""


class Lighting:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shading: Image = np.full(np.empty(shape[:2])[INSIDE][SAMPLE].shape, 128, np.uint8)
        """The gain at each sample, beyond that of the exposure."""

    def __call__(self, view: Image, rest: Image) -> Image:
        now, then = (
            np.moveaxis(image[INSIDE][SAMPLE], 2, 0).reshape(3, -1) - NEUTRAL[:, None] for image in (view, rest)
        )
        ratios = (then[0] + 1) / (now[0] + 1)
        gain, tints = float(middle(ratios)), then[1:] - ratios * now[1:]
        cast = np.array([0, *middle(tints.T)], np.float32)
        steps = cv2.convertScaleAbs(np.maximum(np.log(ratios / gain) / LOG_STEP + 128, 0)).ravel()
        only_relit = np.abs(tints[0] - cast[1]) + np.abs(tints[1] - cast[2]) < SHADOW_TINT_LEVELS
        steps = np.where(only_relit, steps, self._shading.ravel()).reshape(self._shading.shape)
        reach = WINDOW_SAMPLES // 2
        padded = cv2.copyMakeBorder(steps, reach, reach, reach, reach, cv2.BORDER_REFLECT)
        self._shading = cv2.medianBlur(padded, WINDOW_SAMPLES)[reach:-reach, reach:-reach]
        if np.ptp(self._shading) * LOG_STEP * 255 < 2 * SHADOW_TINT_LEVELS:
            if abs(gain - 1) < LOG_STEP / 2 and np.abs(cast).max() < 0.5:
                return view
            return cv2.transform(view, np.column_stack([np.eye(3) * gain, NEUTRAL * (1 - gain) + cast]))
        return self._unshaded(view, rest, gain, cast)

    def _unshaded(self, view: Image, rest: Image, gain: float, cast: Image) -> Image:
        """A shadow's edge is known only roughly, so each pixel takes the gain near it that changes it least."""
        gains = (gain * np.exp((self._shading - np.float32(128)) * LOG_STEP)).astype(np.float32)
        shrink, offset = 1 / SAMPLE_PX, -BORDER_PX / SAMPLE_PX
        spread, flags = np.array([(shrink, 0, offset), (0, shrink, offset)]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        least, most = (
            cv2.warpAffine(bound(gains), spread, view.shape[1::-1], None, flags, cv2.BORDER_REPLICATE)
            for bound in (eroded, dilated)
        )
        planes = cv2.split(view)
        gains = np.clip(cv2.extractChannel(rest, 0) / (planes[0] + np.float32(0.01)), least, most)
        lit = [(plane - zero) * gains + float(zero + by) for plane, zero, by in zip(planes, NEUTRAL, cast, strict=True)]
        return np.asarray(cv2.merge([cv2.convertScaleAbs(plane) for plane in lit]))
