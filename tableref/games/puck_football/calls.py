"""The camera's calls as the rules take them, and in the players' words."""

from collections.abc import Sequence
from dataclasses import asdict

from rules.engine import Json
from tableref.games.puck_football.game import describe_reading
from vision.puck_football.observations import Fault, Misplacement, Reading, TargetCall

FAULTS = {Fault.PAST_GOAL_LINE: "over the goal line", Fault.OFF_GRASS: "over the side of the grass"}


def reading_json(reading: Reading) -> Json:
    return {key: value for key, value in asdict(reading).items() if value is not None and value is not False}


def call_json(call: TargetCall) -> Json:
    """The reading with its measurements and, if it is close, its alternative."""
    measured = {"toward": call.toward, "zone": call.zone, "margin": call.margin, "sigma": call.sigma}
    other = {"alternative": reading_json(call.runner_up)} if call.close and call.runner_up else {}
    return reading_json(call.reading) | measured | {"close": call.close} | other


def in_words(reading: Reading) -> str:
    return describe_reading(reading_json(reading))


def concerns_hanger(call: TargetCall) -> bool:
    return any(reading and reading.result == "hanger" for reading in (call.reading, call.runner_up))


def placement_warnings(misplaced: Sequence[Misplacement]) -> list[str]:
    return [f"A defender is {wrong.by_mm:g} mm {FAULTS[wrong.fault]}." for wrong in misplaced]
