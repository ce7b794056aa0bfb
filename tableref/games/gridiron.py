"""What the scoreboards and keypads of both football games share."""

from collections.abc import Mapping

from rules.downs import GOAL_LINE, MIDFIELD
from rules.teams import PerTeam
from tableref.games.descriptor import Action, Mark, Side, ball
from tableref.games.keypad import number
from tableref.games.options import Option

YARD_LINES = tuple(
    Mark("line", yard / GOAL_LINE, str(MIDFIELD - abs(MIDFIELD - yard))) for yard in range(10, GOAL_LINE, 10)
)


def sides(
    colours: Mapping[str, str], score: PerTeam[int], timeouts: PerTeam[int], possession: str | None
) -> tuple[Side, ...]:
    def detail(team: str) -> str:
        return f"{timeouts[team]} timeout{'' if timeouts[team] == 1 else 's'}"

    return tuple(
        Side(team, team.title(), colours[team], score[team], detail(team), team == possession) for team in score.teams
    )


def field_marks(spot: int | None, to_go: int | None, rightward: bool) -> tuple[Mark, ...]:
    """Yard lines, the line to gain and the ball, for a team that attacks one way or the other."""
    marks = list(YARD_LINES)
    if spot is not None and to_go is not None:
        marks.append(Mark("gain", ball((spot + to_go) / GOAL_LINE, rightward).at))
    if spot is not None:
        marks.append(ball(spot / GOAL_LINE, rightward))
    return tuple(marks)


def timeout_keys(teams: tuple[str, str]) -> list[Action]:
    return [Action(f"Timeout, {team.title()}", "Clock", {"type": "timeout", "team": team}) for team in teams]


def position_fields(spot: int | None, down: int | None, to_go: int | None) -> list[Option]:
    """Blank outside a scrimmage down, since naming any of them resumes at one."""
    return [
        number("spot", "Spot, in yards from the own goal line", None if down is None else spot),
        number("down", "Down", down),
        number("to_go", "Yards to go", to_go),
    ]
