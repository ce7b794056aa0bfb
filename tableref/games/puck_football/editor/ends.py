"""A table's two ends: finding their lines, and naming them and their lanes."""

from itertools import pairwise

import numpy as np

from calibration.boards.models import End, Lane, PuckFootballBoard
from common.arrays import Floats
from rules.engine import Json
from tableref.games.editor import Edit
from tableref.games.puck_football.editor.outcomes import in_lane
from vision.teaching.lines import PaintedLine, is_unbroken, line_near, lines_across, ruled_lines
from vision.teaching.surface import Surface

END_SHARES = (0.08, 0.42)
"""How much of the table's length an end may take up."""
USUAL_END_SHARE = 0.24
BESIDE_MM = np.linspace(5, 25, 6)
OTHER_COLOUR = 0.15
"""In log levels: this much change of tint across a line parts an end from the field."""
FEWEST_YARD_LINES = 3
"""In the middle third of a field that has them."""
FAINTEST_GOAL = 6.0
"""In levels a millimetre."""
RELEASE_SHARE = 0.1
"""The release line is the 10-yard line."""
RELEASE_REACH_MM = 6.0
LANE_REACH = 0.14
"""As a share of the width: how far a lane's line may lie from a third of the way across."""
CLEAR_LANE = 0.3
"""Of the strength of the goal line."""
OTHER_END = {"red": "blue", "blue": "red"}


def proposal(surface: Surface) -> Edit:
    long, wide = surface.size_mm
    across = lines_across(surface, 0, (0.03 * wide, 0.97 * wide))
    left, right = (_goal_line(surface, across, edge) for edge in (0, long))
    goals = left.high if left else USUAL_END_SHARE * long, right.low if right else (1 - USUAL_END_SHARE) * long
    tints = [_tint(surface, np.linspace(edge, goal, 30)) for edge, goal in zip((0, long), goals, strict=True)]
    if left and right and np.linalg.norm(tints[0] - tints[1]) < OTHER_COLOUR:
        tints = [_tint(surface, np.array([line.middle])) for line in (left, right)]
    names = ("red", "blue") if (tints[0] - tints[1]) @ (-1, 0, 1) >= 0 else ("blue", "red")
    ends, found = [], left and right
    for name, edge, goal, far, line in zip(names, (0, long), goals, goals[::-1], (left, right), strict=True):
        release = goal + RELEASE_SHARE * (far - goal)
        painted = line_near([each for each in across if each.width], release, RELEASE_REACH_MM)
        lanes = _lanes(surface, edge, goal, CLEAR_LANE * line.strength if line else 0)
        ends.append(
            {
                "name": name,
                "edge": edge,
                "goal": goal,
                "release": painted.middle if painted else release,
                "lanes": lanes,
            }
        )
    note = "" if found else "A goal line does not show, so drag it into place."
    return Edit({"ends": ends[::-1], "zones": []}, note)


def lanes_in_order(end: End) -> list[Lane]:
    return sorted(end.lanes, key=end.lanes.__getitem__)


def recoloured(board: PuckFootballBoard) -> Edit:
    zones = [zone.model_dump() | {"end": OTHER_END[zone.end]} for zone in board.zones]
    return Edit({"zones": zones} | {f"ends.{index}.name": OTHER_END[end.name] for index, end in enumerate(board.ends)})


def lanes_swapped(board: PuckFootballBoard, index: int, one: str, other: str) -> Edit:
    """The targets stay where they are, and so change lanes."""
    end, swap = board.ends[index], {one: other, other: one}
    zones = [
        in_lane(zone, swap.get(zone.lane, zone.lane) if zone.end == end.name else zone.lane) for zone in board.zones
    ]
    lanes = {swap.get(lane, lane): span for lane, span in end.lanes.items()}
    return Edit({f"ends.{index}.lanes": lanes, "zones": zones})


def _goal_line(surface: Surface, lines: list[PaintedLine], edge: float) -> PaintedLine | None:
    """Of the lines where the colour changes, the clearest.

    On bare wood it is the last of the yard lines or, with none, the first of the lines that rule the end.
    """
    near, far = np.multiply(END_SHARES, surface.size_mm[0])

    def change(line: PaintedLine) -> float:
        return float(np.linalg.norm(_tint(surface, line.low - BESIDE_MM) - _tint(surface, line.high + BESIDE_MM)))

    clearest = sorted((line for line in lines if near < abs(line.middle - edge) < far), key=lambda line: -line.strength)
    parting = [(change(line) * line.strength, line) for line in clearest[:25] if change(line) > OTHER_COLOUR]
    parting = [pair for pair in parting if is_unbroken(surface, pair[1])]
    if parting:
        return max(parting, key=lambda pair: pair[0])[1]
    ruled = ruled_lines(surface)
    if sum(abs(line.middle / surface.size_mm[0] - 0.5) < 0.15 for line in ruled) >= FEWEST_YARD_LINES:
        painted = (
            line for line in clearest if line.width and line.strength > FAINTEST_GOAL and is_unbroken(surface, line)
        )
        return min(painted, key=lambda line: abs(line.middle - edge), default=None)
    ruled = [line for line in ruled if near < abs(line.middle - edge) < far]
    return max(ruled, key=lambda line: abs(line.middle - edge), default=None)


def _tint(surface: Surface, xs: Floats) -> Floats:
    tones = np.log(surface.colours(np.stack(np.meshgrid(xs, np.linspace(0, surface.size_mm[1], 40)), -1)) + 15)
    return np.asarray(np.median(tones - tones.mean(-1, keepdims=True), (0, 1)))


def _lanes(surface: Surface, edge: float, goal: float, least_strength: float) -> Json:
    """The run lane is on the slider's left."""
    wide = surface.size_mm[1]
    lines = [line for line in lines_across(surface, 1, (edge, goal)) if line.strength > least_strength]
    near = [(third, line_near(lines, third, LANE_REACH * wide)) for third in (wide / 3, 2 * wide / 3)]
    spans = pairwise([0, *(line.middle if line else third for third, line in near), wide])
    return dict(zip(("run", "kick", "pass")[:: 1 if edge > goal else -1], spans, strict=True))
