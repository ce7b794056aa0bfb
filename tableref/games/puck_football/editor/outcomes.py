"""What a target may be worth: the keypad's own list."""

from collections.abc import Iterator
from dataclasses import dataclass

from calibration.boards.check import LANES_OF
from calibration.boards.models import Zone
from rules.engine import Json
from rules.puck_football.readings import FIELD_GOAL_YARDS, PUNT_YARDS
from tableref.games.keypad import flag, number, one_of
from tableref.games.puck_football.keys import MISSES, TURNOVERS, USUAL_GAINS, USUAL_PENALTIES

UNSET = "?"
NOTHING: Json = {"result": UNSET, "yards": None, "loss_of_down": False, "punt": None, "field_goal": None}
OTHER_INPUTS = (
    one_of("result", "Result", ("gain", "penalty")),
    number("yards", "Yards, below 0 for a loss", None),
    flag("loss_of_down", "A penalty also costs the down"),
)
SHORT_NAMES = {"fumble": "FUM", "interception": "INT", "miss": "0"}


@dataclass(frozen=True)
class Worth:
    label: str
    keys: Json
    """All of a zone's keys but its place."""

    @classmethod
    def of(cls, label: str, result: str, **more: object) -> "Worth":
        return cls(label, NOTHING | {"result": result, **more})

    def is_that_of(self, zone: Zone) -> bool:
        return zone.model_dump(include=set(NOTHING)) == self.keys


def worths(lane: str) -> Iterator[Worth]:
    if lane == "kick":
        for punt, field_goal in zip(PUNT_YARDS, FIELD_GOAL_YARDS, strict=True):
            yield Worth.of(f"Ring {punt}/{field_goal}", "ring", punt=punt, field_goal=field_goal)
        return
    for yards in USUAL_GAINS[lane]:
        yield Worth.of(f"+{yards}", "gain", yards=yards)
    for yards, foul in USUAL_PENALTIES[lane]:
        yield Worth.of(f"{'Personal foul' if foul else 'Penalty'} {yards}", "penalty", yards=yards, loss_of_down=foul)
    yield Worth.of(TURNOVERS[lane].title(), TURNOVERS[lane])
    yield Worth.of(MISSES[lane], "miss")


def tag(zone: Zone) -> str:
    """Short enough to be written on the target."""
    if zone.yards is not None:
        return f"{'P' if zone.result == 'penalty' else ''}{zone.yards:+}{'!' if zone.loss_of_down else ''}"
    return str(zone.punt or SHORT_NAMES.get(zone.result, zone.result))


def in_lane(zone: Zone, lane: str) -> Json:
    """A zone's keys once it lies in that lane, where its outcome may have to be chosen again."""
    return zone.model_dump() | {"lane": lane} | ({} if lane in LANES_OF.get(zone.result, ()) else NOTHING)
