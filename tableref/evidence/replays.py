"""One play shown again: the real frames with its path, then closing in on what decided it."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from calibration.camera.model import Camera
from common.arrays import Image
from common.shapes import CloseUp, Exhibit, Ink, Label, Outline, Point, Shape
from tableref.evidence.drawing import WHITE, scale_bar, tag
from tableref.evidence.zoom import Size, Viewport
from vision.sources.frame import Frame

LEAD_S = 0.4
LONGEST_PLAY_S = 8.0
"""Of a longer one, only the end is shown."""
SLOWEST_SPEED = 0.4
SLOW_MOTION_S = 4.0
"""A play is slowed until it takes this long, or goes at the slowest speed."""
PAUSE_S, REST_S, MOVE_S, HOLD_S = 0.6, 1.4, 1.2, 2.4
SAME_FRAME_S = 0.002
MOST_CLOSE_UPS = 2


class Footage(Protocol):
    @property
    def times(self) -> Sequence[float]:
        """Of each frame, in the source."""

    def frame(self, index: int) -> Frame: ...


@dataclass(frozen=True)
class FilmedPlay:
    """Times are the source's."""

    exhibit: Exhibit
    camera: Camera | None
    board_mm: Point | None
    began: float
    ended: float
    frame_t: float
    """Of the frame that the exhibit was measured on."""

    @property
    def shown(self) -> tuple[float, float]:
        end = self.frame_t if self.began < self.frame_t < self.ended else self.ended
        return max(0.0, self.began - LEAD_S, end - LONGEST_PLAY_S), end

    @property
    def span(self) -> tuple[float, float]:
        """Every frame that a replay may need lies within it."""
        moments = [self.frame_t, *(view.frame_t for view in self.deciding if view.frame_t is not None)]
        return min(self.shown[0], *moments), max(self.ended, *moments)

    @property
    def deciding(self) -> Sequence[CloseUp]:
        """The close-up that has a margin drawn on it; or with none such, each in turn."""
        views = self.exhibit.close_ups
        return [view for view in views if view.shapes][:1] or views[:MOST_CLOSE_UPS]

    def seconds(self, closely: bool) -> tuple[float, float]:
        """How long a replay's play takes, and how long the whole of it."""
        real_s = self.shown[1] - self.shown[0]
        play_s = min(real_s / SLOWEST_SPEED, max(real_s, SLOW_MOTION_S)) if closely else real_s
        views = len(self.deciding) if closely else 0
        return play_s, play_s + (PAUSE_S + views * (MOVE_S + HOLD_S) if views else REST_S)


class Replay:
    """Any moment of it can be asked for, by one thread at a time. Unless `closely`, it is the play at its own speed."""

    def __init__(self, play: FilmedPlay, footage: Footage, size: Size, closely: bool = True) -> None:
        self.play, self.footage = play, footage
        self.play_s, self.seconds = play.seconds(closely)
        self._views = play.deciding if closely else ()
        self._whole = Viewport.whole(footage.frame(self.index_at(play.shown[0])).size, play.camera, play.board_mm, size)
        self._close = [self._whole.close_on(view) for view in play.deciding]
        self._source: tuple[int, Image] | None = None
        self._drawn: tuple[object, Image] | None = None

    def index_at(self, t: float) -> int:
        return max(0, bisect_right(self.footage.times, t + SAME_FRAME_S) - 1)

    @property
    def deciding_index(self) -> int:
        return self._index_of(self.play.deciding[-1]) if self.play.deciding else self.index_at(self.play.frame_t)

    def picture(self, s: float) -> Image:
        """That many seconds into the replay. While nothing changes it is the same array: do not draw on it."""
        start, end = self.play.shown
        if s < self.play_s:
            index = self.index_at(start + (end - start) * s / self.play_s)
            return self._cached(index, partial(self.step, index))
        if not self._views or s < self.play_s + PAUSE_S:
            return self._cached("rest", lambda: self._whole.render(self._image(self.index_at(end)), self._all_shapes))
        since_s = s - self.play_s - PAUSE_S
        number = min(math.floor(since_s / (MOVE_S + HOLD_S)), len(self._views) - 1)
        progress = min(1.0, (since_s - number * (MOVE_S + HOLD_S)) / MOVE_S)
        return self._cached((number, progress), partial(self._closing_in, number, progress))

    def step(self, index: int, close: bool = False) -> Image:
        """One frame with the path and the lines; the measured pieces too, on the frame that they were measured on."""
        measured = index == self.index_at(self.play.frame_t)
        if close and self._close:
            view = self.play.deciding[-1]
            if index == self.deciding_index:
                return self._close_up(view, self._close[-1])
            lines = [shape for shape in self._all_shapes if shape.ink is Ink.LINE and not isinstance(shape, Label)]
            return self._close[-1].render(self._image(index), lines)
        shapes = self._all_shapes if measured else list(filter(_is_path_or_line, self._all_shapes))
        return self._whole.render(self._image(index), shapes)

    @property
    def _all_shapes(self) -> Sequence[Shape]:
        return self.play.exhibit.shapes

    def _closing_in(self, number: int, progress: float) -> Image:
        view, close = self._views[number], self._close[number]
        if progress == 1:
            return self._close_up(view, close)
        viewport = (self._close[number - 1] if number else self._whole).toward(close, progress)
        return viewport.render(self._image(self._index_of(view)), _lines(self._all_shapes))

    def _close_up(self, view: CloseUp, viewport: Viewport) -> Image:
        image = viewport.render(self._image(self._index_of(view)), [*_lines(self._all_shapes), *view.shapes])
        if self.play.camera:
            scale_bar(image, min(viewport.size) / (2 * view.reach))
        if view.caption:
            tag(image, view.caption, (0, 0), WHITE, min(viewport.size) // 28)
        return image

    def _index_of(self, view: CloseUp) -> int:
        return self.index_at(self.play.frame_t if view.frame_t is None else view.frame_t)

    def _image(self, index: int) -> Image:
        if self._source is None or self._source[0] != index:
            self._source = index, self.footage.frame(index).bgr
        return self._source[1]

    def _cached(self, key: object, draw: Callable[[], Image]) -> Image:
        if self._drawn is None or self._drawn[0] != key:
            self._drawn = key, draw()
        return self._drawn[1]


def _lines(shapes: Sequence[Shape]) -> list[Shape]:
    return [shape for shape in shapes if not isinstance(shape, Label)]


def _is_path_or_line(shape: Shape) -> bool:
    is_track = isinstance(shape, Outline) and not shape.closed and len(shape.points) > 2
    return is_track or shape.ink is Ink.LINE
