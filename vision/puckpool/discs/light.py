"""The colour of a disc as it would be in even light, judged against the bare board around it."""

import math
from collections.abc import Sequence

import numpy as np

from calibration.locate.carrom.picture import Picture
from calibration.topdown import TopDown
from common.arrays import Floats
from vision.puckpool.discs.candidates import Candidate
from vision.puckpool.discs.spokes import to_bgr, to_tones

WOOD_LEVEL = 160.0
"""Colours are scaled until the bare board is this bright."""
AROUND_MM = (22.0, 50.0)
"""How far beyond a rim the board is sampled: closely, for the edge of an arm's shadow, unless too little is bare."""
FEWEST_SAMPLES = 16
WOOD_TINT = 0.2
"""Print and frame differ from the bare board by more than this in tint, and shade on it by less."""
UNLIKE_WOOD = 0.15
"""Tones from the bare board beyond which a colour is evidence of something on it."""
BRIGHT_SHARE = 0.65
"""The rank of the sample taken for the light, above the median because discs shade what is near them."""


class Light:
    """The light on the board in one picture."""

    def __init__(self, picture: Picture, view: TopDown) -> None:
        """The view covers the surface, with a sample every centimetre or so."""
        self.picture, self.size_mm = picture, view.size_mm
        samples = view.render(picture.bgr) + np.float32(1)
        self.wood_bgr: Floats = np.median(samples[::3, ::3].reshape(-1, 3), 0)
        self.to_even = WOOD_LEVEL / float(self.wood_bgr.mean())
        """The gain for the board as a whole."""
        self.wood = to_tones(self.wood_bgr * self.to_even)
        blue, green, red = np.log(samples / self.wood_bgr).transpose(2, 0, 1)
        woody = np.hypot(blue - green, red - green) < WOOD_TINT
        self._view, self._levels = view, np.where(woody, samples @ np.full(3, 1 / 3), 0)
        xs, ys = (view.to_mm(np.arange(side)[:, None])[:, axis] for axis, side in enumerate(view.size_px))
        self._places = xs + 1j * ys[:, None]
        self._colours: dict[tuple[Candidate, ...], Floats] = {}

    def gain_at(self, circle: Floats, discs: Sequence[Candidate] = ()) -> float:
        x, y, radius = circle.tolist()
        for around in AROUND_MM:
            levels = self._bare_levels(x, y, radius, around, discs)
            if len(levels) >= FEWEST_SAMPLES:
                return WOOD_LEVEL / sorted(levels)[int(BRIGHT_SHARE * len(levels))]
        return self.to_even

    def _bare_levels(self, x: float, y: float, radius: float, around: float, discs: Sequence[Candidate]) -> list[float]:
        reach, scale = radius + around, self._view.px_per_mm
        window = tuple(slice(max(round((at - reach) * scale), 0), max(round((at + reach) * scale), 0)) for at in (y, x))
        places, levels = self._places[window], self._levels[window]
        bare = (levels > 0) & (np.abs(places - complex(x, y)) > radius + 3)
        for disc in discs:
            if 1 < math.dist(disc.place, (x, y)) < 1.4 * reach + disc.radius:
                bare &= np.abs(places - complex(*disc.place)) > disc.radius + 6
        return list(levels[bare].tolist())

    def colour(self, candidate: Candidate, discs: Sequence[Candidate] = ()) -> Floats:
        """The tones of a face, with the light taken out."""
        reach = 1.4 * (candidate.radius + AROUND_MM[-1])
        near = [disc for disc in discs if 1 < math.dist(disc.place, candidate.place) < reach + disc.radius]
        if (key := (candidate, *near)) not in self._colours:
            self._colours[key] = relit(candidate.face, self.gain_at(candidate.circle, near))
        return self._colours[key]


def relit(tones: Floats, gain: float | Floats) -> Floats:
    return to_tones(to_bgr(tones) * gain)


def tint(tones: Floats) -> Floats:
    """Red and blue against green, which shade and exposure hardly change."""
    return np.asarray(tones[..., [2, 0]] - tones[..., [1]])
