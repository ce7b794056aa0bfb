"""How a die came to lie as it does: what explains one difference in the inventory."""

from dataclasses import dataclass
from enum import Enum, auto

from common.shapes import Point
from vision.pocket_afl.observations import Die

BUMP_SIDES = 1.5
"""A die that keeps its face within this far has been brushed, or struck by another."""


class ArrivalCause(Enum):
    THROWN = auto()
    HANDLED = auto()
    """Carried, set down, pushed or uncovered."""
    KEPT_ITS_FACE = auto()
    """Most likely handled, unless it came down with dice that were thrown."""
    UNKNOWN = auto()


@dataclass(frozen=True)
class Arrival:
    """What the frames show of a die's last moments, in full pixels."""

    die: Die
    began: float
    ended: float
    path: tuple[Point, ...]
    tumbled: bool
    tilted: bool
    """It was seen on its way with another face up, if only once."""
    touched: bool
    """A hand was at it."""
    held: bool
    """The hand paused there."""
    was_there: bool
    """Its place looked the same before."""


def cause_of(arrival: Arrival, before: Die | None, pushed: Die | None, away: bool) -> ArrivalCause:
    """`before` is the missing die that this is likeliest to be. `pushed` is one that it was seen to set off from.

    One that was long `away` may have been thrown out of sight, whichever face it comes back with.
    """
    die, earlier = arrival.die, pushed or before
    same_face = earlier is not None and (None in (earlier.face, die.face) or earlier.face == die.face)
    if pushed and (same_face or arrival.touched):
        return ArrivalCause.HANDLED if same_face else ArrivalCause.UNKNOWN
    if arrival.tumbled:
        return ArrivalCause.THROWN
    if before is None:
        return ArrivalCause.HANDLED if arrival.held or arrival.was_there or die.face is None else ArrivalCause.UNKNOWN
    if away and die.face and not arrival.was_there:
        return ArrivalCause.UNKNOWN
    if same_face and (arrival.held or arrival.was_there):
        return ArrivalCause.HANDLED
    if same_face and not arrival.tilted and (arrival.touched or before.sides_from(die.px) < BUMP_SIDES):
        return ArrivalCause.KEPT_ITS_FACE
    return ArrivalCause.UNKNOWN
