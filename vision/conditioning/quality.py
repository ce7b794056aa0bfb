"""Watching for a picture that is too dim, small or blurred to referee, for as long as it is."""

import math
from dataclasses import dataclass

from calibration.advice import picture_advice
from calibration.boards.models import Board
from calibration.table import Table
from vision.sources.frame import Frame

CHECK_EVERY_S, SECOND_CHECK_S = 10.0, 2.0
FEWEST_LINES_PX = 360
"""With no board to give a scale, a picture lower than this is taken to be too small."""
TOO_SMALL = "the picture is very small: raise the camera's resolution"


@dataclass
class Spell:
    advice: str
    began: float
    ended: float | None = None


class QualityMonitor:
    """A fault counts once two checks in a row have found it, since an arm or a hunting lens can spoil one."""

    def __init__(self, every_s: float = CHECK_EVERY_S) -> None:
        self._every_s = every_s
        self.spells: dict[str, Spell] = {}
        """For each piece of advice, from when it was first needed until it last was."""
        self.advice: tuple[str, ...] = ()
        self._found: dict[str, float] = {}
        self._checked_t = -math.inf

    def update(self, frame: Frame, table: Table[Board] | None) -> None:
        if abs(frame.t - self._checked_t) < (SECOND_CHECK_S if self._found.keys() - self.advice else self._every_s):
            return
        found = picture_advice(frame.grey, table)
        if table is None and min(frame.size) < FEWEST_LINES_PX:
            found = (*found, TOO_SMALL)
        for advice in set(self.advice) - set(found):
            self.spells[advice].ended = frame.t
        self.advice = tuple(advice for advice in found if advice in self._found)
        self._found, self._checked_t = {advice: self._found.get(advice, frame.t) for advice in found}, frame.t
        for advice in self.advice:
            self.spells.setdefault(advice, Spell(advice, self._found[advice])).ended = None
