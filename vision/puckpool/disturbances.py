"""Accounting for whatever differs between two rests with no shot between them."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.boards.files import Design
from calibration.boards.models import PuckPoolBoard
from vision.observation import Side
from vision.pieces.differences import Change, Difference
from vision.puckpool.discs.disc import Disc, gap, overlap
from vision.puckpool.observations import Cause, Disturbance, Exit, Move, UnseenPlay
from vision.puckpool.rack import is_in_middle, rack_of
from vision.puckpool.shots.cushions import place
from vision.puckpool.shots.exits import NEAR_POCKET_MM, pocket_exit
from vision.puckpool.shots.tracks import SLACK_MM
from vision.puckpool.spots import MOVED_SIGMAS
from vision.puckpool.striker import Lie
from vision.puckpool.survey import Survey, Surveyor
from vision.scene.hands import side_of
from vision.sources.frame import Frame

FEWEST_FOR_MAJOR = 3
"""With fewer pucks left, that all of them moved says nothing of how hard the board was shaken."""
HANDLED_S = 0.5
"""A puck is found to have left within this time of the hand that moved it."""


@dataclass(frozen=True)
class Pass:
    """The striker slid across the board, and it was no shot."""

    side: Side | None
    end: complex
    from_rest: bool
    """Whether it was seen where it set off. If not, it may have been a shot after all."""

    def ended_at(self, striker: Disc) -> bool:
        return abs(place(striker) - self.end) < SLACK_MM


@dataclass(frozen=True)
class Interval:
    """The time between the last rest and a survey of the next, in which no shot was seen."""

    survey: Survey
    surveyor: Surveyor
    frame: Frame
    design: Design[PuckPoolBoard]
    lie: Lie | None
    """The striker's last."""
    ready: Side | None
    passed: Pass | None
    gone: tuple[Disc, ...]
    """The missing pucks that no hand can still be hiding."""

    @property
    def moves(self) -> list[Move]:
        """A puck that was under a hand when its shot was called has only come to light."""
        moves = [move for move in self.survey.moves if move.before not in self.surveyor.astray]
        return [m for m in moves if gap(m.before, m.after) > MOVED_SIGMAS * max(m.before.sigma, m.after.sigma)]

    @property
    def removed(self) -> tuple[Disc, ...]:
        return tuple(puck for puck in self.gone if self._hand_at(puck))

    @property
    def dropped(self) -> tuple[Exit, ...]:
        """Pucks that fell from a pocket's lip, or were sunk under a hand that outstayed the referee's patience."""
        late = (puck for puck in self.gone if puck in self.surveyor.astray or self._is_on_a_lip(puck))
        return tuple(self._exit(puck) for puck in late if not self._hand_at(puck))

    def disturbance(self) -> Disturbance | None:
        moves, surveyor, spots = self.moves, self.surveyor, self.surveyor.spots
        if not moves:
            return None
        rows = [spots.discs.index(move.before) for move in moves]
        hands = [self._hand_at(move.before) for move in moves]
        when = np.where(
            [bool(hand) for hand in hands], spots.last_covered[rows], np.minimum(spots.gone_by[rows], self.frame.t)
        )
        side = (self.passed.side if self.passed else None) or next(
            filter(None, (hands[i] for i in np.argsort(when))), None
        )
        cause = Cause.BOARD if self._quaked else Cause.STRIKER if self.passed else Cause.HAND if side else Cause.UNSEEN
        return Disturbance(
            t=float(when.min()),
            began=float(when.min()),
            frame=self.frame.index,
            frame_t=self.frame.t,
            cause=cause,
            moves=tuple(moves),
            side=side,
            every_puck=len(moves) == len(surveyor.in_play) >= FEWEST_FOR_MAJOR,
            on_striker=surveyor.striker is not None and all(overlap(move.before, surveyor.striker) for move in moves),
            arranging=self._arranging and cause is not Cause.BOARD,
            pucks=surveyor.in_play,
            rack=rack_of(surveyor.in_play, self.design),
            before_frame_t=spots.since,
        )

    def unseen_play(self) -> UnseenPlay | None:
        """What no hand, pass, knock or late drop explains."""
        if not self._is_unexplained:
            return None
        striker, was = self.survey.striker, self.lie.disc if self.lie else None
        differences = [Difference(Change.MOVED, move.before, move.after) for move in self.moves]
        differences += [Difference(Change.GONE, puck, None) for puck in self.gone]
        if self._striker_moved:
            change = Change.MOVED if was and striker else Change.GONE if was else Change.NEW
            differences.append(Difference(change, was, striker))
        return UnseenPlay(
            t=self.frame.t,
            began=self.frame.t,
            frame=self.frame.index,
            frame_t=self.frame.t,
            differences=tuple(differences),
            before=self.surveyor.in_play,
            after=self.survey.pucks,
            exits=tuple(replace(self._exit(puck), sure=False) for puck in self.gone),
            ready=self.ready,
            rack=rack_of(self.surveyor.in_play, self.design),
            before_frame_t=self.lie.frame.t if self.lie else self.surveyor.spots.since,
        )

    @property
    def _is_unexplained(self) -> bool:
        left = [
            *(move.before for move in self.moves),
            *(puck for puck in self.gone if puck not in self.surveyor.astray),
        ]
        if self._arranging or self._quaked:
            return False
        if self.surveyor.interrupted:
            return bool(left) or self._striker_moved
        if self.passed:
            return bool(left) and not self.passed.from_rest
        untouched = [puck for puck in left if not self._hand_at(puck) and (self.moves or not self._is_on_a_lip(puck))]
        return bool(untouched) and (len(untouched) == len(left) or (self.ready is not None and self._striker_moved))

    @property
    def _striker_moved(self) -> bool:
        was, now = self.lie.disc if self.lie else None, self.survey.striker
        return gap(was, now) > SLACK_MM if was and now else was is not now

    @property
    def _arranging(self) -> bool:
        gathered = [is_in_middle(move.after, self.design.board) for move in self.moves]
        by_hand = not self.surveyor.interrupted and any(self._hand_at(move.before) for move in self.moves)
        return bool(self.survey.added) or (all(gathered) and (by_hand or len(gathered) > len(self.survey.pucks) / 2))

    @property
    def _quaked(self) -> bool:
        return self.surveyor.shaken and not self.gone and not all(self._hand_at(move.before) for move in self.moves)

    def _hand_at(self, puck: Disc) -> Side | None:
        """The side of the hand that was over a puck when it left."""
        spots = self.surveyor.spots
        if puck not in spots.discs:
            return None
        row = spots.discs.index(puck)
        lately = min(spots.gone_by[row], self.frame.t) - spots.last_covered[row] < HANDLED_S
        return side_of(int(spots.hand[row])) if lately or not spots.left[row] else None

    def _is_on_a_lip(self, puck: Disc) -> bool:
        return abs(self._pocket_by(puck) - place(puck)) < self.design.board.pockets.diameter / 2 + NEAR_POCKET_MM

    def _pocket_by(self, puck: Disc) -> complex:
        return min((complex(*at) for at in self.design.board.pockets.centres), key=lambda at: abs(at - place(puck)))

    def _exit(self, puck: Disc) -> Exit:
        return pocket_exit(self.design.board, puck.kind, self._pocket_by(puck), sure=self._is_on_a_lip(puck))
