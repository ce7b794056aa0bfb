"""Puck football's drills: hangers, kicks, and any target that gains yards."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import copysign
from statistics import fmean

from calibration.boards.models import Board, End, PuckFootballBoard, Zone
from common.shapes import Circle, Ink, Outline, Point, Shape
from tableref.games.club_play import Attempt, Drill
from tableref.games.figures import box
from vision.observation import Observation
from vision.puck_football.observations import Ending, Reading, Slide


@dataclass(frozen=True)
class Aim:
    end: End
    x: float
    y: float | None
    """None where anywhere across the lane will do."""
    is_hit: Callable[[Reading, str | None], bool]
    """Given a reading and its zone."""

    def measure(self, slide: Observation) -> Attempt | None:
        if not isinstance(slide, Slide) or slide.toward != self.end.name or slide.ending is Ending.CARRIED:
            return None
        call, puck = slide.call, slide.puck
        if slide.ending is Ending.FELL or (puck and not puck.on_surface):
            return Attempt(hit=False, note="Over the edge")
        if puck is None or slide.ending is Ending.LOST:
            return Attempt(hit=False, close=True, note="Picked up or hidden before it could be measured")
        hit = self.is_hit(call.reading, call.zone)
        other = self.is_hit(call.runner_up, call.runner_up_zone) if call.runner_up else not hit
        close = (call.close and other != hit) or slide.ending is Ending.UNCOVERED
        forward = copysign(1, self.end.edge - self.end.goal)
        right = None if self.y is None else forward * (puck.y - self.y)
        return Attempt(hit, forward * (puck.x - self.x), right, puck.sigma, close, at=(puck.x, puck.y))


def drills(board: Board) -> list[Drill]:
    assert isinstance(board, PuckFootballBoard)
    return [drill for end in board.ends for drill in (*_hangers(board, end), *_kick(board, end), *_gains(board, end))]


def zone_centre(zone: Zone) -> Point:
    if zone.circle:
        return zone.circle[:2]
    corners = zone.polygon or ((0, 0),)
    return fmean(x for x, _ in corners), fmean(y for _, y in corners)


def zone_shape(zone: Zone, ink: Ink) -> Shape:
    return Circle(zone.circle[:2], zone.circle[2], ink) if zone.circle else Outline(zone.polygon or (), ink, True)


def _hangers(board: PuckFootballBoard, end: End) -> Iterator[Drill]:
    reach = board.puck.crosshair / 2
    for lane, (top, bottom) in end.lanes.items():
        if lane != "kick":
            target = Outline(box(end.edge - reach, top, end.edge + reach, bottom), Ink.LINE, closed=True)
            aim = Aim(end, end.edge, None, _hangs_in(lane))
            yield _drill(f"hanger-{lane}", f"Hanger, {lane} lane", "Hang the cross hair over the edge.", target, aim)


def _kick(board: PuckFootballBoard, end: End) -> Iterator[Drill]:
    if rings := [zone for zone in board.zones if zone.end == end.name and zone.result == "ring"]:
        longest = max(rings, key=lambda zone: zone.punt or 0)
        yield _zone_drill("kick", "Kick", "Stop the puck in the ring that carries furthest.", longest, end)


def _gains(board: PuckFootballBoard, end: End) -> Iterator[Drill]:
    """Targets that are worth the same are told apart by how far from the slider they lie."""
    zones = [zone for zone in board.zones if zone.end == end.name and zone.result == "gain"]
    zones.sort(key=lambda zone: (zone.lane != "run", zone.yards, abs(zone_centre(zone)[0] - end.goal)))
    for zone in zones:
        alike = [other for other in zones if (other.lane, other.yards) == (zone.lane, zone.yards)]
        number = alike.index(zone) + 1
        title = f"{zone.yards}-yard {zone.lane}" + f" ({number} of {len(alike)})" * (len(alike) > 1)
        key = f"{zone.lane}-{zone.yards}-{number}"
        yield _zone_drill(key, title, "Stop the cross hair in the middle of the marked target.", zone, end)


def _hangs_in(lane: str) -> Callable[[Reading, str | None], bool]:
    return lambda reading, zone: (reading.result, reading.lane) == ("hanger", lane)


def _zone_drill(key: str, title: str, instructions: str, zone: Zone, end: End) -> Drill:
    aim = Aim(end, *zone_centre(zone), lambda reading, found: found == zone.id)
    return _drill(key, title, instructions, zone_shape(zone, Ink.LINE), aim)


def _drill(key: str, title: str, instructions: str, target: Shape, aim: Aim) -> Drill:
    place = f"Toward the {aim.end.name} end"
    return Drill(key, title, place, f"{instructions} Slides the other way are not counted.", (target,), aim.measure)
