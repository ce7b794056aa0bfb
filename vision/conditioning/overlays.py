"""Stopping a clock that the camera prints on its picture, whose digits would pass for a piece that never rests."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from common.arrays import Image
from common.shapes import Point
from vision.conditioning.corrected import CorrectedFrame
from vision.sources.frame import Frame

INKS = ((205, 255), (0, 45))
"""Most printed text is pure white or pure black, less what compression takes from thin strokes."""
SMALLEST_GLYPH_PX, TALLEST_GLYPH_SHARE = 8, 1 / 12
FULLEST_GLYPH = 0.72
"""A disc or a pip fills more of its box."""
FEWEST_GLYPHS = 4
WORD_GAP_HEIGHTS = 2.0
TICK_LEVELS, CROSSING_LEVELS = 50, 30
SEARCH_EVERY_S = 30.0
CLEAR_S = 1.5
"""For this long after something crossed a line, a change inside it may be that thing."""
KEPT_GLYPHS = 0.7
"""A tick leaves at least this share of a line legible: some pairs of digits touch."""
MOST_LINES = 6
TICK_S, TICK_SLACK_S = 1.0, 0.15


@dataclass(frozen=True)
class TextLine:
    """Glyphs of one height, on one row of pixels. Print on a table never lies so exactly along the picture."""

    ink: tuple[int, int]
    top: int
    bottom: int
    spans: tuple[tuple[int, int], ...]

    @property
    def is_lettering(self) -> bool:
        """Hash marks line up too, but are all thin, and far apart."""
        height = self.bottom - self.top
        wide = sum(3 * (right - left) >= height for left, right in self.spans)
        close = sum(2 * (after[0] - before[1]) < height for before, after in pairwise(self.spans))
        return len(self.spans) >= FEWEST_GLYPHS and min(wide, close) >= FEWEST_GLYPHS / 2

    def overlaps(self, other: "TextLine") -> bool:
        across = self.spans[0][0] < other.spans[-1][1] and other.spans[0][0] < self.spans[-1][1]
        return across and self.top < other.bottom and other.top < self.bottom

    @property
    def margin(self) -> int:
        """Room for an outline or a drop shadow."""
        return max(2, (self.bottom - self.top) // 5)

    @property
    def window(self) -> tuple[slice, slice]:
        reach = 2 * self.margin
        return (
            slice(max(0, self.top - reach), self.bottom + reach),
            slice(max(0, self.spans[0][0] - reach), self.spans[-1][1] + reach),
        )


@dataclass(frozen=True)
class OverlayPatch:
    """A digit as it was before it first changed."""

    box: tuple[int, int, int, int]
    pictures: tuple[Image, ...]
    """Cut from Y, U, V and BGR."""


class ClockFilter:
    """Text is left in the picture, as a watermark is. A digit that ticks is pasted over with its old self for good."""

    def __init__(self, on_board: Callable[[Point], bool]) -> None:
        self._on_board = on_board
        self._ticked_t: dict[TextLine, list[float]] = {}
        self.note: str | None = None
        self.crossed_t: dict[Point, float] = {}
        """When something last moved under each clock, by pixels along it."""
        self._lines: dict[TextLine, Image] = {}
        """Each with its window as it was first seen."""
        self._disturbed_t: dict[TextLine, float] = {}
        self._searched_t = -math.inf
        self._filmed: Frame | None = None
        self._patches: tuple[OverlayPatch, ...] = ()

    def feed(self, frame: Frame) -> list[Frame]:
        before, self._filmed, tallest_px = self._filmed, frame, min(frame.size) * TALLEST_GLYPH_SHARE
        if abs(frame.t - self._searched_t) >= SEARCH_EVERY_S:
            self._searched_t = frame.t
            self._adopt((line for ink in INKS for line in text_lines(frame.grey, ink, tallest_px)), frame)
        if before:
            for line in self._lines:
                self._follow(line, frame, before)
        if self._patches:
            self.note = "a clock is printed on the picture, and hides any piece under it; turn it off in the camera"
        return [PatchedFrame(frame, self._patches) if self._patches else frame]

    def flush(self) -> list[Frame]:
        return []

    def _adopt(self, found: Iterable[TextLine], frame: Frame) -> None:
        """Of lines on the same rows the longest is kept: the others are its outline, or a part of it."""
        kept: dict[TextLine, Image] = {}
        for line in sorted((*self._lines, *found), key=lambda line: -len(line.spans)):
            if len(kept) < MOST_LINES and not any(line.overlaps(other) for other in kept):
                kept[line] = self._lines.get(line, frame.grey[line.window].copy())
        self._lines, self._disturbed_t = kept, {line: self._disturbed_t.get(line, -math.inf) for line in kept}

    def _follow(self, line: TextLine, frame: Frame, before: Frame) -> None:
        rows, columns = line.window
        changed = cv2.absdiff(frame.grey[rows, columns], before.grey[rows, columns])
        if cv2.minMaxLoc(changed)[1] <= CROSSING_LEVELS:
            return
        top, bottom = max(0, line.top - line.margin), line.bottom + line.margin
        stopped = [patch.box for patch in self._patches if abs(patch.box[1] - top) <= line.margin]
        # Eroded, since the edge of a box behind the text shifts by a pixel as the digits change.
        border = cv2.erode(changed, np.ones((3, 3), np.uint8), borderValue=(0,)) > CROSSING_LEVELS
        border[top - rows.start : bottom - rows.start, 2:-2] = False
        if border.sum() > line.margin:
            self._disturbed_t[line] = frame.t
            along = ((x, line.top) for x in (columns.start, (columns.start + columns.stop) // 2, columns.stop))
            self.crossed_t |= dict.fromkeys(along if stopped else (), frame.t)
        elif stopped or (
            frame.t - self._disturbed_t[line] > CLEAR_S
            and _has_new_strokes(line, frame.grey[rows, columns], self._lines[line])
        ):
            for left, _, right, _ in stopped:
                changed[:, max(0, left - columns.start) : max(0, right - columns.start)] = 0
            ticked = _ticked(line, changed > TICK_LEVELS, frame)
            if ticked and (stopped or self._is_a_clock(line, frame.t)):
                for left, right in ticked:
                    self._stop((max(0, left - line.margin), top, right + line.margin, bottom), before)

    def _is_a_clock(self, line: TextLine, t: float) -> bool:
        """On the board, a piece of the ink's colour can pass for one tick. So it takes two, a second apart."""
        if not any(self._on_board((x, line.top)) for span in line.spans for x in span):
            return True
        recent = [then for then in self._ticked_t.get(line, ()) if t - then < TICK_S + TICK_SLACK_S]
        self._ticked_t = {other: self._ticked_t.get(other, []) for other in self._lines} | {line: [*recent, t]}
        return any(t - then > TICK_S - TICK_SLACK_S for then in recent)

    def _stop(self, box: tuple[int, int, int, int], before: Frame) -> None:
        shown = PatchedFrame(before, self._patches)
        pictures = tuple(_cut(each, box, before.size).copy() for each in (*shown.planes, shown.bgr))
        self._patches += (OverlayPatch(box, pictures),)


class PatchedFrame(CorrectedFrame):
    def __init__(self, filmed: Frame, patches: tuple[OverlayPatch, ...]) -> None:
        super().__init__(filmed)
        self._patches = patches

    def corrected_bgr(self) -> Image:
        return self._pasted(self.filmed.bgr, 3)

    def corrected_plane(self, index: int) -> Image:
        return self._pasted(self.filmed.planes[index], index)

    def _pasted(self, picture: Image, index: int) -> Image:
        picture = picture.copy()
        for patch in self._patches:
            _cut(picture, patch.box, self.size)[:] = patch.pictures[index]
        return picture


def text_lines(grey: Image, ink: tuple[int, int], tallest_px: float) -> list[TextLine]:
    inked = cv2.inRange(grey, np.array(ink[0]), np.array(ink[1]))
    contours, nesting = cv2.findContours(inked, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outlines = (contours[index] for index in np.flatnonzero(nesting[0, :, 3] < 0).tolist()) if contours else ()
    rows: list[TextLine] = []
    for left, top, across, down in sorted(map(cv2.boundingRect, outlines), key=lambda box: box[0]):
        if not (SMALLEST_GLYPH_PX <= down <= tallest_px and across < down):
            continue
        if 3 * across >= down and cv2.mean(inked[top : top + down, left : left + across])[0] > 255 * FULLEST_GLYPH:
            continue
        span = (left, left + across)
        for number, row in enumerate(rows):
            level = abs(top - row.top) <= 1 and abs(top + down - row.bottom) <= 1
            if level and left - row.spans[-1][1] <= WORD_GAP_HEIGHTS * down:
                rows[number] = TextLine(ink, row.top, row.bottom, (*row.spans, span))
                break
        else:
            rows.append(TextLine(ink, top, top + down, (span,)))
    return [row for row in rows if row.is_lettering]


def _has_new_strokes(line: TextLine, now: Image, first: Image) -> bool:
    """A piece that slides over print only hides and bares it. A new digit has ink where there was none."""
    inked = cv2.inRange(now, np.array(line.ink[0]), np.array(line.ink[1])) > 0
    return bool((inked & (cv2.absdiff(now, first) > TICK_LEVELS)).sum() >= line.margin)


def _ticked(line: TextLine, changed: Image, frame: Frame) -> list[tuple[int, int]]:
    """The runs of columns in which glyphs have just turned into others."""
    rows, columns = line.window
    if changed.sum() < line.margin:
        return []
    reread = text_lines(frame.grey[rows, columns], line.ink, line.bottom - line.top + 2)
    if sum(len(each.spans) for each in reread) < KEPT_GLYPHS * len(line.spans):
        return []
    ticking = np.convolve(changed.any(axis=0), np.ones(line.margin), "same") > 0
    ends = np.flatnonzero(np.diff(ticking, prepend=False, append=False)) + columns.start
    return list(zip(ends[::2].tolist(), ends[1::2].tolist(), strict=True))


def _cut(picture: Image, box: tuple[int, int, int, int], size: tuple[int, int]) -> Image:
    """The part of a plane, at whatever resolution, that a box of the frame covers."""
    left, right = (x * picture.shape[1] // size[0] for x in box[::2])
    top, bottom = (y * picture.shape[0] // size[1] for y in box[1::2])
    return picture[top:bottom, left:right]
