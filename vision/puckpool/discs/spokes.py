"""Reading a picture along the spokes of many circles at once."""

import cv2
import numpy as np

from calibration.locate.carrom.picture import CalibratedPicture
from common.arrays import Floats, Image
from vision.pieces.rims import spoke_directions

SPOKES = 48
DIRECTIONS = spoke_directions(SPOKES)
DARK_LEVELS = 50.0
"""Added before taking logarithms, so that the noise on a black puck does not pass for contrast."""

_MIDDLE_AND_RIM = np.vstack([(0, 0), DIRECTIONS])


def read_spokes(picture: CalibratedPicture, circles: Floats, height_mm: float, reaches: Floats) -> Image:
    """Tones by circle (x, y, radius), spoke and reach, which is a share of the radius."""
    points = circles[:, None, :2] + circles[:, 2, None, None] * _MIDDLE_AND_RIM
    px = picture.camera.project(points, height_mm).astype(np.float32)
    middle, outward = px[:, :1], px[:, 1:] - px[:, :1]
    x, y = (middle[..., i, None] + outward[..., i, None] * reaches.astype(np.float32) for i in (0, 1))
    rows = (-1, len(reaches))
    colours = cv2.remap(picture.bgr, x.reshape(rows), y.reshape(rows), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return to_tones(colours).reshape(*x.shape, 3)


def to_tones(bgr: Image) -> Image:
    """Colours on a logarithmic scale, where a change of light shifts them all alike."""
    return np.asarray(np.log(bgr + np.float32(DARK_LEVELS)))


def to_bgr(tones: Floats) -> Floats:
    return np.asarray(np.maximum(np.exp(tones) - DARK_LEVELS, 0))


def tone_gap(one: Floats, other: Floats) -> Floats:
    """The root mean square difference over the colour channels."""
    difference = one - other
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", difference, difference) / 3))
