"""The choices that a league makes."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from rules.downs import MIDFIELD
from rules.fields import Fields


class Overtime(StrEnum):
    SUDDEN_DEATH = "sudden-death"
    COLLEGE = "college"
    YARDAGE = "yardage"
    NONE = "none"


class Onside(StrEnum):
    ANY = "any"
    LAST_PERIOD = "last-period"
    NEVER = "never"


@dataclass(frozen=True)
class Options:
    timed: bool
    """By the clock, not by a count of plays."""
    periods: int
    period_seconds: Fraction
    period_plays: int
    field_goal_counts: bool
    timeouts: int
    overtime: Overtime
    kickoff_line: int
    onside: Onside
    onside_deficit: Fraction
    field_goal_max: Fraction
    fumble_returns: bool
    restraining_gap: int
    offence_setup_seconds: Fraction | None
    defence_setup_seconds: Fraction | None


KEYS = (
    *("timing", "periods", "period_seconds", "period_plays", "field_goal_counts", "timeouts", "overtime"),
    *("kickoff_line", "onside", "onside_deficit", "field_goal_max", "fumble_returns"),
    *("restraining_gap", "setup_seconds", "start"),
)


def read_options(fields: Fields) -> Options:
    fields.only(*KEYS)
    return Options(
        timed=fields.choice("timing", ("clock", "plays"), "clock") == "clock",
        periods=fields.choice("periods", (4, 2), 4),
        period_seconds=fields.positive("period_seconds", 900),
        period_plays=fields.whole("period_plays", 15, low=1),
        field_goal_counts=fields.flag("field_goal_counts", default=True),
        timeouts=fields.whole("timeouts", 3, low=0),
        overtime=fields.choice("overtime", Overtime, Overtime.SUDDEN_DEATH),
        kickoff_line=fields.whole("kickoff_line", 30, 1, MIDFIELD),
        onside=fields.choice("onside", Onside, Onside.ANY),
        onside_deficit=fields.number("onside_deficit", 0, low=0),
        field_goal_max=fields.positive("field_goal_max", 63),
        fumble_returns=fields.flag("fumble_returns"),
        restraining_gap=fields.choice("restraining_gap", (10, 20), 10),
        offence_setup_seconds=_setup_seconds(fields, "offence"),
        defence_setup_seconds=_setup_seconds(fields, "defence"),
    )


def _setup_seconds(fields: Fields, side: str) -> Fraction | None:
    if not fields.has("setup_seconds"):
        return None
    limits = fields.nested("setup_seconds").only("offence", "defence")
    return limits.positive(side) if limits.has(side) else None
