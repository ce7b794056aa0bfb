"""Where defenders may stand: wholly on the grass, short of the goal line. The sidelines do not matter."""

from collections.abc import Sequence

from calibration.boards.models import End, PuckFootballBoard
from common.doubt import CLOSE_SIGMAS
from vision.puck_football.observations import Defender, Fault, Misplacement
from vision.puck_football.targets import nearer_end, outward


def misplacements(board: PuckFootballBoard, defenders: Sequence[Defender]) -> tuple[Misplacement, ...]:
    """Only what is beyond doubt, and one fault a defender."""
    radius, found = board.defender.diameter / 2, []
    for index, defender in enumerate(defenders):
        overhangs = {
            Fault.PAST_GOAL_LINE: max(past_goal_line(end, defender.x) for end in board.ends) + radius,
            Fault.OFF_GRASS: max(-defender.y, defender.y - board.size[1]) + radius,
        }
        fault = max(overhangs, key=overhangs.__getitem__)
        if overhangs[fault] > CLOSE_SIGMAS * defender.sigma:
            found.append(Misplacement(index, fault, round(overhangs[fault], 1)))
    return tuple(found)


def past_goal_line(end: End, x: float) -> float:
    return (x - end.goal) * outward(end)


def defended(board: PuckFootballBoard, end: End, defenders: Sequence[Defender]) -> bool | None:
    """Whether the defenders guard this end. None if there are none, or some at each."""
    here = {nearer_end(board, defender.x) == end for defender in defenders}
    return here.pop() if len(here) == 1 else None
