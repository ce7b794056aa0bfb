"""What vision reports. Plain data on the standard library, so that a log can be read with no vision library."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, Literal

from common.shapes import Point

Side = Literal["south", "west", "north", "east"]
SIDES: tuple[Side, ...] = ("south", "west", "north", "east")


class Activity(StrEnum):
    """What the referee is doing."""

    WAITING = "waiting"
    HAND = "hand"
    MOVING = "moving"


@dataclass(frozen=True, kw_only=True)
class Piece:
    """A piece in play. Its fields, and those that a game adds, are an object of `call --json`."""

    kind: str
    px: Point
    """Where the centre of its top appears."""


@dataclass(frozen=True, kw_only=True)
class PlacedPiece(Piece):
    """A piece on a calibrated board, in millimetres."""

    x: float
    y: float
    sigma: float

    @property
    def xy(self) -> Point:
        return self.x, self.y


@dataclass(frozen=True, kw_only=True)
class Observation:
    """Something that happened on the table, whether or not it counts.

    The match moves `t` and `began` onto the game's clock, so a subclass gives any other time as seconds after `began`.
    """

    kind: ClassVar[str]

    t: float
    """When it ended."""
    began: float
    frame: int
    """The index of the frame that shows it best."""
    frame_t: float
    """That frame's time in the source, which stays as it is."""
