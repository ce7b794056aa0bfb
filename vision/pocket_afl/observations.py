"""What the camera reports of dice. Plain data on the standard library."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import ClassVar

from common.shapes import Point
from vision.observation import Observation, Piece
from vision.pieces.differences import Difference, Unexplained


class Colour(StrEnum):
    WHITE = "white"
    BLACK = "black"
    RED = "red"
    ORANGE = "orange"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"
    PURPLE = "purple"
    PINK = "pink"


@dataclass(frozen=True, kw_only=True)
class Die(Piece):
    kind: str = "die"
    face: int | None
    """None if it cannot be read."""
    colour: Colour
    side_px: float
    confidence: float = 0.0
    """The reader's belief in the likeliest face, from 0 to 1."""
    pips: tuple[Point, ...] = ()
    """Those found on the top face, in pixels."""
    lean: Point = (0.0, 0.0)
    """The top face's normal along the picture's x and y: (0, 0) if it faces the camera squarely."""
    word: str | None = None
    """The name of the face, on a taught die."""
    taught: tuple[tuple[str, int], ...] = ()
    """The taught faces that it may be, as a die and a number, likeliest first."""

    def sides_from(self, px: Point) -> float:
        return math.dist(self.px, px) / self.side_px

    def shifted(self, right_px: int, down_px: int) -> "Die":
        px, *pips = ((round(x + right_px, 1), round(y + down_px, 1)) for x, y in (self.px, *self.pips))
        return replace(self, px=px, pips=tuple(pips))


@dataclass(frozen=True, kw_only=True)
class ThrownDie:
    die: Die
    path: tuple[Point, ...]
    """Where it was seen tumbling clear of any hand, in pixels, ending where it lies."""
    cocked: bool = False
    clear_of_hands: bool = True
    """False if it was not seen to tumble, though it came to rest with a die that was."""


@dataclass(frozen=True, kw_only=True)
class Throw(Observation):
    """One or more dice tumbled and came to rest."""

    kind: ClassVar[str] = "throw"

    dice: tuple[ThrownDie, ...]
    spares: tuple[Die, ...] = ()
    """The other dice in view."""
    hurried: bool = False
    """It began before the last throw had stopped, so the two may have been meant as one."""


@dataclass(frozen=True, kw_only=True)
class UnexplainedDice(Unexplained):
    """Dice lie in a new way, and were seen neither to tumble nor to be set down."""

    differences: tuple[Difference[Die], ...]

    @property
    def dice(self) -> tuple[Die, ...]:
        return tuple(each.after for each in self.differences if each.after)
