"""A map of shots on a carrom-style board, each as its shooter saw it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist
from typing import Any

from calibration.boards.models import PuckPoolBoard
from common.shapes import Point
from rules.puckpool.state import SIDES, STRIKER
from tableref.games.figures import FAINT, FOUL, INK, Area, Dot, Drawing, Part, Stroke, box
from tableref.games.records import Played, point

POT = "#1f9d55"
OUTCOMES = {"Pot": POT, "No pot": FAINT, "Foul": FOUL}
MAP_SIZE = 100.0
"""Shots on boards of different sizes share one map, in hundredths of a side."""
STRIKER_RADIUS = 1.4


@dataclass(frozen=True)
class SeatView:
    """A board as one side sees it."""

    side: str
    size: Point

    def sees(self, at: Point) -> Point:
        x, y = (MAP_SIZE * mm / size for mm, size in zip(at, self.size, strict=True))
        for _ in range(SIDES.index(self.side)):
            x, y = y, MAP_SIZE - x
        return x, y


@dataclass(frozen=True)
class MappedShot:
    play: Played[Any]
    board: PuckPoolBoard
    outcome: str
    """One of `OUTCOMES`."""
    tip: str


def shot_map(player: str, shots: Sequence[MappedShot]) -> list[Drawing]:
    """There is none if the camera measured none of them."""
    parts = [part for shot in shots for part in _shot(shot)]
    if not parts:
        return []
    note = "From the shooter's side: the striker's way to the first piece that it met. A sunk piece's path is dashed."
    corners = (-1, -1), (MAP_SIZE + 1, MAP_SIZE + 1)
    return [Drawing(f"Shot map: {player}", corners, (*_board(shots[0].board), *parts), note, tuple(OUTCOMES.items()))]


def _shot(mapped: MappedShot) -> Iterator[Part]:
    shot, board = mapped.play, mapped.board
    start, size = point(shot.measured.get("striker")), point(shot.measured.get("board_size"))
    if start is None:
        return
    seat = SeatView(shot.event["side"], size if size and min(size) >= 1 else board.size)
    colour, tip, paths = OUTCOMES[mapped.outcome], mapped.tip, _paths(shot)
    contact = point(shot.measured.get("contact"))
    route = next((path for kind, path in paths if kind == STRIKER), [start])
    if contact:
        route = [start, contact] if shot.event.get("on_the_full", True) else _up_to(route, contact)
    yield Stroke(tuple(map(seat.sees, route)), colour, 1.5, tip=tip)
    for kind, path in paths:
        if kind in shot.event.get("sunk", ()) and kind != STRIKER and _in_a_pocket(seat.sees(path[-1]), board):
            yield Stroke(tuple(map(seat.sees, path)), colour, 1.5, dashed=True, tip=tip)
    yield Dot(seat.sees(route[-1]), STRIKER_RADIUS / 2, colour, colour)
    yield Dot(seat.sees(start), STRIKER_RADIUS, colour, tip=tip)


def _paths(shot: Played[Any]) -> list[tuple[object, list[Point]]]:
    paths, found = shot.measured.get("paths"), []
    for path in paths if isinstance(paths, list) else ():
        match path:
            case {"kind": kind, "points": [*places]} if points := [at for at in map(point, places) if at]:
                found.append((kind, points))
    return found


def _up_to(route: list[Point], contact: Point) -> list[Point]:
    nearest = min(range(len(route)), key=lambda index: dist(route[index], contact))
    return [*route[: nearest + 1], contact]


def _in_a_pocket(at: Point, board: PuckPoolBoard) -> bool:
    """A puck's path ends where it was last seen, a little short of the hole."""
    seat, reach = SeatView(SIDES[0], board.size), 2 * MAP_SIZE * board.pockets.diameter / board.size[0]
    return any(dist(at, seat.sees(centre)) < reach for centre in board.pockets.centres)


def _board(board: PuckPoolBoard) -> Iterator[Part]:
    scale, lines = MAP_SIZE / board.size[0], board.drivelines
    yield Area(box(0, 0, MAP_SIZE, MAP_SIZE), "#f6efe0", "#b79b6c")
    for centre in board.pockets.centres:
        yield Dot(SeatView(SIDES[0], board.size).sees(centre), scale * board.pockets.diameter / 2, INK)
    for depth in (lines.back, lines.front):
        y, inset = MAP_SIZE - scale * depth, scale * lines.blue_dot
        yield Stroke(((inset, y), (MAP_SIZE - inset, y)), "#b79b6c")
    yield Dot((MAP_SIZE / 2, MAP_SIZE / 2), scale * board.puck.diameter / 2, "none", "#b79b6c")
