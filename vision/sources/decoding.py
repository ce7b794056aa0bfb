"""Decoding packets that arrive live, and putting their times on our clock."""

import math
from fractions import Fraction
from functools import partial
from typing import Any

import av

from vision.sources.decoded import DecodedFrame, DisplayFormat
from vision.sources.frame import MAX_PIXELS

TICK = Fraction(1, 1_000_000)
DRIFT = 0.001
"""How much slower than ours a camera's clock may run."""
JUMP_SECONDS = 5.0
RENEW_PACKETS = 300
"""A decoder keeps as many frames' memory as were ever in use at once, which after one slow moment is 100 MB."""
FORMAT_NAMES = {"mjpeg": "Motion JPEG", "rawvideo": "uncompressed", "h264": "H.264", "hevc": "H.265"}


class LiveDecoder:
    """The first picture fixes the size. Until `Stamper` has seen it, a frame's `t` is the camera's own, or NaN."""

    def __init__(
        self, codec: str, extradata: bytes = b"", aspect: float = 1.0, look: DisplayFormat | None = None, **raw: Any
    ) -> None:
        """`raw` has the `width`, `height` and `pix_fmt` that uncompressed packets cannot tell."""
        self._open = partial(_context, codec, extradata, raw)
        context = self._open()
        self.format = FORMAT_NAMES.get(codec, codec.upper())
        self.independent: bool = context.codec.intra_only
        """Whether a packet can be left out with no harm to the next."""
        self.damaged = 0
        self.look, self._context, self._aspect = look, context, aspect
        self._packets = 0

    def decode(self, packet: "av.Packet[Any]", own_t: float | None) -> list[DecodedFrame]:
        self._packets += 1
        if self.independent and self._packets % RENEW_PACKETS == 0:
            self._context = self._open()
        packet.pts = None if own_t is None else round(own_t / TICK)
        try:
            pictures = self._context.decode(packet)
        except av.FFmpegError:
            self.damaged += 1
            return []
        if pictures and self.look is None:
            self.look = DisplayFormat.of(pictures[0], self._aspect)
        return [
            DecodedFrame(raw, math.nan if raw.pts is None else float(raw.pts * TICK), 0, self.look) for raw in pictures
        ]


def _context(codec: str, extradata: bytes, raw: dict[str, Any]) -> av.VideoCodecContext:
    context = av.CodecContext.create(codec, "r")
    assert isinstance(context, av.VideoCodecContext)
    context.options = {"max_pixels": str(MAX_PIXELS)}
    context.extradata = extradata or None
    for name, value in raw.items():
        setattr(context, name, value)
    return context


class Stamper:
    """Puts a camera's timestamps on our clock, taking the quickest delivery so far as instant."""

    def __init__(self) -> None:
        self._offset: float | None = None
        self._last = 0.0

    def stamp(self, own: float, arrived: float) -> float:
        """`own` is NaN from a camera that has no clock."""
        stamp = arrived
        if not math.isnan(own):
            if self._offset is not None and arrived - (own + self._offset) < JUMP_SECONDS:
                stamp = min(arrived, own + self._offset + DRIFT * max(0.0, arrived - self._last))
            self._offset = stamp - own
        self._last = max(stamp, self._last + 1e-3)
        return self._last
