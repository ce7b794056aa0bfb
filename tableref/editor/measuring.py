"""Measuring a game's pieces from a picture of them on the table."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calibration.boards.models import Board
from calibration.camera.model import Camera
from calibration.table import Table
from common.arrays import Image
from common.errors import InputError
from common.shapes import Point
from tableref.games.editor import Editor, Piece, Sizing, changed
from vision.teaching.piece_views import piece_view, things_on

MOST_OF_A_KIND = 3
"""The middle one of this many is taken, so that a stray thing, or two pieces that touch, does not count."""


@dataclass(frozen=True)
class Measured:
    sizing: Sizing
    picture: Image
    """Of the piece, from straight above."""


def measure_one(editor: Editor[Any], piece: Piece, photo: Image, camera: Camera, px: Point) -> Measured:
    view = piece_view(photo, camera, editor.surface, px, piece.height_mm)
    return Measured(piece.size(view), view.seen.picture)


def measure_all(editor: Editor[Any], photo: Image, table: Table[Board]) -> tuple[dict[str, Measured], str]:
    """Each kind of piece that shows, and what to tell the user."""
    camera = table.camera
    narrowest_mm = min(piece.measures[0].mm for piece in editor.pieces()) / 2
    things = [
        (px, across_mm)
        for px, across_mm in things_on(photo, camera, editor.surface)
        if across_mm > narrowest_mm
        and all(math.dist(camera.unproject(px), hole[:2]) > hole[2] for hole in editor.board.holes)
    ]
    kinds = editor.sort_pieces([across_mm for _, across_mm in things]) if things else {}
    measured: dict[str, Measured] = {}
    for piece in editor.pieces():
        indices, tries = list(kinds.get(piece.key, ())), []
        for index in sorted(indices, key=lambda index: abs(index - float(np.median(indices))))[:MOST_OF_A_KIND]:
            with suppress(InputError):
                tries.append(measure_one(editor, piece, photo, camera, things[index][0]))
        if tries:
            order = np.argsort([_width_mm(editor, piece.key, each.sizing) for each in tries])
            measured[piece.key] = _with_camera_doubt(tries[order[len(order) // 2]], editor, table)
    missing = [piece.label.lower() for piece in editor.pieces() if piece.key not in measured]
    notes = [f"No {' or '.join(missing)} was found. If one is there, choose it and tap it."] if missing else []
    return measured, " ".join([*notes, *(each.sizing.note for each in measured.values())]).strip()


def _width_mm(editor: Editor[Any], key: str, sizing: Sizing) -> float:
    pieces = type(editor)(changed(editor.board, sizing.changes), editor.surface).pieces()
    return next(piece.measures[0].mm for piece in pieces if piece.key == key)


def _with_camera_doubt(measured: Measured, editor: Editor[Any], table: Table[Board]) -> Measured:
    """A piece's height is seen as a share of the camera's, and so is no surer than that."""
    changes = measured.sizing.changes
    if "height_sigma" not in changes:
        return measured
    from_camera = changed(editor.board, changes).marker_height * table.height_sigma_mm / table.camera.position_mm[2]
    sigma = float(np.hypot(changes["height_sigma"], from_camera))
    return replace(measured, sizing=replace(measured.sizing, changes=changes | {"height_sigma": sigma}))
