"""Pictures of a frame for other threads than the one that measures it."""

import threading

import cv2
from av.video.reformatter import VideoReformatter

from common.arrays import Image
from tableref.evidence.stills import encode_jpeg
from vision.scene.motion import MOVING_PIXELS, changed
from vision.sources.decoded import DecodedFrame

PREVIEW_PX = 1280
STILL_SECONDS = 1.0
"""While nothing moves, screens get a new picture this seldom."""


def full_picture(frame: DecodedFrame) -> Image:
    """`frame.bgr`, without making a frame that waits in a queue three times as large."""
    return frame.converted()


class Previews:
    """Each frame is shrunk and encoded once, however many screens ask for it, and only if one does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reformatter = VideoReformatter()
        self._frame: DecodedFrame | None = None
        self._jpeg = b""

    def worth_showing(self, latest: DecodedFrame) -> DecodedFrame:
        """The frame that was encoded last, for as long as the latest shows nothing new."""
        shown = self._frame
        if shown is None or shown.size != latest.size or not 0 < latest.t - shown.t < STILL_SECONDS:
            return latest
        return shown if cv2.countNonZero(changed(latest.small, shown.small)) < MOVING_PIXELS else latest

    def jpeg(self, frame: DecodedFrame) -> bytes:
        with self._lock:
            if frame is not self._frame:
                scale = min(1.0, PREVIEW_PX / max(frame.size))
                width, height = (max(1, round(side * scale)) for side in frame.look.stored_size)
                small = self._reformatter.reformat(
                    frame.raw, width, height, "bgr24", interpolation="FAST_BILINEAR", threads=1
                )
                self._frame, self._jpeg = frame, encode_jpeg(frame.look.upright(small.to_ndarray()))
            return self._jpeg
