"""What the camera reports of miniature football. Yards count from the own goal line of the team concerned."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from common.shapes import Point
from vision.observation import Observation, PlacedPiece

HOME, AWAY = "home", "away"
GOAL_LINE = 100


def opponents(team: str) -> str:
    return AWAY if team == HOME else HOME


class PlayKind(StrEnum):
    RUN = "run"
    PASS = "pass"
    KICKOFF = "kickoff"
    ONSIDE = "onside"
    PUNT = "punt"
    PLACE_KICK = "place-kick"

    @property
    def free_kick(self) -> bool:
        return self in (PlayKind.KICKOFF, PlayKind.ONSIDE)

    @property
    def returned(self) -> bool:
        return self in (PlayKind.KICKOFF, PlayKind.PUNT)


class PlayResult(StrEnum):
    """What only the coach can have seen."""

    INCOMPLETE = "incomplete"
    FUMBLE = "fumble"
    TOUCHBACK = "touchback"
    GOOD = "good"
    MISSED = "missed"
    BLOCKED = "blocked"


class CarryEnd(StrEnum):
    TACKLE = "tackle"
    OUT_OF_BOUNDS = "out-of-bounds"
    TOUCHDOWN = "touchdown"
    TURNED_AROUND = "turned-around"
    FALLEN = "fallen"
    DOWN = "down"
    SACK = "sack"
    COVERAGE_SACK = "coverage-sack"
    BLOCKED = "blocked"
    RECOVERED = "recovered"
    """He was first to a loose ball."""
    STOPPED = "stopped"
    """The board was switched off with the ball still live."""
    LOST = "lost"
    """The camera could follow him no further."""


class Foul(StrEnum):
    OFFSIDE = "offside"
    NEUTRAL_ZONE = "neutral-zone"
    TOO_MANY_MEN = "too-many-men"
    ILLEGAL_FORMATION = "illegal-formation"
    DELAY_OF_GAME = "delay-of-game"


class FigureMark(StrEnum):
    CARRIER = "carrier"
    FLAGGED = "flagged"
    ENGAGED = "engaged"
    ELIGIBLE = "eligible"
    FREE = "free"
    """He may be turned."""


@dataclass(frozen=True)
class Stance:
    """Where a figure stood: the middle of his base in millimetres, and his facing in degrees."""

    x: float
    y: float
    angle: float
    team: str
    fallen: bool = False
    mark: FigureMark | None = None


@dataclass(frozen=True, kw_only=True)
class Figure(PlacedPiece):
    kind: str = "figure"
    team: str
    angle: float
    fallen: bool
    mark: FigureMark | None = None
    note: str = ""
    """What is wrong with him, or how far a pass to him would be."""
    belongs: Stance | None = None
    """Where to put him back."""


@dataclass(frozen=True)
class IllegalPivot:
    """Something done to a figure at a stoppage that the rules do not allow."""

    text: str
    before: Stance
    after: Stance
    frame_t: float


@dataclass(frozen=True)
class Flag:
    foul: Foul
    team: str
    text: str
    figures: tuple[int, ...]
    """Places in the play's formation."""


@dataclass(frozen=True, kw_only=True)
class PlayEnding:
    """How a carry ended."""

    end: CarryEnd
    after_s: float
    spot: float
    sigma: float
    """Of the spot, in yards."""
    carrier: Stance
    tackler: Stance | None = None
    gap_mm: float | None = None
    """Between the two bases at their closest, or from the base to the line."""
    frame: int
    frame_t: float
    doubt_s: float = 0.0
    """How long the bases were too near each other to tell that they had not yet met."""


@dataclass(frozen=True)
class Catch:
    """Who took a pass, a pitch-out or a kick. The spot is in the yards of the team that threw or kicked."""

    by: Stance
    spot: float
    text: str = ""
    """Why he may not take it, if he may not."""
    yards: float | None = None
    """How far a pass or a pitch-out went, from base to base."""


@dataclass(frozen=True, kw_only=True)
class OtherHistory:
    """What the play was if somebody else had the ball."""

    chance: float
    play: PlayKind
    catch: Catch | None = None
    result: PlayResult | None = None
    ending: PlayEnding | None = None
    path: tuple[Point, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Play(Observation):
    """One down, from the snap through all its bursts."""

    kind: ClassVar[str] = "play"

    play: PlayKind
    offence: str
    """The team that snapped or kicked."""
    toward: int
    """1 if it attacked toward higher x, else -1."""
    line: float
    stated: bool = False
    """Whether the coach gave the line."""
    to_gain: float | None = None
    snap_t: float = 0.0
    """The source time of the last frame before the snap."""
    formation: tuple[Stance, ...] = ()
    flags: tuple[Flag, ...] = ()
    stoppage: tuple[Stance, ...] = ()
    """The field when the board was stopped for a pass."""
    stoppage_t: float | None = None
    catch: Catch | None = None
    result: PlayResult | None = None
    ending: PlayEnding | None = None
    alternative: PlayEnding | None = None
    """How it ended if a touch that was too close to call went the other way."""
    path: tuple[Point, ...] = ()
    """Where the ball was carried, in millimetres."""
    track: tuple[Point, ...] = ()
    """The same in the offence's yards: along the field, and across it from its middle."""
    diagram: tuple[Point, ...] = ()
    """The formation in those yards."""
    note: str = ""
    """What else a person should weigh."""
    warning: str = ""
    chance: float = 1.0
    """That the ball was had as this says. It is 1 where the coaches said who had it."""
    others: tuple[OtherHistory, ...] = ()
    pivots: tuple[IllegalPivot, ...] = ()
    afterward: bool = False
    """Whether the board ran again with the last play's ball dead, and no new line-up."""
    inferred: bool = False
    """Whether a kick's result was read from the next line-up."""
