"""A game of puck football at one moment."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import ceil

from rules.clock import Countdown
from rules.downs import Series, down_and_distance
from rules.engine import Json
from rules.fields import plain
from rules.teams import PerTeam, opponent

TEAMS = ("red", "blue")
PLAY_CLOCK_SECONDS = Fraction(15)


class Phase(StrEnum):
    SCRIMMAGE = "scrimmage"
    TRY = "try"
    FREE_KICK = "free-kick"
    OVERTIME = "overtime"
    OVER = "over"


class Declaration(StrEnum):
    RUN = "run"
    PASS = "pass"
    PUNT = "punt"
    FIELD_GOAL = "field-goal"
    PAT = "pat"
    TWO_POINT = "two-point"


@dataclass(frozen=True)
class Options:
    competitive: bool
    game_seconds: Fraction
    sudden_death: bool
    defenders: PerTeam[int]
    delays_proposed: bool
    """The play clock charges nothing by itself: a recording does not show the timeouts that would excuse a delay."""


@dataclass(frozen=True)
class PuckFootball:
    options: Options
    slider: str
    series: Series
    score: PerTeam[int]
    timeouts: PerTeam[int]
    clock: Countdown
    now: Fraction = Fraction(0)
    phase: Phase = Phase.SCRIMMAGE
    declared: Declaration | None = None
    play_clock: Fraction | None = None
    """Below 0 while a proposed delay of game is uncharged."""
    paused: bool = False
    winner: str | None = None
    declinable: tuple[str, Series] | None = None
    """The slider and the position before a penalty that the defence may still decline."""

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def possession(self) -> str | None:
        return None if self.over else self.slider

    @property
    def defence(self) -> str:
        return opponent(TEAMS, self.slider)

    @property
    def spot(self) -> int | None:
        return self.series.spot if self.phase in (Phase.SCRIMMAGE, Phase.FREE_KICK) else None

    @property
    def down(self) -> int | None:
        return self.series.down if self.phase is Phase.SCRIMMAGE else None

    @property
    def to_go(self) -> int | None:
        return self.series.to_go if self.phase is Phase.SCRIMMAGE else None

    @property
    def delays_due(self) -> int:
        """How many times the play clock has run out with nothing charged."""
        return 0 if self.play_clock is None else max(0, ceil(-self.play_clock / PLAY_CLOCK_SECONDS))

    @property
    def situation(self) -> str:
        return down_and_distance(self.series, self.slider, self.defence)

    def view(self) -> Json:
        return {
            "phase": self.phase.value,
            "possession": self.possession,
            "spot": self.spot,
            "down": self.down,
            "to_go": self.to_go,
            "declared": self.declared and self.declared.value,
            "score": self.score.as_dict(),
            "timeouts": self.timeouts.as_dict(),
            "clock": plain(self.clock.left),
            "clock_running": self.clock.running and not self.paused,
            "play_clock": None if self.play_clock is None else plain(max(Fraction(0), self.play_clock)),
            "delays_due": self.delays_due,
            "paused": self.paused,
            "winner": self.winner,
        }
