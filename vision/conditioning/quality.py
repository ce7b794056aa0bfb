"""Watching for a picture that is too dim, small or blurred to referee, for as long as it is."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.advice import picture_advice
from calibration.boards.models import Board
from calibration.table import Table
from vision.sources.frame import Frame

LIVE_CHECK_S, RECORDING_CHECK_S, SECOND_CHECK_S = 10.0, 30.0, 2.0
FEWEST_LINES_PX = 360
"""With no board to give a scale, a picture lower than this is taken to be too small."""
TOO_SMALL = "the picture is very small: raise the camera's resolution"
GRAIN_SHARE = 0.04
"""A camera hides dim light by turning up its gain. Noise of this share of the brightness drowns a pale piece."""
TOO_GRAINY = "the picture is grainy: add a lamp, to one side"
NOISE_KERNEL = np.outer((1, -2, 1), (1, -2, 1)) / 6
"""Immerkaer's: it keeps noise at its own strength, and takes out whatever is smooth."""


@dataclass
class Spell:
    advice: str
    began: float
    ended: float | None = None


class QualityMonitor:
    """A fault counts once two checks in a row have found it, since an arm or a hunting lens can spoil one."""

    def __init__(self, every_s: float) -> None:
        self._every_s = every_s
        self.spells: dict[str, Spell] = {}
        """For each piece of advice, from when it was first needed until it last was."""
        self.advice: tuple[str, ...] = ()
        self._found: dict[str, float] = {}
        self._checked_t = -math.inf
        self._previous: Frame | None = None

    def update(self, frame: Frame, table: Table[Board] | None) -> None:
        previous, self._previous = self._previous, frame
        if abs(frame.t - self._checked_t) < (SECOND_CHECK_S if self._found.keys() - self.advice else self._every_s):
            return
        found = picture_advice(frame.grey, table)
        if table is None and min(frame.size) < FEWEST_LINES_PX:
            found = (*found, TOO_SMALL)
        if previous and previous.size == frame.size and _grain(frame, previous) > GRAIN_SHARE:
            found = (*found, TOO_GRAINY)
        for advice in set(self.advice) - set(found):
            self.spells[advice].ended = frame.t
        self.advice = tuple(advice for advice in found if advice in self._found)
        self._found, self._checked_t = {advice: self._found.get(advice, frame.t) for advice in found}, frame.t
        for advice in self.advice:
            self.spells.setdefault(advice, Spell(advice, self._found[advice])).ended = None


def _grain(frame: Frame, previous: Frame) -> float:
    """The noise in the middle of the picture, as a share of its brightness. Two frames cancel the table's own grain."""
    width, height = frame.size
    now, before = (
        each.grey[height // 3 : 2 * height // 3 + 1, width // 3 : 2 * width // 3 + 1] for each in (frame, previous)
    )
    residual = cv2.filter2D(cv2.subtract(now, before, dtype=cv2.CV_32F), -1, NOISE_KERNEL)[::2, ::2]
    sigma = np.median(np.abs(residual)) / 0.6745 / math.sqrt(2)
    return float(sigma / max(cv2.mean(now)[0], 1))
