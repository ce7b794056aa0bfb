"""Two teams, and a value for each."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")

TIE = "tie"


@dataclass(frozen=True)
class PerTeam(Generic[Value]):
    teams: tuple[str, str]
    values: tuple[Value, Value]

    def __getitem__(self, team: str) -> Value:
        return self.values[self.teams.index(team)]

    def having(self, team: str, value: Value) -> "PerTeam[Value]":
        first, second = self.values
        return PerTeam(self.teams, (value, second) if team == self.teams[0] else (first, value))

    def plus(self: "PerTeam[int]", team: str, amount: int) -> "PerTeam[int]":
        return self.having(team, self[team] + amount)

    def as_dict(self) -> dict[str, Value]:
        return dict(zip(self.teams, self.values, strict=True))


def each(teams: tuple[str, str], value: Value) -> PerTeam[Value]:
    return PerTeam(teams, (value, value))


def opponent(teams: tuple[str, str], team: str) -> str:
    return teams[1] if team == teams[0] else teams[0]


def leader(score: PerTeam[int]) -> str:
    """The team that is ahead, or `TIE`."""
    first, second = score.values
    return TIE if first == second else score.teams[0 if first > second else 1]


def final_score(winner: str, score: PerTeam[int]) -> str:
    tally = f"{max(score.values)}-{min(score.values)}"
    return f"The game is tied, {tally}." if winner == TIE else f"{winner.title()} wins, {tally}."
