"""A game of Pocket AFL at one moment."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from rules.clock import Countdown
from rules.engine import Json, Step
from rules.fields import plain
from rules.pocket_afl.dice import DICE, NOMINATED, DieName, Face
from rules.teams import PerTeam, opponent

TEAMS = ("home", "away")
QUARTERS = 4
GOAL_POINTS = 6


class Phase(StrEnum):
    CENTRE = "centre"
    PLAY = "play"
    OVER = "over"


@dataclass(frozen=True)
class Options:
    quarter_seconds: Fraction
    skillz: bool


@dataclass(frozen=True)
class PocketAfl:
    options: Options
    clock: Countdown
    goals: PerTeam[int]
    behinds: PerTeam[int]
    injured: PerTeam[frozenset[DieName]]
    now: Fraction = Fraction(0)
    phase: Phase = Phase.CENTRE
    quarter: int = 1
    team: str = TEAMS[0]
    position: DieName = DieName.MIDFIELD
    due: DieName = DieName.CONTEST
    skillz: int = 0
    nominated: int | None = None
    before_roll: "PocketAfl | None" = None
    """How things stood before the latest roll, while that roll can still be cancelled."""
    rolling_again: bool = False
    winner: str | None = None
    last_roll: str | None = field(default=None, compare=False)
    """The name of the face, for the scoreboard. It has no effect on play."""

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def possession(self) -> str | None:
        return None if self.over else self.team

    @property
    def opponents(self) -> str:
        return opponent(TEAMS, self.team)

    @property
    def die(self) -> DieName | None:
        return None if self.over else self.due

    @property
    def score(self) -> PerTeam[int]:
        home, away = (GOAL_POINTS * self.goals[team] + self.behinds[team] for team in TEAMS)
        return PerTeam(TEAMS, (home, away))

    def face(self, number: int) -> Face:
        """What this number would mean if it were rolled now."""
        return NOMINATED if number == self.nominated else DICE[self.due][number - 1]

    def at_centre(self, team: str) -> "PocketAfl":
        return replace(self, phase=Phase.CENTRE, team=team, position=DieName.MIDFIELD, due=DieName.CONTEST, skillz=0)

    def view(self) -> Json:
        return {
            "phase": self.phase.value,
            "quarter": self.quarter,
            "clock": plain(self.clock.left),
            "clock_running": self.clock.running,
            "possession": self.possession,
            "position": None if self.over else self.position.value,
            "die": None if self.over else self.due.value,
            "goals": self.goals.as_dict(),
            "behinds": self.behinds.as_dict(),
            "score": self.score.as_dict(),
            "skillz": self.skillz,
            "nominated": self.nominated,
            "injured": {team: sorted(position.value for position in self.injured[team]) for team in TEAMS},
            "winner": self.winner,
        }


Ruling = Step[PocketAfl]
