"""The field as one team sees it, and the figures on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from calibration.boards.models import Field
from common.arrays import Floats
from common.shapes import Point
from vision.mini_football.observations import GOAL_LINE
from vision.mini_football.outlines import BaseShape, gap_mm

TOUCH_MM = 0.6
"""Bases that are measured this close are touching: vibrating bases chatter apart, and no reading is exact."""
NEAR_REACHES = 2.6
"""Bases whose middles are this near, in distances from a middle to the furthest corner, may be about to touch."""
WELL_SEEN_MM = 1.4


@dataclass(frozen=True)
class Man:
    """A figure whose identity is known, at one moment."""

    number: int
    dark: bool
    pose: tuple[float, float, float]
    sigma_mm: float = 0.3
    fallen: bool = False

    @property
    def xy(self) -> Point:
        return self.pose[0], self.pose[1]

    @property
    def well_seen(self) -> bool:
        """Otherwise the reading may be of his shadow, or of a knuckle, and be far more out than its sigma says."""
        return self.sigma_mm < WELL_SEEN_MM


@dataclass(frozen=True)
class Gridiron:
    field: Field
    shape: BaseShape
    toward: int = 1
    """1 if the team attacks toward higher x, else -1."""

    @property
    def yard_mm(self) -> float:
        return abs(self.field.goal_lines[1] - self.field.goal_lines[0]) / GOAL_LINE

    @property
    def reversed(self) -> "Gridiron":
        return replace(self, toward=-self.toward)

    def x_mm(self, yards: float) -> float:
        return sum(self.field.goal_lines) / 2 + self.toward * (yards - GOAL_LINE / 2) * self.yard_mm

    def yards(self, x_mm: float) -> float:
        return GOAL_LINE / 2 + self.toward * (float(x_mm) - sum(self.field.goal_lines) / 2) / self.yard_mm

    def charted(self, xy_mm: Point) -> Point:
        """Yards along the field, and across it from its middle to the team's right."""
        across = self.toward * (xy_mm[1] - sum(self.field.sidelines) / 2) / self.yard_mm
        return round(self.yards(xy_mm[0]), 2), round(across, 2)

    def forward_point(self, pose: Sequence[float] | Floats) -> Point:
        outline = self.shape.at(pose)
        x, y = outline[np.argmax(outline[:, 0] * self.toward)].tolist()
        return x, y

    def front(self, man: Man) -> float:
        """The yard line of his base's forward point."""
        cos, sin = self.toward * math.cos(man.pose[2]), self.toward * math.sin(man.pose[2])
        return self.yards(man.pose[0] + self.toward * max(x * cos - y * sin for x, y in self.shape.corners))

    def back(self, man: Man) -> float:
        return GOAL_LINE - self.reversed.front(man)

    def in_bounds_mm(self, man: Man) -> float:
        """How far his base is from the nearer sideline or his own end line; only a lower bound where that is far."""
        end_line = min(map(self.yards, self.field.end_lines))
        low, high = sorted(self.field.sidelines)
        clear = min(man.pose[1] - low, high - man.pose[1], (self.yards(man.pose[0]) - end_line) * self.yard_mm)
        if clear > 3 * self.shape.reach:
            return clear - self.shape.reach
        y = self.shape.at(man.pose)[:, 1]
        return float(min(y.min() - low, high - y.max(), (self.back(man) - end_line) * self.yard_mm))

    def gap_mm(self, one: Man, other: Man) -> float:
        """Between two bases. For two that are well apart it is only a lower bound."""
        clear = math.dist(one.xy, other.xy) - 2 * self.shape.reach
        return clear if clear > self.shape.width / 2 else gap_mm(self.shape.at(one.pose), self.shape.at(other.pose))

    def engaged(self, men: Sequence[Man]) -> set[int]:
        """The numbers of those who are upright, and base to base with an upright opponent."""
        dark, light = ([man for man in men if man.dark == side and not man.fallen] for side in (True, False))
        reach = NEAR_REACHES * self.shape.reach
        near = (pair for pair in product(dark, light) if math.dist(pair[0].xy, pair[1].xy) < reach)
        return {man.number for pair in near if self.gap_mm(*pair) <= TOUCH_MM for man in pair}
