"""Cutting a board into sheets of paper. Lengths are millimetres."""

import math
from dataclasses import dataclass
from typing import Literal

from common.shapes import Point

Paper = Literal["whole", "a4", "letter"]

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
MARGIN_MM = 15.0
"""Room for the marks, within what a home printer can reach."""
FLAP_MM = 8.0
"""The picture runs on this far under the next sheet, for the glue."""


@dataclass(frozen=True)
class Tile:
    row: int
    column: int
    corner: Point
    size: Point
    """Without its flaps."""
    flaps: Point

    @property
    def name(self) -> str:
        letters = "".join(chr(ord("A") + digit) for digit in divmod(self.row, 26)).removeprefix("A")
        return f"{letters}{self.column + 1}"


@dataclass(frozen=True)
class Tiling:
    page: Point
    tiles: list[Tile]


def tiling(size: Point, paper: Paper) -> Tiling:
    """Upright or on its side, whichever takes fewer sheets."""
    pages = (PAPERS_MM[paper], PAPERS_MM[paper][::-1])
    return min((Tiling(page, _tiles(size, page)) for page in pages), key=lambda each: len(each.tiles))


def _tiles(size: Point, page: Point) -> list[Tile]:
    columns, rows = (
        max(math.ceil((side - FLAP_MM) / (room - 2 * MARGIN_MM - FLAP_MM)), 1)
        for side, room in zip(size, page, strict=True)
    )
    (width, last_width), (height, last_height) = (_spans(*each) for each in zip(size, (columns, rows), strict=True))
    return [
        Tile(
            row,
            column,
            (column * width, row * height),
            (width if column < columns - 1 else last_width, height if row < rows - 1 else last_height),
            (FLAP_MM * (column < columns - 1), FLAP_MM * (row < rows - 1)),
        )
        for row in range(rows)
        for column in range(columns)
    ]


def _spans(side: float, count: int) -> Point:
    """Of each sheet but the last, and of the last, which needs no flap and so takes that much more."""
    each = (side - FLAP_MM) / count
    return each, each + FLAP_MM
