"""PuckPool's box score, shot map and fouls."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist

from calibration.boards.models import PuckPoolBoard
from common.shapes import Point
from rules.puckpool import PuckPool
from rules.puckpool.fouls import FOULS
from rules.puckpool.state import KINDS, SIDES, STRIKER
from tableref.games.figures import FAINT, FOUL, INK, Area, Dot, Drawing, Figure, Part, Stroke, box
from tableref.games.puckpool.game import describe
from tableref.games.records import Appearance, Played, Record, Stat, Statistics, bars_by_player, both_sides, point

POT = "#1f9d55"
OUTCOMES = {"Pot": POT, "No pot": FAINT, "Foul": FOUL}
MAP_SIZE = 100.0
"""Shots on boards of different sizes share one map, in hundredths of a side."""
STRIKER_RADIUS = 1.4


@dataclass(frozen=True)
class Seat:
    """A board as one side sees it."""

    side: str
    size: Point

    def sees(self, at: Point) -> Point:
        x, y = (MAP_SIZE * mm / size for mm, size in zip(at, self.size, strict=True))
        for _ in range(SIDES.index(self.side)):
            x, y = y, MAP_SIZE - x
        return x, y


def count(record: Record[PuckPool], team: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for play in _by(record, team, "shot", "foul"):
        counts["fouls"] += bool(play.after.last_fouls)
    for shot in _by(record, team, "shot"):
        fair = not shot.after.last_fouls
        counts["shots"] += 1
        counts["pots"] += _outcome(shot) == "Pot"
        counts["pucks_sunk"] += fair * sum(kind in KINDS for kind in shot.event.get("sunk", ()))
        counts["misses"] += shot.event["first_contact"] is None
    return counts


def of_game(record: Record[PuckPool]) -> list[Figure]:
    appearances = both_sides(record)
    return [*(drawing for one in appearances for drawing in _shot_map([one])), *_fouls(appearances)]


def of_player(appearances: Sequence[Appearance[PuckPool]]) -> list[Figure]:
    return [*_shot_map(appearances), *_fouls(appearances)]


def _by(record: Record[PuckPool], team: str, *types: str) -> list[Played[PuckPool]]:
    plays = (play for play in record.plays if play.event["type"] in types)
    return [play for play in plays if play.before.team_of(play.event["side"]) == team]


def _outcome(shot: Played[PuckPool]) -> str:
    return "Foul" if shot.after.last_fouls else "Pot" if shot.event.get("sunk") else "No pot"


def _fouls(appearances: Sequence[Appearance[PuckPool]]) -> Sequence[Figure]:
    names = {foul: foul.replace("-", " ").capitalize() for foul in FOULS}

    def committed(record: Record[PuckPool], team: str) -> list[str]:
        return [names[foul] for play in _by(record, team, "shot", "foul") for foul in play.after.last_fouls]

    return bars_by_player("Fouls", appearances, list(names.values()), committed)


def _shot_map(appearances: Sequence[Appearance[PuckPool]]) -> list[Drawing]:
    filmed = [(record, side, record.board) for record, side in appearances if isinstance(record.board, PuckPoolBoard)]
    shots = [
        part for record, side, board in filmed for shot in _by(record, side.key, "shot") for part in _shot(shot, board)
    ]
    if not shots:
        return []
    _, side, board = filmed[0]
    note = "From the shooter's side: the striker's way to its first puck. A sunk puck's path is dashed."
    corners = (-1, -1), (MAP_SIZE + 1, MAP_SIZE + 1)
    return [Drawing(f"Shot map: {side.label}", corners, (*_board(board), *shots), note, tuple(OUTCOMES.items()))]


def _shot(shot: Played[PuckPool], board: PuckPoolBoard) -> Iterator[Part]:
    start, size = point(shot.measured.get("striker")), point(shot.measured.get("board_size"))
    if start is None:
        return
    seat = Seat(shot.event["side"], size if size and min(size) >= 1 else board.size)
    colour, tip, paths = OUTCOMES[_outcome(shot)], describe(shot.event), _paths(shot)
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


def _paths(shot: Played[PuckPool]) -> list[tuple[object, list[Point]]]:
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
    seat, reach = Seat(SIDES[0], board.size), 2 * MAP_SIZE * board.pockets.diameter / board.size[0]
    return any(dist(at, seat.sees(centre)) < reach for centre in board.pockets.centres)


def _board(board: PuckPoolBoard) -> Iterator[Part]:
    scale, lines = MAP_SIZE / board.size[0], board.drivelines
    yield Area(box(0, 0, MAP_SIZE, MAP_SIZE), "#f6efe0", "#b79b6c")
    for centre in board.pockets.centres:
        yield Dot(Seat(SIDES[0], board.size).sees(centre), scale * board.pockets.diameter / 2, INK)
    for depth in (lines.back, lines.front):
        y, inset = MAP_SIZE - scale * depth, scale * lines.blue_dot
        yield Stroke(((inset, y), (MAP_SIZE - inset, y)), "#b79b6c")
    yield Dot((MAP_SIZE / 2, MAP_SIZE / 2), scale * board.puck.diameter / 2, "none", "#b79b6c")


STATISTICS = Statistics(
    stats=(
        Stat("shots", "Shots"),
        Stat("pots", "Fair pots"),
        Stat("pot_percent", "Pot rate", ("pots", "shots"), percent=True),
        Stat("pucks_sunk", "Pucks sunk fairly"),
        Stat("misses", "Touched nothing"),
        Stat("fouls", "Fouls"),
    ),
    count=count,
    of_game=of_game,
    of_player=of_player,
)
