"""Where a puck came to rest, as the target under its cross hair has it."""

from dataclasses import dataclass
from enum import StrEnum

from rules.engine import MalformedError
from rules.fields import Fields

PUNT_YARDS = (40, 50, 60)
FIELD_GOAL_YARDS = (35, 45, 55)


class Lane(StrEnum):
    RUN = "run"
    PASS = "pass"
    KICK = "kick"


class Result(StrEnum):
    GAIN = "gain"
    PENALTY = "penalty"
    FUMBLE = "fumble"
    INTERCEPTION = "interception"
    SHORT = "short"
    MISS = "miss"
    HANGER = "hanger"
    RING = "ring"


IN_ANY_LANE = (Result.SHORT, Result.MISS, Result.HANGER)


@dataclass(frozen=True)
class Reading:
    lane: Lane
    result: Result
    yards: int = 0
    loss_of_down: bool = False
    punt: int = 0
    field_goal: int = 0

    @property
    def scoring_hanger(self) -> bool:
        return self.result is Result.HANGER and self.lane is not Lane.KICK


def read_reading(fields: Fields) -> Reading:
    lane, result = fields.choice("lane", Lane), fields.choice("result", Result)
    if result not in IN_ANY_LANE and (result is Result.RING) != (lane is Lane.KICK):
        raise MalformedError(f"the {lane} lane has no {result}")
    match result:
        case Result.GAIN:
            return Reading(lane, result, fields.whole("yards"))
        case Result.PENALTY:
            return Reading(lane, result, fields.whole("yards"), fields.flag("loss_of_down"))
        case Result.RING:
            punt, field_goal = fields.choice("punt", PUNT_YARDS), fields.choice("field_goal", FIELD_GOAL_YARDS)
            return Reading(lane, result, punt=punt, field_goal=field_goal)
    return Reading(lane, result)
