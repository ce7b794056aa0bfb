"""The drivelines as each player sees them: placement, flicking backwards and off-side pucks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from calibration.boards.models import PuckPoolBoard
from common.shapes import Point
from vision.observation import SIDES, Side
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import Limit, Margin, Placement

FORWARD: dict[Side, Point] = {"south": (0, -1), "west": (1, 0), "north": (0, 1), "east": (-1, 0)}
STRAY_MM = 45.0
"""A striker further than this from a fair place was not put there to be played."""


@dataclass(frozen=True)
class Seat:
    """The board from one side: `depth` runs from that player's frame, and `along` from their left."""

    board: PuckPoolBoard
    side: Side

    @property
    def width(self) -> float:
        return self.board.size[0 if FORWARD[self.side][0] == 0 else 1]

    def depth(self, xy: Point) -> float:
        (x, y), (ahead_x, ahead_y) = self._corner, FORWARD[self.side]
        return (xy[0] - x) * ahead_x + (xy[1] - y) * ahead_y

    def along(self, xy: Point) -> float:
        (x, y), (ahead_x, ahead_y) = self._corner, FORWARD[self.side]
        return (xy[1] - y) * ahead_x - (xy[0] - x) * ahead_y

    def point(self, along: float, depth: float) -> Point:
        (x, y), (ahead_x, ahead_y) = self._corner, FORWARD[self.side]
        return x + depth * ahead_x - along * ahead_y, y + depth * ahead_y + along * ahead_x

    @property
    def middle_depth(self) -> float:
        return (self.board.drivelines.back + self.board.drivelines.front) / 2

    def placement(self, xy: Point, radius: float, sigma: float) -> Placement:
        """The striker must touch both lines and stay clear of the red dots."""
        lines, depth = self.board.drivelines, self.depth(xy)
        inside_dot = min(self.along(xy), self.width - self.along(xy)) - lines.red_dot
        from_dot = math.copysign(math.hypot(inside_dot, depth - self.middle_depth), inside_dot)
        margins = {
            Limit.BACK_LINE: radius + lines.back_width / 2 - abs(depth - lines.back),
            Limit.FRONT_LINE: radius + lines.front_width / 2 - abs(depth - lines.front),
            Limit.END: from_dot - radius - lines.dot_diameter / 2,
        }
        limit = min(margins, key=margins.__getitem__)
        return Placement(self.side, xy, radius, limit, Margin(round(margins[limit], 2), round(sigma, 2)))

    def on_side(self, puck: Disc) -> Margin:
        """A puck on or behind the extended front line is off side."""
        lines = self.board.drivelines
        return Margin(
            round(self.depth((puck.x, puck.y)) - puck.radius - lines.front - lines.front_width / 2, 2), puck.sigma
        )

    def forward_degrees(self, heading: float) -> float:
        """The angle of a heading, in radians, to the drivelines: 90 is straight ahead, and below 0 is backwards."""
        ahead_x, ahead_y = FORWARD[self.side]
        return math.degrees(math.asin(math.cos(heading) * ahead_x + math.sin(heading) * ahead_y))

    @property
    def _corner(self) -> Point:
        width, height = self.board.size
        return {"south": (0.0, height), "west": (0.0, 0.0), "north": (width, 0.0), "east": (width, height)}[self.side]


def placement_of(
    board: PuckPoolBoard, seats: Sequence[Side], xy: Point, radius: float, sigma: float
) -> Placement | None:
    """Whose drivelines the striker lies on or near. Near a corner, a side that has a player is preferred."""
    placements = [Seat(board, side).placement(xy, radius, sigma) for side in SIDES]
    near = [placement for placement in placements if placement.margin.value > -STRAY_MM]
    return max(near, key=lambda p: (not p.margin.foul, p.side in seats, p.margin.value), default=None)
