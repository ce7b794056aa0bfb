"""The inventory of the dice. One that has been picked up stays on it as hidden, until one like it comes down."""

import math
from collections.abc import Callable, Sequence

from common.shapes import Point
from vision.pieces.differences import Difference
from vision.pieces.inventory import Inventory
from vision.pocket_afl.observations import Die
from vision.scene.edge_changes import MEMORY_S

SAME_PLACE_SIDES = 0.2
"""Twice the reader's error. A thrown die all but never lands this near to where it lay."""
MOST_LIFTED = 8
"""More than a game's dice. Older ones have been put away."""
PUSH_S, PUSH_SIDES = 0.35, 2.5
"""A die that is first seen moving this soon after it lay still, and this near, was never picked up."""


class LyingDice:
    def __init__(self, dice: Sequence[Die], t: float) -> None:
        self._inventory = Inventory(_sides_apart, SAME_PLACE_SIDES, dice, _shows_another_face)
        self._now = t
        self._undisturbed_t = dict.fromkeys(dice, t)
        """For those on the inventory, and for the places that dice have lately left."""
        self._lifted: dict[Die, float] = {}
        """When each was first looked for and not found, oldest first."""
        self._away_s: dict[Die, float] = {}

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(die for die in self._inventory.pieces if die not in self._lifted)

    def watch(self, t: float, is_disturbed: Callable[[Die], bool]) -> None:
        self._now = t
        self._undisturbed_t |= {die: t for die in self.dice if not is_disturbed(die)}

    def reconcile(self, found: Sequence[Die], was_searched: Callable[[Die], bool]) -> list[Difference[Die]]:
        """Take the dice found in a part of the table, and give those that lie in a new way."""
        calm = [die for die in self.dice if self._undisturbed_t[die] == self._now]
        fresh = [die for die in found if not any(known.sides_from(die.px) < 0.5 for known in calm)]
        forgotten = list(self._lifted)[:-MOST_LIFTED]
        reconciliation = self._inventory.reconcile([*calm, *fresh], lambda die: die not in forgotten)
        reconciliation.claim(lambda difference: difference.after is None)
        differences = self._inventory.settle(reconciliation)
        self._away_s = {die: self._now - t for die, t in self._lifted.items()}
        self._lifted = {die: t for die, t in self._lifted.items() if die in reconciliation.hidden}
        self._lifted |= {die: self._lifted.get(die, self._now) for die in reconciliation.hidden if was_searched(die)}
        kept = {die: t for die, t in self._undisturbed_t.items() if die in self.dice or self._now - t < MEMORY_S}
        self._undisturbed_t = dict.fromkeys(self.dice, self._now) | kept
        return list(differences)

    def away_s(self, die: Die) -> float:
        """How long it had been missing when the dice were last reconciled."""
        return self._away_s.get(die, 0)

    def pushed_from(self, die: Die, origin: Point, began: float, ended: float) -> Die | None:
        """The die of that colour which lay at `origin` until this one set off from there."""
        near = [
            known
            for known, t in self._undisturbed_t.items()
            if known.colour == die.colour and began - PUSH_S < t < ended and known.sides_from(origin) < PUSH_SIDES
        ]
        near = [
            known for known in near if not any(each != die and each.sides_from(known.px) < 0.5 for each in self.dice)
        ]
        return min(near, key=lambda known: known.sides_from(origin), default=None)


def _shows_another_face(before: Die, after: Die) -> bool:
    return None not in (before.face, after.face) and before.face != after.face


def _sides_apart(one: Die, other: Die) -> float:
    """A shadow can change a colour's name, but not a die's place. Of two alike, the one with that face is nearer."""
    apart = one.sides_from(other.px)
    if apart <= SAME_PLACE_SIDES:
        return apart
    return apart * (1 if one.face == other.face else 4) if one.colour == other.colour else math.inf
