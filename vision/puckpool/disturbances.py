"""Pucks that moved between shots: by a hand, by the striker as it was passed, or with the whole board."""

from dataclasses import dataclass

import numpy as np

from calibration.boards.files import Design
from calibration.boards.models import PuckPoolBoard
from vision.observation import Side
from vision.puckpool.discs.disc import Disc
from vision.puckpool.layout import NEARBY_MM, Survey, gap, overlap
from vision.puckpool.observations import Cause, Disturbance, Move
from vision.puckpool.rack import is_in_middle, rack_of
from vision.puckpool.shots.cushions import place
from vision.puckpool.stock import Stock
from vision.scene.hands import side_of
from vision.sources.frame import Frame

MOVED_MM = 2.0
MOVED_SIGMAS = 4.0
"""A puck has moved once it is further than both of these from where it lay."""
FEWEST_FOR_MAJOR = 3
"""With fewer pucks left, that all of them moved says nothing of how hard the board was shaken."""


@dataclass(frozen=True)
class Pass:
    """The striker slid across the board, and it was no shot."""

    side: Side | None
    end: complex

    def ended_at(self, striker: Disc) -> bool:
        return abs(place(striker) - self.end) < NEARBY_MM


def disturbance(
    survey: Survey, stock: Stock, frame: Frame, design: Design[PuckPoolBoard], passed: Pass | None
) -> Disturbance | None:
    moves = tuple(move for move in survey.moves if _is_real(move))
    spots = stock.spots
    rows = [spots.discs.index(move.before) for move in moves if move.before in spots.discs]
    if not rows:
        return None
    when = np.minimum(spots.gone_by[rows], np.where(spots.hand[rows] > 0, spots.last_covered[rows], frame.t))
    hands = [side_of(int(number)) for number in spots.hand[rows][np.argsort(when)]]
    side = passed.side if passed and passed.side else next(filter(None, hands), None)
    if stock.shaken and not all(hands):
        cause = Cause.BOARD
    elif stock.interrupted:
        cause, side = Cause.UNSEEN, None
    else:
        cause = Cause.STRIKER if passed else Cause.HAND if side else Cause.UNSEEN
    racking = bool(survey.added) or all(is_in_middle(move.after, design.board) for move in moves)
    t = float(when.min())
    return Disturbance(
        t=t,
        began=t,
        frame=frame.index,
        frame_t=frame.t,
        cause=cause,
        moves=moves,
        side=side,
        every_puck=len(moves) == len(stock.in_play) >= FEWEST_FOR_MAJOR,
        on_striker=stock.striker is not None and all(overlap(move.before, stock.striker) for move in moves),
        arranging=racking and cause is not Cause.BOARD,
        pucks=stock.in_play,
        rack=rack_of(stock.in_play, design),
        before_frame_t=spots.since,
    )


def _is_real(move: Move) -> bool:
    return gap(move.before, move.after) > max(MOVED_MM, MOVED_SIGMAS * max(move.before.sigma, move.after.sigma))
