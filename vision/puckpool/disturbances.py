"""Pucks that moved between shots: by a hand, by the striker as it was passed, or with the whole board."""

import numpy as np

from calibration.board_files import Design
from calibration.boards import PuckPoolBoard
from vision.frame import Frame
from vision.puckpool.discs.disc import Disc
from vision.puckpool.hands import side_of
from vision.puckpool.layout import Survey, gap
from vision.puckpool.observations import Cause, Disturbance, Move, Side
from vision.puckpool.rack import is_in_middle, rack_of
from vision.puckpool.spots import Spots

MOVED_MM = 2.0
MOVED_SIGMAS = 4.0
"""A puck has moved once it is further than both of these from where it lay."""
OVERLAP_MM = 3.0
FEWEST_FOR_MAJOR = 3
"""With fewer pucks left, that all of them moved says nothing of how hard the board was shaken."""


def disturbance(
    survey: Survey,
    spots: Spots,
    frame: Frame,
    design: Design[PuckPoolBoard],
    *,
    striker: Disc | None,
    shaken: bool,
    passed_by: Side | None,
) -> Disturbance | None:
    """`striker` is where it lay before, and `passed_by` the side that has slid it across the board since."""
    moves = tuple(move for move in survey.moves if _is_real(move) and move.before in spots.discs)
    if not moves:
        return None
    rows = [spots.discs.index(move.before) for move in moves]
    when = np.minimum(spots.gone_by[rows], np.where(spots.hand[rows] > 0, spots.last_covered[rows], frame.t))
    hands = [side_of(int(number)) for number in spots.hand[rows][np.argsort(when)]]
    side = passed_by or next(filter(None, hands), None)
    if shaken and not (len(moves) == 1 and all(hands)):
        cause = Cause.BOARD
    else:
        cause = Cause.STRIKER if passed_by else Cause.HAND if side else Cause.UNSEEN
    t = float(min(when.min(), frame.t))
    return Disturbance(
        t=t,
        began=t,
        frame=frame.index,
        frame_t=frame.t,
        cause=cause,
        moves=moves,
        side=side,
        every_puck=len(moves) == len(spots.discs) >= FEWEST_FOR_MAJOR,
        on_striker=striker is not None and all(_lies_on(move.before, striker) for move in moves),
        arranging=cause is not Cause.BOARD
        and (bool(survey.added) or all(is_in_middle(move.after, design.board) for move in moves)),
        pucks=spots.discs,
        rack=rack_of(spots.discs, design),
        before_frame_t=float(min(spots.last_seen[rows].min(), t)),
    )


def _is_real(move: Move) -> bool:
    return gap(move.before, move.after) > max(MOVED_MM, MOVED_SIGMAS * max(move.before.sigma, move.after.sigma))


def _lies_on(puck: Disc, striker: Disc) -> bool:
    return gap(puck, striker) < puck.radius + striker.radius - OVERLAP_MM
