"""Morphology with square kernels, and the other things that every game does to a mask."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from common.arrays import Flags, Image


@cache
def square(side_px: int) -> Image:
    return np.ones((side_px, side_px), np.uint8)


def dilated(image: Image, side_px: int = 3) -> Image:
    return cv2.dilate(image, square(side_px))


def eroded(image: Image, side_px: int = 3) -> Image:
    return cv2.erode(image, square(side_px))


def closed(mask: Image, side_px: int = 3) -> Image:
    """With narrower gaps filled."""
    return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, square(side_px))


def opened(mask: Image, side_px: int = 3) -> Image:
    """Without narrower specks and lines."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, square(side_px))


def over(levels: Image, threshold: float) -> Image:
    """255 where a level is above the threshold."""
    return cv2.threshold(levels, threshold, 255, cv2.THRESH_BINARY)[1]


def peaks(heat: Image, least: float, side_px: int = 3) -> Flags:
    """Non-maximum suppression: the pixels above `least` that none in the square around them exceeds."""
    return np.asarray((heat > least) & (heat >= dilated(heat, side_px)))


def outlines_of(mask: Image) -> Sequence[Image]:
    """The outer contour of each connected part."""
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def filled(outlines: Sequence[Image], shape: tuple[int, ...]) -> Image:
    """255 on and within them."""
    return cv2.drawContours(np.zeros(shape[:2], np.uint8), outlines, -1, 255, cv2.FILLED)
