"""The colour of a disc as it would be in even light, judged against the bare board around it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats
from calibration.carrom.picture import Picture
from calibration.topdown import TopDown
from vision.puckpool.discs.candidates import Candidate
from vision.puckpool.discs.spokes import DIRECTIONS, to_bgr, to_tones

WOOD_LEVEL = 160.0
"""Colours are scaled until the bare board is this bright."""
AROUND_MM = np.array([8.0, 16.0, 26.0, 38.0])
"""How far beyond a rim the board is sampled."""
WOOD_TINT = 0.1
"""Print and frame differ from the bare board by more than this in tint, and shade on it by less."""
BRIGHT_SHARE = 0.65
"""The rank of the sample taken for the light, above the median because discs shade what is near them."""


@dataclass(frozen=True)
class Light:
    picture: Picture
    size_mm: tuple[float, float]
    wood_bgr: Floats

    @classmethod
    def on(cls, picture: Picture, sparse_view: TopDown) -> "Light":
        """The view covers the surface with a few hundred samples."""
        return cls(picture, sparse_view.size_mm, np.median(sparse_view.render(picture.bgr).reshape(-1, 3), 0) + 1)

    @property
    def to_even(self) -> float:
        """The gain for the board as a whole."""
        return WOOD_LEVEL / float(self.wood_bgr.mean())

    @property
    def wood(self) -> Floats:
        return to_tones(self.wood_bgr * self.to_even)

    def gain_at(self, circle: Floats, discs: Sequence[Candidate] = ()) -> float:
        points = (circle[:2] + (circle[2] + AROUND_MM[:, None, None]) * DIRECTIONS[::3]).reshape(-1, 2)
        bare = ((points > 0) & (points < self.size_mm)).all(1)
        if discs:
            circles = np.array([disc.circle for disc in discs])
            bare &= (np.linalg.norm(points[:, None] - circles[:, :2], axis=-1) > circles[:, 2] + 3).all(1)
        height, width = self.picture.bgr.shape[:2]
        x, y = np.clip(self.picture.camera.project(points[bare]), 0, (width - 1, height - 1)).astype(np.intp).T
        colours = self.picture.bgr[y, x] + 1.0
        woody = np.log(colours / self.wood_bgr).std(1) < WOOD_TINT
        levels = np.sort(np.append(colours[woody].mean(1), [self.wood_bgr.mean()] * 3))
        return WOOD_LEVEL / float(levels[int(BRIGHT_SHARE * len(levels))])

    def colour(self, candidate: Candidate, discs: Sequence[Candidate] = ()) -> Floats:
        """The tones of a face, with the light taken out."""
        return relit(candidate.face, self.gain_at(candidate.circle, discs))


def relit(tones: Floats, gain: float | Floats) -> Floats:
    return to_tones(to_bgr(tones) * gain)


def tint(tones: Floats) -> Floats:
    """Red and blue against green, which shade and exposure hardly change."""
    return np.asarray(tones[..., [2, 0]] - tones[..., [1]])
