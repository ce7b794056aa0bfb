"""What the two networks are shown and what they answer. Training and the product both take it from here.

Both see two planes from straight above, scaled to the base: that of the bases' tops, and that of the shoulders. An
upright body is over its base in the second wherever the camera is, and a shadow or a fallen body is not. Two more
channels say how far and which way a head appears to lean from its feet.
"""

import math

import numpy as np

from common.arrays import Floats, Image

FINDER_BASE_PX = 13.0
"""The side, in the finder's view, of a square with the area of a base's length times its width."""
FINDER_STRIDE_PX = 4
CROP_PX = 48
CROP_BASE_PX = (25.0, 16.0)
"""The length and width of any base in the gauge's crop, which is turned so that the base faces right."""
SHOULDER_SHARE = 0.8
"""The height of the second plane, from the base's top to the head's."""
PLANES = 8
LEAN_UNIT_PX = 10.0
SHIFT_UNIT_PX = 2.0
TURN_UNIT = 0.2
FLAT_LEVELS = 6.0
"""Added to a crop's contrast, so that bare turf is not stretched into noise."""


class Finder:
    """The finder's channels, for each cell of its view."""

    BASE = 0
    OFFSET = slice(1, 3)
    FACING = slice(3, 5)
    AXIS = slice(5, 7)
    """The cosine and sine of twice the facing, which are still sure where front and back look alike."""
    COUNT = 7


class Gauge:
    """The gauge's answers, for each crop."""

    MOVE = slice(0, 3)
    LOG_ERROR = slice(3, 6)
    """The logarithm of the mean error that it expects in each part of the move."""
    PRESENT = 6
    BACKWARD = 7
    FALLEN = 8
    COLOURS = slice(9, 18)
    """Jersey, helmet and base, each as BGR."""
    COUNT = 18


def finder_px_per_mm(length_mm: float, width_mm: float) -> float:
    return FINDER_BASE_PX / math.sqrt(length_mm * width_mm)


def crop_axes(angles: Floats, length_mm: float, width_mm: float) -> Floats:
    """For each facing, the matrix that turns a step in the crop's pixels into millimetres on the field."""
    cos, sin = np.cos(angles), np.sin(angles)
    turns = np.stack([np.stack([cos, -sin], -1), np.stack([sin, cos], -1)], -2)
    return np.asarray(turns * (length_mm / CROP_BASE_PX[0], width_mm / CROP_BASE_PX[1]))


def finder_input(low: Image, high: Image, lean_px: Image) -> Image:
    """The views at the bases and at the shoulders as planes. `lean_px` has a vector for each pixel, or one for all."""
    planes = np.empty((PLANES, *low.shape[:2]), np.float32)
    planes[:3], planes[3:6] = low.transpose(2, 0, 1), high.transpose(2, 0, 1)
    planes[:6] *= np.float32(1.5 / (low[::4, ::4].mean() + FLAT_LEVELS))
    planes[:6] -= np.float32(1.5)
    planes.transpose(1, 2, 0)[..., 6:] = lean_px / LEAN_UNIT_PX
    return planes


def gauge_input(low: Image, high: Image, leans_px: Image) -> tuple[Image, Image, Image]:
    """Crops at the bases and at the shoulders as planes, with the mean colour and the contrast taken out of each."""
    planes = np.empty((len(low), PLANES, CROP_PX, CROP_PX), np.float32)
    colour = planes[:, :3]
    colour[:], planes[:, 3:6] = low.transpose(0, 3, 1, 2), high.transpose(0, 3, 1, 2)
    mean = colour.mean((2, 3))
    planes[:, :6] -= np.tile(mean, 2)[:, :, None, None]
    contrast = np.sqrt(np.einsum("ncij,ncij->n", colour, colour) / colour[0].size) + np.float32(FLAT_LEVELS)
    planes[:, :6] /= contrast[:, None, None, None]
    planes[:, 6:] = leans_px[:, :, None, None] / LEAN_UNIT_PX
    return planes, mean, contrast
