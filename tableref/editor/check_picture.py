"""The picture by which a user checks a board: its marks and its mistakes, drawn on its surface."""

from collections.abc import Iterable, Iterator
from itertools import count

from calibration.boards.check import mistakes
from calibration.boards.files import Design
from calibration.boards.mistakes import Mistake
from calibration.boards.models import Board
from common.arrays import Image
from common.shapes import Circle, Ink, Label, Shape
from tableref.editor.library import surface_of
from tableref.evidence.drawing import draw_shapes
from tableref.games.registry import editor_class

LONG_SIDE_PX = 2400
MARK_MM = 35.0


def check_picture(design: Design[Board]) -> Image:
    surface = surface_of(design)
    px_per_mm = LONG_SIDE_PX / max(surface.size_mm)
    picture = surface.at_scale(px_per_mm)
    shapes = editor_class(design.board.game)(design.board, surface).shapes()
    shapes += mistake_shapes(mistakes(design.board))
    draw_shapes(picture, shapes, lambda xy, _: xy * px_per_mm - 0.5, text_px=18)
    return picture


def mistake_shapes(found: Iterable[Mistake]) -> Iterator[Shape]:
    """A numbered ring at each mistake that has a place."""
    for number, at in enumerate((mistake.at for mistake in found if mistake.at), 1):
        yield from (Circle(at, MARK_MM, Ink.FOUL), Label(at, str(number), Ink.FOUL))


def numbered(found: Iterable[Mistake]) -> list[str]:
    """Each mistake's words, with the number of its ring."""
    numbers = count(1)
    return [f"{mistake} [ring {next(numbers)} in the picture]" if mistake.at else str(mistake) for mistake in found]
