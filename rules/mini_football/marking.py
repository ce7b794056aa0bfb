"""Where the ball ends up, and whose it is: carries, losses of the ball and returns."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from math import floor

from rules.downs import GOAL_LINE, TOUCHBACK_SPOT, yard_line
from rules.engine import MalformedError
from rules.fields import Fields
from rules.teams import opponent

TEAMS = ("home", "away")
CARRY_ENDS = ("tackle", "out-of-bounds", "turned-around", "fallen", "down", "touchdown", "fumble")
SACKS = ("sack", "coverage-sack")
ENDINGS = {
    "tackle": "is tackled",
    "out-of-bounds": "goes out of bounds",
    "turned-around": "turns around",
    "fallen": "falls",
    "down": "is down",
    "fumble": "fumbles",
    "sack": "is sacked",
    "coverage-sack": "drops back too far and is sacked",
}


class MarkedResult(Enum):
    MARKED = auto()
    """A down is used, with the ball still the offence's."""
    FIRST_DOWN = auto()
    TOUCHDOWN = auto()
    SAFETY = auto()
    FIELD_GOAL = auto()
    TRY = auto()


@dataclass(frozen=True)
class MarkedPlay:
    result: MarkedResult
    team: str
    """Who has the ball at the end."""
    spot: int = 0
    points: int = 0
    """Of a try."""
    history: tuple[str, ...] = ()

    def after(self, sentence: str) -> "MarkedPlay":
        return replace(self, history=(sentence, *self.history))


@dataclass(frozen=True)
class Carry:
    team: str
    end: str
    spot: Fraction
    lost: bool
    """Fumbled, and recovered by the other team."""


def read_carry(fields: Fields, team: str, ends: tuple[str, ...] = CARRY_ENDS) -> Carry:
    end = fields.choice("end", ends)
    if end == "touchdown":
        return Carry(team, end, max(Fraction(GOAL_LINE), fields.number("spot", GOAL_LINE)), lost=False)
    lost = end == "fumble" and fields.choice("recovered_by", TEAMS, opponent(TEAMS, team)) != team
    return Carry(team, end, fields.number("spot"), lost)


def read_return(fields: Fields, returner: str) -> Carry | None:
    if not fields.has("return"):
        return None
    run_back = fields.nested("return")
    refuse_return(run_back, "a return")
    return read_carry(run_back, returner)


def refuse_return(fields: Fields, what: str) -> None:
    if fields.has("return"):
        raise MalformedError(f"{what} cannot be returned")


def mark(spot: Fraction) -> int:
    """The last whole yard that was reached. There is no 0 yard line."""
    return min(GOAL_LINE - 1, max(1, floor(spot)))


def carried(carry: Carry, carrier: str, run_back: Carry | None = None) -> MarkedPlay:
    if carry.lost:
        recovered = f"{_ending(carry, carrier)}, and {opponent(TEAMS, carry.team).title()} recovers."
        return lose_ball(carry.team, carry.spot, run_back).after(recovered)
    if carry.spot >= GOAL_LINE:
        return MarkedPlay(MarkedResult.TOUCHDOWN, carry.team).after(
            f"{carry.team.title()}'s {carrier} reaches the end zone."
        )
    history = f"{_ending(carry, carrier)}{', and keeps the ball' if carry.end == 'fumble' else ''}."
    if carry.spot <= 0:
        return MarkedPlay(MarkedResult.SAFETY, carry.team).after(history)
    return MarkedPlay(MarkedResult.MARKED, carry.team, mark(carry.spot)).after(history)


def lose_ball(team: str, spot: Fraction, run_back: Carry | None = None) -> MarkedPlay:
    takers = opponent(TEAMS, team)
    if run_back is not None:
        return _returned(run_back, from_end_zone=spot >= GOAL_LINE)
    if spot >= GOAL_LINE:
        return touchback(takers)
    if spot <= 0:
        return MarkedPlay(MarkedResult.TOUCHDOWN, takers)
    return MarkedPlay(MarkedResult.FIRST_DOWN, takers, mark(GOAL_LINE - spot))


def touchback(team: str) -> MarkedPlay:
    return MarkedPlay(MarkedResult.FIRST_DOWN, team, TOUCHBACK_SPOT).after("Touchback.")


def place(team: str, spot: Fraction) -> str:
    if spot <= 0 or spot >= GOAL_LINE:
        return f"in the {(team if spot <= 0 else opponent(TEAMS, team)).title()} end zone"
    return f"at {yard_line(mark(spot), team, opponent(TEAMS, team))}"


def _returned(run_back: Carry, *, from_end_zone: bool) -> MarkedPlay:
    outcome = carried(run_back, "returner")
    if outcome.result is MarkedResult.SAFETY and from_end_zone:
        return touchback(run_back.team).after(outcome.history[0])
    return replace(outcome, result=MarkedResult.FIRST_DOWN) if outcome.result is MarkedResult.MARKED else outcome


def _ending(carry: Carry, carrier: str) -> str:
    return f"{carry.team.title()}'s {carrier} {ENDINGS[carry.end]} {place(carry.team, carry.spot)}"
