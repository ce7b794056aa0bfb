"""What a film draws round the pictures: the score above, the caption below, and its opening and closing cards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import ImageColor

from common.arrays import Image
from common.shapes import Ink
from common.text import isolated
from tableref.evidence.drawing import BACKGROUND, FAINT, INKS, WHITE
from tableref.evidence.lettering import Colour, fitting_size, text_width, wrap, write
from tableref.evidence.zoom import Size
from tableref.games.descriptor import Scoreboard
from tableref.highlights.plays import CalledPlay, Merit

ACCENT: Colour = (61, 200, 255)
MARGIN_PX = 24
NAME_PX, SCORE_PX, TITLE_PX, NOTE_PX = 30, 44, 32, 20


@dataclass(frozen=True)
class Layout:
    size: Size
    score_px: int
    caption_px: int
    """The heights of the bands above and below the picture."""

    @property
    def picture(self) -> Size:
        return self.size[0], self.size[1] - self.score_px - self.caption_px

    def blank(self, height_px: int) -> Image:
        return np.full((height_px, self.size[0], 3), BACKGROUND, np.uint8)

    def score_band(self, board: Scoreboard, names: Mapping[str, str]) -> Image:
        """The first two sides face each other across the middle."""
        band, cell_px = self.blank(self.score_px), self.size[0] // len(board.sides)
        middle = self.score_px // 2
        for place, side in enumerate(board.sides):
            name, score = isolated(names.get(side.key, "")) or side.label, str(side.score)
            score_px = max(2 * SCORE_PX, text_width(score, SCORE_PX, True) + MARGIN_PX)
            name_px = fitting_size(name, cell_px - score_px - 2 * MARGIN_PX, NAME_PX, True)
            box = place * cell_px + 2 if place else cell_px - score_px - 2
            left = box + score_px + 16 if place else box - 16 - text_width(name, name_px, True)
            band[middle - 26 : middle + 26, box : box + score_px] = ImageColor.getrgb(side.colour)[2::-1]
            write(band, name, (left, middle + name_px * 3 // 8), WHITE, name_px, True)
            _centred(band, score, box + score_px // 2, middle + SCORE_PX * 3 // 8, WHITE, SCORE_PX)
        return band

    def caption_band(self, play: CalledPlay | None, note: str) -> Image:
        """With no play, the note alone: the call is not given away before it has been seen."""
        band, room_px = self.blank(self.caption_px), self.size[0] - 2 * MARGIN_PX
        baseline = 10 + TITLE_PX
        if play:
            unsure = Merit.CLOSE in play.merits or bool(play.caveat)
            labels, ink = " · ".join(play.labels).upper(), INKS[Ink.DOUBT] if unsure else ACCENT
            title_px = fitting_size(play.title, room_px, TITLE_PX, True)
            write(band, play.title, (MARGIN_PX, baseline), WHITE, title_px, True)
            left = 2 * MARGIN_PX + text_width(play.title, title_px, True)
            if left + text_width(labels, NOTE_PX, True) > room_px + MARGIN_PX:
                left, baseline = MARGIN_PX, baseline + NOTE_PX * 3 // 2
            write(band, labels, (left, baseline - 2), ink, NOTE_PX, True)
        row_px = NOTE_PX * 13 // 10
        rows, most = wrap(note, room_px, NOTE_PX), max(1, (self.caption_px - baseline - 8) // row_px)
        if len(rows) > most:
            rows = [*rows[: most - 1], rows[most - 1] + "…"]
        for number, row in enumerate(rows, 1):
            write(band, row, (MARGIN_PX, baseline + 2 + number * row_px), FAINT, NOTE_PX)
        return band

    def card(self, size: Size, kicker: str, title: str, rows: Sequence[str]) -> Image:
        card, middle, room_px = self.blank(size[1]), size[0] // 2, size[0] - 4 * MARGIN_PX
        baseline = size[1] // 2 - 40 - 22 * len(rows)
        _centred(card, kicker.upper(), middle, baseline, ACCENT, fitting_size(kicker.upper(), room_px, 24, True))
        _centred(card, title, middle, baseline + 80, WHITE, fitting_size(title, room_px, 60, True))
        for number, row in enumerate(rows):
            _centred(card, row, middle, baseline + 146 + 44 * number, FAINT, fitting_size(row, room_px, 28), False)
        return card


WIDE = Layout((1280, 720), 64, 104)
UPRIGHT = Layout((720, 1280), 100, 180)


def _centred(image: Image, text: str, x: int, baseline: int, colour: Colour, size_px: int, bold: bool = True) -> None:
    write(image, text, (x - text_width(text, size_px, bold) // 2, baseline), colour, size_px, bold)
