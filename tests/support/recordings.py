"""Videos for tests: numbered frames, and footage as phones, browsers and webcams would have stored it."""

from pathlib import Path

import cv2
import numpy as np
from av.video.reformatter import ColorTrc

from tests.support.render import write_video
from vision.sources.frame import Frame

FIXTURES = Path(__file__).parents[2] / "fixtures"
DEMO_TABLE = ("--board", "puck-football", "--camera-height", "1387")
BT709_TO_BT2020 = np.array([[0.8956, 0.0880, 0.0164], [0.0114, 0.9195, 0.0691], [0.0433, 0.3293, 0.6274]])
"""On linear BGR."""


def _changed(frames, change):
    return (Frame(change(frame), frame.t) for frame in frames)


def _as_pq(frame):
    """Paper white at 203 nits, on the curve of SMPTE ST 2084."""
    light = cv2.transform(cv2.LUT(frame.bgr, ((np.arange(256) / 255) ** 2.2).astype(np.float32)), BT709_TO_BT2020)
    power = cv2.pow(light * np.float32(203 / 10_000), 1305 / 8192)
    return cv2.convertScaleAbs(
        cv2.pow((107 / 128 + 2413 / 128 * power) / (1 + 2392 / 128 * power), 2523 / 32), alpha=255
    )


def _shaken(frame):
    """A hand's sway and tremor: about 1 % of the picture, half a degree, and a little nearer and further."""
    width, height = frame.size
    x, y, turn, zoom = np.sin(frame.t * np.array([[1.9, 2.3, 1.3, 0.9], [9.7, 11.3, 7.9, 6.1]])).T @ (1, 0.2)
    move = cv2.getRotationMatrix2D((width / 2, height / 2), 0.5 * turn, 1 + 0.005 * zoom)
    move[:, 2] += np.array([x, y]) * 0.006 * width
    return cv2.warpAffine(frame.bgr, move, frame.size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


def _unevenly(frames):
    chance = np.random.default_rng(5)
    return (frame for frame in frames if frame.t == 0 or chance.random() > 0.3)


ENCODINGS = {
    "rotated.mp4": lambda path, frames: write_video(path, frames, rotation=90),
    "variable-rate.mp4": lambda path, frames: write_video(path, _unevenly(frames)),
    "hdr.mp4": lambda path, frames: write_video(
        path, _changed(frames, _as_pq), pixel_format="yuv420p10le", transfer=ColorTrc.SMPTE2084
    ),
    "mjpeg.mkv": lambda path, frames: write_video(path, frames, "mjpeg", "yuvj422p", {"qmax": "4", "qmin": "4"}),
    "browser.webm": lambda path, frames: write_video(
        path, frames, "libvpx", options={"deadline": "realtime", "cpu-used": "8", "b": "4M"}
    ),
    "15-fps.mp4": lambda path, frames: write_video(
        path, (frame for frame in frames if abs(frame.t * 15 - round(frame.t * 15)) < 0.1)
    ),
    "slow-motion.mp4": lambda path, frames: write_video(
        path, (Frame(frame.bgr, frame.t * 4) for frame in frames), metadata={"com.android.capture.fps": "30"}
    ),
    "mirrored.mp4": lambda path, frames: write_video(path, _changed(frames, lambda frame: cv2.flip(frame.bgr, 1))),
    "hand-held.mp4": lambda path, frames: write_video(path, _changed(frames, _shaken)),
}
"""Each is called with the path to write and the frames."""

BITS = 7


def numbered(index):
    """A picture that spells its index in binary, with a red corner at its top left."""
    image = np.full((96, 160, 3), 90, np.uint8)
    image[:16, :16] = (30, 30, 220)
    for bit in range(BITS):
        image[40:80, 10 + 20 * bit : 30 + 20 * bit] = 235 if index >> bit & 1 else 20
    return image


def number_on(frame):
    return sum(int(frame.grey[60, 20 + 20 * bit] > 128) << bit for bit in range(BITS))


def numbered_film(path, times=None, **how):
    times = np.arange(90) / 30 if times is None else times
    return write_video(path, (Frame(numbered(index), t) for index, t in enumerate(times)), **how)


UNEVEN_TIMES = np.concatenate([[0], np.cumsum(np.random.default_rng(3).choice([0.017, 0.033, 0.1], 99))])
