"""Teaching a miniature football field: its goal lines, end lines and sidelines, and the figures' bases."""

from itertools import combinations

import numpy as np

from calibration.boards.mistakes import Mistake, Severity
from calibration.boards.models import MiniFootballBoard
from common.arrays import Floats
from common.shapes import Ink, Label, Outline, Point
from tableref.games.editor import BoardPart, Changes, Edit, Editor, Measure, PieceKind, Sheet, Sizing, length
from vision.teaching.lines import PaintedLine, lines_across
from vision.teaching.oblongs import find_oblong
from vision.teaching.piece_views import PieceView

FIVES = np.linspace(0, 1, 21)
"""Every fifth yard, from goal line to goal line."""
ON_LINE_MM = 2.0
CLEAR_SHARE = 0.3
"""Of the strength of the field's clearest lines."""
FEWEST_TENS = 7
MARGIN_SHARE = 0.2
"""A sideline lies within this share of the width from the edge."""


class MiniFootballEditor(Editor[MiniFootballBoard]):
    corner_help = "Take in the whole flat surface, up to the frame. Home's end zone belongs on the left."
    length_help = "Of the whole flat surface, from frame to frame."
    pieces_help = "Put a few bases on the field, well apart. Those with no figure on them are measured best."

    def proposal(self) -> Edit:
        long, wide = self.board.size
        across = self._clear_lines(0)
        goals = _goal_lines(across, long)
        low, high = goals or (long / 12, long * 11 / 12)
        zone = (high - low) / 10
        behind = _clearest(across, low - zone, zone / 2), _clearest(across, high + zone, zone / 2)
        along, reach = self._clear_lines(1), MARGIN_SHARE * wide / 2
        sides = _clearest(along, reach, reach - 2), _clearest(along, wide - reach, reach - 2)
        field = {
            "goal_lines": (low, high),
            "end_lines": _inner_edges(*behind, (max(low - zone, 0), min(high + zone, long))),
            "sidelines": _inner_edges(*sides, (0, wide)),
        }
        found = goals and all(sides)
        return Edit({"field": field}, "" if found else "Not all the lines show, so drag each one into place.")

    def sheets(self) -> list[Sheet]:
        field = self.board.field
        inner = "It belongs on the inner edge of the paint."
        parts = []
        for index, (team, side) in enumerate((("Home", "Top"), ("Away", "Bottom"))):
            goal, end, sideline = (f"field.{key}.{index}" for key in ("goal_lines", "end_lines", "sidelines"))
            parts += [
                self.line(goal, f"{team} goal line", 0, field.goal_lines[index], goal, span=field.sidelines),
                self.line(end, f"{team} end line", 0, field.end_lines[index], end, span=field.sidelines, help=inner),
                self.line(
                    sideline, f"{side} sideline", 1, field.sidelines[index], sideline, span=field.end_lines, help=inner
                ),
            ]
        help = "The dashed ten-yard lines follow the goal lines, and should lie on the painted ones."
        return [Sheet("Lines", "Are these the field's lines?", help, [*parts, self._yard_lines()])]

    def pieces(self) -> list[PieceKind]:
        base = self.board.base
        long, wide = np.ptp(base.outline, axis=0).tolist()
        measures = [
            Measure("Length", long, lambda mm: self._resized(mm, wide)),
            Measure("Width", wide, lambda mm: self._resized(long, mm)),
            Measure("Height", base.height, lambda mm: {"base.height": mm, "height_sigma": 0}, "Of the base alone."),
            length("The figure's height", self.board.figure.height, "figure.height", help="Standing on the field."),
        ]
        corners = ((-long / 2, -wide / 2), (long / 2, -wide / 2), (long / 2, wide / 2), (-long / 2, wide / 2))
        box, help = Outline(corners, Ink.FOCUS, closed=True), "One with no figure on it is measured best."
        return [PieceKind("base", "Base", base.height, measures, [box], self._sized, help)]

    def problems(self) -> list[Mistake]:
        painted = [line.middle for line in self._clear_lines(0)]
        met = sum(any(abs(x - at) < ON_LINE_MM for at in painted) for x in self._tens())
        doubt = f"only {met} of the 9 ten-yard lines lie on painted ones: check the goal lines, and the corners"
        unsure = met < FEWEST_TENS <= len(painted)
        return [*super().problems(), *([Mistake(doubt, Severity.WARNING)] if unsure else [])]

    def _clear_lines(self, axis: int) -> list[PaintedLine]:
        other = self.board.size[1 - axis]
        lines = lines_across(self.surface, axis, (0.15 * other, 0.85 * other))
        clear = max((line.strength for line in lines), default=0) * CLEAR_SHARE
        return [line for line in lines if line.strength > clear]

    def _tens(self) -> list[float]:
        return list(np.interp(FIVES[2:-1:2], (0, 1), self.board.field.goal_lines).tolist())

    def _yard_lines(self) -> BoardPart:
        field = self.board.field
        lines = [Outline(tuple((x, y) for y in field.sidelines), Ink.BOARD) for x in self._tens()]
        ends = zip(("Home", "Away"), field.goal_lines, field.end_lines, strict=True)
        names = [Label(((goal + end) / 2, field.sidelines[0] + 25), team, Ink.LINE) for team, goal, end in ends]
        return BoardPart("yards", "Yard lines", [*lines, *names], help="They follow the goal lines.")

    def _resized(self, long: float, wide: float) -> Changes:
        outline = np.array(self.board.base.outline)
        return {"base.outline": (outline * np.maximum((long, wide), 1) / np.ptp(outline, axis=0).clip(1)).tolist()}

    def _sized(self, view: PieceView) -> Sizing:
        box = find_oblong(view)
        return Sizing(self._resized(box.length_mm, box.width_mm), box.centre, box.angle_deg)


def _goal_lines(lines: list[PaintedLine], long: float) -> Point | None:
    """The pair, about as far from either end, between which most fifth yards fall on a line."""
    places = np.array([line.middle for line in lines])

    def misses(pair: Point) -> Floats:
        return np.asarray(np.abs(np.interp(FIVES, (0, 1), pair)[:, None] - places).min(1))

    def merit(pair: Point) -> float:
        return float((misses(pair) < ON_LINE_MM).sum() - 20 * abs(sum(pair) / long - 1))

    pairs = [pair for pair in combinations(places.tolist(), 2) if pair[0] < long / 4 and pair[1] > long * 3 / 4]
    best = max(pairs, key=merit, default=None)
    return best if best and merit(best) >= FEWEST_TENS else None


def _clearest(lines: list[PaintedLine], at_mm: float, reach_mm: float) -> list[PaintedLine]:
    near = [line for line in lines if abs(line.middle - at_mm) < reach_mm]
    return [line for line in near if line.strength > CLEAR_SHARE * max(each.strength for each in near)]


def _inner_edges(first: list[PaintedLine], second: list[PaintedLine], otherwise: Point) -> Point:
    """Whatever lies further out is the paint's other edge, or the frame's shadow."""
    return first[-1].high if first else otherwise[0], second[0].low if second else otherwise[1]
