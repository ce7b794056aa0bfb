"""What a mistake in a board is, and the likeliest slip behind a length that cannot be."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from calibration.boards.models import Point

SLACK_MM = 2.0
"""An outline may overhang this far: it runs along the outer edge of a line that it shares with its neighbour."""
SLIPS = {
    25.4: "it looks like inches",
    10.0: "it looks like centimetres",
    1000.0: "it looks like metres",
    0.1: "a decimal point seems lost",
    0.01: "a decimal point seems lost",
}
"""By the factor that puts each right."""


class Severity(IntEnum):
    WARNING = 0
    ERROR = 1
    """It cannot be so. The board is not saved or imported, but one that is there already opens with a warning."""
    FATAL = 2
    """No game can be refereed on the board."""


@dataclass(frozen=True)
class Mistake:
    text: str
    severity: Severity = Severity.FATAL
    at: Point | None = None
    """Where on the surface it is, if it has a place."""
    key: str = ""
    """Where in the file it is, if one length alone is at fault."""

    def __str__(self) -> str:
        return self.text


class Usual(NamedTuple):
    """What such games use, in millimetres."""

    least: float
    typical: float
    most: float


def unusual(what: str, key: str, mm: float, usual: Usual, at: Point | None = None) -> Iterator[Mistake]:
    """`what` has a place for the length, as in "the puck cannot be {} high"."""
    if not usual.least <= mm <= usual.most:
        known = f"such games use {usual.least:g} to {usual.most:g} mm"
        yield Mistake(f"{what.format(f'{mm:g} mm')} ({key}): {known}{likely_slip(mm, usual)}", Severity.ERROR, at, key)


def likely_slip(mm: float, usual: Usual) -> str:
    """The end of a sentence, or nothing if no slip would explain the length."""
    factors = [factor for factor in SLIPS if mm > 0 and usual.least <= mm * factor <= usual.most]
    if not factors:
        return ""
    best = min(factors, key=lambda factor: abs(math.log(mm * factor / usual.typical)))
    return f"; {SLIPS[best]}, for {round(mm * best, 1):g} mm"


def within(values: Sequence[float], low: float, high: float) -> bool:
    return low - SLACK_MM <= min(values) and max(values) <= high + SLACK_MM
