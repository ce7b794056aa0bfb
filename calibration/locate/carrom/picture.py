"""A picture together with the camera that took it."""

from dataclasses import dataclass, replace

import cv2
from numpy.typing import ArrayLike

from calibration.camera.model import Camera
from common.arrays import Image


@dataclass(frozen=True)
class CalibratedPicture:
    bgr: Image
    camera: Camera

    def no_finer_than(self, mm_per_px: float, at_mm: ArrayLike) -> "CalibratedPicture":
        """Shrunk by a whole factor if need be, so that sampling it averages grain and noise instead of picking them."""
        shrink = int(mm_per_px / self.camera.mm_per_px(at_mm)) + 1
        if shrink == 1:
            return self
        width, height = (side // shrink for side in self.bgr.shape[1::-1])
        whole = self.bgr[: height * shrink, : width * shrink]
        return CalibratedPicture.shrunk_from(
            cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), self.camera
        )

    @classmethod
    def shrunk_from(cls, small_bgr: Image, camera: Camera) -> "CalibratedPicture":
        """What that camera took, shrunk by a whole factor."""
        height, width = small_bgr.shape[:2]
        shrink = round(camera.size_px[0] / width)
        x, y = ((centre + 0.5) / shrink - 0.5 for centre in camera.centre_px)
        focal_px = camera.focal_px / shrink
        return cls(small_bgr, replace(camera, size_px=(width, height), focal_px=focal_px, centre_px=(x, y)))
