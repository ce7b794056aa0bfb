"""The mistakes that a well-formed board file can still hold: each figure against the others, and against the usual."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from calibration.boards.mistakes import SLACK_MM, Mistake, Severity, Usual, likely_slip, unusual, within
from calibration.boards.models import Board, End, MiniFootballBoard, Point, PuckFootballBoard, PuckPoolBoard, Zone
from calibration.boards.typed_files import nearest

WARNING, ERROR, FATAL = Severity
SIDES = Usual(100, 900, 10_000)
LONGEST_ASPECT = 20
ASPECT_SLACK = 0.05
END_SHARES = (0.04, 0.48)
"""How much of a puck football table's length one end may take up."""
UNEVEN_SHARE = 0.25
"""The two ends of a table differ by less than this."""

LANES_OF: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("gain", "penalty", "fumble", "interception"), ("run", "pass")),
    **dict.fromkeys(("short", "miss", "hanger"), ("run", "pass", "kick")),
    "ring": ("kick",),
}
NEEDS = {"gain": ("yards",), "penalty": ("yards",), "ring": ("punt", "field_goal")}


def mistakes(board: Board) -> list[Mistake]:
    """The worst first."""
    long, short = max(board.size), min(board.size)
    if short < SIDES.least or long > SIDES.most or long > LONGEST_ASPECT * short:
        size = " by ".join(f"{side:g}" for side in board.size)
        slip = likely_slip(short if 2 * SIDES.least < long < SIDES.most else long, SIDES)
        known = f"each side is in millimetres, from {SIDES.least} to {SIDES.most}"
        return [Mistake(f"no table is {size} mm: {known}{slip}", key="size")]
    found: Iterator[Mistake] = iter(())
    match board:
        case PuckFootballBoard():
            found = _puck_football(board)
        case PuckPoolBoard():
            found = _puckpool(board)
        case MiniFootballBoard():
            found = _mini_football(board)
    return sorted(found, key=lambda mistake: -mistake.severity)


def picture_mistakes(board: Board, size_px: tuple[int, int]) -> list[Mistake]:
    if abs(size_px[0] / size_px[1] * board.size[1] / board.size[0] - 1) < ASPECT_SLACK:
        return []
    shapes = "the picture is {} by {} pixels, which is not the shape of {:g} by {:g} mm".format(*size_px, *board.size)
    return [Mistake(f"{shapes}: check the size, and crop the picture edge to edge", WARNING)]


def _puck_football(board: PuckFootballBoard) -> Iterator[Mistake]:
    yield from unusual("the table cannot be {} long", "size", board.size[0], Usual(500, 1220, 7000))
    yield from unusual("the table cannot be {} wide", "size", board.size[1], Usual(180, 430, 1100))
    yield from _football_pieces(board)
    ends = {end.name: end for end in board.ends}
    if len(ends) < 2 or len({end.edge < board.size[0] / 2 for end in board.ends}) < 2:
        yield Mistake("there must be a red end and a blue end, opposite each other")
        return
    lines = [mistake for index, end in enumerate(board.ends) for mistake in _end_lines(end, index, board)]
    yield from lines
    shallow, deep = sorted(abs(end.goal - end.edge) for end in board.ends)
    if not lines and shallow < (1 - UNEVEN_SHARE) * deep:
        yield Mistake(f"one end is {shallow:g} mm deep and the other {deep:g}: check the goal lines", WARNING)
    for end in board.ends:
        yield from _lanes(end, board)
    for name, count in Counter(zone.id for zone in board.zones).items():
        if count > 1:
            yield Mistake(f"{count} zones have the id {name!r}")
    for zone in board.zones:
        for mistake in (*_reading(zone), *_outline(zone, ends[zone.end], board, placed=not lines)):
            yield Mistake(f"zone {zone.id!r} {mistake}", mistake.severity, _middle(zone))
    yield from _rings(board.zones)


def _football_pieces(board: PuckFootballBoard) -> Iterator[Mistake]:
    puck, defender = board.puck, board.defender
    yield from _across(board, "puck", "puck.diameter", puck.diameter, Usual(18, 46, 80))
    yield from _across(board, "defender", "defender.diameter", defender.diameter, Usual(10, 30, 80))
    yield from unusual("the puck cannot be {} high", "puck.height", puck.height, Usual(2.5, 12, 35))
    yield from unusual("a defender cannot be {} high", "defender.height", defender.height, Usual(2, 14, 60))
    yield from unusual("the crosshair cannot be {} across", "puck.crosshair", puck.crosshair, Usual(5, 15, 80))
    if puck.window:
        yield from unusual("the window cannot be {} across", "puck.window", puck.window, Usual(8, 25, 80))
    if max(puck.window, puck.crosshair) > puck.diameter:
        slip = likely_slip(max(puck.window, puck.crosshair), Usual(5, 20, puck.diameter))
        yield Mistake(f"the puck's window and crosshair cannot be wider than the puck{slip}")
    elif 8 <= puck.window < puck.crosshair - SLACK_MM:
        yield Mistake("the crosshair is wider than its window (puck.crosshair): the two may be swapped", ERROR)
    if puck.crosshair_height > puck.height:
        slip = likely_slip(puck.crosshair_height, Usual(puck.height / 2, puck.height, puck.height))
        yield Mistake(f"the puck's crosshair cannot be higher than the puck{slip}")


def _end_lines(end: End, index: int, board: PuckFootballBoard) -> Iterator[Mistake]:
    (long, wide), whose, key = board.size, f"the {end.name} end's", f"ends[{index + 1}]"
    left = end.edge < long / 2

    def place(x: float) -> Point:
        return min(max(x, 0), long), wide / 2

    def slip(x: float, shares: Point) -> str:
        low, high = sorted(long * (share if left else 1 - share) for share in shares)
        return likely_slip(x, Usual(low, (low + high) / 2, high))

    if outside := [x for x in (end.edge, end.goal, end.release) if not within([x], 0, long)]:
        cause = f"({key}), not at {outside[0]:g} mm{slip(outside[0], (0, 0.5))}"
        yield Mistake(
            f"{whose} edge, goal line and release line must lie on the surface {cause}", FATAL, place(outside[0])
        )
        return
    edge, goal, release = (x / long if left else 1 - x / long for x in (end.edge, end.goal, end.release))
    if goal <= edge:
        yield Mistake(f"{whose} goal line must lie in front of its back edge ({key}.goal)", FATAL, place(end.goal))
    elif not END_SHARES[0] <= goal - edge <= END_SHARES[1]:
        wrong_end = f"is at the wrong end ({key}.goal): measured from the other end it would be {long - end.goal:g} mm"
        cause = slip(end.goal, (0.1, 0.4))
        text = wrong_end if goal > 0.5 and not cause else f"cannot be at {end.goal:g} mm ({key}.goal){cause}"
        yield Mistake(f"{whose} goal line {text}", ERROR, place(end.goal))
    elif not goal <= release <= 0.5:
        text = f"must lie between its goal line and the middle ({key}.release){slip(end.release, (goal, 0.5))}"
        yield Mistake(f"{whose} release line {text}", ERROR, place(end.release))
    if edge > END_SHARES[0]:
        text = f"{whose} back edge is {edge * long:.0f} mm short of the end of the surface ({key}.edge)"
        yield Mistake(text, WARNING, place(end.edge))


def _lanes(end: End, board: Board) -> Iterator[Mistake]:
    x, whose = (end.edge + end.goal) / 2, f"the {end.name} end's"
    if not end.lanes:
        yield Mistake(f"the {end.name} end has no lanes")
    elif missing := {"run", "pass"} - end.lanes.keys():
        yield Mistake(f"the {end.name} end has no {min(missing)} lane", ERROR, (x, board.size[1] / 2))
    for lane, (low, high) in end.lanes.items():
        if low >= high or not within((low, high), 0, board.size[1]):
            slip = likely_slip(high, Usual(low + 40, board.size[1], board.size[1]))
            yield Mistake(f"{whose} {lane} lane must run from a lower y to a higher one, on the surface{slip}")
        else:
            usual = Usual(40, board.size[1] / 3, board.size[1])
            yield from unusual(f"{whose} {lane} lane cannot be {{}} wide", "lanes", high - low, usual, (x, low))
    for before, after in pairwise(sorted(end.lanes.values())):
        if before[1] > after[0] + SLACK_MM:
            yield Mistake(f"{whose} lanes overlap", WARNING, (x, after[0]))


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
            yield Mistake(f"gives {zone.result!r}, which has no {key}", WARNING)
    if zone.loss_of_down and zone.result != "penalty":
        yield Mistake("is not a penalty, so it cannot lose a down", WARNING)


def _outline(zone: Zone, end: End, board: Board, placed: bool) -> Iterator[Mistake]:
    """Without `placed`, the end's own lines are wrong, and say nothing of its zones."""
    if zone.circle is not None and zone.polygon is None and zone.circle[2] > 0:
        x, y, radius = zone.circle
        xs, ys = [x - radius, x + radius], [y - radius, y + radius]
    elif zone.polygon is not None and zone.circle is None:
        yield from _polygon(zone.polygon)
        xs, ys = [x for x, _ in zone.polygon], [y for _, y in zone.polygon]
    else:
        yield Mistake("needs either a polygon or a circle (x, y and a radius above 0)")
        return
    behind = sorted((end.edge, end.goal))
    if zone.lane not in end.lanes:
        yield Mistake(f"is in the {zone.lane} lane, which the {end.name} end does not have")
        return
    places = (
        (xs, (0, board.size[0]), "the surface"),
        (ys, (0, board.size[1]), "the surface"),
        (ys, end.lanes[zone.lane], f"the {zone.lane} lane of the {end.name} end"),
        *([(xs, tuple(behind), f"the {end.name} end")] if placed else []),
    )
    for values, (low, high), where in places:
        if not within(values, low, high):
            wholly = not within([(min(values) + max(values)) / 2], low, high)
            furthest = max(values, key=lambda value: abs(2 * value - low - high))
            slip = likely_slip(furthest, Usual(max(low, 1), (low + high + 1) / 2, high)) if wholly else ""
            yield Mistake(f"lies outside {where}{slip}", ERROR if wholly else WARNING)
            return
    across = max(np.ptp(xs), np.ptp(ys))
    yield from unusual("cannot be {} across", "its outline", round(float(across), 1), Usual(10, 55, max(board.size)))


def _middle(zone: Zone) -> Point | None:
    if zone.circle or not zone.polygon:
        return zone.circle and zone.circle[:2]
    x, y = np.median(zone.polygon, 0).tolist()
    return x, y


def _rings(zones: Sequence[Zone]) -> Iterator[Mistake]:
    circles = [(zone, zone.circle) for zone in zones if zone.circle]
    for (under, (x, y, radius)), (over, its) in combinations(circles, 2):
        apart = math.dist((x, y), its[:2])
        if apart + radius <= its[2]:
            yield Mistake(f"zone {under.id!r} is hidden by {over.id!r}: list the larger one first", ERROR, (x, y))
        elif apart + its[2] <= radius and (over.punt or math.inf) < (under.punt or 0):
            yield Mistake(f"the ring {over.id!r} is worth less than the one around it", WARNING, (x, y))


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
    pockets, lines, (wide, deep) = board.pockets, board.drivelines, board.size
    for side in sorted({wide, deep}):
        yield from unusual("the board cannot be {} across", "size", side, Usual(300, 740, 1500))
    if abs(wide / deep - 1) > UNEVEN_SHARE:
        yield Mistake(f"the board is {wide:g} by {deep:g} mm (size), though such boards are square", WARNING)
    yield from _across(board, "puck", "puck.diameter", board.puck.diameter, Usual(15, 31, 55))
    yield from _across(board, "striker", "striker.diameter", board.striker.diameter, Usual(18, 41, 75))
    yield from _across(board, "pocket", "pockets.diameter", pockets.diameter, Usual(25, 50, 150))
    for name, disc in (("puck", board.puck), ("striker", board.striker)):
        yield from unusual(f"the {name} cannot be {{}} high", f"{name}.height", disc.height, Usual(3, 8, 20))
    if board.puck.diameter >= pockets.diameter:
        yield Mistake("the puck is too wide to fall into a pocket")
    elif board.striker.diameter < board.puck.diameter - SLACK_MM:
        yield Mistake("the striker is smaller than a puck (striker.diameter): the two may be swapped", ERROR)
    yield from _pockets(board)
    on_line = wide / 2, deep - min(lines.back, deep)
    if not lines.back < lines.front < min(board.size) / 2:
        text = "the back driveline must be nearer the frame than the front one, and both short of the middle"
        yield Mistake(text + likely_slip(lines.front, Usual(lines.back, 130, deep / 3)), FATAL, on_line)
    elif slips := list(
        unusual("the back driveline cannot be {} in", "drivelines.back", lines.back, Usual(25, 100, 250))
    ):
        yield replace(slips[0], at=on_line)
    else:
        gap = round(lines.front - lines.back, 1)
        yield from unusual("the drivelines cannot be {} apart", "drivelines.front", gap, Usual(8, 30, 80), on_line)
    for key in ("back_width", "front_width"):
        yield from unusual("a line cannot be {} wide", f"drivelines.{key}", getattr(lines, key), Usual(0.6, 3, 14))
    yield from unusual("a dot cannot be {} across", "drivelines.dot_diameter", lines.dot_diameter, Usual(6, 25, 65))
    for key in ("red_dot", "blue_dot"):
        if (mm := getattr(lines, key)) >= min(board.size) / 2:
            text = "the dots are measured from the nearer side frame, so they must be short of the middle"
            yield Mistake(text + likely_slip(mm, Usual(35, 140, wide / 2)))
        else:
            yield from unusual("a dot cannot be {} in", f"drivelines.{key}", mm, Usual(35, 140, wide), (mm, on_line[1]))


def _pockets(board: PuckPoolBoard) -> Iterator[Mistake]:
    centres, (wide, deep) = board.pockets.centres, board.size
    if not all(within([x], 0, wide) and within([y], 0, deep) for x, y in centres):
        yield Mistake("a pocket lies outside the surface")
    elif len({(x < wide / 2, y < deep / 2) for x, y in centres}) < 4:
        yield Mistake("there must be one pocket in each corner")
    else:
        insets = np.minimum(centres, np.subtract(board.size, centres))
        for index in np.flatnonzero((np.abs(insets - np.median(insets)) > 0.025 * wide).any(1)).tolist():
            text = f"a pocket is not as far from its corner as the others (pockets.centres[{index + 1}])"
            yield Mistake(text, ERROR, centres[index])


def _mini_football(board: MiniFootballBoard) -> Iterator[Mistake]:
    field, (long, wide) = board.field, board.size
    yield from unusual("the table cannot be {} long", "size", long, Usual(350, 900, 3000))
    yield from unusual("the table cannot be {} wide", "size", wide, Usual(160, 450, 1500))
    if not (within(field.end_lines, 0, long) and within(field.sidelines, 0, wide)):
        yield Mistake("the end lines and sidelines must lie on the surface")
    if not field.end_lines[0] <= field.goal_lines[0] < field.goal_lines[1] <= field.end_lines[1]:
        yield Mistake("the goal lines must lie between the end lines, each pair with the lower x first")
    else:
        ten_yards = (field.goal_lines[1] - field.goal_lines[0]) / 10
        for goal, end in zip(field.goal_lines, field.end_lines, strict=True):
            if (yards := 10 * abs(goal - end) / ten_yards) > 26 or 0 < yards < 3:
                text = f"an end zone cannot be {yards:.0f} yards deep (field.goal_lines, field.end_lines)"
                slip = likely_slip(goal, Usual(end - 2 * ten_yards, max(end, ten_yards), end + 2 * ten_yards))
                yield Mistake(text + slip, ERROR, (goal, wide / 2))
    if field.sidelines[0] >= field.sidelines[1]:
        yield Mistake("the sidelines must be given with the lower y first")
    elif (apart := field.sidelines[1] - field.sidelines[0]) < wide / 2:
        text = f"the sidelines are only {apart:g} mm apart, on a table {wide:g} wide (field.sidelines)"
        slip = likely_slip(field.sidelines[1], Usual(wide / 2, wide, wide))
        yield Mistake(text + slip, ERROR, (long / 2, field.sidelines[1]))
    yield from (Mistake(f"the base {mistake}") for mistake in _polygon(board.base.outline))
    yield from _across(
        board, "base", "base.outline", float(np.ptp(board.base.outline, axis=0).max()), Usual(10, 24, 60)
    )
    yield from unusual("the base cannot be {} high", "base.height", board.base.height, Usual(1.5, 5, 15))
    yield from unusual("a figure cannot be {} high", "figure.height", board.figure.height, Usual(15, 33, 90))


def _across(board: Board, piece: str, key: str, mm: float, usual: Usual) -> Iterator[Mistake]:
    for mistake in unusual(f"a {piece} cannot be {{}} across", key, round(mm, 2), usual):
        yield mistake if 4 <= mm <= min(board.size) / 2 else replace(mistake, severity=FATAL)
