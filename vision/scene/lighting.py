"""Bringing each view into the light of the board's last rest, through changes of exposure and of lamps."""

import cv2
import numpy as np
from numpy.polynomial.legendre import legvander2d

from common.arrays import Floats, Image
from vision.scene.top_view import BORDER_PX, INSIDE

NEUTRAL = np.array([0.0, 128.0, 128.0])
"""Black, in YUV. Light scales a colour's distance from it."""
SAMPLE = np.s_[::8, ::8]
UNEVEN_LEVELS = 9.0
UNEVEN_SHARE = 0.25
"""More of the surface than an arm and its shadow take up."""
DEGREES = (2, 2)
"""A lamp's light falls off smoothly, and a surface this stiff cannot follow an arm."""
FITTING_ROUNDS = 5
USUAL_MISFIT = 0.03


class Lighting:
    def __init__(self, shape: tuple[int, ...]) -> None:
        down, across = (np.clip(np.linspace(-1, 1, side) * side / (side - 2 * BORDER_PX), -1, 1) for side in shape[:2])
        self._places = np.meshgrid(across, down)
        self._terms = _terms(*(place[INSIDE][SAMPLE].ravel() for place in self._places))
        self._shading: Floats = np.ones(len(self._terms))
        """The gain at each sampled pixel, beyond that of the exposure."""
        self._gain_and_offset: tuple[Image, Image] | None = None

    def __call__(self, view: Image, rest: Image) -> Image:
        now, then = (image[INSIDE][SAMPLE].reshape(-1, 3) - NEUTRAL for image in (view, rest))
        ratios = (then[:, 0] + 1) / (now[:, 0] + 1)
        gain, uneven = _exposure(ratios / self._shading, then)
        if uneven > UNEVEN_SHARE:
            fit = self._fit(np.log(ratios))
            new_gain, new_uneven = _exposure(ratios / np.exp(self._terms @ fit), then)
            if new_uneven < uneven / 2:
                gain = new_gain
                self._adopt(fit)
        if self._gain_and_offset is not None:
            gains, offsets = self._gain_and_offset
            view = cv2.add(view * gains, offsets, dtype=cv2.CV_8U)
        offset = NEUTRAL * (1 - gain) + middle(then - (gain * self._shading)[:, None] * now)
        return cv2.transform(view, np.column_stack([np.eye(3) * gain, offset]))

    def _fit(self, log_ratios: Floats) -> Floats:
        """Hands and moved discs misfit, and lose their weight."""
        weights: Floats = np.ones(len(log_ratios))
        for _ in range(FITTING_ROUNDS):
            weighted = self._terms.T * weights
            fit = np.linalg.solve(weighted @ self._terms, weighted @ log_ratios)
            weights = 1 / (1 + ((log_ratios - self._terms @ fit) / USUAL_MISFIT) ** 2)
        return np.asarray(fit, np.float64)

    def _adopt(self, fit: Floats) -> None:
        self._shading = np.exp(self._terms @ fit)
        gains = np.repeat(np.exp(_terms(*self._places) @ fit)[..., None], 3, -1)
        self._gain_and_offset = gains.astype(np.float32), (NEUTRAL * (1 - gains)).astype(np.float32)


def middle(values: Image) -> Image:
    """The median along the first axis, at a fraction of NumPy's cost."""
    return np.asarray(np.partition(values, len(values) // 2, 0)[len(values) // 2])


def _exposure(ratios: Floats, then: Floats) -> tuple[float, float]:
    """The one gain that suits most pixels, and the share of them that it does not suit."""
    gain = float(middle(ratios))
    return gain, np.count_nonzero(np.abs(gain / ratios - 1) * then[:, 0] > UNEVEN_LEVELS) / len(ratios)


def _terms(across: Floats, down: Floats) -> Floats:
    return np.asarray(legvander2d(across, down, DEGREES), np.float64)
