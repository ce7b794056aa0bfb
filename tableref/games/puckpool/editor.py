"""Teaching a PuckPool board: its pockets, drivelines and dots, and its pieces."""

import math
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from calibration.boards.mistakes import Mistake, Severity
from calibration.boards.models import PuckPoolBoard
from calibration.locate.carrom import calibrate_carrom
from calibration.table import Table
from common.arrays import Floats, Image
from common.errors import CalibrationError
from common.shapes import Circle, Ink, Outline, Point
from tableref.games.editor import BoardPart, Changes, Edit, Editor, Grip, PieceKind, Sheet, changed, disc_piece, length
from vision.observation import SIDES
from vision.puckpool.drivelines import Seat
from vision.teaching.lines import PaintedLine, line_near, lines_across
from vision.teaching.outlines import circle_near
from vision.teaching.regions import circle
from vision.teaching.straighten import UNIT_CORNERS
from vision.teaching.surface import Surface

SEARCH_PX = 900
LINE_REACH_MM = 8.0
CIRCLE_REACHES_MM = (6.0, 3.0)
BACK_LINE_SHARES = (0.07, 0.22)
MOST_SLIP_MM = 5.0
"""As much as a frame can hide, or its shaded wall add."""
UNEVEN_MM = 3.0
"""Drivelines that differ by more than this from side to side show that a corner was misplaced."""
CORNER_NAMES = ("Top left", "Top right", "Bottom right", "Bottom left")

Carry = Callable[[Point], Point]


class PuckPoolEditor(Editor[PuckPoolBoard]):
    corner_help = "Each belongs behind its pocket, where the inner sides of the frame would meet."
    length_help = "Of one side, from frame to frame."
    pieces_help = "Put the striker and a few pucks on plain parts of the board, well apart."

    @classmethod
    def corners(cls, bgr: Image) -> Floats:
        with suppress(CalibrationError):
            table = calibrate_carrom(bgr)
            return table.camera.project(UNIT_CORNERS * table.board.size)
        return super().corners(bgr)

    @classmethod
    def slips(cls, surface: Surface) -> Floats | None:
        """The back lines lie equally far from all four sides, and show better than the foot of a shaded frame."""
        near, far = np.multiply(BACK_LINE_SHARES, min(surface.size_mm))
        sides = [[line for line in lines if near < line.middle < far] for lines in _lines_by_side(surface)]
        if not all(sides):
            return None
        depths = np.array([max(lines, key=lambda line: line.strength * line.width).middle for lines in sides])
        slips = depths - np.median(depths)
        return slips.reshape(2, 2) * (1, -1) if np.abs(slips).max() < MOST_SLIP_MM else None

    def proposal(self) -> Edit:
        """As a carrom board is found, and then to a fraction of a millimetre."""
        scale = SEARCH_PX / max(self.board.size)
        try:
            table: Table[PuckPoolBoard] = calibrate_carrom(self.surface.at_scale(scale))
        except CalibrationError:
            usual = changed(self.board, {"size": (2 * np.mean(self.board.pockets.centres, 0)).tolist()})
            across, down = np.divide(self.board.size, usual.size).tolist()
            changes = self._measured(usual, lambda xy: (xy[0] * across, xy[1] * down))
            return Edit(changes, "The pockets do not show, so drag each part into place.")
        return Edit(self._measured(table.board, lambda xy: tuple((table.camera.project(xy) + 0.5) / scale)))

    def sheets(self) -> list[Sheet]:
        parts = [
            *(self._pocket(index) for index in range(4)),
            self._driveline("back", "Back driveline"),
            self._driveline("front", "Front driveline"),
            self._dots(
                "red_dot",
                "Red dots",
                "The striker must stay clear of them. If the board has none, put them just beyond the circles.",
            ),
            self._dots(
                "blue_dot", "Blue dots", "On a carrom board, these are the circles at the ends of the base lines."
            ),
        ]
        help = "All four sides are alike, so moving one line or dot moves them all."
        return [Sheet("Marks", "Are these the pockets, drivelines and dots?", help, parts)]

    def pieces(self) -> list[PieceKind]:
        return [
            disc_piece("striker", "Striker", self.board.striker),
            disc_piece("puck", "Puck", self.board.puck, marker=True),
        ]

    def problems(self) -> list[Mistake]:
        depths = [line.middle for line in self._painted(self.board.drivelines.back)]
        spread = max(depths, default=0) - min(depths, default=0)
        uneven = f"the back drivelines differ by {spread:.0f} mm from side to side: check the corners and the size"
        return [*super().problems(), *([Mistake(uneven, Severity.WARNING)] if spread > UNEVEN_MM else [])]

    def _measured(self, rough: PuckPoolBoard, carry: Carry) -> Changes:
        """The marks on this surface, given roughly by another board and how its points lie here."""
        pairs = [(Seat(rough, side), Seat(self.board, side)) for side in SIDES]
        scale = math.dist(carry((0, 0)), carry(rough.size)) / math.hypot(*rough.size)
        pockets = [self._circle(carry(centre), scale * rough.pockets.diameter) for centre in rough.pockets.centres]
        changes: Changes = {
            "pockets.centres": [pocket.centre for pocket in pockets],
            "pockets.diameter": 2 * _median([pocket.radius for pocket in pockets]),
        }
        marks = rough.drivelines
        for key in ("back", "front"):
            depth = _median([here.depth(carry(it.point(it.width / 2, getattr(marks, key)))) for it, here in pairs])
            lines = self._painted(depth)
            changes[f"drivelines.{key}"] = _median([line.middle for line in lines] or [depth])
            changes[f"drivelines.{key}_width"] = max(_median([line.width for line in lines] or [0]), 1.0)
        for key in ("red_dot", "blue_dot"):
            dots = [
                (here, self._circle(carry(centre), scale * marks.dot_diameter))
                for it, here in pairs
                for centre in _dot_centres(it, getattr(marks, key))
            ]
            changes[f"drivelines.{key}"] = _median([_from_side(here, dot.centre) for here, dot in dots])
            changes["drivelines.dot_diameter"] = 2 * _median([dot.radius for _, dot in dots])
        return changes

    def _circle(self, centre: Point, diameter: float) -> Circle:
        found = circle(centre, diameter / 2)
        for reach_mm in CIRCLE_REACHES_MM:
            found = circle_near(self.surface, found, reach_mm)
        return found

    def _painted(self, depth_mm: float) -> list[PaintedLine]:
        return list(filter(None, (line_near(lines, depth_mm, LINE_REACH_MM) for lines in _lines_by_side(self.surface))))

    def _pocket(self, index: int) -> BoardPart:
        pockets, path = self.board.pockets, f"pockets.centres.{index}"
        (x, y), radius = pockets.centres[index], pockets.diameter / 2
        right, low = x > self.board.size[0] / 2, y > self.board.size[1] / 2
        grips = [
            Grip((x, y), lambda to: {path: to}),
            Grip((x - radius if right else x + radius, y), lambda to: {"pockets.diameter": 2 * math.dist(to, (x, y))}),
        ]
        measure = length("Diameter", pockets.diameter, "pockets.diameter", help="Of all four pockets.")
        label = f"{CORNER_NAMES[3 - right if low else right]} pocket"
        return BoardPart(path, label, [Circle((x, y), radius, Ink.LINE)], grips, [measure])

    def _driveline(self, key: str, label: str) -> BoardPart:
        marks, path, seats = self.board.drivelines, f"drivelines.{key}", [Seat(self.board, side) for side in SIDES]
        depth, width = getattr(marks, key), getattr(marks, f"{key}_width")
        shapes = [
            Outline(tuple(seat.point(along, depth) for along in _ends(seat, marks.red_dot)), Ink.LINE) for seat in seats
        ]
        grip = Grip(seats[0].point(seats[0].width / 2, depth), lambda to: {path: seats[0].depth(to)})
        measures = [
            length("From the frame", depth, path, help="To the middle of the line."),
            length("Width of the paint", width, f"{path}_width"),
        ]
        return BoardPart(key, label, shapes, [grip], measures)

    def _dots(self, key: str, label: str, help: str) -> BoardPart:
        marks, path, seats = self.board.drivelines, f"drivelines.{key}", [Seat(self.board, side) for side in SIDES]
        centres = [centre for seat in seats for centre in _dot_centres(seat, getattr(marks, key))]
        measures = [
            length("From the side frame", getattr(marks, key), path, help="To the middle of the dot."),
            length("Diameter", marks.dot_diameter, "drivelines.dot_diameter"),
        ]
        shapes = [Circle(centre, marks.dot_diameter / 2, Ink.LINE) for centre in centres]
        return BoardPart(
            key, label, shapes, [Grip(centres[0], lambda to: {path: _from_side(seats[0], to)})], measures, help=help
        )


def _lines_by_side(surface: Surface) -> list[list[PaintedLine]]:
    """Left, right, top and bottom, by their distance from that side's frame."""
    sides = []
    for axis, far in enumerate(surface.size_mm):
        other = surface.size_mm[1 - axis]
        lines = [line for line in lines_across(surface, axis, (0.3 * other, 0.7 * other)) if line.width]
        sides += [lines, [PaintedLine(far - line.high, far - line.low, line.strength) for line in lines]]
    return sides


def _ends(seat: Seat, from_side_mm: float) -> Point:
    return from_side_mm, seat.width - from_side_mm


def _dot_centres(seat: Seat, from_side_mm: float) -> list[Point]:
    return [seat.point(along, seat.middle_depth) for along in _ends(seat, from_side_mm)]


def _from_side(seat: Seat, xy: Point) -> float:
    return min(_ends(seat, seat.along(xy)))


def _median(values: list[float]) -> float:
    return float(np.median(values))
