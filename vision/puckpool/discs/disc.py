"""A puck or the striker, as plain data on the standard library."""

from dataclasses import dataclass
from typing import Literal

from vision.observation import PlacedPiece

Kind = Literal["black", "white", "coloured", "striker"]


@dataclass(frozen=True, kw_only=True)
class Disc(PlacedPiece):
    kind: Kind
    radius: float
    """In millimetres. On a board with no picture it is measured, since real sets differ."""
    piggy_back: bool = False
    """Whether it lies on top of another disc."""
