"""Finds and reads the dice in a picture. A face is given only when the network and the pips' geometry agree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from common.arrays import Floats, Image
from common.shapes import Point
from vision.pocket_afl.colours import name_colour
from vision.pocket_afl.crops import Box
from vision.pocket_afl.finder import Proposal, propose, propose_at
from vision.pocket_afl.inputs import FINDER_SIDE_PX, NO_DIE, UNREADABLE, turn
from vision.pocket_afl.layouts import forms_a_face
from vision.pocket_afl.observations import Die
from vision.pocket_afl.paint import paint_odds
from vision.pocket_afl.patches import CLEAR_PIP, Reading, read_places
from vision.pocket_afl.words import FacePicture, TaughtFace, read_words

MODELS = Path(__file__).with_name("models")
MIRROR = np.diag([-1.0, 1.0])
VIEWS = (np.eye(2), MIRROR, turn(0.2) * 1.1, turn(0.2) @ MIRROR * 0.92, turn(-0.2) * 0.92, turn(-0.2) @ MIRROR * 1.1)
"""No quarter turns: from a low camera, the top face is the one uppermost in the picture."""

LONGEST_SEARCH_PX = 1400
"""The finest level is no longer than this, which bounds time and memory on a large photo."""
MOST_PROPOSALS = 300
WORTH_A_SECOND_LOOK = 0.2
LEAST_PRESENCE = 0.6
LEAST_UNREAD_PRESENCE = 0.85
"""No layout of pips vouches for a die that cannot be read."""
LONE_PRESENCE = 0.75
"""Doubtful dice are believed only in the company of one this likely: a busy picture always holds something like one."""
EXPECTED_PRESENCE = 0.75
"""Takes its place in a box where a die is looked for."""
CERTAIN_PRESENCE = 0.985
"""Above this the network is believed, even of a marbled or glaring face."""
LEAST_CONFIDENCE = 0.6
CROWDED_FACE = 3
"""The pips of lower faces lie too far apart to run together."""
APART_SIDES = 0.7
"""Two cubes cannot be closer than a side; seen from low down, their tops look a little closer."""
SURE = 0.95
LOW_VIEW_LEAN = 0.65
"""The sine of about 40 degrees."""
ODD_SIZE_RATIO = 1.7
"""Dice on one table are much of a size, so a doubtful one that is this far from every sure one is something else."""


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
        # From bytes, because OpenCV cannot open a path with accents on Windows.
        self._finder = cv2.dnn.readNetFromONNX(np.fromfile(models / "finder.onnx", np.uint8))
        self._reader = cv2.dnn.readNetFromONNX(np.fromfile(models / "reader.onnx", np.uint8))

    def read(self, bgr: Image, effort: Effort = THOROUGH, box: Box | None = None, low: bool = True) -> tuple[Die, ...]:
        """The dice in the picture, or in a box of it, from left to right.

        Unless the camera may be `low`, a face that is seen nearly edge on is the side of a die.
        """
        effort = replace(effort, level_step=WORDS.level_step) if self.taught else effort
        readings = [each for each in self._readings(bgr, effort, box) if low or each.lean[1] > -LOW_VIEW_LEAN]
        dice = _dice_among(readings, EXPECTED_PRESENCE if box else LONE_PRESENCE)
        taught = self._taught_dice(bgr, readings) if self.taught else []
        others = [die for die in dice if not any(_overlap(die, each) for each in taught)]
        return tuple(sorted((*taught, *others), key=lambda die: die.px))

    def locate(self, bgr: Image) -> list[Die]:
        """The likeliest dice, for teaching. Each is read again where it seems to be, which places it better."""
        places = [each.corrected for each in self._readings(bgr, WORDS, None)]
        readings = read_places(self._reader, bgr, places, VIEWS)
        least = max([0.5, *(each.presence - 0.1 for each in readings if each.lean[1] > -LOW_VIEW_LEAN)])
        return _apart(_by_presence([each for each in readings if each.presence > least]))

    def _readings(self, bgr: Image, effort: Effort, box: Box | None) -> list[Reading]:
        glances = read_places(self._reader, bgr, self._proposals(bgr, effort, box), VIEWS[:1])
        hopeful = sorted((each for each in glances if each.presence > WORTH_A_SECOND_LOOK), key=_doubt)
        places = _distinct([each.corrected for each in hopeful])
        readings = read_places(self._reader, bgr, places, VIEWS[: effort.views])
        return [each for each in readings if each.presence > WORTH_A_SECOND_LOOK]

    def _taught_dice(self, bgr: Image, readings: list[Reading]) -> list[Die]:
        """A likeness to a taught face vouches for a die that the network doubts."""
        dice: list[Die] = []
        for die in _by_presence(readings):
            if any(_overlap(die, other) and other.word for other in dice):
                continue
            seen = read_words(FacePicture.cut_from(bgr, die.px, die.side_px, die.lean), self.taught)
            if seen and (seen.sure or not (die.face and die.confidence >= SURE)):
                face = min(each.number for each in seen.faces if each.die == seen.faces[0].die)
                named = replace(die, face=face, word=seen.faces[0].name) if seen.sure else replace(die, face=None)
                taught = tuple((each.die, each.number) for each in seen.faces)
                dice.append(replace(named, confidence=round(seen.likeness, 3), pips=(), taught=taught))
        return _apart(sorted(dice, key=lambda die: -die.confidence))

    def glance(self, bgr: Image, side_px: float) -> list[Reading]:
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


def _dice_among(readings: list[Reading], lone_presence: float) -> tuple[Die, ...]:
    revised = (each if each.presence >= CERTAIN_PRESENCE else _borne_out(each) for each in readings)
    likely = [each for each in sorted(revised, key=_doubt) if each.presence >= LEAST_PRESENCE]
    if not any(each.presence >= lone_presence for each in likely):
        return ()
    dice = [die for each in likely if (die := _die(each)).face or each.presence >= LEAST_UNREAD_PRESENCE]
    return tuple(sorted(_plausible(dice), key=lambda die: die.px))


def _borne_out(reading: Reading) -> Reading:
    """With the chance that there is no die revised by what the picture itself shows."""
    chances = reading.chances.copy()
    chances[NO_DIE] /= paint_odds(reading.patch, reading.clear_pips())
    return replace(reading, chances=chances / chances.sum())


def _doubt(reading: Reading) -> float:
    return -float(reading.chances[1:UNREADABLE].max())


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


def _die(reading: Reading) -> Die:
    face = int(reading.chances[1:UNREADABLE].argmax()) + 1
    confidence = float(reading.chances[face])
    counted = _pips_of(reading, face) if confidence >= LEAST_CONFIDENCE else None
    pips = reading.clear_pips() if counted is None else counted
    return Die(
        px=_point(reading.corrected.centre),
        face=None if counted is None else face,
        colour=name_colour(reading.patch, pips),
        side_px=round(reading.corrected.side_px, 1),
        confidence=round(confidence, 3),
        pips=tuple(map(_point, reading.place.centre + pips * reading.place.side_px)),
        lean=_point(reading.lean, digits=2),
    )


def _pips_of(reading: Reading, face: int) -> Floats | None:
    """The pips, if there are as many as the face has, and they lie as its pips do."""
    (peaks, strengths), place, top = reading.pips(), reading.place, reading.corrected
    if (strengths[face:] > CLEAR_PIP).any():
        return None

    def fit(pips: Floats) -> bool:
        return len(pips) == face and forms_a_face((place.centre + pips * place.side_px - top.centre) / top.side_px)

    if fit(peaks[:face]):
        return peaks[:face]
    crowded = reading.crowded_pips(face) if face >= CROWDED_FACE else None
    return crowded if crowded is not None and fit(crowded) else None


def _point(xy: Floats, digits: int = 1) -> Point:
    return round(float(xy[0]), digits), round(float(xy[1]), digits)


def _overlap(one: Die, other: Die) -> bool:
    return min(one.sides_from(other.px), other.sides_from(one.px)) < APART_SIDES


def _by_presence(readings: list[Reading]) -> list[Die]:
    """The likeliest to be a die first. Words are not read from low down."""
    return [_die(each) for each in sorted(readings, key=lambda each: -each.presence) if each.lean[1] > -LOW_VIEW_LEAN]


def _apart(dice: list[Die]) -> list[Die]:
    """Non-maximum suppression: of dice that overlap, the first."""
    kept: list[Die] = []
    for die in dice:
        if not any(_overlap(die, other) for other in kept):
            kept.append(die)
    return kept


def _is_within(small: Die, large: Die) -> bool:
    return small.side_px < large.side_px / 2 and large.sides_from(small.px) < APART_SIDES


def _plausible(dice: list[Die]) -> list[Die]:
    """Of dice that overlap, the best; and none that is both doubtful and of an odd size."""
    sure = [die for die in dice if die.face and die.confidence >= SURE]
    # Dice from afar can look like the pips of a huge die, and a shiny pip like a small die showing one.
    dice = [die for die in dice if not any(other.face != 1 and _is_within(other, die) for other in sure)]
    dice = [die for die in dice if not any(other.confidence >= SURE and _is_within(die, other) for other in dice)]
    sure = [die for die in sure if die in dice]
    dice = [
        die
        for die in sorted(dice, key=lambda die: (die not in sure, die.face is None, -die.confidence))
        if not sure or any(abs(np.log(die.side_px / other.side_px)) <= np.log(ODD_SIZE_RATIO) for other in sure)
    ]
    return _apart(dice)
