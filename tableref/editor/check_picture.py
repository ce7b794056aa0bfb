"""The picture by which a user checks a board: its marks, drawn on its surface."""

from calibration.boards.files import Design
from calibration.boards.models import Board
from common.arrays import Image
from tableref.editor.library import surface_of
from tableref.evidence.drawing import draw_shapes
from tableref.games.registry import editor_class

LONG_SIDE_PX = 2400


def check_picture(design: Design[Board]) -> Image:
    surface = surface_of(design)
    px_per_mm = LONG_SIDE_PX / max(surface.size_mm)
    picture = surface.at_scale(px_per_mm)
    shapes = editor_class(design.board.game)(design.board, surface).shapes()
    draw_shapes(picture, shapes, lambda xy, _: xy * px_per_mm - 0.5, text_px=18)
    return picture
