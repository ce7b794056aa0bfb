"""One descriptor a game: all that shared code and pages know of its rules, as data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from rules.engine import Engine, Json, State
from rules.teams import TIE
from tableref.games.options import Option


@dataclass(frozen=True)
class Side:
    """One team's line on the scoreboard."""

    key: str
    """As events name it; the players' names are kept under it."""
    label: str
    colour: str
    """A CSS colour."""
    score: int
    detail: str = ""
    active: bool = False


@dataclass(frozen=True)
class Clock:
    label: str
    seconds: float
    running: bool


@dataclass(frozen=True)
class Mark:
    """Something on the drawn field, from 0 at its left goal to 1 at its right."""

    role: str
    """`ball`, `gain` (the line to gain) or `line`."""
    at: float
    label: str = ""


def ball(along: float, rightward: bool) -> Mark:
    """The ball, that far from its team's own goal, pointing the way that it attacks."""
    return Mark("ball", along, "\u25b6") if rightward else Mark("ball", 1 - along, "\u25c0")


@dataclass(frozen=True)
class Scoreboard:
    sides: tuple[Side, ...]
    headline: str
    """What is due now: `2nd and 4 at the Blue 31`."""
    facts: tuple[tuple[str, str], ...] = ()
    clocks: tuple[Clock, ...] = ()
    field: tuple[Mark, ...] = ()
    over: bool = False
    winner: str | None = None
    """A side's key, or `tie`."""


def final_headline(winner: str) -> str:
    return "Final: a tie" if winner == TIE else f"Final: {winner.title()} wins"


@dataclass(frozen=True)
class Action:
    """A key of the keypad. Pressing it enters `event`, with each input's value under its key (dots nest)."""

    label: str
    group: str
    event: Json
    inputs: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Game(Generic[State]):
    name: str
    title: str
    engine: Engine[State]
    scoreboard: Callable[[State], Scoreboard]
    actions: Callable[[State], Sequence[Action]]
    """The keys that are legal now."""
    adjustable: Callable[[State], Sequence[Option]]
    """What `adjust` can set, each with its present value as the default. Dots in a key nest."""
    describe: Callable[[Mapping[str, Any]], str]
    """An event in a few words: `Pass, 12 yards`."""
    rulebook: tuple[tuple[str, str], ...]
    """The rules in brief, for the players: headings and paragraphs."""
    pause: tuple[Json, Json] | None = None
    """The events that opening and closing the rules enter, where the game has them."""


def event_name(event: Mapping[str, Any]) -> str:
    """The description of an event that has no better one: `Delay of game`."""
    return str(event.get("type", "event")).replace("-", " ").capitalize()
