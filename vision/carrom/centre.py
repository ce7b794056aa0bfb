"""The middle of the board: the rack, and where a piece may be put back."""

import cmath
import math
from collections.abc import Iterator, Sequence

import numpy as np

from calibration.boards.models import PuckPoolBoard
from common.doubt import CLOSE_SIGMAS
from vision.carrom.observations import Return
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import count

CENTRE_CIRCLE_MM, OUTER_CIRCLE_MM = 31.8, 170.0
"""Diameters, on a board of the Laws' size."""
LAWFUL_SIDE_MM = 740.0
HAND_MM = 3.0
"""Nobody places a piece more exactly than this, and boards' circles differ by as much."""
CENTRED_MM = 6.0
INNER_RING_DIAMETERS = 1.37
"""Midway between the ring of six, one diameter from the queen, and the nearest of the twelve."""
Y_DEGREES = 15


def outer_radius_mm(board: PuckPoolBoard) -> float:
    return OUTER_CIRCLE_MM / 2 * board.size[0] / LAWFUL_SIDE_MM


def rack_faults(board: PuckPoolBoard, pieces: tuple[Disc, ...]) -> Iterator[str]:
    """For pieces that are gathered in the middle (Law 41)."""
    black, white = count(pieces, "black"), count(pieces, "white")
    queen = next((piece for piece in pieces if piece.kind == "coloured"), None)
    if queen is None or abs(_at(queen) - _centre(board)) > CENTRED_MM:
        yield "the queen is not on the centre circle"
    if (black, white) != (9, 9):
        yield f"it has {black} black and {white} white pieces"
    elif queen:
        places = [(_at(piece) - _at(queen), piece.kind) for piece in pieces if piece is not queen]
        yield from _pattern_faults(sorted(places, key=lambda place: cmath.phase(place[0])), 2 * queen.radius)


def _pattern_faults(places: Sequence[tuple[complex, str]], diameter: float) -> Iterator[str]:
    inner = [place for place in places if abs(place[0]) < INNER_RING_DIAMETERS * diameter]
    outer = [place for place in places if place not in inner]
    if len(inner) != 6:
        yield "six pieces should touch the queen, with twelve around them"
    elif any(ring[index - 1][1] == kind for ring in (inner, outer) for index, (_, kind) in enumerate(ring)):
        yield "black and white should alternate in both rings"
    elif not all(_behind(at, outer) == "white" for at, kind in inner if kind == "white"):
        yield "the whites should form a Y"


def _behind(at: complex, ring: Sequence[tuple[complex, str]]) -> str | None:
    return next((kind for there, kind in ring if abs(cmath.phase(there / at)) < math.radians(Y_DEGREES)), None)


def check_return(board: PuckPoolBoard, piece: Disc, pieces: Sequence[Disc]) -> Return:
    others = [other for other in pieces if other != piece]
    out = abs(_at(piece) - _centre(board))
    return Return(piece, out <= _nearest_free(board, piece, others) + CENTRED_MM, _due_fault(board, piece, others))


def _nearest_free(board: PuckPoolBoard, piece: Disc, others: Sequence[Disc]) -> float:
    """How near the centre the piece could have lain without moving another."""
    spots = np.outer(np.arange(OUTER_CIRCLE_MM), np.exp(1j * np.radians(np.arange(0, 360, 5))))
    free = np.ones(spots.shape, bool)
    for other in others:
        free &= np.abs(_centre(board) + spots - _at(other)) >= piece.radius + other.radius
    return float(np.abs(spots[free]).min(initial=OUTER_CIRCLE_MM))


def _due_fault(board: PuckPoolBoard, piece: Disc, others: Sequence[Disc]) -> str | None:
    out, slack = abs(_at(piece) - _centre(board)), HAND_MM + CLOSE_SIGMAS * piece.sigma
    if (beyond := out + piece.radius - outer_radius_mm(board)) > slack:
        return f"{beyond:.0f} mm beyond the outer circle"
    if (over := CENTRE_CIRCLE_MM / 2 + piece.radius - out) > slack:
        return f"{over:.0f} mm over the centre circle"
    if any(other.kind == "coloured" and _lined_up(board, piece, other) for other in others):
        return "against the queen, in line with a pocket"
    return None


def _lined_up(board: PuckPoolBoard, piece: Disc, queen: Disc) -> bool:
    """Whether the two touch, so that striking one would send the other into a pocket."""
    between = _at(queen) - _at(piece)
    if not 0 < abs(between) <= piece.radius + queen.radius + HAND_MM:
        return False
    asides = (((complex(*pocket) - _at(piece)) / between).imag * abs(between) for pocket in board.pockets.centres)
    return min(map(abs, asides)) < board.pockets.diameter / 2


def _at(piece: Disc) -> complex:
    return complex(piece.x, piece.y)


def _centre(board: PuckPoolBoard) -> complex:
    return complex(*board.size) / 2
