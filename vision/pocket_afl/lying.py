"""Remembers the dice that lie on the table, to tell a newcomer from one that has only been disturbed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from common.shapes import Point
from vision.pocket_afl.changes import MEMORY_S
from vision.pocket_afl.observations import Die

SAME_PLACE_SIDES = 0.5
BUMP_S, BUMP_SIDES = 0.7, 1.5
"""A like die found this near, this soon after one was disturbed, is the same die."""
PUSH_S, PUSH_SIDES = 0.35, 3.0
"""A die that starts to slide this soon after it lay still, and this near, was never picked up."""


@dataclass(eq=False)
class _Known:
    die: Die
    undisturbed_t: float
    gone: bool = False


class LyingDice:
    def __init__(self) -> None:
        self._known: list[_Known] = []
        self._now = 0.0

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(each.die for each in self._known if not each.gone)

    def watch(self, t: float, is_disturbed: Callable[[Die], bool]) -> None:
        self._now = t
        self._known = [each for each in self._known if not each.gone or t - each.undisturbed_t < MEMORY_S]
        for each in self._known:
            if not each.gone and not is_disturbed(each.die):
                each.undisturbed_t = t

    def add(self, die: Die) -> None:
        self._known.append(_Known(die, self._now))

    def account_for(self, found: Sequence[Die], was_searched: Callable[[Die], bool]) -> list[Die]:
        """Match the dice found in a part of the table with those known. Returns the newcomers."""
        newcomers, missing = list(found), [each for each in self._known if not each.gone]
        pairs = [(each.die.sides_from(die.px), each, die) for each in missing for die in found]
        for apart, each, die in sorted(pairs, key=lambda pair: pair[0]):
            since_s = self._now - each.undisturbed_t
            untouched = apart < SAME_PLACE_SIDES and since_s == 0
            bumped = apart < BUMP_SIDES and since_s < BUMP_S and _alike(each.die, die)
            if (untouched or bumped) and each in missing and die in newcomers:
                each.die, each.undisturbed_t = each.die if untouched else die, self._now
                missing.remove(each)
                newcomers.remove(die)
        for each in missing:
            each.gone = each.undisturbed_t < self._now and was_searched(each.die)
        return [die for die in newcomers if was_searched(die)]

    def is_disturbed(self, die: Die) -> bool:
        return any(each.die == die and each.undisturbed_t < self._now for each in self._known)

    def was_pushed(self, die: Die, origin: Point, began: float, ended: float) -> bool:
        """Whether the die that travelled from `origin` is a known one, which slid from where it lay."""
        return any(
            _alike(each.die, die)
            and began - PUSH_S < each.undisturbed_t < ended
            and each.die.sides_from(origin) < PUSH_SIDES
            for each in self._known
        )


def _alike(one: Die, other: Die) -> bool:
    return (one.face, one.colour) == (other.face, other.colour)
