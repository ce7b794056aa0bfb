"""Reading a picture's pixels: in grey, at any points, and as slopes."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from common.arrays import Floats, Image


def grey_of(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def sampled(image: Image, px: ArrayLike, interpolation: int = cv2.INTER_LINEAR) -> Image:
    """The picture at rows of points. Its edge stands for whatever lies beyond."""
    return cv2.remap(image, np.ascontiguousarray(px, np.float32), None, interpolation, borderMode=cv2.BORDER_REPLICATE)


def slopes(image: Image) -> tuple[Image, Image]:
    """The change in each pixel, across and down, by Sobel's operator."""
    return cv2.Sobel(image, cv2.CV_32F, 1, 0, scale=1 / 8), cv2.Sobel(image, cv2.CV_32F, 0, 1, scale=1 / 8)


def unit_vectors(radians: ArrayLike) -> Floats:
    return np.stack([np.cos(radians), np.sin(radians)], -1)
