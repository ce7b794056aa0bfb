"""Hands and small moving things, in a coarse view of the table from above."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.boards.models import PuckFootballBoard
from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from common.shapes import Point
from vision.scene.tones import Tones, lit_like, moved, things, tones_of, vividness
from vision.sources.frame import Frame

PUCK_PX = 9
"""The view's scale: a puck is this wide in it."""
PUCK_AREA_PX = np.pi * PUCK_PX**2 / 4
MARGIN_DIAMETERS = 2.0
LOOK_BACK_S = 0.09
REST_S = 0.2
SETTLED_S = 1.5
"""Whatever lies still this long becomes part of the table."""
HAND_AREAS = 3.5
"""In pucks. A blurred puck with its wall is smaller, and a hand's back larger."""
SMALLEST_AREAS, LONE_AREAS = 0.08, 0.3
MOST_BLOBS, MOST_STOPPED = 12, 3
AROUND_PX = 4 * PUCK_PX
"""How far to each side of what moves a blob is traced: enough to show that it is too large for a puck."""
UPHEAVAL_SHARE = 0.45
UPHEAVAL_CELLS, STIRRED_CELL = (12, 5), 0.02
"""Only a change of light or a knock alters that share of the view, or stirs that share of these cells."""


@dataclass(frozen=True)
class Blob:
    """Something of a puck's size that moves, and touches no hand."""

    xy: Point
    solid: bool
    """False for what may be only a shadow."""


@dataclass(frozen=True)
class Motion:
    t: float
    view: TopDown
    blobs: tuple[Blob, ...] = ()
    hands: Image | None = None
    stirred: Image | None = None
    """What has changed since the glimpse before."""
    stopped: tuple[Point, ...] = ()
    """Where something of a puck's size has just come to rest, or gone from."""
    upheaval: bool = False
    """The whole picture changed, so nothing can be told from it."""

    def hand_within(self, xy: Point, reach_mm: float) -> bool:
        return self._area_px(self.hands, xy, reach_mm) > 0

    def stirred_pucks(self, xy: Point, reach_mm: float) -> float:
        """The area that changed around a point, in pucks."""
        return self._area_px(self.stirred, xy, reach_mm) / PUCK_AREA_PX

    def _area_px(self, mask: Image | None, xy: Point, reach_mm: float) -> int:
        if mask is None:
            return 0
        corners = np.rint(self.view.to_px(np.add(xy, [[-reach_mm], [reach_mm]]))).astype(int).clip(0)
        (left, top), (right, bottom) = corners
        return int(np.count_nonzero(mask[top : bottom + 1, left : right + 1]))


class MotionDetector:
    """Compares each frame with the last few, for what moves, and with the settled table, for what lies on it."""

    def __init__(self, board: PuckFootballBoard, camera: Camera, first: Frame) -> None:
        self._board = board
        self.move_camera(camera, first)
        self._settle(first)

    def move_camera(self, camera: Camera, frame: Frame) -> None:
        """The view from above stays the same, and so does all that is known of it."""
        puck, margin = self._board.puck, MARGIN_DIAMETERS * self._board.puck.diameter
        size = (self._board.size[0] + 2 * margin, self._board.size[1] + 2 * margin)
        self._view = TopDown(camera, (-margin, -margin), size, PUCK_PX / puck.diameter, puck.height / 2)
        x, y = ((px + 0.5) / frame.shrink - 0.5 for px in self._view.source_px)
        self._maps = cv2.convertMaps(x, y, cv2.CV_16SC2)
        self.region = _footprint(x, y, frame.small.shape)
        """The part of `Frame.small` that the view covers."""

    def motion(self, frame: Frame) -> Motion:
        previous_t, previous = self._recent[-1]
        settled = (self._moved_t < frame.t - SETTLED_S).view(np.uint8)
        for channel, kept in zip(previous, self._table, strict=True):
            cv2.copyTo(channel, settled, kept)
        while len(self._recent) > 2 and self._recent[1][0] <= frame.t - LOOK_BACK_S:
            self._recent.popleft()
        tones = lit_like(self._tones(frame), self._table)
        stirred, (bodies, altered) = moved(tones, previous), things(tones, self._table, self._vivid)
        if _is_upheaval(stirred, bodies):
            self._settle(frame)
            return Motion(frame.t, self._view, upheaval=True)
        # What differs from two earlier frames is where a thing is now, not where it was.
        moving = stirred & moved(tones, self._recent[0][1])
        self._recent.append((frame.t, tones))
        np.putmask(self._moved_t, cv2.dilate(stirred, _square(7)).view(bool), frame.t)
        hands = _hands(bodies)
        stopped = self._stopped(altered, hands, previous_t, frame.t)
        return Motion(frame.t, self._view, self._blobs(moving, bodies, altered, hands), hands, stirred, stopped)

    def _stopped(self, altered: Image, hands: Image | None, previous_t: float, t: float) -> tuple[Point, ...]:
        calm = altered & (self._moved_t <= t - REST_S).view(np.uint8)
        just_calm = calm & (self._moved_t > previous_t - REST_S).view(np.uint8)
        if np.count_nonzero(just_calm) < LONE_AREAS * PUCK_AREA_PX / 2:
            return ()
        held = None if hands is None else cv2.dilate(hands, _square(3))
        places = self._view.to_mm(_places_px(calm, just_calm, held, LONE_AREAS)[:MOST_STOPPED]).tolist()
        return tuple((x, y) for x, y in places)

    def _settle(self, frame: Frame) -> None:
        """Take this frame for the bare table."""
        tones = self._tones(frame)
        self._recent = deque([(frame.t, tones)])
        self._table = tuple(channel.copy() for channel in tones)
        self._vivid = vividness(tones)
        self._moved_t = np.full(tones[0].shape, frame.t, np.float32)

    def _tones(self, frame: Frame) -> Tones:
        return tones_of(cv2.remap(frame.small_bgr, *self._maps, cv2.INTER_LINEAR))

    def _blobs(self, moving: Image, bodies: Image, altered: Image, hands: Image | None) -> tuple[Blob, ...]:
        """A puck that is the colour of the paint under it is no body. But no shadow of its size is cast by nothing, so
        it counts as solid while it is clear of all else; and failing that it still shows by its movement."""
        left, _, width, _ = cv2.boundingRect(moving)
        if not width:
            return ()
        left, right = max(0, left - AROUND_PX), left + width + AROUND_PX
        moving, bodies, altered = (mask[:, left:right] for mask in (moving, bodies, altered))
        held = None if hands is None else cv2.dilate(hands[:, left:right], _square(3))
        apart_mm = PUCK_PX / self._view.px_per_mm
        blobs: list[Blob] = []
        for mask, least_areas, solid in (
            (bodies & cv2.dilate(moving, _square(PUCK_PX)), 2 * SMALLEST_AREAS, True),
            (altered, LONE_AREAS, True),
            (moving, SMALLEST_AREAS, False),
        ):
            for x, y in self._view.to_mm(np.add(_places_px(mask, moving, held, least_areas), (left, 0))).tolist():
                if all(math.dist((x, y), blob.xy) > apart_mm for blob in blobs):
                    blobs.append(Blob((x, y), solid))
        return tuple(blobs)


def _places_px(mask: Image, moving: Image, held: Image | None, least_areas: float) -> Floats:
    """The centres of the parts of a mask that are a puck's size, move, and touch no hand."""
    shifting = cv2.bitwise_and(mask, moving)
    if not cv2.hasNonZero(shifting if held is None else cv2.subtract(shifting, held)):
        return np.empty((0, 2))
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _square(3))
    count, labels, stats, centres = cv2.connectedComponentsWithStats(closed, ltype=cv2.CV_16U)
    areas = stats[:, cv2.CC_STAT_AREA] / PUCK_AREA_PX
    free = (areas >= least_areas) & (areas < HAND_AREAS) & (stats[:, cv2.CC_STAT_HEIGHT] < 2.5 * PUCK_PX)
    if free.any():
        free &= np.bincount(labels[moving.view(bool)], minlength=count) > 0
        if held is not None:
            free[labels[held.view(bool)]] = False
    return np.asarray(centres[sorted(np.flatnonzero(free), key=lambda label: -areas[label])[:MOST_BLOBS]])


def _footprint(x: Image, y: Image, shape: tuple[int, ...]) -> Image:
    region = np.zeros(shape, np.uint8)
    points = np.stack([x[::4, ::4], y[::4, ::4]], -1).reshape(-1, 2).clip(-1e4, 1e4).astype(np.int32)
    return cv2.fillConvexPoly(region, cv2.convexHull(points), 255)


def _square(side: int) -> Image:
    return np.ones((side, side), np.uint8)


def _is_upheaval(stirred: Image, bodies: Image) -> bool:
    cells = cv2.resize(stirred * np.uint8(255), UPHEAVAL_CELLS, interpolation=cv2.INTER_AREA)
    return bool(max((cells > 255 * STIRRED_CELL).mean(), cv2.countNonZero(bodies) / bodies.size) > UPHEAVAL_SHARE)


def _hands(bodies: Image) -> Image | None:
    """Large things, with their fingers. Skin matches wood and some paints, so a hand comes in pieces."""
    if cv2.countNonZero(bodies) < HAND_AREAS * PUCK_AREA_PX / 2:
        return None
    left, _, width, _ = cv2.boundingRect(bodies)
    span = np.s_[:, max(0, left - PUCK_PX) : left + width + PUCK_PX]
    closed = cv2.morphologyEx(bodies[span], cv2.MORPH_CLOSE, _square(5))
    opened = cv2.morphologyEx(closed, cv2.MORPH_OPEN, _square(3))
    outlines = cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    large = [
        each for each in outlines if cv2.contourArea(each) + cv2.arcLength(each, True) / 2 > HAND_AREAS * PUCK_AREA_PX
    ]
    if not large:
        return None
    hands = np.zeros_like(bodies)
    palms = cv2.drawContours(np.zeros_like(closed), large, -1, 1, cv2.FILLED)
    hands[span] = cv2.bitwise_and(closed, cv2.dilate(palms, _square(PUCK_PX)))
    return hands
