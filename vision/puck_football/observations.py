"""What the camera reports in puck football. Plain data on the standard library."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from common.shapes import Point
from vision.observation import Observation, PlacedPiece


@dataclass(frozen=True)
class Reading:
    """What a resting puck is worth, in the words of the rules."""

    lane: str
    result: str
    yards: int | None = None
    loss_of_down: bool = False
    punt: int | None = None
    field_goal: int | None = None


@dataclass(frozen=True, kw_only=True)
class TargetCall:
    toward: str
    reading: Reading
    zone: str | None
    margin: float
    """Millimetres to the nearest other outcome."""
    sigma: float
    """One standard deviation of the margin."""
    close: bool
    runner_up: Reading | None = None
    """The nearest other outcome, if there is one nearby."""
    runner_up_zone: str | None = None
    gap: tuple[Point, Point] | None = None
    """The margin's two ends: on the crosshair, and on the line that decides."""


@dataclass(frozen=True, kw_only=True)
class Puck(PlacedPiece):
    """Its place is that of the crosshair's centre."""

    kind: str = "puck"
    angle: float
    """Of the crosshair's arms, from 0 to 90 degrees."""
    on_surface: bool
    tilted: bool = False
    height: float
    """Of the crosshair, above the surface."""
    reach: float
    """How far the crosshair's tips extend along the board from its centre."""
    reach_sigma: float


@dataclass(frozen=True, kw_only=True)
class Defender(PlacedPiece):
    kind: str = "defender"


class Fault(StrEnum):
    """What is wrong with a defender's place."""

    PAST_GOAL_LINE = "past-goal-line"
    OFF_GRASS = "off-grass"


@dataclass(frozen=True)
class Misplacement:
    defender: int
    """Its index among the defenders."""
    fault: Fault
    by_mm: float


class Ending(StrEnum):
    """How well the end of a slide was seen."""

    MEASURED = "measured"
    UNCOVERED = "uncovered"
    """Measured, but not where it seemed to stop: a hand had been over it, or it is far off its course."""
    FELL = "fell"
    """Seen to leave the surface, and not seen again."""
    STOPPED = "stopped"
    """Seen to slow down and lie still, but not made out closely: it is placed to a centimetre or so."""
    LOST = "lost"
    """Caught, picked up or hidden before it could be measured."""
    UNSEEN = "unseen"
    """Found at rest in a new place, with no run seen and no hand to have put it there."""
    CARRIED = "carried"
    """The same among the targets of the other end, but a hand may have: it hid a slide, or brought the puck."""


@dataclass(frozen=True)
class Earlier:
    """A slide before this one, play or return."""

    toward: str
    aimed_s: float | None
    ending: Ending = Ending.MEASURED
    reading: Reading | None = None
    defended: bool | None = None
    rested_s: float | None = None
    """How long the puck was left lying."""


@dataclass(frozen=True, kw_only=True)
class Slide(Observation):
    """The puck ran free along the board: a play, or the puck being returned."""

    kind: ClassVar[str] = "slide"

    toward: str
    ending: Ending
    call: TargetCall
    """Where the puck was not measured, what its last sighting suggests."""
    puck: Puck | None
    path: tuple[Point, ...]
    across: float
    """Where it ended, from 0 on the run side of the board to 1 on the pass side."""
    aimed_s: float | None = None
    """How long the slider had the puck in hand."""
    earlier: tuple[Earlier, ...] = ()
    """The last few slides, the latest first."""
    release: Point | None = None
    """Where the puck was last seen in the hand."""
    late_mm: float = 0.0
    """How far past the release line that was, beyond what the camera can resolve."""
    defenders: tuple[Defender, ...] = ()
    misplaced: tuple[Misplacement, ...] = ()
    defended: bool | None = None
    """Whether the defenders stood at the end that it went toward. None if they stood at neither or both."""

    def in_brief(self, rested_s: float | None = None) -> Earlier:
        return Earlier(self.toward, self.aimed_s, self.ending, self.call.reading, self.defended, rested_s)
