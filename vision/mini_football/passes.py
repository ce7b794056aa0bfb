"""Who may catch a pass, take a pitch-out or be turned when the board is stopped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from vision.mini_football.bursts import Burst
from vision.mini_football.gridiron import Gridiron, Man
from vision.mini_football.lineups import Lineup
from vision.mini_football.observations import FigureMark, PlayKind
from vision.mini_football.outlines import gap_mm


@lru_cache(maxsize=4)
def _engaged(burst: Burst, grid: Gridiron) -> set[int]:
    return grid.engaged(burst.stop)


@dataclass(frozen=True)
class Stoppage:
    lineup: Lineup
    bursts: Sequence[Burst]
    """The play so far."""
    passer: int | None

    @cached_property
    def men(self) -> list[Man]:
        return self.bursts[-1].stop

    @property
    def engaged(self) -> set[int]:
        return _engaged(self.bursts[-1], self.lineup.grid)

    def barred(self, man: Man) -> str:
        """Why a figure may not catch or intercept the pass; nothing if he may."""
        grid = self.lineup.grid
        if man.fallen:
            return "he has fallen"
        if man.number in self.engaged:
            return "he is engaged"
        if man.dark != self.lineup.offence_dark:
            return ""
        if man.number == self.passer:
            return "he is the passer"
        if any(man.number == lineman.number for lineman in self.lineup.formation.interior):
            return "he is an interior lineman"
        if self.behind_passer(man):
            return "he is behind the quarterback"
        trails = (burst.trails[man.number] for burst in self.bursts if man.number in burst.trails)
        if any(grid.in_bounds_mm(then) <= 0 for trail in trails for then in trail.men):
            return "he has been out of bounds"
        return ""

    @cached_property
    def thrower(self) -> Man | None:
        return next((man for man in self.men if man.number == self.passer), None)

    def behind_passer(self, man: Man) -> bool:
        """He is level with the quarterback while any of their bases are abreast."""
        return self.thrower is not None and self.lineup.grid.front(man) < self.lineup.grid.back(self.thrower)

    def may_take_pitch(self, man: Man) -> bool:
        grid, thrower = self.lineup.grid, self.thrower
        if thrower is None or man is thrower or man.dark != thrower.dark or man.fallen or man.number in self.engaged:
            return False
        return grid.front(man) <= min(grid.front(thrower), self.lineup.line)

    def not_automatic(self, man: Man) -> str:
        """Why a pitch-out to him would have to be thrown; nothing if it would not."""
        grid, thrower, most = self.lineup.grid, self.thrower, self.lineup.formation.house.pitch_lengths
        if thrower is None:
            return ""
        if (lengths := gap_mm(*(grid.shape.at(it.pose) for it in (man, thrower))) / grid.shape.length) > most:
            return f"they are {lengths:.1f} base lengths apart"
        path = np.linspace(thrower.xy, man.xy, 12)
        others = (other for other in self.men if other is not man and other is not thrower)
        blocked = any(np.hypot(*(path - other.xy).T).min() < grid.shape.width / 2 for other in others)
        return "a figure stands between them" if blocked else ""

    def throw_yards(self, man: Man) -> float:
        """Between the middles of the two bases."""
        return math.dist(self.thrower.xy, man.xy) / self.lineup.grid.yard_mm if self.thrower else 0

    def mark(self, man: Man) -> FigureMark | None:
        if man.number == self.passer:
            return FigureMark.CARRIER
        if man.number in self.engaged:
            return FigureMark.ENGAGED
        if self.lineup.kind == PlayKind.RUN:
            automatic = self.may_take_pitch(man) and not self.not_automatic(man)
            eligible = automatic and self.lineup.formation.house.pitch_lengths > 0
        else:
            eligible = (
                self.lineup.kind == PlayKind.PASS and man.dark == self.lineup.offence_dark and not self.barred(man)
            )
        return FigureMark.ELIGIBLE if eligible else None if man.fallen else FigureMark.FREE

    @property
    def anyone_eligible(self) -> bool:
        return any(self.mark(man) == FigureMark.ELIGIBLE for man in self.men)
