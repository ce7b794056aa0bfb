"""Whether a place still looks as it did, by normalised cross-correlation. Far cheaper than finding a piece again."""

import cv2

from common.arrays import Image
from common.shapes import Point

ALIKE = 0.85
SHAKE_SHARE = 0.2
"""Of the patch's reach: how far a shaking camera may have moved it."""


def patch_at(grey: Image, px: Point, reach_px: float) -> Image:
    side = 2 * round(reach_px) + 1
    left, top = (max(0, round(each) - side) for each in px)
    near = grey[top : top + 2 * side + 1, left : left + 2 * side + 1]
    return cv2.getRectSubPix(near if near.size else grey, (side, side), (px[0] - left, px[1] - top))


def looks_like(patch: Image, grey: Image, px: Point) -> bool:
    """False for a plain patch, of which nothing can be told."""
    reach_px = len(patch) // 2
    around = patch_at(grey, px, reach_px + max(1, round(SHAKE_SHARE * reach_px)))
    return bool(patch.std() > 1 and cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED).max() > ALIKE)
