"""Gathers the dice that have landed into throws: those that set off together are one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.observation import Observation
from vision.pieces.differences import Difference
from vision.pocket_afl.arrivals import BUMP_SIDES, ArrivalCause
from vision.pocket_afl.observations import Die, Throw, ThrownDie, UnexplainedDice
from vision.sources.frame import Frame

TOGETHER_S = 0.45
"""Dice leave one hand or cup within this long."""
STRAGGLER_S = 1.2
"""How long a throw waits for other dice that are still tumbling."""


@dataclass(frozen=True)
class DieLanding:
    thrown: ThrownDie
    cause: ArrivalCause
    difference: Difference[Die]
    began: float
    ended: float
    frame: Frame


class OpenThrows:
    def __init__(self) -> None:
        self._landings: list[DieLanding] = []

    def __bool__(self) -> bool:
        return bool(self._landings)

    def add(self, landing: DieLanding) -> None:
        """A die that had seemed to stop may have toppled since: it is then the same landing, with its later face."""
        die, earlier = landing.thrown.die, landing.difference.before
        for each in self._landings:
            if each.thrown.die == earlier and earlier.sides_from(die.px) < BUMP_SIDES:
                self._landings.remove(each)
                cause = (
                    ArrivalCause.THROWN if ArrivalCause.THROWN in (each.cause, landing.cause) else ArrivalCause.UNKNOWN
                )
                thrown = replace(each.thrown, die=die, clear_of_hands=cause is ArrivalCause.THROWN)
                landing = replace(landing, thrown=thrown, cause=cause, began=each.began)
                break
        self._landings.append(landing)

    def close(self, frame: Frame, lying: Sequence[Die], tumbling: bool) -> list[Observation]:
        """The throws, unless a die that is still `tumbling` may belong to one."""
        if tumbling and all(frame.t - each.ended < STRAGGLER_S for each in self._landings):
            return []
        groups: list[list[DieLanding]] = []
        for landing in sorted(self._landings, key=lambda each: each.began):
            if not groups or _seen_apart(groups[-1], landing):
                groups.append([])
            groups[-1].append(landing)
        self._landings = []
        groups = [group for group in groups if any(each.cause is not ArrivalCause.KEPT_ITS_FACE for each in group)]
        return [_observation(group, lying, hurried=len(groups) > 1) for group in groups]


def _seen_apart(group: Sequence[DieLanding], later: DieLanding) -> bool:
    """A die that was not seen to tumble may have set off long before it was first seen."""
    if later.cause is ArrivalCause.THROWN:
        return later.began - group[-1].began > TOGETHER_S
    return later.began > max(each.ended for each in group) + TOGETHER_S


def _observation(group: Sequence[DieLanding], lying: Sequence[Die], hurried: bool) -> Observation:
    t, began, frame = max(each.ended for each in group), group[0].began, max(group, key=lambda each: each.frame.t).frame
    dice = tuple(each.thrown for each in group)
    if not any(each.clear_of_hands for each in dice):
        differences = tuple(each.difference for each in group)
        return UnexplainedDice(t=t, began=began, frame=frame.index, frame_t=frame.t, differences=differences)
    spares = tuple(die for die in lying if all(die != each.die for each in dice))
    return Throw(t=t, began=began, frame=frame.index, frame_t=frame.t, dice=dice, spares=spares, hurried=hurried)
