"""Learns how a die that lies flat looks from this camera, to tell when one is cocked."""

import statistics
from collections import deque

import numpy as np

from vision.pocket_afl.observations import Die

REMEMBERED = 9
"""Few enough that a camera which has been moved is soon learnt afresh."""
LEAST_KNOWN = 2
COCKED_LEAN = 0.3
"""The sine of about 17 degrees: well over the reader's error in a lean."""
UNPROPPED_LEAN = 0.5
"""A die cannot stay cocked with nothing to lean on, so on a bare table only a plain tilt is believed."""
LENS_SLOPES = (1.0, 0.7, 1.3, 0.35)
"""How much the lean changes across the picture's length, for usual lenses first."""
LENS_DOUBT = 0.4
"""What is allowed for a wrong slope, for each picture length from the nearest die known."""


class FlatDieModel:
    def __init__(self, picture_length_px: int) -> None:
        self._length_px = picture_length_px
        self._known: deque[Die] = deque(maxlen=REMEMBERED)

    def learn(self, die: Die) -> None:
        """Most dice lie flat, so every one that can be read is worth learning from."""
        if die.face is not None:
            self._known.append(die)

    @property
    def may_be_low(self) -> bool:
        """Whether the camera may look from so low that a die's top is not the face seen most squarely."""
        return len(self._known) < LEAST_KNOWN or statistics.median(die.lean[1] for die in self._known) < -COCKED_LEAN

    def is_cocked(self, die: Die, propped: bool) -> bool:
        """`propped` says that something lies beside it."""
        if len(self._known) < LEAST_KNOWN or not (die.pips or die.taught):
            return False
        away = (np.array([known.px for known in self._known]) - die.px) / self._length_px
        leans = np.array([known.lean for known in self._known])
        forecasts = min((leans - slope * away for slope in LENS_SLOPES), key=lambda each: each.std(axis=0).sum())
        allowed = (COCKED_LEAN if propped else UNPROPPED_LEAN) + LENS_DOUBT * np.hypot(*away.T).min()
        return bool((np.hypot(*(forecasts - die.lean).T) > allowed).mean() > 0.5)
