"""A game of PuckPool at one moment."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from rules.engine import Json
from rules.teams import PerTeam, opponent

SIDES = ("south", "west", "north", "east")
COLOURS = ("black", "white")
COLOURED = "coloured"
STRIKER = "striker"
KINDS = (*COLOURS, COLOURED)


class Phase(StrEnum):
    BREAK = "break"
    PLAY = "play"
    OVER = "over"


@dataclass(frozen=True)
class Options:
    sides: tuple[str, ...]
    pucks: int
    two_shots_carry: bool
    on_the_full_when_cleared: bool


@dataclass(frozen=True)
class PuckPool:
    options: Options
    shooter: str
    black: int
    white: int
    colours: PerTeam[str] | None = None
    now: Fraction = Fraction(0)
    phase: Phase = Phase.BREAK
    spare_shot: bool = False
    last_fouls: tuple[str, ...] = ()
    winner: str | None = None
    ended_by: str | None = None

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def turn(self) -> str | None:
        return None if self.over else self.shooter

    @property
    def shots(self) -> int:
        return 0 if self.over else 2 if self.spare_shot else 1

    @property
    def remaining(self) -> dict[str, int]:
        return {"black": self.black, "white": self.white, COLOURED: 0 if self.ended_by == COLOURED else 1}

    @property
    def teams(self) -> tuple[str, str]:
        return self.options.sides[0], self.options.sides[1]

    @property
    def next_side(self) -> str:
        sides = self.options.sides
        return sides[(sides.index(self.shooter) + 1) % len(sides)]

    def team_of(self, side: str) -> str:
        return self.teams[self.options.sides.index(side) % 2]

    def opponents_of(self, side: str) -> str:
        return opponent(self.teams, self.team_of(side))

    def colour_of(self, side: str) -> str | None:
        return None if self.colours is None else self.colours[self.team_of(side)]

    def cleared(self, side: str) -> bool:
        """On an open table, either colour may still become this side's."""
        own = self.colour_of(side)
        return not any(self.remaining[colour] for colour in COLOURS if own in (None, colour))

    def owning(self, side: str, colour: str) -> PerTeam[str]:
        """Both teams' colours, if this side has that one."""
        other = opponent(COLOURS, colour)
        return PerTeam(self.teams, (other, other)).having(self.team_of(side), colour)

    def view(self) -> Json:
        return {
            "phase": self.phase.value,
            "turn": self.turn,
            "shots": self.shots,
            "remaining": self.remaining,
            "colours": self.colours and self.colours.as_dict(),
            "last_fouls": list(self.last_fouls),
            "winner": self.winner,
            "ended_by": self.ended_by,
        }
