"""Reading dice in frames of video, with second looks at any that is in doubt."""

from collections.abc import Sequence
from dataclasses import replace

from vision.pocket_afl.crops import Box, Planes, box_around
from vision.pocket_afl.observations import Die
from vision.pocket_afl.plausible import LOW_VIEW_LEAN, SURE
from vision.pocket_afl.reader import THOROUGH, DiceReader, Effort
from vision.sources.frame import Frame


def read_moment(reader: DiceReader, frames: Sequence[Frame]) -> tuple[Die, ...]:
    """The first frame is searched. The last two give second opinions."""
    return tuple(second_opinion(reader, die, *frames[1:][-2:]) for die in reader.read(frames[0].bgr))


def read_box(reader: DiceReader, frame: Frame, box: Box, effort: Effort, low: bool) -> list[Die]:
    """Only the box and a margin, in which its dice may partly lie, are converted to colour."""
    left, top, right, bottom = box
    margin = min(right - left, bottom - top) // 3
    bgr, (x, y) = Planes.of(frame).crop((left - margin, top - margin, right + margin, bottom + margin))
    return [die.shifted(x, y) for die in reader.read(bgr, effort, (left - x, top - y, right - x, bottom - y), low)]


def second_opinion(reader: DiceReader, die: Die, *frames: Frame) -> Die:
    """A face stands only if no other is read."""
    if die.face and (die.word or die.confidence >= SURE):
        return die
    box = box_around(die.px, 1.5 * die.side_px)
    again = [
        each for frame in frames for each in read_box(reader, frame, box, THOROUGH, die.lean[1] < -LOW_VIEW_LEAN / 2)
    ]
    read = [each for each in (die, *again) if each.face and die.sides_from(each.px) < 0.5]
    if len({each.face for each in read}) != 1:
        return replace(die, face=None, word=None)
    return max(read, key=lambda each: each.confidence)
