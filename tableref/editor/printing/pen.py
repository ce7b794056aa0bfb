"""Drawing on the pages of a PDF, in millimetres from the top left, as boards are measured."""

import io
from collections.abc import Iterable

import numpy as np
from reportlab import rl_config
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from calibration.boards.files import Design
from calibration.boards.models import Board
from common.shapes import Label, Point, Shape
from tableref.editor.printing.tiles import MARGIN_MM
from tableref.evidence.drawing import trace
from tableref.evidence.stills import encode_jpeg

FONT, BOLD = "Helvetica", "Helvetica-Bold"
HAIRLINE_MM, BOARD_LINE_MM = 0.15, 1.0
RULER_MM = 100


class Pen:
    def __init__(self, output: io.BytesIO, title: str) -> None:
        rl_config.useA85 = 0  # Encoding a picture as text is slow, and makes it larger.
        self.canvas = Canvas(output, invariant=True)
        self.canvas.setTitle(title)
        self.canvas.setViewerPreference("PrintScaling", "None")
        self.page: Point | None = None

    def define_board(self, design: Design[Board], shapes: Iterable[Shape]) -> None:
        """Once, however many sheets show it: its picture or, failing that, its shapes."""
        width, height = design.board.size
        self.canvas.beginForm("board", 0, 0, width, height)
        if design.picture is None:
            self._shapes(shapes)
        else:
            picture = ImageReader(io.BytesIO(encode_jpeg(design.picture[::-1], 95)))
            self.canvas.drawImage(picture, 0, 0, width, height)
        self.canvas.endForm()

    def begin(self, page: Point) -> None:
        if self.page:
            self.canvas.showPage()
        self.page = page
        self.canvas.setPageSize((page[0] * mm, page[1] * mm))
        self.canvas.transform(mm, 0, 0, -mm, 0, page[1] * mm)
        self.canvas.setLineWidth(HAIRLINE_MM)

    def board(self, at: Point, scale: float = 1.0, window: tuple[float, float, float, float] | None = None) -> None:
        self.canvas.saveState()
        if window:
            path = self.canvas.beginPath()
            path.rect(*window)
            self.canvas.clipPath(path, stroke=0)
        self.canvas.transform(scale, 0, 0, scale, *at)
        self.canvas.doForm("board")
        self.canvas.restoreState()

    def text(self, words: str, at: Point, size_mm: float = 3.6, font: str = FONT, centred: bool = False) -> None:
        """The PDF's own fonts have Western letters only."""
        self.canvas.saveState()
        self.canvas.transform(1, 0, 0, -1, *at)
        self.canvas.setFont(font, size_mm)
        write = self.canvas.drawCentredString if centred else self.canvas.drawString
        write(0, 0, words.encode("cp1252", "replace").decode("cp1252"))
        self.canvas.restoreState()

    def paragraph(self, words: str, top: float, indent: float = 0.0) -> float:
        """Gives the top of the next."""
        left = MARGIN_MM + indent
        rows = simpleSplit(words, FONT, 3.6, min(self.page or (0,)) - MARGIN_MM - left)
        for index, row in enumerate(rows):
            self.text(row, (left, top + 5 * index))
        return top + 5 * len(rows) + 1.5

    def ruler(self, x: float, y: float, upright: bool = False) -> None:
        strokes = [(0, 0, RULER_MM, 0), *((at, 0, at, -1.5 if at % 50 else -2.5) for at in range(0, RULER_MM + 1, 10))]
        for a, b, c, d in strokes:
            self.canvas.line(*((x + b, y + a, x + d, y + c) if upright else (x + a, y + b, x + c, y + d)))

    def _shapes(self, shapes: Iterable[Shape]) -> None:
        self.canvas.setLineWidth(BOARD_LINE_MM)
        for shape in shapes:
            if isinstance(shape, Label):
                self.text(shape.text, (shape.at[0], shape.at[1] + 3), 9, BOLD, centred=True)
            else:
                points = trace(shape)
                self.canvas.lines(np.hstack([points[:-1], points[1:]]).tolist())
