"""A watch on resting discs: when each was last seen in its place, and when it was first seen to have left."""

from collections.abc import Sequence

import cv2
import numpy as np

from common.arrays import Image
from vision.puckpool.discs.disc import Disc
from vision.puckpool.discs.network import Box
from vision.scene.foreground import Foreground
from vision.scene.top_view import PIXEL_MM, stencil, to_mm, to_px

SAME_PLACE_MM = 3.5
MOVED_SIGMAS = 4.0
"""Within that distance a disc has moved only if two measurements of it differ by this much."""
UNLIKE_SHARE = 0.12
"""How far a spot may go toward bare board before its disc has moved: a shift of about `SAME_PLACE_MM`."""
COVERED_SHARE = 0.15
FAINT_LEVELS = 25.0
SHADOW_MM = 6.0
"""A disc whose face is as like the wood as that is watched with this much around it, for the sake of its shadow."""


class Spots:
    """Each array has an entry for each disc."""

    def __init__(self, discs: Sequence[Disc], view: Image, plate: Image, t: float) -> None:
        self.discs, self.since = tuple(discs), t
        self._pixels, face = _pixels(discs, view.shape)
        self._looks = self._sample(view)
        contrast = ((self._looks - self._sample(plate)) ** 2).sum(-1)
        faint = contrast[:, face].mean(-1, keepdims=True) < FAINT_LEVELS**2
        self._weights = (face | faint) / (face | faint).sum(-1, keepdims=True)
        self._contrast = (contrast * self._weights).sum(-1)
        self._weights = np.repeat(self._weights, 3, -1).astype(np.float32)
        self.in_place = np.ones(len(discs), bool)
        self.last_seen = np.full(len(discs), t)
        self.gone_by = np.full(len(discs), np.inf)
        self.last_covered = np.full(len(discs), -np.inf)
        self.hand = np.zeros(len(discs), np.uint8)
        """The side number of the last hand over the disc before it left."""

    def in_place_at(self, foreground: Foreground) -> Image:
        change = (self._sample(foreground.view) - self._looks).reshape(self._weights.shape)
        unlike = (change * change * self._weights).sum(-1)
        return np.asarray(unlike <= np.maximum(UNLIKE_SHARE * self._contrast, (foreground.threshold / 2.5) ** 2))

    def update(self, foreground: Foreground) -> None:
        self.in_place = self.in_place_at(foreground)
        self.last_seen[self.in_place] = foreground.t
        self.gone_by[self.in_place] = np.inf
        waiting = np.isinf(self.gone_by)
        leaving = waiting & ~self.in_place
        cover = foreground.cover.ravel()[self._pixels]
        if cover.any():
            leaving &= (cover > 0).sum(-1) <= COVERED_SHARE * cover.shape[1]
            reached = waiting & cover.any(-1)
            self.last_covered[reached] = foreground.t
            self.hand[reached] = cover.max(-1)[reached]
        self.gone_by[leaving] = foreground.t

    @property
    def left(self) -> Image:
        return np.asarray(np.isfinite(self.gone_by))

    def _sample(self, view: Image) -> Image:
        return np.asarray(view.reshape(-1, 3).take(self._pixels, 0), np.float32)


def _pixels(discs: Sequence[Disc], shape: tuple[int, ...]) -> tuple[Image, Image]:
    """For each disc, the flat indices of the view's pixels on and around it; and which of them are on it."""
    radius = min((disc.radius for disc in discs), default=0.0)
    down, across, _ = stencil(round(radius + SHADOW_MM))
    centres = np.rint(to_px(np.reshape([(disc.x, disc.y) for disc in discs], (-1, 2)))).astype(int)
    return (centres[:, 1:] + down) * shape[1] + centres[:, :1] + across, np.hypot(down, across) * PIXEL_MM <= radius


def box_of(outline: Image, margin_px: int) -> Box:
    """In millimetres, about an outline in the view."""
    left, top, width, height = cv2.boundingRect(outline)
    (x0, y0), (x1, y1) = to_mm(
        [(left - margin_px, top - margin_px), (left + width + margin_px - 1, top + height + margin_px - 1)]
    ).tolist()
    return x0, y0, x1, y1
