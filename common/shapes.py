"""What is drawn over the table. The live view, review, the editor and evidence pictures all draw these.

Lengths are millimetres on a calibrated board, and pixels in a game that needs no calibration.
"""

from dataclasses import dataclass
from enum import StrEnum

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Ink(StrEnum):
    """What a shape means, which decides its colour."""

    BOARD = "board"
    """A line of the board that has no part in the call."""
    LINE = "line"
    """The line or target that decides the call."""
    PIECE = "piece"
    FOCUS = "focus"
    """The piece that the call is about."""
    PATH = "path"
    DOUBT = "doubt"
    """Uncertainty, and whatever is only assumed."""
    FOUL = "foul"


@dataclass(frozen=True)
class Outline:
    points: tuple[Point, ...]
    ink: Ink
    closed: bool = False
    height: float = 0.0


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float
    ink: Ink
    height: float = 0.0


@dataclass(frozen=True)
class Label:
    at: Point
    text: str
    ink: Ink
    height: float = 0.0


Shape = Outline | Circle | Label


@dataclass(frozen=True)
class CloseUp:
    """A magnified view from straight above."""

    centre: Point
    reach: float
    """From the centre to each edge of the view."""
    height: float = 0.0
    """The plane that is seen without parallax: that of the feature being judged."""
    caption: str = ""
    shapes: tuple[Shape, ...] = ()
    """Drawn here only: margins, uncertainty."""
    frame_t: float | None = None
    """The source time of its frame, where that is not the exhibit's own."""


@dataclass(frozen=True)
class Exhibit:
    """The evidence for one call: shapes over the frame as filmed, and close-ups beside it."""

    title: str
    detail: str
    shapes: tuple[Shape, ...]
    close_ups: tuple[CloseUp, ...] = ()
    close: bool = False
