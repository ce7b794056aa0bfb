"""The colour of a disc as it would be in even light, judged against the bare board around it."""

from collections.abc import Sequence

import numpy as np

from calibration.topdown import TopDown
from common.arrays import Floats, Image
from vision.puckpool.discs.fits import DiscFit
from vision.puckpool.discs.spokes import to_bgr, to_tones

WOOD_LEVEL = 160.0
"""Colours are scaled until the bare board is this bright."""
AROUND_MM = (22.0, 50.0)
"""How far beyond a rim the board is sampled: closely, for the edge of an arm's shadow, unless too little is bare."""
FEWEST_SAMPLES = 16
WOOD_TINT = 0.2
"""Print and frame differ from the bare board by more than this in tint, and shade on it by less."""
BRIGHT_SHARE = 0.65
"""The rank of the sample taken for the light, above the median because discs shade what is near them."""


class Light:
    """The light on the board in one picture."""

    def __init__(self, bgr: Image, view: TopDown) -> None:
        """The view covers the surface, with a sample every centimetre or so."""
        samples = view.render(bgr) + np.float32(1)
        self.wood_bgr: Floats = np.median(samples[::3, ::3].reshape(-1, 3), 0)
        self.to_even = WOOD_LEVEL / float(self.wood_bgr.mean())
        """The gain for the board as a whole."""
        self.wood = to_tones(self.wood_bgr * self.to_even)
        blue, green, red = np.log(samples / self.wood_bgr).transpose(2, 0, 1)
        woody = np.hypot(blue - green, red - green) < WOOD_TINT
        self._levels = np.where(woody, samples @ np.full(3, 1 / 3), 0)
        xs, ys = (view.to_mm(np.arange(side)[:, None])[:, axis] for axis, side in enumerate(view.size_px))
        self._places = xs + 1j * ys[:, None]

    def colour(self, disc: DiscFit, above: Sequence[DiscFit], discs: Sequence[DiscFit]) -> Floats:
        """The tones of a face, with the light taken out."""
        return to_tones(to_bgr(disc.face(above)) * self._gain_at(disc, discs))

    def _gain_at(self, disc: DiscFit, discs: Sequence[DiscFit]) -> float:
        offsets = self._places - complex(*disc.xy)
        beyond = np.maximum(np.abs(offsets.real), np.abs(offsets.imag)) - disc.radius
        near = (beyond < AROUND_MM[-1]) & (self._levels > 0)
        gaps = np.abs(self._places[near][:, None] - [complex(*each.xy) for each in discs])
        bare = (gaps > [each.radius + 4 for each in discs]).all(1)
        for around in AROUND_MM:
            levels = np.sort(self._levels[near][bare & (beyond[near] < around)])
            if len(levels) >= FEWEST_SAMPLES:
                return WOOD_LEVEL / float(levels[int(BRIGHT_SHARE * len(levels))])
        return self.to_even


def tint(tones: Floats) -> Floats:
    """Red and blue against green, which shade and exposure hardly change."""
    return np.asarray(tones[..., [2, 0]] - tones[..., [1]])
