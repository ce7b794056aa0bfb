"""The picture by which a user checks a calibration."""

from typing import Any

from calibration.advice import accuracy
from calibration.overlay import traced
from calibration.table import Table
from common.arrays import Image
from common.shapes import CloseUp, Exhibit, Ink, Label, Outline
from tableref.evidence.stills import draw_evidence
from tableref.games.registry import load_vision

CLOSE_UP_SHARE = 0.25
"""The reach of each close-up, as a share of the board's shorter side."""


def fit_picture(image_bgr: Image, table: Table[Any], footnote: str = "") -> Image:
    """The frame with the board's lines where they were fitted, beside two opposite corners, where a fit is worst."""
    width, height = table.board.size
    reach = CLOSE_UP_SHARE * min(width, height)
    inset = 0.9 * reach
    shapes = (
        Outline(((0, 0), (width, 0), (width, height), (0, height)), Ink.FOCUS, closed=True),
        Label((0, 0), "top left", Ink.FOCUS),
        *(load_vision(table.board.game, table, {}).board_shapes() if table.design.picture is None else ()),
    )
    corners = (
        CloseUp((inset, inset), reach, caption="Top left"),
        CloseUp((width - inset, height - inset), reach, caption="Bottom right"),
    )
    detail = f"Each drawn line should lie on its painted one. {accuracy(table)}"
    exhibit = Exhibit(f"Calibration of {table.design.name}", detail, shapes, corners)
    return draw_evidence(traced(image_bgr, table), table.camera, exhibit, footnote)
