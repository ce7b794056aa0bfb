"""Measuring a game's pieces from a picture of them on the table."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calibration.boards.models import Board
from calibration.camera.model import Camera
from calibration.table import Table
from common.arrays import Image
from common.errors import InputError
from common.shapes import Circle, Point
from tableref.games.editor import Editor, PieceKind, Sizing, changed
from vision.teaching.piece_views import piece_view, things_on

MOST_MEASURED = 7
"""The middle one is taken, so that a stray thing, or two pieces that touch, does not count."""
WIDER = 1.17
"""A striker is at least this much wider than the pucks, and a puck than its defenders."""
SHADOWED = 1.15
"""A rim wider than the whole patch that changed, by this much, belongs to something else."""


@dataclass(frozen=True)
class Measured:
    sizing: Sizing
    picture: Image
    """Of the piece, from straight above."""


def measure_one(editor: Editor[Any], piece: PieceKind, photo: Image, camera: Camera, px: Point) -> Measured:
    view = piece_view(photo, camera, editor.surface, px, piece.height_mm)
    return Measured(piece.size(view), view.seen.picture)


def measure_all(editor: Editor[Any], photo: Image, table: Table[Board]) -> tuple[dict[str, Measured], str]:
    """Each kind of piece that shows, and what to tell the user."""
    first, last = editor.pieces()[0], editor.pieces()[-1]
    found = sorted(_found(editor, last, photo, table.camera), key=lambda each: each[0])
    measured: dict[str, Measured] = {}
    if found and first.key != last.key:
        widest_mm, px, _ = found[-1]
        others_mm = np.median(
            [mm for mm, _, _ in found[:-1]] or [(first.measures[0].mm + last.measures[0].mm) / 2 / WIDER]
        )
        if widest_mm > WIDER * others_mm:
            found.pop()
            with suppress(InputError):
                measured[first.key] = _with_camera_doubt(
                    measure_one(editor, first, photo, table.camera, px), editor, table
                )
    if found:
        # A figure hides part of its base, which then measures short and never long.
        measured[last.key] = found[len(found) // 2 if _is_round(last) else len(found) * 3 // 4][2]
    missing = [piece.label.lower() for piece in editor.pieces() if piece.key not in measured]
    notes = [f"No {' or '.join(missing)} was found. If one is there, choose it and tap it."] if missing else []
    return measured, " ".join([*notes, *(each.sizing.note for each in measured.values())]).strip()


def _found(
    editor: Editor[Any], piece: PieceKind, photo: Image, camera: Camera
) -> Iterator[tuple[float, Point, Measured]]:
    """The width, pixel and measurement of each thing on the table, taken as that kind of piece."""
    things = [
        (px, across_mm)
        for px, across_mm in things_on(photo, camera, editor.surface)
        if across_mm > piece.measures[0].mm / 2
        and all(math.dist(camera.unproject(px), hole[:2]) > hole[2] for hole in editor.board.holes)
    ]
    for px, across_mm in things[:MOST_MEASURED]:
        with suppress(InputError):
            measured = measure_one(editor, piece, photo, camera, px)
            if (width_mm := _width_mm(editor, piece.key, measured.sizing)) < SHADOWED * across_mm or not _is_round(
                piece
            ):
                yield width_mm, px, measured


def _is_round(piece: PieceKind) -> bool:
    return isinstance(piece.shapes[0], Circle)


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
