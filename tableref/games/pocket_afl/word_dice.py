"""The dice that the players have taught: a folder with one picture of each face, such as `forward-1.png`."""

import re
from pathlib import Path

import cv2
import numpy as np

from common.arrays import Image
from common.errors import InputError
from common.files import write_whole
from rules.pocket_afl.dice import DICE, FACES, DieName
from vision.pocket_afl.reader import DiceReader
from vision.pocket_afl.words import FACE_PX, FacePicture, TaughtFace, read_words
from vision.sources.opening import open_source

FILE_NAME = re.compile(rf"({'|'.join(DieName)})[-_ ]?([1-{FACES}])", re.IGNORECASE)
SAME_FACE_LIKENESS = 0.95
"""A die that has not been touched is more like itself than this; words that differ by a letter are less."""
SMALLEST_PX = 40
"""On a smaller die, the letters of a long word are under three pixels wide."""


class WordDice:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def files(self) -> dict[tuple[DieName, int], Path]:
        named = ((FILE_NAME.fullmatch(path.stem), path) for path in sorted(self.folder.glob("*.*")))
        return {(DieName(match[1].lower()), int(match[2])): path for match, path in named if match}

    def whole_dice(self) -> list[DieName]:
        """Only these are read, since a face that was left out could pass for one that was not."""
        files = self.files()
        return [die for die in DieName if all((die, number) in files for number in range(1, FACES + 1))]

    def faces(self, reader: DiceReader) -> list[TaughtFace]:
        if not self.folder.is_dir():
            raise InputError(f"{self.folder}: there is no such folder of word dice")
        whole = self.whole_dice()
        return [_taught(die, number, path, reader) for (die, number), path in self.files().items() if die in whole]

    def teach(self, die: DieName, number: int, bgr: Image, reader: DiceReader) -> None:
        """From the die nearest the middle of the picture."""
        picture, name = _face_in(bgr, reader), DICE[die][number - 1].name
        others = [_taught(*key, path, reader) for key, path in self.files().items() if key[0] is die]
        seen = read_words(picture, [face for face in others if face.name != name])
        if seen and seen.likeness > SAME_FACE_LIKENESS:
            raise InputError(f"That face was taught as “{seen.faces[0].name}”. Turn the die to “{name}”.")
        write_whole(self.folder / f"{die}-{number}.png", cv2.imencode(".png", picture.bgr)[1].tobytes())

    def forget(self, die: DieName) -> None:
        for (each, _), path in self.files().items():
            if each is die:
                path.unlink(missing_ok=True)


def _taught(die: DieName, number: int, path: Path, reader: DiceReader) -> TaughtFace:
    """A picture is a face as `teach` cut it out, or any photo of the die."""
    bgr = open_source(path).first.bgr
    try:
        picture = FacePicture(bgr) if bgr.shape[:2] == (FACE_PX, FACE_PX) else _face_in(bgr, reader)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return TaughtFace(die.value, number, DICE[die][number - 1].name, picture)


def _face_in(bgr: Image, reader: DiceReader) -> FacePicture:
    middle = (bgr.shape[1] / 2, bgr.shape[0] / 2)
    die = min(reader.locate(bgr), key=lambda die: np.hypot(*np.subtract(die.px, middle)), default=None)
    if die is None:
        raise InputError("No die can be seen. Put one in the middle of the picture, and take your hand away.")
    if die.side_px < SMALLEST_PX:
        raise InputError(f"The die is {die.side_px:.0f} pixels across, and words need {SMALLEST_PX}. Lower the camera.")
    return FacePicture.cut_from(bgr, die.px, die.side_px, die.lean)
