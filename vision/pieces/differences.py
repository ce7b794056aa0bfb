"""How one rest differs from the one before. Plain data on the standard library, since logs hold it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Generic, TypeVar

from vision.observation import Observation

P = TypeVar("P")


class Change(StrEnum):
    MOVED = "moved"
    GONE = "gone"
    NEW = "new"
    TURNED = "turned"
    """In its place, but facing another way or with another face up."""


@dataclass(frozen=True)
class Difference(Generic[P]):
    change: Change
    before: P | None
    after: P | None


@dataclass(frozen=True, kw_only=True)
class Unexplained(Observation):
    """Differences that no observation claimed. The referee asks about them, with the likeliest reading first.

    A game's subclass declares `differences` again with its own type of piece, so that a log can be read back.
    """

    kind: ClassVar[str] = "unexplained"

    differences: tuple[Difference[Any], ...]
