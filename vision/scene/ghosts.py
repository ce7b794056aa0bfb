"""Ghosts: a hand or a shadow that lay still was taken for part of the board, and the place that it left looks new."""

import cv2
import numpy as np

from common.arrays import Image

ACROSS_PX = (-3, 1)
"""Where an outline is sampled, inside and outside it. Outlines are drawn a pixel wide of their patch."""
EDGE_SHARE = 0.25
"""So much of a ghost's outline is an edge on the board as it is remembered, and none in the picture."""
OUTVOTED = 3


def ghosts_in(cover: Image, view: Image, plate: Image, threshold: float) -> Image | None:
    """The patches of `cover` whose outline belongs to the plate, not to the view; None if there are none."""
    outlines = cv2.findContours(cover, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    ghosts = [outline for outline in outlines if _is_ghost(outline.reshape(-1, 2), view, plate, threshold)]
    return cv2.drawContours(np.zeros_like(cover), ghosts, -1, (255,), cv2.FILLED) if ghosts else None


def _is_ghost(outline: Image, view: Image, plate: Image, threshold: float) -> bool:
    height, width = view.shape[:2]
    places = outline[::3] @ np.array([1, 1j])
    outward = 1j * np.exp(1j * np.angle(places[2:] - places[:-2]))
    across = places[1:-1] + np.outer(ACROSS_PX, outward)
    index = (across.imag.round().clip(0, height - 1) * width + across.real.round().clip(0, width - 1)).astype(int)
    samples = (image.reshape(-1, 3).take(index, 0).astype(int) for image in (view, plate))
    now, then = (np.abs(inside - outside).sum(1) for inside, outside in samples)
    gone, come = np.count_nonzero(then > now + threshold / 2), np.count_nonzero(now > then + threshold / 2)
    return bool(gone > max(OUTVOTED * come, EDGE_SHARE * now.size))
