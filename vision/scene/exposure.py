"""Taking the light out of a comparison of two pictures: a change of light multiplies every brightness alike."""

import cv2
import numpy as np

from common.arrays import Image

DARK_LEVELS = 20
"""Added before taking logarithms, to quiet the noise in the dark."""
FAINT_EDGE = 0.015
"""The share by which brightness changes in a pixel, across an edge that counts half. No edge counts more than one."""
STEPS_AN_E_FOLD = 95
"""As many as fit a byte. A step is about one per cent of brightness."""
LOGARITHM = np.rint(STEPS_AN_E_FOLD * np.log1p(np.arange(256) / DARK_LEVELS)).astype(np.uint8)


def log_levels(image: Image) -> Image:
    """As floats on a logarithmic scale, where a change of light adds the same to every pixel."""
    return np.asarray(np.log(image + np.float32(DARK_LEVELS)))


def logarithmic(image: Image) -> Image:
    """The same in bytes, which is far quicker."""
    return cv2.LUT(image, LOGARITHM)


def middle(values: Image) -> Image:
    """The median along the first axis, at a fraction of NumPy's cost."""
    return np.asarray(np.partition(values, len(values) // 2, 0)[len(values) // 2])


def gain(now: Image, before: Image) -> float:
    """How many times brighter most of these samples have become. What moved is outvoted."""
    return float(middle(((now + np.float32(1)) / (before + np.float32(1))).ravel()))
