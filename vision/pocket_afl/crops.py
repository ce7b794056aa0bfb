"""Parts of a frame in colour, without paying for the whole frame's."""

from dataclasses import dataclass

import cv2
import numpy as np

from common.arrays import Floats, Image
from common.shapes import Point
from vision.sources.frame import Frame

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""


def box_around(px: Point, reach_px: float) -> Box:
    x, y = px
    return max(0, round(x - reach_px)), max(0, round(y - reach_px)), round(x + reach_px), round(y + reach_px)


@dataclass(frozen=True)
class Planes:
    """A frame without the pictures that others have made from it, which makes it cheaper to keep."""

    yuv: tuple[Image, Image, Image]
    to_bgr: Floats

    @classmethod
    def of(cls, frame: Frame) -> "Planes":
        return cls(frame.planes, frame.yuv_to_bgr)

    def crop(self, box: Box) -> tuple[Image, tuple[int, int]]:
        """The picture, and its top left corner. It starts and ends on whole pixels of the coarser planes."""
        size = np.array(self.yuv[0].shape[::-1])
        near = np.clip(box[:2], 0, np.maximum(size - 4, 0)) // 4 * 4
        far = np.minimum(np.maximum(box[2:], near) // 4 * 4 + 4, size)
        crops = []
        for plane in self.yuv:
            (left, top), (right, bottom) = np.rint(np.array([near, far]) * plane.shape[::-1] / size).astype(int)
            crops.append(cv2.resize(plane[top:bottom, left:right], (far - near).tolist()))
        return cv2.transform(cv2.merge(crops), self.to_bgr), (int(near[0]), int(near[1]))
