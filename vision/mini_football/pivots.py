"""What the coaches did to their men at a stoppage: the differences between two rests, and which of them are allowed."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.mini_football.gridiron import Gridiron, Man
from vision.pieces.differences import Change, Difference
from vision.pieces.inventory import Inventory

NUDGE_MM = 5.0
"""Fingers shift a base this much in turning it or its neighbour."""
TURNED_DEGREES = 12.0


@dataclass(frozen=True)
class Breach:
    text: str
    before: Man
    after: Man


@dataclass(frozen=True)
class Pivots:
    stopped: Sequence[Man]
    resumed: Sequence[Man]
    grid: Gridiron

    @cached_property
    def differences(self) -> Sequence[Difference[Man]]:
        found = Inventory(self._slid_mm, NUDGE_MM, self.stopped, _turned).reconcile(self.resumed).differences
        return [each for each in found if all(_clear(man) for man in (each.before, each.after) if man)]

    @property
    def turned(self) -> list[Man]:
        return [each.after for each in self.differences if each.after and each.change == Change.TURNED]

    @property
    def placed(self) -> list[Man]:
        """Those who stand in a new place."""
        return [each.after for each in self.differences if each.after and each.change != Change.TURNED]

    @property
    def lifted(self) -> set[int]:
        """Those who were taken off the field."""
        return {each.before.number for each in self.differences if each.before and not each.after}

    @cached_property
    def engaged(self) -> set[int]:
        return self.grid.engaged(self.stopped)

    @property
    def free(self) -> list[Man]:
        """Those who may be turned."""
        return [man for man in self.stopped if not (man.fallen or man.number in self.engaged)]

    def breaches(self, most: int, exempt: Collection[int | None], frozen: int | None = None) -> Iterator[Breach]:
        """`exempt` may be lifted: a passer or a returner. `frozen` may not even be turned."""
        pairs = [(d.change, d.before, d.after) for d in self.differences if d.before and d.after]
        pairs = [(change, before, after) for change, before, after in pairs if after.number not in exempt]
        for change, before, after in pairs:
            count = sum(how == Change.TURNED and man.dark == after.dark for how, _, man in pairs)
            if before.fallen != after.fallen:
                text = "knocked over" if after.fallen else "stood up after he had fallen"
            elif change == Change.MOVED:
                text = f"moved {math.dist(before.xy, after.xy):.0f} mm, and not just turned"
            elif before.number in self.engaged:
                text = "turned while engaged"
            elif after.number == frozen:
                text = "turned after his catch"
            elif count > most:
                text = f"one of {count} turned; the limit is {most}"
            else:
                continue
            yield Breach(text, before, after)

    def _slid_mm(self, before: Man, after: Man) -> float:
        """A pivot leaves some point along the base where it was. This is the least that any such point moved."""
        if before.dark != after.dark:
            return math.inf
        if before.fallen and after.fallen:
            return math.dist(before.xy, after.xy) / 4  # Where he lies is only roughly known.
        along = np.linspace(-0.5, 0.5, 9)[:, None] * self.grid.shape.length
        one, other = (man.xy + along * (math.cos(man.pose[2]), math.sin(man.pose[2])) for man in (before, after))
        slid = min(np.hypot(*(one - other).T).min(), math.dist(before.xy, after.xy))
        return max(0.0, float(slid) - math.hypot(before.sigma_mm, after.sigma_mm))


def _clear(man: Man) -> bool:
    return man.fallen or man.well_seen


def _turned(before: Man, after: Man) -> bool:
    """Front and back can be mistaken for each other, so only the axis counts."""
    askew = abs(math.sin(after.pose[2] - before.pose[2])) > math.sin(math.radians(TURNED_DEGREES))
    return before.fallen != after.fallen or (askew and not after.fallen)
