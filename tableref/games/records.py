"""What a game's statistics are worked out from, and what each game says about its own."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

from calibration.boards.models import Board
from common.shapes import Point
from rules.engine import Json, State
from rules.fields import is_number
from tableref.games.descriptor import Side
from tableref.games.figures import Bars, ChartSeries, Figure
from vision.observation import Observation

FURTHEST_MM = 100_000


@dataclass(frozen=True)
class Played(Generic[State]):
    """An event that counted."""

    t: float
    event: Json
    before: State
    """With time already advanced to the event."""
    after: State
    measured: Json
    """The event with whatever the camera measured, even if a person has since changed the call."""
    seen: Observation | None = None
    id: str = ""
    """Its call's, by which review finds it."""


@dataclass(frozen=True)
class Record(Generic[State]):
    """One game."""

    sides: tuple[Side, ...]
    """As the scoreboard last showed them, labelled with the players' names."""
    plays: tuple[Played[State], ...]
    last: State
    board: Board | None
    """The one that was filmed, or else the game's built-in one."""

    def side(self, key: str) -> Side:
        return next(side for side in self.sides if side.key == key)


Appearance = tuple[Record[State], Side]
"""One player's part in one game."""


@dataclass(frozen=True)
class Stat:
    """A line of the box score: a count, or one count over another. Counts add up over games; ratios do not."""

    key: str
    label: str
    ratio: tuple[str, str] | None = None
    percent: bool = False

    def value(self, counts: Counter[str]) -> int | float | None:
        if self.ratio is None:
            return counts[self.key]
        part, whole = (counts[key] for key in self.ratio)
        return round(part * (100 if self.percent else 1) / whole, 1) if whole else None


@dataclass(frozen=True)
class Statistics(Generic[State]):
    stats: tuple[Stat, ...]
    count: Callable[[Record[State], str], Counter[str]]
    """What one side did in one game."""
    of_game: Callable[[Record[State]], Iterable[Figure]]
    of_player: Callable[[Sequence[Appearance[State]]], Iterable[Figure]]
    """Over all of one player's games."""
    of_all: Callable[[Sequence[Record[State]]], Iterable[Figure]] = lambda records: ()


def both_sides(record: Record[State]) -> list[Appearance[State]]:
    return [(record, side) for side in record.sides]


def bars_by_player(
    title: str,
    appearances: Sequence[Appearance[State]],
    categories: Sequence[str],
    happened: Callable[[Record[State], str], Iterable[str]],
) -> list[Bars]:
    """How often each thing happened to each player. There is no chart if nothing did."""
    counts: dict[str, Counter[str]] = {}
    for record, side in appearances:
        counts.setdefault(side.label, Counter()).update(happened(record, side.key))
    shown = tuple(category for category in categories if any(count[category] for count in counts.values()))
    colours = {side.label: side.colour for _, side in reversed(appearances)}
    series = (
        ChartSeries(name, colours[name], tuple(count[category] for category in shown)) for name, count in counts.items()
    )
    return [Bars(title, shown, tuple(series))] if shown else []


def point(value: object) -> Point | None:
    """A measurement, as `{"x", "y"}` or a pair. The rules never check these, so a typed log may hold anything."""
    match (value.get("x"), value.get("y")) if isinstance(value, Mapping) else value:
        case (x, y) if is_number(x) and is_number(y) and max(abs(x), abs(y)) < FURTHEST_MM:
            return x, y
    return None
