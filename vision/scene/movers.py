"""Hands and small moving things, on a table whose pieces have not been counted.

Each view is compared with the last few, for what moves, and with the settled table, for what lies on it.
"""

import math
from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.arrays import Image
from common.shapes import Box, Point
from vision.scene.hands import Hands
from vision.scene.masks import closed, dilated, filled, opened, outlines_of
from vision.scene.motion import REST_S, Stillness
from vision.scene.tones import lit_like, moved, things, tones_of, vividness
from vision.scene.top_view import TopDownView
from vision.sources.frame import Frame

PIECE_PX = 9
"""The view's scale: a piece is this wide in it."""
PIECE_AREA_PX = np.pi * PIECE_PX**2 / 4
LOOK_BACK_S = 0.09
SETTLED_S = 1.5
"""Whatever lies still this long becomes part of the table."""
LARGEST_AREAS = 3.5
"""In pieces. A blurred piece with its wall is smaller, and a hand's back larger."""
SMALLEST_AREAS, LONE_AREAS = 0.08, 0.3
MOST_BLOBS, MOST_STOPPED = 12, 3
AROUND_PX = 4 * PIECE_PX
"""How far to each side of what moves a blob is traced: enough to show that it is too large for a piece."""
UPHEAVAL_SHARE = 0.45
UPHEAVAL_CELLS, STIRRED_CELL = (12, 5), 0.02
"""Only a change of light or a knock alters that share of the view, or stirs that share of these cells."""


@dataclass(frozen=True)
class Blob:
    """Something of a piece's size that moves, and touches no hand."""

    xy: Point
    solid: bool
    """False for what may be only a shadow."""


@dataclass(frozen=True, eq=False)
class Motion:
    """One view's masks. What is in them is worked out only when it is asked for."""

    t: float
    view: TopDown
    tones: Image
    stirred: Image
    """What has changed since the view before."""
    moving: Image
    """What differs from an earlier one too, which is where a thing is now, and not where it was."""
    bodies: Image
    """What lies on the settled table."""
    altered: Image
    """The same with its shadows."""
    moved_t: Image
    """When each place last stirred."""
    previous_t: float
    hands: Image | None = None
    upheaval: bool = False
    """The whole picture changed, so the masks are empty."""

    @cached_property
    def solid_blobs(self) -> list[Blob]:
        """A piece that is the colour of the paint under it is no body. But no shadow of its size is cast by nothing, so
        it counts as solid while it is clear of all else."""
        bodies = self._places(self.bodies & dilated(self.moving, PIECE_PX), self.moving, 2 * SMALLEST_AREAS)
        return self._joined([], bodies + self._places(self.altered, self.moving, LONE_AREAS), solid=True)

    @cached_property
    def blobs(self) -> list[Blob]:
        """With those that show only by their movement."""
        return self._joined(self.solid_blobs, self._places(self.moving, self.moving, SMALLEST_AREAS), solid=False)

    @cached_property
    def stopped(self) -> list[Point]:
        """Where something of a piece's size has just come to rest, or gone from."""
        calm = self.altered & (self.moved_t <= self.t - REST_S)
        just_calm = calm & (self.moved_t > self.previous_t - REST_S)
        if np.count_nonzero(just_calm) < LONE_AREAS * PIECE_AREA_PX / 2:
            return []
        return self._places(calm, just_calm, LONE_AREAS)[:MOST_STOPPED]

    def changed_since(self, earlier: "Motion") -> list[Box]:
        """Boxes, side by side, around all that is not as it was in another view."""
        changed = opened(moved(lit_like(self.tones, earlier.tones), earlier.tones), 2)
        columns = dilated(changed.max(0, keepdims=True), 2 * PIECE_PX + 1)
        boxes = []
        for start, stop in np.flatnonzero(np.diff(columns[0], prepend=0, append=0)).reshape(-1, 2).tolist():
            left, top, width, height = cv2.boundingRect(changed[:, start:stop])
            near, far = self.view.to_mm([(start + left, top), (start + left + width, top + height)]).tolist()
            boxes.append((*near, *far))
        return boxes

    def hand_within(self, xy: Point, reach_mm: float) -> bool:
        return self.hands is not None and self._count(self.hands, xy, reach_mm) > 0

    def stirred_pieces(self, xy: Point, reach_mm: float) -> float:
        """The area that changed around a point, in pieces."""
        return self._count(self.stirred, xy, reach_mm) / PIECE_AREA_PX

    def _count(self, mask: Image, xy: Point, reach_mm: float) -> int:
        columns, rows = (
            [max(0, round((along + step - corner) * self.view.px_per_mm - 0.5)) for step in (-reach_mm, reach_mm)]
            for along, corner in zip(xy, self.view.corner_mm, strict=True)
        )
        return int(np.count_nonzero(mask[rows[0] : rows[1] + 1, columns[0] : columns[1] + 1]))

    @cached_property
    def _held(self) -> Image:
        return np.zeros_like(self.bodies) if self.hands is None else dilated(self.hands)

    def _places(self, mask: Image, moving: Image, least_areas: float) -> list[Point]:
        """The centres of the parts of a mask that are a piece's size, move, and touch no hand. The largest is first."""
        if not cv2.hasNonZero(free := cv2.subtract(cv2.bitwise_and(mask, moving), self._held)):
            return []
        rows, columns = span = _span(free, AROUND_PX)
        joined, moving, held, parts = closed(mask[span]), moving[span], self._held[span], []
        for outline in outlines_of(joined):
            left, top, width, height = cv2.boundingRect(outline)
            box = np.s_[top : top + height, left : left + width]
            if not PIECE_PX / 3 <= height < 2.5 * PIECE_PX or not moving[box].any():
                continue
            part = cv2.bitwise_and(joined[box], filled([outline - (left, top)], (height, width)))
            moments = cv2.moments(part, binaryImage=True)
            area, x, y = moments["m00"], moments["m10"], moments["m01"]
            sized = least_areas <= area / PIECE_AREA_PX < LARGEST_AREAS
            if sized and (part & moving[box]).any() and not (part & held[box]).any():
                parts.append((area, (columns.start + left + x / area, rows.start + top + y / area)))
        return [tuple(self.view.to_mm(px).tolist()) for _, px in sorted(parts, reverse=True)[:MOST_BLOBS]]

    def _joined(self, known: list[Blob], places: list[Point], solid: bool) -> list[Blob]:
        blobs = list(known)
        for xy in places:
            if all(math.dist(xy, blob.xy) > PIECE_PX / self.view.px_per_mm for blob in blobs):
                blobs.append(Blob(xy, solid))
        return blobs


class MotionDetector:
    def __init__(self, surface_mm: Point, piece_mm: float, height_mm: float, camera: Camera, first: Frame) -> None:
        """The table is seen at `height_mm`, and its pieces are `piece_mm` across."""
        self._surface_mm, self._piece_mm, self._height_mm = surface_mm, piece_mm, height_mm
        self.move_camera(camera)
        self._settle(first.t, tones_of(self._view(first)))
        self._stillness, self._hands = Stillness(), Hands()
        self.just_rested = False
        """Whether the whole table came to rest in the latest frame."""

    def _settle(self, t: float, tones: Image, keep_table: bool = False) -> None:
        """Start afresh, and take this for the bare table."""
        if not keep_table:
            self._table, self._vivid = tones.copy(), vividness(tones)
        self._recent = deque([(t, lit_like(tones, self._table))])
        self._moved_t: Image = np.full(tones[0].shape, t, np.float32)
        self._learnt_t = t

    def move_camera(self, camera: Camera) -> None:
        """The view from above stays the same, and so does all that is known of it."""
        self._view = TopDownView(self._surface_mm, self._height_mm, camera, self._piece_mm / PIECE_PX, soft=True)

    def motion(self, frame: Frame) -> Motion | None:
        """None while nothing moves, which brightness alone can tell."""
        view = self._view(frame) if self._stillness.mask is not None else None
        grey = self._view.brightness(frame) if view is None else cv2.extractChannel(view, 0)
        still_s = self._stillness.update(frame, grey)
        compared_s = self._recent[-1][0] - self._stillness.since
        self.just_rested = compared_s < REST_S <= still_s
        # Colour shows a last creep that brightness does not, so there is one more look when that too has rested.
        if still_s == 0 or self.just_rested or compared_s < 2.5 * REST_S <= still_s:
            return self._compared(frame.t, tones_of(self._view(frame) if view is None else view))
        return None

    def _compared(self, t: float, tones: Image) -> Motion:
        previous_t, previous = self._recent[-1]
        if t - self._learnt_t >= REST_S:
            self._learnt_t = t
            np.copyto(self._table, previous, where=self._moved_t < t - SETTLED_S)
        while len(self._recent) > 2 and self._recent[1][0] <= t - LOOK_BACK_S:
            self._recent.popleft()
        lit, plane = lit_like(tones, self._table), self._view.plane
        stirred, (bodies, altered) = moved(lit, previous), things(lit, self._table, self._vivid)
        moving = np.zeros_like(stirred)
        if _is_everywhere(stirred) or cv2.countNonZero(bodies) > UPHEAVAL_SHARE * bodies.size:
            # An arm that sweeps its shadow along the table stirs as much, and must not become part of it.
            self._settle(t, tones, keep_table=not _is_everywhere(bodies))
            return Motion(t, plane, tones, moving, moving, moving, moving, self._moved_t, t, upheaval=True)
        if cv2.hasNonZero(stirred):
            span = _span(stirred, AROUND_PX // 2)
            moving[span] = stirred[span] & moved(lit[:, *span], self._recent[0][1][:, *span])
            self._moved_t = self._moved_t.copy()
            np.putmask(self._moved_t, dilated(stirred, 7).view(bool), t)
        self._recent.append((t, lit))
        cover = self._hands.find(bodies * np.uint8(255), np.zeros_like(bodies))
        hands = cv2.min(cover, 1) if cv2.hasNonZero(cover) else None
        return Motion(t, plane, lit, stirred, moving, bodies, altered, self._moved_t, previous_t, hands)


def _span(mask: Image, margin_px: int) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask)
    return np.s_[
        max(0, top - margin_px) : top + height + margin_px, max(0, left - margin_px) : left + width + margin_px
    ]


def _is_everywhere(mask: Image) -> bool:
    height, width = np.floor_divide(mask.shape, UPHEAVAL_CELLS[::-1]).tolist()
    sums = cv2.integral(mask)[::height, ::width]
    cells = sums[1:, 1:] - sums[1:, :-1] - sums[:-1, 1:] + sums[:-1, :-1]
    return bool(np.count_nonzero(cells > STIRRED_CELL * width * height) > UPHEAVAL_SHARE * cells.size)
