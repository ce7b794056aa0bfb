"""Carrom's view of one board."""

from collections.abc import Mapping, Sequence
from typing import Any

from calibration.boards.models import PuckPoolBoard
from calibration.table import Table
from common.shapes import CloseUp, Exhibit, Ink, Label, Shape
from rules.carrom import Carrom
from tableref.games.carrom import exhibits
from tableref.games.carrom.referee import rack_warnings
from tableref.games.carrom.strikes import placement_in_words
from tableref.games.puckpool import exhibits as puckpool_exhibits
from tableref.games.vision import BOARD_UNSEEN, GameVision, StillReading
from vision.carrom.base_lines import base_placement, has_arrows
from vision.carrom.centre import rack_faults
from vision.carrom.observations import CarromPosition, Strike
from vision.carrom.tracker import CarromTracker
from vision.observation import SIDES, Observation, Piece
from vision.puckpool.discs.disc import Disc
from vision.puckpool.drivelines import placement_of
from vision.puckpool.observations import Disturbance, Rack, UnseenPlay
from vision.puckpool.rack import rack_of
from vision.sources.frame import Frame

INITIALS = {"black": "B", "white": "W", "coloured": "Q", "striker": "S"}


class CarromVision(GameVision[Carrom]):
    tracker: CarromTracker

    def __init__(self, table: Table[PuckPoolBoard], settings: Mapping[str, Any]) -> None:
        table = table.with_south_at(settings["south"]) if settings.get("south") else table
        self.tracker = CarromTracker(table)
        self._board = table.board

    def look(self, frames: Sequence[Frame]) -> StillReading:
        mount, frame = self.tracker.mount, frames[-1]
        board_in_view = mount.finds_board(frame)
        discs = mount.finder.find(frame.bgr)
        pieces = tuple(disc for disc in discs if disc.kind != "striker")
        rack = rack_of(pieces, mount.table.design) and Rack(tuple(rack_faults(self._board, pieces)))
        detail = "Racked for the break." if rack and not rack.faults else "The pieces in play."
        close_ups, close = [], False
        for striker in (disc for disc in discs if disc.kind == "striker"):
            if placed := placement_of(self._board, SIDES, (striker.x, striker.y), striker.radius, striker.sigma):
                base = base_placement(mount.table, placed, has_arrows(mount.table, frame.bgr))
                ruling, close = "misplaced" if base.margin.foul else "fairly placed", base.margin.close
                detail = f"At the {placed.side} seat the striker is {ruling}: {placement_in_words(base)}."
                close_ups.append(CloseUp(placed.at, exhibits.PLACEMENT_REACH_MM, 0.0, "The striker"))
        labels = [Label((disc.x, disc.y), INITIALS[disc.kind], Ink.PIECE) for disc in discs]
        shapes = (*self.board_shapes(), *self.piece_shapes(discs), *labels)
        exhibit = Exhibit(exhibits.count_in_words(pieces), detail, shapes, tuple(close_ups), close)
        return StillReading(discs, exhibit, None, (BOARD_UNSEEN,) * (not board_in_view) + rack_warnings(rack))

    def exhibit(self, observation: Observation) -> Exhibit:
        match observation:
            case Strike():
                return exhibits.strike_exhibit(self._board, observation)
            case CarromPosition():
                return exhibits.position_exhibit(self._board, observation)
            case Disturbance():
                return puckpool_exhibits.disturbance_exhibit(self._board, observation)
            case UnseenPlay():
                return puckpool_exhibits.unseen_exhibit(self._board, observation)
        raise TypeError(f"carrom has no {observation.kind}")

    def piece_shapes(self, pieces: Sequence[Piece]) -> Sequence[Shape]:
        return puckpool_exhibits.disc_outlines(self._board, [piece for piece in pieces if isinstance(piece, Disc)])

    def board_shapes(self) -> Sequence[Shape]:
        return exhibits.board_lines(self._board)

    def brief(self, state: Carrom) -> None:
        self.tracker.seat([side for side in SIDES if side in state.options.sides])
