"""Reads the dice in several frames of one rest."""

from collections.abc import Sequence
from dataclasses import replace

from vision.pocket_afl.observations import Die
from vision.pocket_afl.reader import SURE, THOROUGH, DiceReader
from vision.sources.frame import Frame


def read_moment(reader: DiceReader, frames: Sequence[Frame]) -> tuple[Die, ...]:
    """The first frame is searched. The last two give second opinions on any die that it leaves in doubt."""
    others = frames[1:][-2:]
    return tuple(
        die if die.face and die.confidence >= SURE else _pooled(reader, die, others)
        for die in reader.read(frames[0].bgr)
    )


def _pooled(reader: DiceReader, die: Die, frames: Sequence[Frame]) -> Die:
    (x, y), reach = die.px, 1.5 * die.side_px
    box = (max(0, round(x - reach)), max(0, round(y - reach)), round(x + reach), round(y + reach))
    again = [each for frame in frames for each in reader.read(frame.bgr, THOROUGH, box)]
    read = [each for each in (die, *again) if each.face and die.sides_from(each.px) < 0.5]
    if len({each.face for each in read}) != 1:
        return replace(die, face=None)
    return max(read, key=lambda each: each.confidence)
