"""Ghosts: a hand or a shadow that lay still was taken for part of the board, and the place that it left looks new."""

from collections.abc import Callable

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.exposure import middle
from vision.scene.top_view import INSIDE


def patches_where(cover: Image, holds: Callable[[Image], bool]) -> Image | None:
    """A mask of the connected patches of `cover` of whose own mask something holds; None if there are none."""
    count, labels = cv2.connectedComponents(cover)
    chosen = [number for number in range(1, count) if holds(labels == number)]
    return np.isin(labels, chosen).astype(np.uint8) * 255 if chosen else None


def is_ghost(patch: Image, view: Image, plate: Image, former: Image, threshold: float) -> bool:
    """Whether the surface there looks as it formerly did, and the plate does not."""
    inside = patch[INSIDE][::2, ::2]
    if not inside.any():
        return False
    seen, kept, bare = (image[INSIDE][::2, ::2][inside].astype(int) for image in (view, plate, former))
    now, then = (middle(np.abs(colours - bare).sum(1)) for colours in (seen, kept))
    return bool(then > max(threshold, 2 * now))
