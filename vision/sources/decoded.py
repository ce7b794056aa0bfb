"""Frames that PyAV decoded: turned upright, and converted only when asked."""

import threading
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, ColorTrc, VideoReformatter

from common.arrays import Floats, Image
from vision.sources.frame import Frame, yuv_matrix

PLANAR_8_BIT = {f"yuv{j}{chroma}p" for j in ("", "j") for chroma in (420, 422, 440, 444)}
PLANAR_10_BIT = {f"yuv{chroma}p10le" for chroma in (420, 422, 444)}
TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}
SQUARE_WITHIN = 0.005
HDR_WHITE_NITS = 203
"""Paper white in HDR (ITU-R BT.2408). A brighter scene raises it, so that no painted line is clipped."""
BT2020_TO_BT709 = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])
"""On linear BGR."""
GAMMA = 2.2
PQ_CHROMA_GAIN = 3.5
"""HDR's curve and wide gamut leave a table's colours about this much nearer to grey than ordinary video does."""


@dataclass(frozen=True)
class DisplayFormat:
    """How a stream's frames are shown. It is read from the first frame, so that it never changes mid-game."""

    stored_size: tuple[int, int]
    """Before it is turned, in square pixels."""
    rotation: int
    """Degrees anticlockwise."""
    white_nits: float | None
    """What counts as white, for HDR video on the PQ curve."""

    @classmethod
    def of(cls, frame: VideoFrame, pixel_aspect: float = 1.0) -> "DisplayFormat":
        """Pixels that are wider than high, or narrower, are made square by stretching: no detail is lost."""
        white = None
        if frame.color_trc == ColorTrc.SMPTE2084:
            brightest = np.percentile(frame.to_ndarray(format="bgr24")[::8, ::8], 99.5)
            white = max(HDR_WHITE_NITS, float(_nits(np.array(brightest / 255))))
        size = frame.width, frame.height
        if abs(pixel_aspect - 1) > SQUARE_WITHIN:
            stretched = frame.width * max(1, pixel_aspect), frame.height / min(1, pixel_aspect)
            size = 2 * round(stretched[0] / 2), 2 * round(stretched[1] / 2)
        return cls(size, round(frame.rotation / 90) * 90 % 360, white)

    @property
    def size(self) -> tuple[int, int]:
        return self.stored_size[::-1] if self.rotation % 180 else self.stored_size

    def upright(self, image: Image) -> Image:
        return cv2.rotate(image, TURNS[self.rotation]) if self.rotation else image


class _Scalers(threading.local):
    """Setting one up costs more than converting a frame with it, and two threads may not share one."""

    def __init__(self) -> None:
        self.resize, self.colour, self.planar = VideoReformatter(), VideoReformatter(), VideoReformatter()


_scalers = _Scalers()


class DecodedFrame(Frame):
    def __init__(self, raw: VideoFrame, t: float, index: int, look: DisplayFormat | None = None) -> None:
        self.look = look or DisplayFormat.of(raw)
        # Pixels may not be square, and browsers change resolution in mid-recording.
        fits = (raw.width, raw.height) == self.look.stored_size
        self.raw = (
            raw if fits else _scalers.resize.reformat(raw, *self.look.stored_size, interpolation="BICUBIC", threads=1)
        )
        self.t = t
        self.index = index

    @property
    def size(self) -> tuple[int, int]:
        return self.look.size

    @property
    def yuv_to_bgr(self) -> Floats:
        full_range = self.look.white_nits is not None or self._planar.color_range == ColorRange.JPEG
        return yuv_matrix(full_range, self.raw.colorspace == Colorspace.ITU709)

    @cached_property
    def bgr(self) -> Image:
        return self.converted()

    def converted(self) -> Image:
        """`bgr`, without keeping it on the frame."""
        if self.look.white_nits is None:
            return self.look.upright(_scalers.colour.reformat(self.raw, format="bgr24", threads=1).to_ndarray())
        signal = (
            np.asarray(_scalers.colour.reformat(self.raw, format="rgb48le").to_ndarray(), np.uint16)[..., ::-1] >> 6
        )
        linear = (_nits(np.arange(1024) / 1023) / self.look.white_nits).astype(np.float32)[signal]
        shown = cv2.pow(np.clip(cv2.transform(linear, BT2020_TO_BT709), 0, 1), 1 / GAMMA)
        return self.look.upright(cv2.convertScaleAbs(shown, alpha=255))

    @cached_property
    def grey(self) -> Image:
        luma = self._plane(0)
        if self.look.white_nits is not None:
            black, span = (0, 255) if self.raw.color_range == ColorRange.JPEG else (16, 219)
            light = _nits(np.clip((np.arange(256) - black) / span, 0, 1)) / self.look.white_nits
            luma = cv2.LUT(luma, np.round(255 * np.minimum(light, 1) ** (1 / GAMMA)).astype(np.uint8))
        return self.look.upright(luma)

    @cached_property
    def planes(self) -> tuple[Image, Image, Image]:
        return self.grey, self._chroma(1), self._chroma(2)

    def _chroma(self, index: int) -> Image:
        gain = 1.0 if self.look.white_nits is None else PQ_CHROMA_GAIN
        return self.look.upright(self._plane(index, gain))

    @cached_property
    def _planar(self) -> VideoFrame:
        known = self.raw.format.name in PLANAR_8_BIT | PLANAR_10_BIT
        return self.raw if known else _scalers.planar.reformat(self.raw, format="yuv420p", threads=1)

    def _plane(self, index: int, gain: float = 1.0) -> Image:
        """In eight bits, and spread about 128 by `gain`."""
        plane, deep = self._planar.planes[index], self._planar.format.name in PLANAR_10_BIT
        rows: Image = np.frombuffer(memoryview(plane), np.uint16 if deep else np.uint8).reshape(plane.height, -1)
        rows = rows[:, : plane.width]
        if not deep and gain == 1:
            return rows
        return cv2.addWeighted(rows, gain / (4 if deep else 1), rows, 0, 128 * (1 - gain), dtype=cv2.CV_8U)


def _nits(signal: Image) -> Image:
    """The light that a signal from 0 to 1 stands for (SMPTE ST 2084)."""
    root = signal ** (32 / 2523)
    return np.asarray(10_000 * (np.maximum(root - 107 / 128, 0) / (2413 / 128 - 2392 / 128 * root)) ** (8192 / 1305))
