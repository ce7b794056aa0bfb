"""Who may catch a pass when the board is stopped for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from vision.mini_football.bursts import Burst
from vision.mini_football.gridiron import Man
from vision.mini_football.lineups import Lineup
from vision.mini_football.observations import Mark


@dataclass(frozen=True)
class Stoppage:
    lineup: Lineup
    bursts: Sequence[Burst]
    """The play so far."""
    passer: int | None

    @cached_property
    def men(self) -> list[Man]:
        return self.bursts[-1].stop

    def barred(self, man: Man) -> str:
        """Why a figure may not catch or intercept the pass; nothing if he may."""
        grid = self.lineup.grid
        if man.fallen:
            return "he has fallen"
        if grid.engaged(man, self.men):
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

    def behind_passer(self, man: Man) -> bool:
        """He is level with the quarterback while any of their bases are abreast."""
        passer = next((other for other in self.men if other.number == self.passer), None)
        return passer is not None and self.lineup.grid.front(man) < self.lineup.grid.back(passer)

    def mark(self, man: Man) -> Mark | None:
        if man.number == self.passer:
            return Mark.CARRIER
        if self.lineup.grid.engaged(man, self.men):
            return Mark.ENGAGED
        return Mark.ELIGIBLE if man.dark == self.lineup.offence_dark and not self.barred(man) else None

    @property
    def anyone_eligible(self) -> bool:
        return any(self.mark(man) == Mark.ELIGIBLE for man in self.men)
