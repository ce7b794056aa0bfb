"""Declarations are spoken, so where none was entered it is inferred from the phase, the lane and the field position."""

from rules.downs import FIELD_GOAL_POINTS
from rules.puck_football import PuckFootball
from rules.puck_football.plays import field_goal_yards
from rules.puck_football.readings import FIELD_GOAL_YARDS
from rules.puck_football.state import Declaration, Phase
from vision.puck_football.observations import Reading

LAST_DOWN = 4
LAST_PLAYS_S = 20
"""With this little time left, a team that a field goal would save kicks on any down."""


def assumed_play(state: PuckFootball, reading: Reading, across: float) -> Declaration | None:
    """None where one was entered, or where the lane says all that the rules need."""
    at_the_rings = reading.lane == "kick"
    if state.declared or state.phase is Phase.OVERTIME:
        return None
    if state.phase is Phase.TRY:
        return Declaration.PAT if at_the_rings else Declaration.TWO_POINT
    if state.phase is Phase.FREE_KICK:
        return Declaration.PUNT
    if not at_the_rings:
        return None
    if state.down == LAST_DOWN or (in_range(state) and _last_chance(state)):
        return Declaration.FIELD_GOAL if in_range(state) else Declaration.PUNT
    if reading.result == "short":
        return Declaration.RUN if across < 0.5 else Declaration.PASS
    return None


def in_range(state: PuckFootball) -> bool:
    return state.phase is Phase.SCRIMMAGE and field_goal_yards(state) <= max(FIELD_GOAL_YARDS)


def _last_chance(state: PuckFootball) -> bool:
    behind = state.score[state.defence] - state.score[state.slider]
    return state.clock.left <= LAST_PLAYS_S and 0 <= behind <= FIELD_GOAL_POINTS
