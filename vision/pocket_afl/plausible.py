"""Decides which of the network's readings are dice. A face is given only when the pips' geometry agrees."""

import math
from dataclasses import replace

import numpy as np

from common.arrays import Floats
from common.shapes import Point
from vision.pocket_afl.colours import name_colour
from vision.pocket_afl.inputs import NO_DIE, UNREADABLE
from vision.pocket_afl.layouts import forms_a_face
from vision.pocket_afl.observations import Die
from vision.pocket_afl.paint import paint_odds
from vision.pocket_afl.patches import CLEAR_PIP, FaceReading

LEAST_PRESENCE = 0.6
LEAST_UNREAD_PRESENCE = 0.85
"""No layout of pips vouches for a die that cannot be read."""
LONE_PRESENCE = 0.92
"""Doubtful dice are believed only in the company of one this likely: a busy picture always holds something like one."""
EXPECTED_PRESENCE = 0.75
"""Takes its place where few things could be mistaken: in a box where a die is looked for, and in a close-up."""
CLOSE_UP_SHARE = 0.25
CERTAIN_PRESENCE = 0.985
"""Above this the network is believed, even of a marbled or glaring face."""
LEAST_CONFIDENCE = 0.6
STEEP_CONFIDENCE = 0.9
"""From low down the pips run together on their map, so the network's count must stand alone."""
CROWDED_FACE = 3
"""The pips of lower faces lie too far apart to run together."""
APART_SIDES = 0.7
"""Two cubes cannot be closer than a side; seen from low down, their tops look a little closer."""
SURE = 0.95
LOW_VIEW_LEAN = 0.65
"""The sine of about 40 degrees."""
ODD_SIZE_RATIO = 1.7
"""Dice on one table are much of a size, so a doubtful one that is this far from every sure one is something else."""


def dice_among(readings: list[FaceReading], expected_px: float) -> tuple[Die, ...]:
    revised = (each if each.presence >= CERTAIN_PRESENCE else _borne_out(each) for each in readings)
    likely = [each for each in sorted(revised, key=doubt) if each.presence >= LEAST_PRESENCE]
    expected = [each for each in likely if each.corrected.side_px >= expected_px and each.presence >= EXPECTED_PRESENCE]
    if not expected and not any(each.presence >= LONE_PRESENCE for each in likely):
        return ()
    dice = [die for each in likely if (die := _die(each)).face or each.presence >= LEAST_UNREAD_PRESENCE]
    return tuple(sorted(_plausible(dice), key=lambda die: die.px))


def _borne_out(reading: FaceReading) -> FaceReading:
    """With the chance that there is no die revised by what the picture itself shows."""
    chances = reading.chances.copy()
    chances[NO_DIE] /= paint_odds(reading.patch, reading.clear_pips())
    return replace(reading, chances=chances / chances.sum())


def doubt(reading: FaceReading) -> float:
    return -float(reading.chances[1:UNREADABLE].max())


def _die(reading: FaceReading) -> Die:
    face = int(reading.chances[1:UNREADABLE].argmax()) + 1
    confidence = float(reading.chances[face])
    counted = _pips_of(reading, face) if confidence >= LEAST_CONFIDENCE else None
    if counted is None and confidence >= STEEP_CONFIDENCE and reading.lean[1] < -LOW_VIEW_LEAN:
        counted = reading.pips()[0][:face]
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


def _pips_of(reading: FaceReading, face: int) -> Floats | None:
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


def _at_an_angle(one: Die, other: Die) -> bool:
    return math.dist(one.lean, other.lean) > LOW_VIEW_LEAN


def overlap(one: Die, other: Die) -> bool:
    """Two faces of one die lean at a right angle, and their middles are 0.7 of a side apart at most."""
    reach = 1.0 if _at_an_angle(one, other) else APART_SIDES
    return min(one.sides_from(other.px), other.sides_from(one.px)) < reach


def by_presence(readings: list[FaceReading]) -> list[Die]:
    """The likeliest to be a die first. Words are not read from low down."""
    return [_die(each) for each in sorted(readings, key=lambda each: -each.presence) if each.lean[1] > -LOW_VIEW_LEAN]


def apart(dice: list[Die]) -> list[Die]:
    """Non-maximum suppression: of dice that overlap, the first."""
    kept: list[Die] = []
    for die in dice:
        if not any(overlap(die, other) for other in kept):
            kept.append(die)
    return kept


def _plausible(dice: list[Die]) -> list[Die]:
    """Of dice that overlap, the best; and none that is both doubtful and of an odd size."""
    sure = [die for die in dice if die.face and die.confidence >= SURE]
    # Tops all lean much the same way, which tells a top from a side.
    alone = [
        die for die in dice if die.face and not any(_at_an_angle(die, each) and overlap(die, each) for each in dice)
    ]
    level = np.median([die.lean for die in alone], axis=0) if alone else None
    sides = [die for die in dice if level is not None and math.dist(die.lean, level) > LOW_VIEW_LEAN]
    dice = [
        die
        for die in sorted(dice, key=lambda die: (die in sides, die not in sure, die.face is None, -die.confidence))
        if die in sure or die not in sides
        if not sure or any(abs(np.log(die.side_px / other.side_px)) <= np.log(ODD_SIZE_RATIO) for other in sure)
    ]
    return apart(dice)
