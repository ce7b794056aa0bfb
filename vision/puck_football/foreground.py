"""Hands and small moving things, in a coarse view of the table from above."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.boards import PuckFootballBoard
from calibration.camera import Camera
from calibration.topdown import TopDown
from vision.frame import Frame
from vision.puck_football.observations import Point

PUCK_PX = 9
"""The view's scale: a puck is this wide in it."""
PUCK_AREA_PX = np.pi * PUCK_PX**2 / 4
MARGIN_DIAMETERS = 2.0
TONES = np.log(np.arange(256, dtype=np.float32) + 20)
"""On this scale a change of light adds the same to every colour. The offset quiets the noise in dark paint."""
MOVED_TONE = 0.11
TINTED_TONE, TINT_OF_SHADOW = 0.15, 0.3
"""A shadow darkens the three channels nearly alike. A thing differs between them by the first, plus that share of
its darkening."""
LIGHTER_TONE, DARKER_TONE = 0.4, 1.0
"""Beyond these it is a thing whatever its tint."""
LOOK_BACK_S = 0.09
SETTLED_S = 1.5
"""Whatever lies still this long becomes part of the table."""
HAND_AREAS = 3.5
"""In pucks. A blurred puck with its wall is smaller, and a hand's back larger."""
SMALLEST_AREAS = 0.08
UPHEAVAL_SHARE, UPHEAVAL_BLOBS = 0.45, 30
"""This much of the view differs, or this many things move at once, only when the light or the camera has changed."""


@dataclass(frozen=True)
class Blob:
    """Something of a puck's size that moves, and touches no hand."""

    xy: Point
    solid: bool
    """False for what may be only a shadow."""


@dataclass(frozen=True)
class Glimpse:
    t: float
    blobs: tuple[Blob, ...]
    hands: Image
    view: TopDown

    @cached_property
    def any_hand(self) -> bool:
        return bool(self.hands.any())

    def hand_within(self, xy: Point, reach_mm: float) -> bool:
        (left, top), (right, bottom) = (
            np.rint(self.view.to_px(np.add(xy, [[-reach_mm], [reach_mm]]))).astype(int).clip(0)
        )
        return bool(self.hands[top : bottom + 1, left : right + 1].any())


class Foreground:
    """Compares each frame with the last few, for what moves, and with the settled table, for what lies on it."""

    def __init__(self, board: PuckFootballBoard, camera: Camera, first: Frame) -> None:
        margin = MARGIN_DIAMETERS * board.puck.diameter
        size = (board.size[0] + 2 * margin, board.size[1] + 2 * margin)
        self._view = TopDown(camera, (-margin, -margin), size, PUCK_PX / board.puck.diameter, board.puck.height / 2)
        x, y = ((px + 0.5) / first.shrink - 0.5 for px in self._view.source_px)
        self._maps = cv2.convertMaps(x, y, cv2.CV_16SC2)
        self.region = _footprint(x, y, first.small.shape)
        """The part of `Frame.small` that the view covers."""
        self._recent: deque[tuple[float, Image]] = deque([(first.t, self._tones(first))])
        self._table = self._recent[0][1].copy()
        self._moved_t = np.full(x.shape, first.t)

    def glimpse(self, frame: Frame) -> Glimpse:
        tones, previous = self._tones(frame), self._recent[-1][1]
        cv2.copyTo(previous, (self._moved_t < frame.t - SETTLED_S).view(np.uint8), self._table)
        while len(self._recent) > 2 and self._recent[1][0] <= frame.t - LOOK_BACK_S:
            self._recent.popleft()
        # What differs from two earlier frames is where a thing is now, not where it was.
        stirred = _moved(tones, previous)
        moving = stirred & _moved(tones, self._recent[0][1])
        self._recent.append((frame.t, tones))
        self._moved_t[cv2.dilate(stirred, _square(7)) > 0] = frame.t
        things = _things(_difference(tones, self._table))
        hands = _hands(things)
        blobs = self._blobs(moving, things, hands)
        if cv2.countNonZero(things) > UPHEAVAL_SHARE * things.size or len(blobs) > UPHEAVAL_BLOBS:
            self._table = tones.copy()
            return Glimpse(frame.t, (), np.zeros_like(hands), self._view)
        return Glimpse(frame.t, blobs, hands, self._view)

    def _tones(self, frame: Frame) -> Image:
        return cv2.LUT(cv2.remap(frame.small_bgr, *self._maps, cv2.INTER_LINEAR), TONES)

    def _blobs(self, moving: Image, things: Image, hands: Image) -> tuple[Blob, ...]:
        """A moving thing is placed by all of its body; what only may be one, by the pixels that changed."""
        bodies = things & cv2.dilate(moving, _square(PUCK_PX))
        count, labels, stats, centres = cv2.connectedComponentsWithStats(
            cv2.morphologyEx(moving | bodies, cv2.MORPH_CLOSE, _square(3))
        )
        held = np.bincount(labels[cv2.dilate(hands, _square(3)) > 0], minlength=count)
        solid = np.bincount(labels[bodies > 0], minlength=count)
        areas = stats[:, cv2.CC_STAT_AREA] / PUCK_AREA_PX
        free = (
            (held == 0)
            & (areas >= SMALLEST_AREAS)
            & (areas < 2 * HAND_AREAS)
            & (stats[:, cv2.CC_STAT_HEIGHT] < 3 * PUCK_PX)
        )
        blobs = []
        for label in np.flatnonzero(free[1:]) + 1:
            is_solid = solid[label] >= 2 * SMALLEST_AREAS * PUCK_AREA_PX
            x, y = self._view.to_mm(
                _centre(labels, stats[label], label, bodies) if is_solid else centres[label]
            ).tolist()
            blobs.append(Blob((x, y), bool(is_solid)))
        return tuple(blobs)


def _centre(labels: Image, stats: Image, label: int, bodies: Image) -> Point:
    left, top, width, height = stats[:4]
    box = np.s_[top : top + height, left : left + width]
    rows, columns = np.nonzero((labels[box] == label) & (bodies[box] > 0))
    return left + columns.mean(), top + rows.mean()


def _footprint(x: Image, y: Image, shape: tuple[int, ...]) -> Image:
    region = np.zeros(shape, np.uint8)
    points = np.stack([x[::4, ::4], y[::4, ::4]], -1).reshape(-1, 2).clip(-1e4, 1e4).astype(np.int32)
    return cv2.fillConvexPoly(region, cv2.convexHull(points), 255)


def _square(side: int) -> Image:
    return np.ones((side, side), np.uint8)


def _difference(now: Image, before: Image) -> tuple[Image, Image]:
    """The least and the greatest change among the channels, once exposure and white balance are taken out."""
    change = cv2.subtract(now, before)
    sample = change[::9, ::9].reshape(-1, 3)
    usual = np.partition(sample, len(sample) // 2, 0)[len(sample) // 2]
    blue, green, red = (channel - shift for channel, shift in zip(cv2.split(change), usual, strict=True))
    return np.minimum(np.minimum(blue, green), red), np.maximum(np.maximum(blue, green), red)


def _moved(now: Image, before: Image) -> Image:
    least, most = _difference(now, before)
    return np.asarray(np.maximum(most, -least) > MOVED_TONE).view(np.uint8)


def _things(difference: tuple[Image, Image]) -> Image:
    least, most = difference
    tinted = most - least > TINTED_TONE + TINT_OF_SHADOW / 2 * np.abs(most + least)
    return np.asarray(tinted | (least > LIGHTER_TONE) | (most < -DARKER_TONE)).view(np.uint8)


def _hands(things: Image) -> Image:
    """Large things, with their fingers. The thin lines that a knock leaves along the paint are no hands."""
    closed = cv2.morphologyEx(things, cv2.MORPH_CLOSE, _square(3))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(closed, cv2.MORPH_OPEN, _square(3)))
    large = stats[:, cv2.CC_STAT_AREA] > HAND_AREAS * PUCK_AREA_PX
    large[0] = False
    if not large.any():
        return np.zeros_like(things)
    return np.asarray(closed & cv2.dilate(large.view(np.uint8).take(labels), _square(PUCK_PX)))
