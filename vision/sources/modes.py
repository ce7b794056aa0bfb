"""The modes that a webcam offers, and what to ask its driver for."""

import re
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import av
import av.logging

from vision.sources.frame import USUAL_HZ

SLOWEST_HZ = 14
SIZES = ((1920, 1080), (1280, 720))
"""The best for a table, and the least that is good."""
V4L2_FORMATS = {
    b"MJPG": "mjpeg",
    b"JPEG": "mjpeg",
    b"YUYV": "yuyv422",
    b"UYVY": "uyvy422",
    b"NV12": "nv12",
    b"YU12": "yuv420p",
}
ENUM_FMT, ENUM_FRAMESIZES, ENUM_FRAMEINTERVALS = 0xC0405602, 0xC02C564A, 0xC034564B
VIDEO_CAPTURE = DISCRETE = 1
DSHOW_MODE = re.compile(r"(?:vcodec|pixel_format)=(\w+)\s+min s=\S+ fps=([\d.]+) max s=(\d+)x(\d+) fps=([\d.]+)")
AVFOUNDATION_MODE = re.compile(r"(\d+)x(\d+)@\[[\d.]+ ([\d.]+)\]fps")

Options = dict[str, str]


@dataclass(frozen=True)
class Mode:
    width: int
    height: int
    rate_hz: float
    format: str | None = None

    @property
    def merit(self) -> tuple[float, ...]:
        """Enough frames, then 720p, then 30 frames a second, then 1080p. More only costs time."""
        pixels, (best, good) = self.width * self.height, (width * height for width, height in SIZES)
        rate = round(self.rate_hz)
        enough = min(rate, SLOWEST_HZ), min(pixels, good), min(rate, USUAL_HZ), min(pixels, best)
        return (*enough, -pixels, -rate, self.format == "mjpeg")


def requests(driver: str, address: str) -> list[Options]:
    """What to ask for, in order: the best modes on offer, the usual ones, and at last whatever the camera likes."""
    offered = sorted(offered_modes(driver, address), key=lambda mode: mode.merit, reverse=True)[:3]
    # USB carries 1080p30 only as Motion JPEG.
    usual = [Mode(*size, USUAL_HZ, kind) for kind in ("mjpeg", None) for size in SIZES if driver == "v4l2" or not kind]
    always = {"dshow": {"rtbufsize": "64M"}, "avfoundation": {"pixel_format": "nv12"}}.get(driver, {})
    return [always | _options(driver, mode) for mode in offered or usual] + [always]


def _options(driver: str, mode: Mode) -> Options:
    options = {"video_size": f"{mode.width}x{mode.height}", "framerate": f"{mode.rate_hz:g}"}
    if driver == "v4l2" and mode.format:
        options["input_format"] = mode.format
    elif mode.format and mode.format in av.video.format.names:  # DirectShow has no option that names a codec.
        options["pixel_format"] = mode.format
    return options


def offered_modes(driver: str, address: str) -> list[Mode]:
    """Empty if the camera does not say."""
    if driver == "v4l2":
        with suppress(OSError), Path(address).open("r+b", buffering=0) as device:
            return list(_v4l2_modes(device.fileno()))
        return []
    if driver == "dshow":
        found = DSHOW_MODE.findall(_logged(driver, address, {"list_options": "true"}))
        return [
            Mode(int(w), int(h), min(max(USUAL_HZ, float(low)), float(high)), kind) for kind, low, w, h, high in found
        ]
    # It lists its modes when asked for one that it lacks, and takes only the top rate of each, to 0.01 Hz.
    found = AVFOUNDATION_MODE.findall(_logged(driver, address, {"video_size": "2x2"}))
    return [Mode(int(width), int(height), float(rate)) for width, height, rate in found]


def _logged(driver: str, address: str, options: Options) -> str:
    av.logging.set_level(av.logging.INFO)
    try:
        with av.logging.Capture() as logs, suppress(av.FFmpegError):
            av.open(address, "r", format=driver, container_options=options).close()
    finally:
        av.logging.set_level(None)
    return "".join(message for _, _, message in logs)


def _v4l2_modes(device: int) -> Iterator[Mode]:
    """FFmpeg's own list leaves out the rates, so the kernel is asked (linux/videodev2.h)."""
    for described in _enumerated(device, ENUM_FMT, VIDEO_CAPTURE):
        code = described[11]
        if (name := V4L2_FORMATS.get(struct.pack("<I", code))) is None:
            continue
        for _, _, kind, *span in _enumerated(device, ENUM_FRAMESIZES, code):
            within = [size for size in SIZES if size[0] <= span[1] and size[1] <= span[4]] or [(span[1], span[4])]
            for width, height in [(span[0], span[1])] if kind == DISCRETE else within:
                for _, _, _, _, step, seconds, frames, *_ in _enumerated(
                    device, ENUM_FRAMEINTERVALS, code, width, height
                ):
                    rate = frames / max(seconds, 1)
                    yield Mode(width, height, rate if step == DISCRETE else min(rate, USUAL_HZ), name)


def _enumerated(device: int, request: int, *fields: int) -> Iterator[tuple[int, ...]]:
    """Each of these structures is 32-bit words, opens with its index, and has its size in the request's number."""
    if sys.platform == "win32":
        return
    import fcntl

    words = (request >> 16 & 0x3FFF) // 4
    with suppress(OSError):
        for index in count():
            asked = struct.pack(f"{words}I", index, *fields, *[0] * (words - 1 - len(fields)))
            yield struct.unpack(f"{words}I", fcntl.ioctl(device, request, asked))
