"""Following carrom: PuckPool's tracker sees the play, and this measures it against the Laws."""

from collections import deque
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from calibration.boards.models import PuckPoolBoard
from calibration.table import Table
from common.arrays import Image
from vision.carrom.arms import arm_crosses_arrow
from vision.carrom.base_lines import base_placement, has_arrows
from vision.carrom.centre import check_return, rack_faults
from vision.carrom.observations import CarromDisturbance, CarromPosition, Handling, Strike
from vision.observation import Activity, Observation
from vision.puckpool.discs.disc import Disc, gap
from vision.puckpool.drivelines import Seat
from vision.puckpool.observations import Disturbance, Move, PuckLayout, Rack, Shot
from vision.puckpool.state_machine import ShotStateMachine
from vision.puckpool.tracker import PuckPoolTracker
from vision.scene.foreground import Foreground
from vision.sources.frame import Frame

PUT_BACK_MM = 15.0
"""A disturbed piece that is set down this near to where it lay has been put back."""
AIMING_FRAMES = 16
"""A strike is known for one within so many frames of the flick."""


class CarromTracker(PuckPoolTracker):
    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        super().__init__(table)
        self.arrows = False
        """Whether the board has been seen to have them."""
        self._placed: list[Disc] = []
        """The pieces put on the board since the last strike, where they lie now."""
        self._disturbed: list[Move] = []
        self._aiming: deque[tuple[float, Image]] = deque(maxlen=AIMING_FRAMES)

    def feed(self, frame: Frame) -> Sequence[Observation]:
        observations = super().feed(frame)
        if observations and not self.arrows:
            self.arrows = has_arrows(self.mount.table, frame.bgr)
        return self._measured(observations)

    def finish(self) -> Sequence[Observation]:
        return self._measured(super().finish())

    def _foreground(self, flow: ShotStateMachine, frame: Frame) -> Foreground:
        foreground = super()._foreground(flow, frame)
        if flow.activity is not Activity.MOVING:
            self._aiming.append((frame.t, foreground.cover))
        return foreground

    def _arm_across(self, shot: Shot) -> bool:
        hands = next((cover for t, cover in reversed(self._aiming) if t <= shot.placed_frame_t), None)
        seat = Seat(self.mount.table.board, shot.placement.side)
        return hands is not None and arm_crosses_arrow(seat, shot.placement.at, hands)

    def _measured(self, observations: Sequence[Observation]) -> list[Observation]:
        added = [piece for seen in observations if isinstance(seen, PuckLayout) for piece in seen.added]
        return [self._measure(seen, placing=bool(added)) for seen in observations]

    def _measure(self, seen: Observation, placing: bool) -> Observation:
        table = self.mount.table
        if isinstance(seen, Shot):
            self._placed, self._disturbed = [], []
            base = base_placement(table, seen.placement, self.arrows)
            return Strike(**_fields(seen), base=base, arm_across=self._arm_across(seen))
        if isinstance(seen, PuckLayout):
            self._placed = [piece for piece in self._placed if _among(piece, seen.pucks)] + list(seen.added)
            rack = seen.rack and Rack(tuple(rack_faults(table.board, seen.pucks)))
            returns = tuple(check_return(table.board, piece, seen.pucks) for piece in seen.added)
            return CarromPosition(**_fields(replace(seen, rack=rack)), returns=returns)
        if isinstance(seen, Disturbance):
            return CarromDisturbance(**_fields(seen), handling=self._handling(seen.moves, placing))
        return seen

    def _handling(self, moves: Sequence[Move], placing: bool) -> Handling:
        shifted = [move for move in moves if _among(move.before, self._placed)]
        others = [move for move in moves if move not in shifted and not self._restores(move)]
        self._placed += [move.after for move in shifted]
        self._disturbed = others or self._disturbed
        return Handling.SETTLING if not others else Handling.PLACING if placing or shifted else Handling.OTHER

    def _restores(self, move: Move) -> bool:
        """Whether a disturbed piece has gone back toward its place (Law 134)."""
        return any(
            _among(move.before, [earlier.after]) and gap(move.after, earlier.before) < PUT_BACK_MM
            for earlier in self._disturbed
        )


def _among(piece: Disc, pieces: Sequence[Disc]) -> bool:
    return any(other.kind == piece.kind and gap(piece, other) < piece.radius for other in pieces)


def _fields(seen: Observation) -> dict[str, Any]:
    return {field.name: getattr(seen, field.name) for field in fields(seen)}
