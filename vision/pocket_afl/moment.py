"""Second looks at a die that is in doubt: with more effort, and in other frames of the same rest."""

from collections.abc import Sequence
from dataclasses import replace

from vision.pocket_afl.observations import Die
from vision.pocket_afl.reader import SURE, THOROUGH, DiceReader
from vision.sources.frame import Frame


def read_moment(reader: DiceReader, frames: Sequence[Frame]) -> tuple[Die, ...]:
    """The first frame is searched. The last two give second opinions."""
    return tuple(second_opinion(reader, die, *frames[1:][-2:]) for die in reader.read(frames[0].bgr))


def second_opinion(reader: DiceReader, die: Die, *frames: Frame) -> Die:
    """A face stands only if no other is read."""
    if die.face and die.confidence >= SURE:
        return die
    (x, y), reach = die.px, 1.5 * die.side_px
    box = (max(0, round(x - reach)), max(0, round(y - reach)), round(x + reach), round(y + reach))
    again = [each for frame in frames for each in reader.read(frame.bgr, THOROUGH, box)]
    read = [each for each in (die, *again) if each.face and die.sides_from(each.px) < 0.5]
    if len({each.face for each in read}) != 1:
        return replace(die, face=None)
    return max(read, key=lambda each: each.confidence)
