"""Synthetic carrom boards and sets, for tests of what must work with no picture of the board."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.boards.files import Design
from calibration.boards.models import DiscSize, Drivelines, Pockets, PuckPoolBoard
from calibration.table import Table
from tests.support.render import Stage, circle, disc, mark, overhead_camera

SIDE = 740.0
MIDDLE = np.array((SIDE / 2, SIDE / 2))
PX_PER_MM = 2
INK = (35, 30, 30)


@dataclass(frozen=True)
class CarromBoard:
    wood: tuple = (140, 185, 220)
    red: tuple = (45, 40, 200)
    frame: tuple = (28, 26, 30)
    pocket: float = 44.5
    netted: bool = False
    back: float = 104.0
    front: float = 132.5
    fade: float = 0.0
    """How much of the print has worn away."""

    @property
    def pockets(self):
        return MIDDLE + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (SIDE / 2 - self.pocket / 2 - 1)

    @property
    def base_circle(self):
        return self.front + 18.5, (self.back + self.front) / 2

    @cached_property
    def picture(self):
        rng, side = np.random.default_rng(3), int(SIDE * PX_PER_MM)
        grain = cv2.resize(rng.normal(1, 0.025, (200, 8)).astype(np.float32), (side, side))
        bare = cv2.merge([cv2.convertScaleAbs(grain, alpha=level) for level in self.wood])
        printed = bare.copy()
        for turn in range(4):
            self._print_side(_Pen(printed, turn))
        picture = cv2.addWeighted(bare, self.fade, printed, 1 - self.fade, 0)
        holes = np.zeros((side, side), np.uint8)
        for centre in self.pockets - MIDDLE:
            _Pen(holes, 0).circle(complex(*centre), self.pocket / 2, 255)
        net = cv2.resize(rng.choice(np.uint8([60, 190, 190]), (300, 300)), (side, side))
        picture[holes > 127] = net[holes > 127, None] if self.netted else (14, 12, 12)
        return picture

    def stage(self, size_px=(800, 600), **view):
        camera = overhead_camera((SIDE, SIDE), size_px, **view)
        return Stage(self.picture, (SIDE, SIDE), camera, frame_mm=60, frame_colour=self.frame)

    def table(self, camera):
        """As a perfect calibration would give it."""
        along = self.base_circle[0]
        lines = Drivelines(
            back=self.back,
            back_width=5,
            front=self.front,
            front_width=1,
            red_dot=along - 41,
            blue_dot=along,
            dot_diameter=32,
        )
        board = PuckPoolBoard(
            game="puckpool",
            size=(SIDE, SIDE),
            pockets=Pockets(diameter=self.pocket, centres=self.pockets.tolist()),
            puck=DiscSize(diameter=31, height=8),
            striker=DiscSize(diameter=41, height=8),
            drivelines=lines,
        )
        return Table(Design("carrom", board, None), camera)

    def _print_side(self, pen):
        end, between = SIDE / 2 - np.array(self.base_circle)
        for offset, width in ((self.back, 5), (self.front, 1)):
            pen.line(complex(-end, SIDE / 2 - offset), complex(end, SIDE / 2 - offset), INK, width)
        for x in (-end, end):
            pen.circle(complex(x, between), 16, self.wood)
            pen.circle(complex(x, between), 15.5, INK, 1)
            pen.circle(complex(x, between), 12.7, self.red)
        pen.line(105 + 105j, 300 + 300j, INK, 1)
        pen.circle(125 + 125j, 30, INK, 1)
        pen.circle(0, 85, INK, 1)
        for arm, colour in ((1, self.red), (np.exp(0.25j * np.pi), INK)):
            pen.fill([arm * point for point in (0, 22 + 8j, 84)], colour)
            pen.line(arm * (22 - 8j), arm * 84, INK, 1)
        pen.circle(0, 16, INK)
        pen.circle(0, 15, self.red)


@dataclass(frozen=True)
class _Pen:
    """Draws in millimetres from the middle, as complex numbers, after that many quarter turns."""

    image: np.ndarray
    turn: int

    def circle(self, centre, radius, colour, width=None):
        thickness = -1 if width is None else round(width * PX_PER_MM)
        cv2.circle(self.image, self._px(centre), round(radius * PX_PER_MM * 16), colour, thickness, cv2.LINE_AA, 4)

    def line(self, start, end, colour, width):
        cv2.line(self.image, self._px(start), self._px(end), colour, round(width * PX_PER_MM), cv2.LINE_AA, 4)

    def fill(self, points, colour):
        cv2.fillPoly(self.image, [np.array([self._px(point) for point in points])], colour, cv2.LINE_AA, 4)

    def _px(self, point):
        turned = point * 1j**self.turn
        return tuple(round(((SIDE / 2 + along) * PX_PER_MM - 0.5) * 16) for along in (turned.real, turned.imag))


@dataclass(frozen=True)
class DiscSet:
    black: tuple = (42, 40, 40)
    white: tuple = (185, 215, 232)
    coloured: tuple = (50, 40, 205)
    striker: tuple = (235, 225, 215)
    puck_diameter: float = 31.0
    striker_diameter: float = 41.0
    turned: bool = True
    """Whether the faces have grooves."""

    def solid(self, kind, xy, bottom=0.0):
        colour, diameter = getattr(self, kind), self.striker_diameter if kind == "striker" else self.puck_diameter
        rings = ((0.68, 0.85), (0.58, 1), (0.36, 0.85), (0.26, 1)) if self.turned else ()
        marks = [
            mark(circle(xy, diameter * share), bottom + 8, tuple(np.multiply(colour, shade))) for share, shade in rings
        ]
        return disc(xy, diameter, 8, colour, bottom, marks)

    def solids(self, layout):
        return [self.solid(*each) for each in layout]

    def rack(self):
        """Carrom's opening: the queen in two tight rings."""
        corners = [(self.puck_diameter + 0.2) * np.exp(1j * math.pi * (k / 3 + 0.05)) for k in range(6)]
        outer = [at for k in range(6) for at in (2 * corners[k], corners[k] + corners[(k + 1) % 6])]
        pucks = [
            (("white", "black")[i % 2], MIDDLE + np.array((at.real, at.imag))) for i, at in enumerate(corners + outer)
        ]
        return [("coloured", MIDDLE), *pucks]

    def scatter(self, rng, kinds, side=SIDE):
        """At random, clear of the pockets and of each other."""
        layout, margin = [], self.striker_diameter / 2
        while len(layout) < len(kinds):
            xy = rng.uniform(margin, side - margin, 2)
            clear = all(math.dist(xy, other) > (self.puck_diameter + self.striker_diameter) / 2 for _, other in layout)
            if clear and np.minimum(xy, side - xy).max() > 80:
                layout.append((kinds[len(layout)], xy))
        return layout
