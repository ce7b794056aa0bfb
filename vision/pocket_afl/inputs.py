"""Pictures as the two networks take them. Training uses the same functions, so the two cannot drift apart."""

import cv2
import numpy as np

from common.arrays import Floats, Image

FINDER_STRIDE_PX = 4
FINDER_SIDE_PX = 16
"""The finder knows dice from about 0.7 to 1.4 times this, so one octave of a pyramid."""
PATCH_PX = 40
PATCH_SIDES = 1.9
"""A patch's width in sides of its die: room for the side faces, and to see that the pips end where the die does."""
PIP_MAP_PX = 20
NO_DIE, UNREADABLE = 0, 7
"""The reader's classes beside the faces 1 to 6."""
CLASSES = 8

NEIGHBOURHOOD_PX = (25, 25)
NOISE_LEVELS = 4.0
"""Added to the contrast before dividing by it, so that a bare table's noise is not blown up into a pattern."""


def finder_input(bgr: Image) -> Image:
    """Channels first, with local brightness and contrast taken out."""
    detail = cv2.subtract(bgr, cv2.boxFilter(bgr, cv2.CV_32F, NEIGHBOURHOOD_PX), dtype=cv2.CV_32F)
    contrast = cv2.blur(cv2.cvtColor(np.abs(detail), cv2.COLOR_BGR2GRAY), NEIGHBOURHOOD_PX)
    levelled: Image = np.stack(cv2.split(detail)) / (contrast + np.float32(NOISE_LEVELS))
    return levelled


def reader_input(patches: Image) -> Image:
    """A stack of patches, channels first, each with its own colour cast and contrast taken out."""
    planes = np.ascontiguousarray(patches.transpose(0, 3, 1, 2), dtype=np.float32)
    planes -= planes.mean(axis=(2, 3), keepdims=True)
    planes /= np.sqrt(np.square(planes).mean(axis=(1, 2, 3), keepdims=True)) + NOISE_LEVELS / 2
    return planes


def view_of(centre: Floats, linear: Floats, size_px: int) -> Floats:
    """The affine map that applies `linear` about `centre`, and puts that in the middle of a square."""
    return np.column_stack([linear, (size_px - 1) / 2 - linear @ centre])


def cut(bgr: Image, view: Floats, size_px: int) -> Image:
    """The square that `view` maps to. Sampled at twice the size, so that shrinking up to 2.5 times does not alias."""
    doubled = view * 2
    doubled[:, 2] += 0.5
    large = cv2.warpAffine(bgr, doubled, (2 * size_px, 2 * size_px), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, (size_px, size_px), interpolation=cv2.INTER_AREA)


def turn(radians: float) -> Floats:
    return np.array([[np.cos(radians), -np.sin(radians)], [np.sin(radians), np.cos(radians)]])
