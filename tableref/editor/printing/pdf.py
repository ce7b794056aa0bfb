"""A board as a PDF that is true to scale: on one sheet, or tiled, with a page of instructions and paper crosshairs."""

import io

import numpy as np

from calibration.boards.files import Design
from calibration.boards.models import Board
from common.shapes import Point
from tableref.editor.library import surface_of
from tableref.editor.printing.pen import BOLD, RULER_MM, Pen
from tableref.editor.printing.tiles import MARGIN_MM, PAPERS_MM, Paper, Tile, Tiling, tiling
from tableref.games.editor import PaperInsert
from tableref.games.registry import editor_class

CROSSHAIR_MM = 1.2
CROSSHAIR_RGB = (0.85, 0.05, 0.05)
MARK_MM = (2.0, 7.0)
"""A cutting mark runs between these distances from the picture."""
MOST_INSERTS = 6
ACTUAL_SIZE = 'Print at 100 %, or "actual size", not "fit to page".'


def board_pdf(design: Design[Board], paper: Paper) -> bytes:
    """A whole board's page is exactly the board's size. The instructions come last."""
    output, size = io.BytesIO(), design.board.size
    editor = editor_class(design.board.game)(design.board, surface_of(design))
    pen = Pen(output, design.name)
    pen.define_board(design, editor.shapes())
    sheets = None if paper == "whole" else tiling(size, paper)
    if sheets is None:
        pen.begin(size)
        pen.board((0, 0))
    else:
        for tile in sheets.tiles:
            pen.begin(sheets.page)
            _tile(pen, design.name, tile)
    pen.begin(PAPERS_MM.get(paper, PAPERS_MM["a4"]))
    _instructions(pen, design, sheets, editor.insert())
    pen.canvas.save()
    return output.getvalue()


def _tile(pen: Pen, name: str, tile: Tile) -> None:
    (width, height), (near, far), start = np.add(tile.size, tile.flaps).tolist(), MARK_MM, MARGIN_MM
    pen.board((start - tile.corner[0], start - tile.corner[1]), window=(start, start, width, height))
    for x in (start, start + tile.size[0]):
        pen.canvas.lines([(x, start - near, x, start - far), (x, start + height + near, x, start + height + far)])
    for y in (start, start + tile.size[1]):
        pen.canvas.lines([(start - near, y, start - far, y), (start + width + near, y, start + width + far, y)])
    pen.text(tile.name, (start + 3, start - 3), 5, BOLD)
    pen.text(
        f"{name[:30]}. Cut at the left and top marks; lay the next sheets up to the others.",
        (start + 14, start - 3),
        2.6,
    )
    pen.ruler(start + 3, start + height + 6)
    pen.ruler(start - 3, start + 3, upright=True)
    pen.text(f"Both rulers: {RULER_MM} mm", (start + RULER_MM + 5, start + height + 6), 2.6)


def _instructions(pen: Pen, design: Design[Board], sheets: Tiling | None, insert: PaperInsert | None) -> None:
    width, height = design.board.size
    pen.text(design.name[:40], (MARGIN_MM, 24), 8, BOLD)
    top = pen.paragraph(f"{width:g} by {height:g} mm ({width / 25.4:.2f} by {height / 25.4:.2f} in)", 32) + 3
    steps = [f"{ACTUAL_SIZE} The ruler below must measure {RULER_MM} mm (3 15/16 in). Matt paper shows less glare."]
    if sheets:
        steps += [
            f"Cut each of the {len(sheets.tiles)} sheets at its left and top marks. Leave its other two sides.",
            "Glue A1 to a flat board. Lay each next sheet over the last, with its cut edge in line with that one's "
            "marks, so that the picture runs on. Work from left to right, then down. Trim the outside last.",
        ]
    steps += [
        "Fix it flat and measure it, across and along. Cover it with one sheet of clear film, so that pieces slide.",
        "Mount a camera above it, run tableref watch, and choose this board.",
    ]
    for number, step in enumerate(steps, 1):
        pen.text(f"{number}.", (MARGIN_MM, top), font=BOLD)
        top = pen.paragraph(step, top, indent=6)
    pen.ruler(MARGIN_MM, top + 3)
    pen.text(f"{RULER_MM} mm", (MARGIN_MM + RULER_MM + 3, top + 3))
    top = _map(pen, design.board.size, sheets.tiles if sheets else [], top + 10)
    if insert:
        _inserts(pen, insert, top + 12)


def _map(pen: Pen, size: Point, tiles: list[Tile], top: float) -> float:
    scale = min(175 / size[0], 75 / size[1])
    pen.board((MARGIN_MM, top), scale)
    for tile in tiles:
        (x, y), (width, height) = np.multiply([tile.corner, tile.size], scale).tolist()
        pen.canvas.rect(MARGIN_MM + x, top + y, width, height)
        pen.canvas.setFillGray(1)
        pen.canvas.rect(MARGIN_MM + x, top + y, 7, 4.5, fill=1)
        pen.canvas.setFillGray(0)
        pen.text(tile.name, (MARGIN_MM + x + 3.5, top + y + 3.3), 3, BOLD, centred=True)
    return top + scale * size[1]


def _inserts(pen: Pen, insert: PaperInsert, top: float) -> None:
    pen.text("Crosshairs", (MARGIN_MM, top), 5, BOLD)
    top = pen.paragraph(f"{insert.use} Each is {insert.crosshair_mm:g} mm from tip to tip.", top + 7)
    pitch, arm = insert.diameter_mm + 5, insert.crosshair_mm / 2
    for index in range(min(MOST_INSERTS, max(int(180 // pitch), 1))):
        x, y = MARGIN_MM + insert.diameter_mm / 2 + index * pitch, top + insert.diameter_mm / 2
        pen.canvas.circle(x, y, insert.diameter_mm / 2)
        pen.canvas.saveState()
        pen.canvas.setStrokeColorRGB(*CROSSHAIR_RGB)
        pen.canvas.setLineWidth(CROSSHAIR_MM)
        pen.canvas.lines([(x - arm, y, x + arm, y), (x, y - arm, x, y + arm)])
        pen.canvas.restoreState()
