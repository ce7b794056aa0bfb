"""Turns frames into fragments of H.264 MP4, in memory."""

import io
from collections import deque
from fractions import Fraction
from typing import Self

import av
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, VideoReformatter

from tableref.live.preview import full_picture
from tableref.live.recording.fragments import Fragment, OtherFormatError, Splitter
from vision.sources.decoded import DecodedFrame

FRAGMENT_SECONDS = 2.0
"""A crash loses at most this much, and a seek decodes at most this much."""
TICK = Fraction(1, 1000)
MUXER = {
    # frag_discont and the next two keep each frame's own time, so that a later run can continue the file.
    "movflags": "empty_moov+frag_keyframe+default_base_moof+skip_trailer+frag_discont",
    "avoid_negative_ts": "disabled",
    "use_editlist": "0",
    "fflags": "+bitexact",
    "flush_packets": "1",
}
X264 = {
    "preset": "ultrafast",
    "tune": "zerolatency",
    "crf": "22",
    "threads": "1",
    "forced-idr": "1",
    "x264-params": "keyint=infinite:scenecut=0",
}


class Encoder:
    """`opening` stamps the first frame 0, since players count a file's time from its first frame."""

    def __init__(self, first: DecodedFrame, opening: bool) -> None:
        self._size = first.size
        self._opening = opening
        self._pts = -1
        self._cuts: deque[float] = deque()
        self._splitter = Splitter()
        self._reformatter = VideoReformatter()
        self._container = av.open(self._splitter, "w", format="mp4", options=MUXER)
        self._stream = self._container.add_stream("libx264", rate=30, options=X264)
        self._codec = codec = self._stream.codec_context
        codec.width, codec.height = self._size
        # H.264 halves the colour planes only of an even picture, and resizing would spoil the calibration.
        codec.pix_fmt = "yuv444p" if any(side % 2 for side in self._size) else "yuv420p"
        codec.colorspace = first.raw.colorspace
        # Squeezing a webcam's full range would take a sixth of the encoder's time, and lose levels.
        codec.color_range = ColorRange.JPEG if first.raw.color_range == ColorRange.JPEG else ColorRange.MPEG
        self._stream.time_base = codec.time_base = TICK
        self._container.start_encoding()
        self.header = next(self._splitter.completed())

    def encode(self, frame: DecodedFrame, cut: bool = False) -> list[Fragment]:
        """The fragments that this frame completes. `cut` ends the present one early."""
        if frame.size != self._size:
            raise OtherFormatError
        self._pts = 0 if self._opening else max(self._pts + 1, int(frame.t / TICK))
        self._opening = False
        t = float(self._pts * TICK)
        key = cut or not self._cuts or t - self._cuts[-1] >= FRAGMENT_SECONDS
        if key:
            self._cuts.append(t)
        picture = self._converted(frame)
        picture.pts, picture.time_base = self._pts, TICK
        picture.pict_type = PictureType.I if key else PictureType.NONE
        self._container.mux(self._stream.encode(picture))
        return self._completed()

    def finish(self) -> list[Fragment]:
        self._container.mux(self._stream.encode())
        self._container.close()
        self._cuts.append(float(self._pts * TICK))
        return self._completed()

    def _converted(self, frame: DecodedFrame) -> av.VideoFrame:
        """With a converter of its own, since the frame's belongs to the thread that measures it."""
        raw = av.VideoFrame.from_ndarray(full_picture(frame), "bgr24") if frame.look.rotation else frame.raw
        return self._reformatter.reformat(
            raw, format=self._codec.pix_fmt, interpolation="POINT", dst_color_range=self._codec.color_range, threads=1
        )

    def _completed(self) -> list[Fragment]:
        return [Fragment(self._cuts.popleft(), self._cuts[0], data) for data in self._splitter.completed()]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._container.close()


def decode(data: bytes, t: float) -> DecodedFrame | None:
    """The frame on show at `t`, from a header and one fragment."""
    shown = None
    with av.open(io.BytesIO(data), "r", format="mp4") as container:
        for raw in container.decode(video=0):
            if shown is not None and raw.time > t:
                break
            shown = raw
    return DecodedFrame(shown, t, 0) if shown else None
