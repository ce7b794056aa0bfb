"""The crosshair: thin, of any colour, and seen against whatever shows through the window."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.pixels import sampled
from common.arrays import Floats, Image

ANGLES = np.radians(np.arange(0.0, 90.0, 2.5))
ALONG_ARM = np.linspace(0.3, 0.9, 6)
FLANK_PIXELS = (1.3, 2.2)
"""How far to each side of a hair its background is read, in the camera's pixels: for brightness, and for colour,
which video stores at half the resolution."""
THINNEST_FLANK = 0.17
"""The least of those distances, as a share of an arm's length: just clear of a hair's own width."""
FAINT_LEVELS = (5.0, 2.5, 2.5)
"""In brightness and the two colour differences, a hair this far from its background counts half."""
SHARPNESS = 30.0
"""The log-odds between a perfect crosshair and none."""
CLEAR_CROSSHAIR = 0.8
"""The fainter a crosshair is than this, the likelier that lettering under the window passed for it."""


@dataclass(frozen=True)
class Crosshair:
    """The chance of each place that was offered, and each of `ANGLES`."""

    places_px: Floats
    chances: Floats
    strength: float
    """From 0, where none shows, to about 1."""

    @property
    def centre_px(self) -> Floats:
        return np.asarray(self.chances.sum(1) @ self.places_px)

    @property
    def sigma_px(self) -> float:
        return float(np.sqrt(self.chances.sum(1) @ ((self.places_px - self.centre_px) ** 2).sum(1)))

    @property
    def angle_deg(self) -> float:
        return float(np.degrees(np.angle(self.chances.sum(0) @ np.exp(4j * ANGLES))) / 4 % 90)

    def reach(self, direction_deg: float = 0.0) -> tuple[float, float]:
        """How far the tips extend in a direction, as a share of an arm's length, and the sigma of that."""
        turns = ANGLES - np.radians(direction_deg)
        reaches = np.maximum(np.abs(np.cos(turns)), np.abs(np.sin(turns)))
        doubt = min(1.0, max(0.0, 1 - self.strength / CLEAR_CROSSHAIR))
        chances = (1 - doubt) * self.chances.sum(0) + doubt / len(ANGLES)
        mean = float(chances @ reaches)
        return mean, float(np.sqrt(chances @ (reaches - mean) ** 2))


def find_crosshair(patch: Image, places_px: Floats, log_priors: Floats, arm_px: float, pixel_px: float) -> Crosshair:
    """Weigh every place and angle. `pixel_px` is the size of one of the camera's pixels in the patch."""
    channels = cv2.split(cv2.cvtColor(patch, cv2.COLOR_BGR2YCrCb))
    flanks = [max(THINNEST_FLANK * arm_px, FLANK_PIXELS[min(i, 1)] * pixel_px) for i in range(3)]
    arms = np.stack([_arms(*args, places_px, arm_px) for args in zip(channels, flanks, FAINT_LEVELS, strict=True)], -1)
    mean = arms.mean(2, keepdims=True)
    agreeing = (arms * mean).sum(-1) / (np.linalg.norm(mean, axis=-1) + 1e-6)
    # A printed line through the window makes two arms; only a crosshair makes the weaker two as well.
    strengths = np.sort(agreeing, -1) @ (0.35, 0.35, 0.15, 0.15)
    log_odds = SHARPNESS * np.maximum(strengths, 0) + log_priors[:, None]
    chances = np.exp(log_odds - log_odds.max())
    return Crosshair(places_px, chances / chances.sum(), float(strengths.max()))


def _arms(channel: Image, flank_px: float, faint: float, places_px: Floats, arm_px: float) -> Floats:
    """By place, angle and arm, how surely a thin line lies there: 1 if lighter than both its sides, -1 if darker."""
    along = np.exp(1j * (ANGLES[:, None, None] + np.arange(4)[:, None] * np.pi / 2))
    hairs = (places_px @ (1, 1j))[:, None, None, None] + along * ALONG_ARM * arm_px
    left, hair, right = (_sample(channel, hairs + side * flank_px * 1j * along) for side in (-1, 0, 1))
    ridge = hair - (left + right) / 2
    return np.asarray((ridge / np.sqrt(ridge**2 + (left - right) ** 2 + faint**2)).mean(-1))


def _sample(channel: Image, points: Image) -> Image:
    flat = points.reshape(len(points), -1).astype(np.complex64)
    return sampled(channel, flat[..., None].view(np.float32)).reshape(points.shape)
