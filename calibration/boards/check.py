"""The mistakes that a well-formed board file can still hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from calibration.boards.models import Board, End, MiniFootballBoard, Point, PuckFootballBoard, PuckPoolBoard, Zone
from calibration.boards.typed_files import nearest

SIDES_MM = (100, 10_000)
LONGEST_ASPECT = 20
SLACK_MM = 2.0
"""An outline may overhang this far: it runs along the outer edge of a line that it shares with its neighbour."""
ASPECT_SLACK = 0.05

LANES_OF: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("gain", "penalty", "fumble", "interception"), ("run", "pass")),
    **dict.fromkeys(("short", "miss", "hanger"), ("run", "pass", "kick")),
    "ring": ("kick",),
}
NEEDS = {"gain": ("yards",), "penalty": ("yards",), "ring": ("punt", "field_goal")}


@dataclass(frozen=True)
class Mistake:
    text: str
    fatal: bool = True
    """Whether no game can be refereed on the board until it is mended."""

    def __str__(self) -> str:
        return self.text


def mistakes(board: Board) -> list[Mistake]:
    low, high = SIDES_MM
    if not all(low <= side <= high for side in board.size) or max(board.size) > LONGEST_ASPECT * min(board.size):
        size = " by ".join(f"{side:g}" for side in board.size)
        return [Mistake(f"no table is {size} mm: each side is in millimetres, from {low} to {high}")]
    match board:
        case PuckFootballBoard():
            return list(_puck_football(board))
        case PuckPoolBoard():
            return list(_puckpool(board))
        case MiniFootballBoard():
            return list(_mini_football(board))
    return []


def picture_mistakes(board: Board, size_px: tuple[int, int]) -> list[Mistake]:
    if abs(size_px[0] / size_px[1] * board.size[1] / board.size[0] - 1) < ASPECT_SLACK:
        return []
    shapes = "the picture is {} by {} pixels, which is not the shape of {:g} by {:g} mm".format(*size_px, *board.size)
    return [Mistake(f"{shapes}: check the size, and crop the picture edge to edge", fatal=False)]


def _puck_football(board: PuckFootballBoard) -> Iterator[Mistake]:
    yield from _too_large(board, puck=board.puck.diameter, defender=board.defender.diameter)
    if max(board.puck.window, board.puck.crosshair) > board.puck.diameter:
        yield Mistake("the puck's window and crosshair cannot be wider than the puck")
    if board.puck.crosshair_height > board.puck.height:
        yield Mistake("the puck's crosshair cannot be higher than the puck")
    ends = {end.name: end for end in board.ends}
    if len(ends) < 2 or len({end.edge < board.size[0] / 2 for end in board.ends}) < 2:
        yield Mistake("there must be a red end and a blue end, opposite each other")
        return
    for end in board.ends:
        yield from _end(end, board)
    for name, count in Counter(zone.id for zone in board.zones).items():
        if count > 1:
            yield Mistake(f"{count} zones have the id {name!r}")
    for zone in board.zones:
        for mistake in (*_reading(zone), *_outline(zone, ends[zone.end], board)):
            yield Mistake(f"zone {zone.id!r} {mistake}", mistake.fatal)


def _end(end: End, board: Board) -> Iterator[Mistake]:
    if not _within((end.edge, end.goal, end.release), 0, board.size[0]):
        yield Mistake(f"the {end.name} end's edge, goal line and release line must lie on the surface")
    elif (end.goal - end.edge) * (board.size[0] / 2 - end.edge) <= 0:
        yield Mistake(f"the {end.name} end's goal line must lie in front of its back edge")
    if not end.lanes:
        yield Mistake(f"the {end.name} end has no lanes")
    for lane, (low, high) in end.lanes.items():
        if low >= high or not _within((low, high), 0, board.size[1]):
            yield Mistake(f"the {end.name} end's {lane} lane must run from a lower y to a higher one, on the surface")
    spans = sorted(end.lanes.values())
    if any(before[1] > after[0] + SLACK_MM for before, after in pairwise(spans)):
        yield Mistake(f"the {end.name} end's lanes overlap", fatal=False)


def _reading(zone: Zone) -> Iterator[Mistake]:
    if zone.result not in LANES_OF:
        yield Mistake(f"has the unknown result {zone.result!r}; {nearest(zone.result, LANES_OF)}")
        return
    if zone.lane not in LANES_OF[zone.result]:
        yield Mistake(f"gives {zone.result!r}, which the {zone.lane} lane cannot have")
    for key in ("yards", "punt", "field_goal"):
        needed, given = key in NEEDS.get(zone.result, ()), getattr(zone, key) is not None
        if needed and not given:
            yield Mistake(f"gives {zone.result!r}, so it needs {key}")
        elif given and not needed:
            yield Mistake(f"gives {zone.result!r}, which has no {key}", fatal=False)
    if zone.loss_of_down and zone.result != "penalty":
        yield Mistake("is not a penalty, so it cannot lose a down", fatal=False)


def _outline(zone: Zone, end: End, board: Board) -> Iterator[Mistake]:
    if zone.circle is not None and zone.polygon is None and zone.circle[2] > 0:
        x, y, radius = zone.circle
        xs, ys = [x - radius, x + radius], [y - radius, y + radius]
    elif zone.polygon is not None and zone.circle is None:
        yield from _polygon(zone.polygon)
        xs, ys = [x for x, _ in zone.polygon], [y for _, y in zone.polygon]
    else:
        yield Mistake("needs either a polygon or a circle (x, y and a radius above 0)")
        return
    if zone.lane not in end.lanes:
        yield Mistake(f"is in the {zone.lane} lane, which the {end.name} end does not have")
    elif not (_within(xs, 0, board.size[0]) and _within(ys, 0, board.size[1])):
        yield Mistake("lies outside the surface", fatal=False)
    elif not _within(ys, *end.lanes[zone.lane]):
        yield Mistake(f"lies outside the {zone.lane} lane of the {end.name} end", fatal=False)
    elif not _within(xs, *sorted((end.edge, end.goal))):
        yield Mistake(f"lies outside the {end.name} end", fatal=False)


def _polygon(points: Sequence[Point]) -> Iterator[Mistake]:
    starts = np.array(points).reshape(-1, 2) @ (1, 1j)
    sides = np.roll(starts, -1) - starts
    # The sign of each start's and each end's place, left or right of each side.
    of_start = np.sign(np.round((np.conj(sides)[:, None] * (starts - starts[:, None])).imag, 6))
    straddles = of_start * np.roll(of_start, -1, axis=1) < 0
    if (straddles & straddles.T).any():
        yield Mistake("has an outline that crosses itself")
    elif abs((np.conj(starts) * sides).imag.sum()) < 1:
        yield Mistake("has an outline that encloses nothing")


def _puckpool(board: PuckPoolBoard) -> Iterator[Mistake]:
    pockets, lines = board.pockets, board.drivelines
    yield from _too_large(board, puck=board.puck.diameter, striker=board.striker.diameter, pocket=pockets.diameter)
    if board.puck.diameter >= pockets.diameter:
        yield Mistake("the puck is too wide to fall into a pocket")
    if not all(_within([x], 0, board.size[0]) and _within([y], 0, board.size[1]) for x, y in pockets.centres):
        yield Mistake("a pocket lies outside the surface")
    elif len({(x < board.size[0] / 2, y < board.size[1] / 2) for x, y in pockets.centres}) < 4:
        yield Mistake("there must be one pocket in each corner")
    if not lines.back < lines.front < min(board.size) / 2:
        yield Mistake("the back driveline must be nearer the frame than the front one, and both short of the middle")
    if max(lines.red_dot, lines.blue_dot) >= min(board.size) / 2:
        yield Mistake("the dots are measured from the nearer side frame, so they must be short of the middle")


def _mini_football(board: MiniFootballBoard) -> Iterator[Mistake]:
    field = board.field
    if not (_within(field.end_lines, 0, board.size[0]) and _within(field.sidelines, 0, board.size[1])):
        yield Mistake("the end lines and sidelines must lie on the surface")
    if not field.end_lines[0] <= field.goal_lines[0] < field.goal_lines[1] <= field.end_lines[1]:
        yield Mistake("the goal lines must lie between the end lines, each pair with the lower x first")
    if field.sidelines[0] >= field.sidelines[1]:
        yield Mistake("the sidelines must be given with the lower y first")
    yield from (Mistake(f"the base {mistake}") for mistake in _polygon(board.base.outline))
    yield from _too_large(board, base=float(np.ptp(board.base.outline, axis=0).max()))


def _too_large(board: Board, **widths_mm: float) -> Iterator[Mistake]:
    for piece, width_mm in widths_mm.items():
        if not 4 <= width_mm <= min(board.size) / 2:
            yield Mistake(f"a {piece} cannot be {width_mm:g} mm across on this table: lengths are in millimetres")


def _within(values: Sequence[float], low: float, high: float) -> bool:
    return low - SLACK_MM <= min(values) and max(values) <= high + SLACK_MM
