"""PuckPool's observations, with what the Laws of Carrom ask besides. Lengths are millimetres."""

from dataclasses import dataclass
from enum import StrEnum

from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import Disturbance, Margin, PuckLayout, Shot


class BoardMark(StrEnum):
    """What is printed on the board to bound the striker's placement."""

    BACK_LINE = "back base line"
    FRONT_LINE = "front base line"
    CIRCLE = "base circle"
    ARROW = "arrow"


@dataclass(frozen=True)
class BasePlacement:
    """The mark by which the striker came nearest to a foul."""

    mark: BoardMark
    margin: Margin


@dataclass(frozen=True, kw_only=True)
class Strike(Shot):
    base: BasePlacement
    arm_across: bool = False
    """Whether the arm reached in from beyond an arrow's line."""


@dataclass(frozen=True)
class Return:
    """A piece that a hand has put on the board."""

    piece: Disc
    on_centre: bool
    """Whether it covers as much of the centre circle as is free."""
    due_fault: str | None
    """What is clearly wrong with that place, if the piece is a due."""


@dataclass(frozen=True, kw_only=True)
class CarromPosition(PuckLayout):
    returns: tuple[Return, ...] = ()


class Handling(StrEnum):
    """What the hand was doing when pieces moved."""

    SETTLING = "settling"
    """Shifting a piece that it had just put on the board, or putting back one that had been disturbed."""
    PLACING = "placing"
    """Putting a piece on the board, beside those that moved."""
    OTHER = "other"


@dataclass(frozen=True, kw_only=True)
class CarromDisturbance(Disturbance):
    handling: Handling = Handling.OTHER
