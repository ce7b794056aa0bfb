"""What a resting puck is worth, and how far it lies from being worth something else."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from calibration.boards.models import End, PuckFootballBoard, Zone
from common.doubt import CLOSE_SIGMAS
from common.shapes import Point
from vision.puck_football.observations import Puck, Reading, TargetCall

FARTHEST_MARGIN_MM = 50.0
"""Nobody disputes a puck this far from every line, so the search stops here."""
PROBE_MM = 0.005
"""How far past a line to look for what lies beyond it."""
PROBES = tuple(
    (PROBE_MM * math.cos(turn), PROBE_MM * math.sin(turn)) for turn in (0.3 + k * math.pi / 4 for k in range(8))
)


def end_named(board: PuckFootballBoard, name: str) -> End:
    return next(end for end in board.ends if end.name == name)


def outward(end: End) -> float:
    """The sign of x along a slide toward this end."""
    return math.copysign(1, end.edge - end.goal)


def nearer_end(board: PuckFootballBoard, x: float) -> End:
    return min(board.ends, key=lambda end: abs(end.edge - x))


def lane_at(end: End, y: float) -> str:
    return min(end.lanes, key=lambda lane: max(min(end.lanes[lane]) - y, y - max(end.lanes[lane])))


def across(end: End, y: float) -> float:
    """0 in the middle of the run lane, 1 in the middle of the pass lane."""
    run, passing = sum(end.lanes["run"]) / 2, sum(end.lanes["pass"]) / 2
    return (y - run) / (passing - run)


@dataclass(frozen=True)
class Targets:
    """One end of the board, as it is for a flat puck whose crosshair reaches so far toward the back edge."""

    board: PuckFootballBoard
    end: End
    reach: float

    @property
    def zones(self) -> list[Zone]:
        return [zone for zone in self.board.zones if zone.end == self.end.name]

    @property
    def hanging_x(self) -> float:
        """Where the centre is when a tip just meets the back edge."""
        return self.end.edge - outward(self.end) * self.reach

    def read(self, point: Point) -> tuple[Reading, Zone | None]:
        x, y = point
        lane = lane_at(self.end, y)
        zone = next((zone for zone in reversed(self.zones) if _holds(zone, point)), None)
        if (x - self.hanging_x) * outward(self.end) > 0 and not (zone and zone.result == "ring"):
            return Reading(lane, "hanger"), None
        if zone:
            return Reading(zone.lane, zone.result, zone.yards, zone.loss_of_down, zone.punt, zone.field_goal), zone
        return Reading(lane, "short" if (x - self.end.goal) * outward(self.end) < 0 else "miss"), None

    def nearest_other(self, point: Point) -> tuple[Point, Reading, Zone | None] | None:
        """The nearest place where the puck would be worth something else, and what."""
        here = _worth(self.read(point)[0])
        for foot in sorted(self._feet(point), key=lambda foot: math.dist(foot, point)):
            if math.dist(foot, point) > FARTHEST_MARGIN_MM:
                break
            for dx, dy in PROBES:
                reading, zone = self.read((foot[0] + dx, foot[1] + dy))
                if _worth(reading) != here:
                    return foot, reading, zone
        return None

    def _feet(self, point: Point) -> Iterator[Point]:
        """The nearest point of every line that could part two outcomes."""
        yield self.end.goal, point[1]
        for low, high in self.end.lanes.values():
            band = [(self.end.edge, low), (self.hanging_x, low), (self.hanging_x, high), (self.end.edge, high)]
            yield from _feet_on_polygon(band, point)
        for zone in self.zones:
            if zone.circle:
                x, y, radius = zone.circle
                turn = math.atan2(point[1] - y, point[0] - x)
                yield x + radius * math.cos(turn), y + radius * math.sin(turn)
            else:
                yield from _feet_on_polygon(zone.polygon or (), point)


def call_puck(board: PuckFootballBoard, puck: Puck, end: End | None = None) -> TargetCall:
    """Rule on a puck slid toward that end: by default, the one it lies nearer to."""
    end = end or nearer_end(board, puck.x)
    centre = puck.xy
    if not puck.on_surface:
        return call_fallen(board, centre, end, puck.sigma)
    targets = Targets(board, end, puck.reach)
    reading, zone = targets.read(centre)
    call = TargetCall(
        toward=end.name,
        reading=reading,
        zone=zone.id if zone else None,
        margin=FARTHEST_MARGIN_MM,
        sigma=puck.sigma,
        close=False,
    )
    if (other := targets.nearest_other(centre)) is None:
        return call
    foot, runner_up, its_zone = other
    margin, sigma, gap = math.dist(foot, centre), puck.sigma, (centre, foot)
    if math.isclose(foot[0], targets.hanging_x):
        sigma = math.hypot(sigma, puck.reach_sigma)
        tip = leading_tip(centre, puck.angle, puck.reach, outward(end))
        gap = (tip, (end.edge, tip[1]))
    close = margin < CLOSE_SIGMAS * sigma
    return replace(
        call,
        margin=round(margin, 2),
        sigma=round(sigma, 2),
        close=close,
        runner_up=runner_up,
        runner_up_zone=its_zone.id if its_zone else None,
        gap=gap,
    )


def call_fallen(board: PuckFootballBoard, point: Point, end: End, sigma: float) -> TargetCall:
    """A puck in the trough or tilted over an edge is a miss wherever it is."""
    reading = Reading(lane_at(end, point[1]), "miss")
    margin = round(abs(beyond_surface(board, point)), 2)
    return TargetCall(toward=end.name, reading=reading, zone=None, margin=margin, sigma=sigma, close=False)


def call_place(board: PuckFootballBoard, point: Point, end: End, sigma: float) -> TargetCall:
    """What a puck last seen at that point would be worth. It is never sure."""
    targets = Targets(board, end, board.puck.crosshair / 2)
    (reading, zone), other = targets.read(point), targets.nearest_other(point)
    runner_up = other[1] if other else None
    return TargetCall(
        toward=end.name,
        reading=reading,
        zone=zone.id if zone else None,
        margin=0,
        sigma=sigma,
        close=True,
        runner_up=runner_up,
    )


def call_roughly(board: PuckFootballBoard, point: Point, end: End, sigma: float) -> TargetCall:
    """What a puck that lies about there is worth. It is sure only well clear of every line and edge."""
    other = Targets(board, end, board.puck.crosshair / 2).nearest_other(point)
    margin = min(math.dist(other[0], point) if other else FARTHEST_MARGIN_MM, abs(beyond_surface(board, point)))
    return replace(call_place(board, point, end, sigma), margin=round(margin, 1), close=margin < CLOSE_SIGMAS * sigma)


def beyond_surface(board: PuckFootballBoard, point: Point) -> float:
    """How far a point lies outside the playing surface; negative on it."""
    low, high = sorted(end.edge for end in board.ends)
    return max(low - point[0], point[0] - high, -point[1], point[1] - board.size[1])


def leading_tip(centre: Point, angle: float, reach: float, sign: float) -> Point:
    """The tip of the crosshair that lies furthest along x in that direction."""
    turn = math.radians((angle + 45) % 90 - 45)
    return centre[0] + sign * reach, centre[1] + sign * reach * math.tan(turn)


def _worth(reading: Reading) -> Reading:
    """The same for all readings that the rules treat alike."""
    if reading.result == "hanger" and reading.lane == "kick":
        return Reading("", "miss")
    return replace(reading, lane="") if reading.result in ("miss", "short") else reading


def _holds(zone: Zone, point: Point) -> bool:
    if zone.circle:
        return math.dist(zone.circle[:2], point) <= zone.circle[2]
    x, y = point
    crossings = sum(
        (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
        for (x0, y0), (x1, y1) in _sides(zone.polygon or ())
    )
    return crossings % 2 == 1


def _sides(corners: Sequence[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(corners, [*corners[1:], *corners[:1]], strict=True)


def _feet_on_polygon(corners: Sequence[Point], point: Point) -> Iterator[Point]:
    for (x0, y0), (x1, y1) in _sides(corners):
        dx, dy = x1 - x0, y1 - y0
        along = min(1.0, max(0.0, ((point[0] - x0) * dx + (point[1] - y0) * dy) / (dx * dx + dy * dy or 1)))
        yield x0 + along * dx, y0 + along * dy
