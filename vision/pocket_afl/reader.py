"""Finds and reads the dice in a picture, by their pips or by their taught words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from common.arrays import Image
from vision.pieces.network import Network
from vision.pocket_afl.crops import Box
from vision.pocket_afl.finder import Proposal, propose, propose_at
from vision.pocket_afl.inputs import FINDER_SIDE_PX, turn
from vision.pocket_afl.observations import Die
from vision.pocket_afl.patches import FaceReading, read_places
from vision.pocket_afl.plausible import (
    CLOSE_UP_SHARE,
    LOW_VIEW_LEAN,
    SURE,
    apart,
    by_presence,
    dice_among,
    doubt,
    overlap,
)
from vision.pocket_afl.words import FacePicture, TaughtFace, read_words

MODELS = Path(__file__).with_name("models")
MIRROR = np.diag([-1.0, 1.0])
VIEWS = (np.eye(2), MIRROR, turn(0.2) * 1.1, turn(0.2) @ MIRROR * 0.92, turn(-0.2) * 0.92, turn(-0.2) @ MIRROR * 1.1)
"""No quarter turns: from a low camera, the top face is the one uppermost in the picture."""

LONGEST_SEARCH_PX = 1400
"""The finest level is no longer than this, which bounds time and memory on a large photo."""
MOST_PROPOSALS = 300
WORTH_A_SECOND_LOOK = 0.2


@dataclass(frozen=True)
class Effort:
    smallest_px: float
    level_step: float
    views: int


THOROUGH = Effort(smallest_px=18, level_step=2**0.5, views=6)
QUICK = Effort(smallest_px=25, level_step=1.9, views=4)
WORDS = replace(THOROUGH, smallest_px=QUICK.smallest_px)


class DiceReader:
    """Holds the two networks. Not to be shared between threads."""

    def __init__(self, models: Path = MODELS) -> None:
        self.taught: Sequence[TaughtFace] = ()
        self._finder, self._reader = Network(models / "finder.onnx"), Network(models / "reader.onnx")

    def read(self, bgr: Image, effort: Effort = THOROUGH, box: Box | None = None, low: bool = True) -> tuple[Die, ...]:
        """The dice in the picture, or in a box of it, from left to right.

        Unless the camera may be `low`, a face that is seen nearly edge on is the side of a die.
        """
        effort = replace(effort, level_step=WORDS.level_step) if self.taught else effort
        readings = [each for each in self._readings(bgr, effort, box) if low or each.lean[1] > -LOW_VIEW_LEAN]
        dice = dice_among(readings, 0 if box else CLOSE_UP_SHARE * min(bgr.shape[:2]))
        taught = self._taught_dice(bgr, readings) if self.taught else []
        others = [die for die in dice if not any(overlap(die, each) for each in taught)]
        return tuple(sorted((*taught, *others), key=lambda die: die.px))

    def locate(self, bgr: Image) -> list[Die]:
        """The likeliest dice, for teaching. Each is read again where it seems to be, which places it better."""
        places = [each.corrected for each in self._readings(bgr, WORDS, None)]
        readings = read_places(self._reader, bgr, places, VIEWS)
        least = max([0.5, *(each.presence - 0.1 for each in readings if each.lean[1] > -LOW_VIEW_LEAN)])
        return apart(by_presence([each for each in readings if each.presence > least]))

    def _readings(self, bgr: Image, effort: Effort, box: Box | None) -> list[FaceReading]:
        glances = read_places(self._reader, bgr, self._proposals(bgr, effort, box), VIEWS[:1])
        hopeful = sorted((each for each in glances if each.presence > WORTH_A_SECOND_LOOK), key=doubt)
        places = _distinct([each.corrected for each in hopeful])
        readings = read_places(self._reader, bgr, places, VIEWS[: effort.views])
        return [each for each in readings if each.presence > WORTH_A_SECOND_LOOK]

    def _taught_dice(self, bgr: Image, readings: list[FaceReading]) -> list[Die]:
        """A likeness to a taught face vouches for a die that the network doubts."""
        dice: list[Die] = []
        for die in by_presence(readings):
            if any(overlap(die, other) and other.word for other in dice):
                continue
            seen = read_words(FacePicture.cut_from(bgr, die.px, die.side_px, die.lean), self.taught)
            if seen and (seen.sure or not (die.face and die.confidence >= SURE)):
                face = min(each.number for each in seen.faces if each.die == seen.faces[0].die)
                named = replace(die, face=face, word=seen.faces[0].name) if seen.sure else replace(die, face=None)
                taught = tuple((each.die, each.number) for each in seen.faces)
                dice.append(replace(named, confidence=round(seen.likeness, 3), pips=(), taught=taught))
        return apart(sorted(dice, key=lambda die: -die.confidence))

    def glance(self, bgr: Image, side_px: float) -> list[FaceReading]:
        """One look at each thing in a small picture that may be a die of this size, however blurred or tilted."""
        places = propose_at(self._finder, bgr, side_px / FINDER_SIDE_PX)
        return read_places(self._reader, bgr, places, VIEWS[:1])

    def _proposals(self, bgr: Image, effort: Effort, box: Box | None) -> list[Proposal]:
        left, top, right, bottom = box or (0, 0, bgr.shape[1], bgr.shape[0])
        region = bgr[top:bottom, left:right]
        smallest_px = max(effort.smallest_px, 11.5 * max(region.shape) / LONGEST_SEARCH_PX)
        found = propose(self._finder, region, smallest_px, effort.level_step)[: 2 * MOST_PROPOSALS]
        return _distinct([Proposal(each.centre + np.array([left, top]), each.side_px) for each in found])[
            :MOST_PROPOSALS
        ]


def _distinct(places: list[Proposal]) -> list[Proposal]:
    """Without those that repeat an earlier one."""
    rows = np.array([(*place.centre, place.side_px) for place in places]).reshape(-1, 3)
    near = np.linalg.norm(rows[:, None, :2] - rows[:, :2], axis=2) < 0.25 * rows[:, 2]
    repeats = near & (np.abs(np.log(rows[:, None, 2] / rows[:, 2])) < 0.25)
    kept: list[int] = []
    for index in range(len(places)):
        if not repeats[index, kept].any():
            kept.append(index)
    return [places[index] for index in kept]
