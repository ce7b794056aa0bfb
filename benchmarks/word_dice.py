"""Word dice, rendered in each font given, taught from one look at each face and then read at random.

python -m benchmarks.word_dice FONT.ttf... [--rolls N] [--side PIXELS] [--seed N]
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image as Pictures
from PIL import ImageDraw, ImageFont

from common.arrays import Image
from common.errors import InputError
from rules.pocket_afl.dice import DICE, DieName
from tableref.games.pocket_afl.stickers import COLOURS, lines_of
from tableref.games.pocket_afl.word_dice import WordDice
from training.dice.cube import DieModel, Light, draw, numbering, pose
from training.dice.scenes import cast_shadows, paste, unit
from training.dice.surfaces import cloth
from vision.pocket_afl.moment import second_opinion
from vision.pocket_afl.reader import QUICK, DiceReader
from vision.sources.frame import Frame

INK_PX = 160
STEEPEST_DEGREES = 28


def word_die(die: DieName, font: Path | None) -> DieModel:
    """In Pillow's own font if none is given."""
    base = ImageFont.truetype(font, 40) if font else ImageFont.load_default(40)
    assert isinstance(base, ImageFont.FreeTypeFont)
    inks = [np.zeros((INK_PX, INK_PX))]
    for face in DICE[die]:
        lines, page = lines_of(face.name), Pictures.new("L", (INK_PX, INK_PX))
        size = 0.78 * INK_PX / max(1.15 * len(lines), *(base.getlength(line) / 40 for line in lines))
        middle, sized = (INK_PX / 2, INK_PX / 2), base.font_variant(size=size)
        ImageDraw.Draw(page).multiline_text(middle, "\n".join(lines), 255, sized, anchor="mm", align="center")
        inks.append(np.asarray(page) / 255)
    body, ink = (0.06 + 0.85 * np.array(colour[::-1]) for colour in COLOURS[die])
    return DieModel(body, np.tile(ink, (7, 1)), ball_radius=1.7, gloss=0.15, words=np.array(inks, np.float32))


def look_at(rng: Generator, model: DieModel, face: int, side_px: float) -> Image:
    """Each look has its own cloth, lamp, slant, rotation, distance, exposure, tint, blur, noise and compression."""
    size, side_px = round(3 * side_px), side_px * rng.uniform(0.9, 1.1)
    lean = np.sin(np.radians(rng.uniform(0, STEEPEST_DEGREES))) * unit(rng.uniform(0, 2 * np.pi))
    slant = np.radians(rng.uniform(0, 50))
    light = Light(np.append(np.sin(slant) * unit(rng.uniform(0, 2 * np.pi)), np.cos(slant)), rng.uniform(0.4, 0.8))
    picture, place = cloth(rng, size), size / 2 + rng.uniform(-0.3, 0.3, 2) * side_px
    cast_shadows(rng, picture, [place - lean * side_px / 2], side_px, light)
    sprite = draw(model, numbering(face, int(rng.integers(8))), pose(lean, rng.uniform(0, 2 * np.pi)), side_px, light)
    paste(picture, sprite.colour, sprite.cover, place)
    gains = rng.uniform(0.6, 1.1) * np.exp(rng.normal(0, 0.06) * np.array([1, 0, -1]))
    picture = cv2.GaussianBlur(picture * gains, (0, 0), rng.uniform(0.5, 1.0))
    picture = (255 * picture + rng.normal(0, rng.uniform(1, 4), picture.shape)).clip(0, 255).astype(np.uint8)
    packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(65, 92))])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def outcomes(rng: Generator, font: Path | None, rolls: int, side_px: float) -> Iterator[str]:
    """A look that teaching refuses is taken again, as a player would."""
    reader, models = DiceReader(), {die: word_die(die, font) for die in DICE}
    with tempfile.TemporaryDirectory() as folder:
        dice = WordDice(Path(folder))
        for die, face in ((die, face) for die in DICE for face in range(1, 7)):
            while (die, face) not in dice.files():
                try:
                    dice.teach(die, face, look_at(rng, models[die], face, side_px), reader)
                except InputError:
                    yield "looks taken again"
        reader.taught = dice.faces(reader)
    for _ in range(rolls):
        die, face = list(DICE)[rng.integers(len(DICE))], int(rng.integers(1, 7))
        frame = Frame(look_at(rng, models[die], face, side_px))
        found = [second_opinion(reader, each, frame) for each in reader.read(frame.bgr, QUICK, (0, 0, *frame.size))]
        on_die = [each for each in found if each.sides_from((frame.size[0] / 2, frame.size[1] / 2)) < 0.8]
        yield from ("false dice on the cloth" for each in found if each.face and each not in on_die)
        read = [(each.word, {name for name, _ in each.taught}) for each in on_die if each.face]
        if not read:
            yield "asked" if on_die else "not found"
        elif len(read) == 1 and read[0][0] == DICE[die][face - 1].name and die in read[0][1]:
            yield "read" if len(read[0][1]) == 1 else "read, but might be another die's same face"
        else:
            yield "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, nargs="+")
    parser.add_argument("--rolls", type=int, default=200)
    parser.add_argument("--side", type=float, default=56)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    rng = np.random.default_rng(given.seed)
    for font in given.fonts:
        print(font.stem, dict(Counter(outcomes(rng, font, given.rolls, given.side))), flush=True)


if __name__ == "__main__":
    main()
