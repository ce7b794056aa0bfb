"""What a game offers a club: doubles, handicaps, a map of each player's plays, and drills."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic

from calibration.boards.models import Board
from common.shapes import Point, Shape
from rules.engine import Json, State
from tableref.games.records import Played, Record
from vision.observation import Observation


@dataclass(frozen=True)
class Handicap:
    """Each entrant has a whole number. The callables are given these by side."""

    key: str
    label: str
    most: int
    help: str = "Give the weaker players the higher numbers. Each match is played off the difference."
    options: Callable[[Mapping[str, int]], Json] = lambda numbers: {}
    """The engine's options that apply it. None removes one."""
    adjustment: Callable[[Mapping[str, int]], Json] = lambda numbers: {}
    """What an `adjust` event sets as the game opens."""


def difference(numbers: Mapping[str, int]) -> dict[str, int]:
    """Only the side with the greater handicap is given anything."""
    return {side: number - min(numbers.values()) for side, number in numbers.items()}


def head_start(key: str) -> Handicap:
    """Points on the board before play, set under that key of an `adjust` event."""
    return Handicap("points", "Points of head start", 99, adjustment=lambda numbers: {key: difference(numbers)})


@dataclass(frozen=True)
class Landing:
    """Where one play ended, in millimetres, with the board turned so that everyone plays from the same side."""

    seat: str
    call: str
    at: Point
    tone: str
    """`good`, `plain` or `bad`."""
    text: str


@dataclass(frozen=True)
class Attempt:
    """One try at a drill, as the player sees it. A length that was not measured is None."""

    hit: bool
    long_mm: float | None = None
    right_mm: float | None = None
    sigma_mm: float | None = None
    close: bool = False
    """Whether the camera cannot be sure of `hit`."""
    note: str = ""
    at: Point | None = None


@dataclass(frozen=True)
class Drill:
    key: str
    """Progress is kept under this, whichever place it is played from."""
    title: str
    place: str
    instructions: str
    target: tuple[Shape, ...]
    measure: Callable[[Observation], Attempt | None]
    """None for whatever is no attempt, such as the puck being returned."""


@dataclass(frozen=True)
class ClubPlay(Generic[State]):
    """The defaults suit any game for two sides."""

    doubles: Json = field(default_factory=dict)
    """The options that seat four players. With none, partners share a side."""
    seat_of: Callable[[Played[State]], str | None] = lambda play: None
    """Who made a play, where partners have seats of their own."""
    pairs_counts: tuple[str, ...] = ()
    """The counts that are the pair's, and not those of whichever partner made the play."""
    final_score: Callable[[State, str], int | None] = lambda state, side: None
    """A side's score in the standings, where that is not the scoreboard's."""
    handicaps: tuple[Handicap, ...] = ()
    bests: tuple[str, ...] = ()
    """The keys of the statistics in which more is better, and so make personal bests."""
    landings: Callable[[Record[State]], Iterable[Landing]] = lambda record: ()
    landings_title: str = ""
    outline: Callable[[Board], Sequence[Shape]] = lambda board: ()
    """The board's lines, drawn under landings and targets."""
    drills: Callable[[Board], Sequence[Drill]] = lambda board: ()
