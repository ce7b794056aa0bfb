"""What the camera reports of a PuckPool board. Lengths are millimetres."""

from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar

from common.doubt import CLOSE_SIGMAS
from common.shapes import Point
from vision.observation import Observation, Side
from vision.pieces.differences import Difference, Unexplained
from vision.puckpool.discs.disc import Disc, Kind

PUCK_KINDS: tuple[Kind, ...] = ("black", "white", "coloured")


@dataclass(frozen=True)
class Margin:
    """How far something is on the fair side of its limit; negative on the foul side."""

    value: float
    sigma: float

    @property
    def foul(self) -> bool:
        return self.value < 0

    @property
    def close(self) -> bool:
        return abs(self.value) < CLOSE_SIGMAS * self.sigma


class Limit(StrEnum):
    """What bounds the striker's placement."""

    BACK_LINE = "back line"
    FRONT_LINE = "front line"
    END = "end of the drivelines"


@dataclass(frozen=True)
class Placement:
    """Where the striker lay before the flick, and the limit that it came nearest to breaking."""

    side: Side
    at: Point
    radius: float
    limit: Limit
    margin: Margin


@dataclass(frozen=True)
class Contact:
    """One account of what the striker touched first. With no puck, it touched none."""

    puck: Disc | None
    on_the_full: bool
    chance: float
    striker_at: Point | None = None
    on_side: Margin | None = None
    """How far the puck lay clear of the shooter's front driveline."""


@dataclass(frozen=True)
class Exit:
    """A disc that left play."""

    kind: Kind
    at: Point
    pocket: str | None
    """Such as `north-east`; None if it went off the board."""
    sure: bool


@dataclass(frozen=True)
class Path:
    kind: Kind
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Interference:
    """A hand met the striker while it was still moving."""

    at: Point
    chance: float


@dataclass(frozen=True)
class Rack:
    """The pucks are gathered for the break."""

    faults: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Shot(Observation):
    """The striker was sent off from the drivelines, and everything has come to rest."""

    kind: ClassVar[str] = "shot"

    placement: Placement
    placed_frame_t: float
    """The source time of the last frame before the flick."""
    contact_frame_t: float | None = None
    forward: Margin
    """The flick's angle to the drivelines, in degrees."""
    speed: float
    """Millimetres a second, just after the flick."""
    contacts: tuple[Contact, ...]
    """Likeliest first."""
    exits: tuple[Exit, ...] = ()
    interference: Interference | None = None
    pushed: bool = False
    paths: tuple[Path, ...] = ()
    before: tuple[Disc, ...]
    after: tuple[Disc, ...]
    hidden: tuple[Kind, ...] = ()
    """Pucks that were still under a hand, and are taken to be on the board. `after` has them at their old places."""
    rack: Rack | None = None
    board_size: Point


class Cause(StrEnum):
    """What moved pucks when no shot was played."""

    HAND = "hand"
    STRIKER = "striker"
    """The striker, sent from somewhere other than the drivelines."""
    BOARD = "board"
    UNSEEN = "unseen"


@dataclass(frozen=True)
class Move:
    before: Disc
    after: Disc


@dataclass(frozen=True, kw_only=True)
class Disturbance(Observation):
    """Pucks moved between shots."""

    kind: ClassVar[str] = "disturbance"

    cause: Cause
    moves: tuple[Move, ...]
    side: Side | None = None
    """Where the hand came from."""
    every_puck: bool = False
    on_striker: bool = False
    """Whether all that moved had been lying on the striker."""
    arranging: bool = False
    """Whether it looks like racking: pucks were added, or all that moved were put in the middle."""
    pucks: tuple[Disc, ...]
    """All of them, as they lay before."""
    rack: Rack | None = None
    before_frame_t: float


@dataclass(frozen=True, kw_only=True)
class PuckLayout(Observation):
    """The pucks in play: at the outset, when their number changes by hand, and when the striker is placed."""

    kind: ClassVar[str] = "position"

    pucks: tuple[Disc, ...]
    rack: Rack | None = None
    ready: Side | None = None
    """The side on whose drivelines the striker has just been placed."""
    off_star: tuple[Disc, ...] = ()
    """Pucks that were put on the board somewhere other than the middle of the star."""
    recounted: bool = False
    """Whether their number is news: it is the first count, or it differs from the last one that was reported."""
    first: bool = False
    """Whether the camera has only just begun to watch."""
    racked_again: bool = False
    """Whether a full rack has been set since pucks were last seen spread over the board."""
    any_board: bool = False
    """Whether this is a carrom board, which has no picture."""
    added: tuple[Disc, ...] = ()
    """Pucks that a hand has just put on the board."""
    removed: tuple[Disc, ...] = ()
    """Those that a hand has just taken off it."""
    dropped: tuple[Exit, ...] = ()
    """Those that fell from a pocket's lip by themselves, after their shot was reported."""


@dataclass(frozen=True, kw_only=True)
class UnseenPlay(Unexplained):
    """Discs moved or went, and neither a shot nor a hand was seen to do it. Most likely a shot was missed."""

    differences: tuple[Difference[Disc], ...]
    """The striker's too, if it was on the surface."""
    before: tuple[Disc, ...]
    """The pucks as they lay."""
    after: tuple[Disc, ...]
    exits: tuple[Exit, ...] = ()
    """One for each puck that is gone."""
    ready: Side | None = None
    """The side on whose drivelines the striker had been placed."""
    rack: Rack | None = None
    before_frame_t: float


def count(discs: tuple[Disc, ...], kind: str) -> int:
    return sum(disc.kind == kind for disc in discs)
