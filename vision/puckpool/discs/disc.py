"""A puck or the striker, as plain data on the standard library."""

import math
from dataclasses import dataclass
from typing import Literal

from vision.observation import PlacedPiece

Kind = Literal["black", "white", "coloured", "striker"]

OVERLAP = 0.8
"""Centres that are nearer than this share of two discs' radii cannot both lie flat."""


@dataclass(frozen=True, kw_only=True)
class Disc(PlacedPiece):
    kind: Kind
    radius: float
    """In millimetres. On a board with no picture it is measured, since real sets differ."""
    piggy_back: bool = False
    """Whether it lies on top of another disc."""


def gap(one: Disc, other: Disc) -> float:
    return math.dist((one.x, one.y), (other.x, other.y))


def overlap(one: Disc, other: Disc) -> bool:
    return gap(one, other) < OVERLAP * (one.radius + other.radius)
