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


class SlideResult(StrEnum):
    GAIN = "gain"
    PENALTY = "penalty"
    FUMBLE = "fumble"
    INTERCEPTION = "interception"
    SHORT = "short"
    MISS = "miss"
    HANGER = "hanger"
    RING = "ring"


IN_ANY_LANE = (SlideResult.SHORT, SlideResult.MISS, SlideResult.HANGER)


@dataclass(frozen=True)
class SlideReading:
    lane: Lane
    result: SlideResult
    yards: int = 0
    loss_of_down: bool = False
    punt: int = 0
    field_goal: int = 0

    @property
    def scoring_hanger(self) -> bool:
        return self.result is SlideResult.HANGER and self.lane is not Lane.KICK


def read_reading(fields: Fields) -> SlideReading:
    lane, result = fields.choice("lane", Lane), fields.choice("result", SlideResult)
    if result not in IN_ANY_LANE and (result is SlideResult.RING) != (lane is Lane.KICK):
        raise MalformedError(f"the {lane} lane has no {result}")
    match result:
        case SlideResult.GAIN:
            return SlideReading(lane, result, fields.whole("yards"))
        case SlideResult.PENALTY:
            return SlideReading(lane, result, fields.whole("yards"), fields.flag("loss_of_down"))
        case SlideResult.RING:
            punt, field_goal = fields.choice("punt", PUNT_YARDS), fields.choice("field_goal", FIELD_GOAL_YARDS)
            return SlideReading(lane, result, punt=punt, field_goal=field_goal)
    return SlideReading(lane, result)
