"""Painted lines that run straight across the surface, or along it."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np

from common.shapes import Point
from vision.teaching.profiles import ColourStep, changes, steps
from vision.teaching.surface import Surface

ROWS, LONGEST_ROW = 41, 30_000
"""OpenCV samples no longer row."""
PITCH_MM = 0.2
BLUR_MM = 0.35
WIDEST_LINE_MM = 16.0
FAINTEST_STEP = 2.0
"""In levels a millimetre."""
HALO_SHARE, HALO_MM = 0.3, 3.5
"""A sharpened or compressed edge has fainter copies this near it."""
SPECK_SHARE = 0.1
"""A flaw this faint within a broad line must not part its two edges."""


@dataclass(frozen=True)
class PaintedLine:
    """Its two edges, which are one where two colours meet with no line between them."""

    low: float
    high: float
    strength: float

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    @property
    def width(self) -> float:
        return self.high - self.low


@lru_cache(maxsize=4)
def lines_across(surface: Surface, axis: int, span_mm: Point) -> list[PaintedLine]:
    """In order along that axis, the lines that run for most of a span of the other."""
    offsets = np.arange(0, surface.size_mm[axis], max(PITCH_MM, surface.size_mm[axis] / LONGEST_ROW))
    xy = np.empty((ROWS, len(offsets), 2))
    xy[..., axis], xy[..., 1 - axis] = offsets, np.linspace(*span_mm, ROWS)[:, None]
    found = steps(np.median(changes(surface.colours(xy), offsets, BLUR_MM), 0), offsets)
    return _lines_among(_clear_steps([step for step in found if step.strength > FAINTEST_STEP]))


def _clear_steps(found: list[ColourStep]) -> list[ColourStep]:
    places, strengths = np.array([(step.at, step.strength) for step in found]).reshape(-1, 2).T
    gaps = np.abs(places[:, None] - places)
    shares = np.select([gaps < HALO_MM, gaps < WIDEST_LINE_MM / 2], [HALO_SHARE, SPECK_SHARE])
    return list(compress(found, strengths > (shares * strengths).max(1, initial=0)))


def _lines_among(found: list[ColourStep]) -> list[PaintedLine]:
    """A step and the next one back make a line. The clearest, narrowest pairs are taken first."""
    pairs = [
        (index, PaintedLine(low.at, high.at, min(low.strength, high.strength)))
        for index, (low, high) in enumerate(pairwise(found))
        if high.at - low.at < WIDEST_LINE_MM and low.change.sum() * high.change.sum() < 0
    ]
    lines, free = [], set(range(len(found)))
    for index, line in sorted(pairs, key=lambda pair: -pair[1].strength / (pair[1].width + 5)):
        if {index, index + 1} <= free:
            lines.append(line)
            free -= {index, index + 1}
    lines += [PaintedLine(found[index].at, found[index].at, found[index].strength) for index in free]
    return sorted(lines, key=lambda line: line.middle)


def line_near(lines: list[PaintedLine], at_mm: float, reach_mm: float) -> PaintedLine | None:
    """The clearest of those within reach, with the nearer favoured."""
    near = [line for line in lines if abs(line.middle - at_mm) < reach_mm]
    return max(near, key=lambda line: line.strength * (1.2 - abs(line.middle - at_mm) / reach_mm), default=None)


def is_unbroken(surface: Surface, line: PaintedLine) -> bool:
    """Whether a line across the surface shows nearly all the way, as the edges of a row of targets do not."""
    offsets = np.arange(line.low - 2, line.high + 2, PITCH_MM)
    xy = np.stack(np.meshgrid(offsets, np.linspace(0.03, 0.97, 2 * ROWS) * surface.size_mm[1]), -1)
    steepest = np.linalg.norm(changes(surface.colours(xy), offsets, BLUR_MM), axis=-1).max(1)
    return bool(np.quantile(steepest, 0.15) > HALO_SHARE * np.median(steepest))


@lru_cache(maxsize=2)
def ruled_lines(surface: Surface) -> list[PaintedLine]:
    """The lines that are painted right across the surface, and stand well out from its grain."""
    long, wide = surface.size_mm
    lines = lines_across(surface, 0, (0.03 * wide, 0.97 * wide))
    inland = [line for line in lines if line.width and WIDEST_LINE_MM < line.middle < long - WIDEST_LINE_MM]
    inland = [line for line in inland if is_unbroken(surface, line)]
    least = max([2 * FAINTEST_STEP, *(HALO_SHARE * line.strength for line in inland)])
    return [line for line in inland if line.strength >= least]
