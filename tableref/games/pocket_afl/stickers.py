"""A sheet of stickers that turn seven blank dice into the game's own, as a PDF that fits A4 and Letter."""

import io

from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from rules.pocket_afl.dice import DICE, DieName

PAGE_MM, MARGIN_MM = (210, 279), 18
DIE_SIZES_MM = (16, 22)
STICKER_SIDES = 0.85
"""A die's edges are rounded."""
FONT = "Helvetica-Bold"
WHITE, BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
COLOURS = {
    DieName.DEFENCE: ((0.78, 0.1, 0.12), WHITE),
    DieName.MIDFIELD: ((0.98, 0.85, 0.15), BLACK),
    DieName.WING: ((0.12, 0.28, 0.72), WHITE),
    DieName.FORWARD: ((0.08, 0.5, 0.24), WHITE),
    DieName.PASS: (WHITE, BLACK),
    DieName.WHISTLE: ((0.1, 0.1, 0.1), WHITE),
    DieName.CONTEST: ((0.97, 0.55, 0.12), BLACK),
}
"""The ground and the ink, as RGB."""
LINE_LETTERS = 8


def lines_of(name: str) -> list[str]:
    """A face's name in capitals, broken so that the letters can be large."""
    lines: list[str] = []
    for word in name.upper().split():
        if lines and len(lines[-1]) + 1 + len(word) <= LINE_LETTERS:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def stickers_pdf() -> bytes:
    """One page for each size of die."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=(PAGE_MM[0] * mm, PAGE_MM[1] * mm), invariant=True)
    canvas.setTitle("Pocket AFL stickers")
    for die_mm in DIE_SIZES_MM:
        canvas.scale(mm, mm)
        top, side = PAGE_MM[1] - MARGIN_MM, die_mm * STICKER_SIDES
        _write(canvas, f"Pocket AFL: stickers for {die_mm} mm dice", top, 6)
        _write(canvas, f"Print at actual size on matt label paper. Each sticker is {side:.1f} mm wide.", top - 8, 3.5)
        for row, (die, faces) in enumerate(DICE.items()):
            y = top - 30 - row * (side + 8)
            _write(canvas, die.title(), y - 1, 4)
            for column, face in enumerate(faces):
                _sticker(canvas, die, face.name, (MARGIN_MM + 35 + column * (side + 4), y), side)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _write(canvas: Canvas, text: str, y: float, size: float) -> None:
    canvas.setFillColorRGB(*BLACK)
    canvas.setFont(FONT, size)
    canvas.drawString(MARGIN_MM, y, text)


def _sticker(canvas: Canvas, die: DieName, name: str, centre: tuple[float, float], side: float) -> None:
    (ground, ink), (x, y), lines = COLOURS[die], centre, lines_of(name)
    canvas.setLineWidth(0.1)
    canvas.setFillColorRGB(*ground)
    canvas.roundRect(x - side / 2, y - side / 2, side, side, side / 12, fill=1)
    size = 0.88 * side / max(len(lines) * 1.15, *(stringWidth(line, FONT, 1) for line in lines))
    canvas.setFillColorRGB(*ink)
    canvas.setFont(FONT, size)
    for row, line in enumerate(lines):
        canvas.drawCentredString(x, y + size * (1.15 * ((len(lines) - 1) / 2 - row) - 0.36), line)
