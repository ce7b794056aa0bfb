"""A picture in grey, whether or not it came so."""

import cv2

from common.arrays import Image


def grey_of(image: Image) -> Image:
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
