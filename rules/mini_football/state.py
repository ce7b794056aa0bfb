"""A game of miniature football at one moment."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from rules.clock import Countdown
from rules.downs import Series, down_and_distance, first_down, yard_line
from rules.engine import Json, Step, because, require
from rules.fields import plain
from rules.mini_football.marking import TEAMS, MarkedPlay
from rules.mini_football.options import Options
from rules.teams import PerTeam, opponent


class Phase(StrEnum):
    TOSS = "toss"
    CHOICE = "choice"
    KICKOFF = "kickoff"
    SCRIMMAGE = "scrimmage"
    TRY = "try"
    DECISION = "decision"
    OVER = "over"


DUE = {
    Phase.TOSS: "the toss",
    Phase.CHOICE: "a choice of ball or goal",
    Phase.KICKOFF: "a kickoff",
    Phase.SCRIMMAGE: "a scrimmage down",
    Phase.TRY: "a try",
    Phase.DECISION: "a decision",
}


@dataclass(frozen=True)
class PendingDecision:
    """An action whose outcome waits on a team's choice."""

    about: Phase
    outcome: MarkedPlay


@dataclass(frozen=True)
class Round:
    """One possession each, in college or yardage overtime."""

    first: str
    opening_score: PerTeam[int]
    first_reached: int | None = None
    """Where the first team's possession ended, once it has."""


@dataclass(frozen=True)
class MiniFootball:
    options: Options
    team: str
    """Who snaps or kicks. Like `series`, it means nothing while `possession` is None."""
    series: Series
    score: PerTeam[int]
    timeouts: PerTeam[int]
    clock: Countdown
    plays_left: int
    second_half_choice: str
    now: Fraction = Fraction(0)
    phase: Phase = Phase.TOSS
    period: int = 1
    chooser: str | None = None
    choices: tuple[str, ...] = ()
    flag: str | None = None
    decision: PendingDecision | None = None
    round: Round | None = None
    winner: str | None = None

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def in_overtime(self) -> bool:
        return self.period > self.options.periods

    @property
    def on_the_clock(self) -> bool:
        return self.options.timed and not self.in_overtime

    @property
    def counting_plays(self) -> bool:
        return not self.options.timed and not self.in_overtime

    @property
    def out_of_time(self) -> bool:
        return (self.on_the_clock and self.clock.expired) or (self.counting_plays and self.plays_left == 0)

    @property
    def possession(self) -> str | None:
        return None if self.phase in (Phase.TOSS, Phase.CHOICE, Phase.OVER) else self.team

    @property
    def defence(self) -> str:
        return opponent(TEAMS, self.team)

    @property
    def spot(self) -> int | None:
        return None if self.possession is None else self.series.spot

    @property
    def down(self) -> int | None:
        phase = self.decision.about if self.decision else self.phase
        return self.series.down if phase is Phase.SCRIMMAGE else None

    @property
    def to_go(self) -> int | None:
        return None if self.down is None else self.series.to_go

    @property
    def situation(self) -> str:
        if self.down is not None:
            return down_and_distance(self.series, self.team, self.defence)
        verb = "tries" if self.phase is Phase.TRY else "kicks off"
        return f"{self.team.title()} {verb} from {yard_line(self.series.spot, self.team, self.defence)}"

    def view(self) -> Json:
        return {
            "phase": self.phase.value,
            "period": self.period,
            "possession": self.possession,
            "spot": self.spot,
            "down": self.down,
            "to_go": self.to_go,
            "chooser": self.chooser,
            "flag": self.flag,
            "score": self.score.as_dict(),
            "timeouts": self.timeouts.as_dict(),
            "clock": plain(self.clock.left) if self.on_the_clock else None,
            "clock_running": self.on_the_clock and self.clock.running,
            "plays_left": self.plays_left if self.counting_plays else None,
            "winner": self.winner,
        }


Ruling = Step[MiniFootball]


def require_phase(game: MiniFootball, what: str, *phases: Phase) -> None:
    require(game.phase in phases, f"{what} is not allowed now: {DUE[game.phase]} is due")


def line_up(game: MiniFootball, phase: Phase, team: str, spot: int) -> Ruling:
    """A kickoff, a try or a first down."""
    ready = replace(game, phase=phase, team=team, series=first_down(spot), chooser=None, choices=())
    return because(f"{team.title()}'s ball, {ready.situation}." if ready.down else f"{ready.situation}.", ready)


def offer(game: MiniFootball, phase: Phase, chooser: str, *choices: str) -> Ruling:
    history = f"{chooser.title()} chooses: {', '.join(choices[:-1])} or {choices[-1]}."
    return because(history, replace(game, phase=phase, chooser=chooser, choices=choices))
