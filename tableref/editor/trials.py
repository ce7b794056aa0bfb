"""Running the referee's own detector on a board that is being taught."""

from dataclasses import replace

from calibration.advice import accuracy
from calibration.boards.models import Board, Circle
from calibration.table import Table
from common.arrays import Image
from common.doubt import CLOSE_SIGMAS
from tableref.games.registry import load_vision
from tableref.moments import Moment, rule_on_frames
from vision.observation import PlacedPiece
from vision.sources.frame import Frame

WORTH_A_RULER = 0.75
USUAL_RADIUS_MM = 15.0
"""Of a piece whose detector gives it no size."""


def call(table: Table[Board], bgr: Image) -> tuple[Moment, str]:
    """The ruling on that picture, and the accuracy to expect."""
    ruled = replace(table, design=replace(table.design, board=table.board.model_copy(update={"height_sigma": 0})))
    now, then = accuracy(table), accuracy(ruled)
    advice = f" Type the piece's height under Pieces, and that becomes {CLOSE_SIGMAS * then.typical_mm:.1f} mm."
    words = str(now) + advice * (then.typical_mm < WORTH_A_RULER * now.typical_mm)
    return rule_on_frames(table.board.game, table, [Frame(bgr)], {}, "Trial"), words


def false_pieces(table: Table[Board], empty_bgr: Image) -> list[Circle]:
    """Whatever the detector finds on the empty table is print."""
    pieces = load_vision(table.board.game, table, {}).look([Frame(empty_bgr)]).pieces
    placed = (piece for piece in pieces if isinstance(piece, PlacedPiece))
    return [(piece.x, piece.y, getattr(piece, "radius", USUAL_RADIUS_MM)) for piece in placed]
