"""A watch on resting discs: when each was last seen in its place, and when it was first seen to have left."""

from collections.abc import Sequence

import numpy as np

from calibration.arrays import Image
from vision.puckpool.discs.disc import Disc
from vision.puckpool.scene import Glance
from vision.puckpool.sketch import patch

UNLIKE_SHARE = 0.12
"""How far a spot may go toward bare board before its disc has moved: a shift of about three millimetres."""
COVERED_SHARE = 0.15


class Spots:
    """Each array has an entry for each disc."""

    def __init__(self, discs: Sequence[Disc], sketch: Image, plate: Image, t: float) -> None:
        self.discs, self.since = tuple(discs), t
        self._pixels = _pixels(discs, sketch.shape)
        self._looks = self._sample(sketch)
        self._contrast = ((self._looks - self._sample(plate)) ** 2).sum(-1).mean(-1)
        self.in_place = np.ones(len(discs), bool)
        self.covered = np.zeros(len(discs), bool)
        self.last_seen = np.full(len(discs), t)
        self.gone_by = np.full(len(discs), np.inf)
        self.last_covered = np.full(len(discs), -np.inf)
        self.hand = np.zeros(len(discs), np.uint8)
        """The side number of the last hand over the disc before it left."""

    def update(self, glance: Glance) -> None:
        unlike = ((self._sample(glance.sketch) - self._looks) ** 2).sum(-1).mean(-1)
        self.in_place = unlike <= np.maximum(UNLIKE_SHARE * self._contrast, (glance.threshold / 2.5) ** 2)
        cover = glance.cover.ravel()[self._pixels]
        self.covered = ~self.in_place & ((cover > 0).mean(-1) > COVERED_SHARE)
        self.last_seen[self.in_place] = glance.t
        self.gone_by[self.in_place] = np.inf
        waiting = np.isinf(self.gone_by)
        self.gone_by[waiting & ~self.in_place & ~self.covered] = glance.t
        reached = waiting & cover.any(-1)
        self.last_covered[reached] = glance.t
        self.hand[reached] = cover.max(-1)[reached]

    @property
    def left(self) -> Image:
        return np.isfinite(self.gone_by)

    def _sample(self, sketch: Image) -> Image:
        return np.asarray(sketch.reshape(-1, 3)[self._pixels], np.float32)


def _pixels(discs: Sequence[Disc], shape: tuple[int, ...]) -> Image:
    """For each disc, the flat indices of the sketch's pixels on it."""
    radius = min((disc.radius for disc in discs), default=0.0)
    patches = [np.ravel_multi_index(patch(shape, (disc.x, disc.y), radius), shape[:2]) for disc in discs]
    return np.array(patches, int).reshape(len(discs), -1 if discs else 1)
