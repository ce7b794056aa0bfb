"""PuckPool's view of one board."""

from collections.abc import Mapping, Sequence
from typing import Any

from calibration.boards.models import PuckPoolBoard
from calibration.table import Table
from common.shapes import CloseUp, Exhibit, Ink, Label, Shape
from rules.puckpool import PuckPool
from tableref.games.puckpool import exhibits
from tableref.games.puckpool.referee import CARROM_RULES, rack_warnings
from tableref.games.puckpool.shots import placement_in_words
from tableref.games.vision import BOARD_UNSEEN, GameVision, StillReading
from vision.observation import SIDES, Observation, Piece
from vision.puckpool.discs.disc import Disc
from vision.puckpool.drivelines import placement_of
from vision.puckpool.observations import Disturbance, PuckLayout, Shot, UnseenPlay
from vision.puckpool.rack import rack_of
from vision.puckpool.tracker import PuckPoolTracker
from vision.sources.frame import Frame


class PuckPoolVision(GameVision[PuckPool]):
    tracker: PuckPoolTracker

    def __init__(self, table: Table[PuckPoolBoard], settings: Mapping[str, Any]) -> None:
        table = table.with_south_at(settings["south"]) if settings.get("south") else table
        self.tracker = PuckPoolTracker(table)
        self._design, self._board = table.design, table.board

    def look(self, frames: Sequence[Frame]) -> StillReading:
        board_in_view = self.tracker.mount.finds_board(frames[-1])
        discs = self.tracker.mount.finder.find(frames[-1].bgr)
        rack = rack_of([disc for disc in discs if disc.kind != "striker"], self._design)
        warnings = (CARROM_RULES,) * (self._design.picture_bytes is None) + (BOARD_UNSEEN,) * (not board_in_view)
        detail = "Racked for the break." if rack and not rack.faults else "The pucks in play."
        close_ups: tuple[CloseUp, ...] = ()
        striker = next((disc for disc in discs if disc.kind == "striker"), None)
        if striker and (
            placed := placement_of(self._board, SIDES, (striker.x, striker.y), striker.radius, striker.sigma)
        ):
            detail = f"On {placed.side}'s drivelines the striker is {placement_in_words(placed)}."
            close_ups = (CloseUp(placed.at, exhibits.PLACEMENT_REACH_MM, 0.0, "The striker"),)
        labels = [Label((disc.x, disc.y), disc.kind[0].upper(), Ink.PIECE) for disc in discs]
        shapes = (*self.board_shapes(), *self.piece_shapes(discs), *labels)
        return StillReading(
            discs,
            Exhibit(exhibits.count_in_words(discs), detail, shapes, close_ups),
            None,
            warnings + rack_warnings(rack),
        )

    def exhibit(self, observation: Observation) -> Exhibit:
        if isinstance(observation, Shot):
            return exhibits.shot_exhibit(self._board, observation)
        if isinstance(observation, Disturbance):
            return exhibits.disturbance_exhibit(self._board, observation)
        if isinstance(observation, UnseenPlay):
            return exhibits.unseen_exhibit(self._board, observation)
        if isinstance(observation, PuckLayout):
            return exhibits.position_exhibit(self._board, observation)
        raise TypeError(f"PuckPool has no {observation.kind}")

    def piece_shapes(self, pieces: Sequence[Piece]) -> Sequence[Shape]:
        return exhibits.disc_outlines(self._board, [piece for piece in pieces if isinstance(piece, Disc)])

    def board_shapes(self) -> Sequence[Shape]:
        return exhibits.board_lines(self._board)

    def brief(self, state: PuckPool) -> None:
        self.tracker.seat([side for side in SIDES if side in state.options.sides])
