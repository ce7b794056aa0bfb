"""Puck football's view of one table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from calibration.boards.models import PuckFootballBoard
from calibration.table import Table
from common.shapes import Exhibit, Shape
from rules.puck_football import PuckFootball
from rules.puck_football.setup import MOST_DEFENDERS
from tableref.games.puck_football.calls import call_json, placement_warnings
from tableref.games.puck_football.exhibits import board_lines, line_call, piece_outlines, slide_exhibit
from tableref.games.vision import BOARD_UNSEEN, GameVision, StillReading
from vision.observation import Observation, Piece
from vision.puck_football.observations import Defender, Puck, Slide
from vision.puck_football.placement import misplacements
from vision.puck_football.targets import call_puck
from vision.puck_football.tracker import SlideTracker
from vision.sources.frame import Frame


class PuckFootballVision(GameVision[PuckFootball]):
    tracker: SlideTracker

    def __init__(self, table: Table[PuckFootballBoard], settings: Mapping[str, Any]) -> None:
        self.tracker = SlideTracker(table)
        self._board = table.board

    def look(self, frames: Sequence[Frame]) -> StillReading:
        board_in_view = self.tracker.steady(frames[-1])
        pieces = self.tracker.finder.pieces([frame.bgr for frame in frames])
        defenders = [piece for piece in pieces if isinstance(piece, Defender)]
        misplaced = misplacements(self._board, defenders)
        warnings = placement_warnings(misplaced) + ([] if board_in_view else [BOARD_UNSEEN])
        if len(defenders) > MOST_DEFENDERS:
            warnings.append(f"There are {len(defenders)} defenders; no game allows more than {MOST_DEFENDERS}.")
        outlines = piece_outlines(self._board, defenders, misplaced)
        puck = next((piece for piece in pieces if isinstance(piece, Puck)), None)
        if puck is None:
            exhibit = Exhibit("No puck in view", "It is off the table, or a hand hides it.", tuple(outlines))
            return StillReading(pieces, exhibit, None, tuple(warnings))
        call = call_puck(self._board, puck)
        call = call if board_in_view else replace(call, close=True)
        return StillReading(pieces, line_call(self._board, puck, call, outlines), call_json(call), tuple(warnings))

    def brief(self, state: PuckFootball) -> None:
        self.tracker.watches_release = state.options.competitive

    def exhibit(self, observation: Observation) -> Exhibit:
        if not isinstance(observation, Slide):
            raise TypeError(f"puck football has no {observation.kind}")
        return slide_exhibit(self._board, observation)

    def piece_shapes(self, pieces: Sequence[Piece]) -> Sequence[Shape]:
        defenders = [piece for piece in pieces if isinstance(piece, Defender)]
        return piece_outlines(self._board, pieces, misplacements(self._board, defenders))

    def board_shapes(self) -> Sequence[Shape]:
        return board_lines(self._board)
