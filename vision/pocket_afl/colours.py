"""Names the colour of a die's body."""

import colorsys

import numpy as np

from common.arrays import Image
from common.shapes import Point
from vision.pocket_afl.inputs import PATCH_PX, PATCH_SIDES, cut, view_of
from vision.pocket_afl.observations import Colour
from vision.pocket_afl.paint import pips_and_body

HUES_DEGREES = (
    (16, Colour.RED),
    (36, Colour.ORANGE),
    (72, Colour.YELLOW),
    (178, Colour.GREEN),
    (255, Colour.BLUE),
    (305, Colour.PURPLE),
    (338, Colour.PINK),
    (360, Colour.RED),
)
"""Each name holds up to its hue."""
TINTED_WHITE = 0.36
"""A white die takes on this much saturation from daylight or a camera's white balance."""
LAMPLIT_WHITE, LAMPLIT_DEGREES = 0.56, (12, 65)
"""Ivory under a warm lamp is more saturated still, but only in these hues."""
LEAST_CHROMA = 0.07
"""Below this a dark body's hue is noise."""


def colour_at(bgr: Image, px: Point, side_px: float) -> Colour:
    """For a die whose pips were not found."""
    view = view_of(np.array(px), np.eye(2) * (PATCH_PX / PATCH_SIDES / side_px), PATCH_PX)
    return name_colour(cut(bgr, view, PATCH_PX), np.empty((0, 2)))


def name_colour(patch: Image, pips_sides: Image) -> Colour:
    """From the reader's patch, and the pips in sides from its middle."""
    inked, clear = pips_and_body(pips_sides)
    body = np.median(patch[clear], axis=0) / 255
    # Exposure can make white look grey and black look grey; the pips say which it is.
    pale = bool(body.mean() > (patch[inked].mean() / 255 if inked.any() else 0.35))
    hue, saturation, value = colorsys.rgb_to_hsv(*body[::-1])
    warm = pale and LAMPLIT_DEGREES[0] < hue * 360 < LAMPLIT_DEGREES[1]
    if saturation < (LAMPLIT_WHITE if warm else TINTED_WHITE) or saturation * value < LEAST_CHROMA:
        return Colour.WHITE if pale else Colour.BLACK
    return next(colour for limit, colour in HUES_DEGREES if hue * 360 <= limit)
