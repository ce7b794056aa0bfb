"""Miniature football: American football, played by figures on a vibrating field."""

from rules.engine import Engine
from rules.mini_football import actions, choices, penalties, periods, setup
from rules.mini_football.state import MiniFootball
from rules.rulebook import Rulebook

__all__ = ["ENGINE", "MiniFootball"]

ENGINE: Engine[MiniFootball] = Rulebook(
    opening=setup.opening,
    pass_time=periods.pass_time,
    rules={
        "toss": choices.toss,
        "choose": choices.choose,
        "kickoff": actions.kickoff,
        "onside": actions.onside,
        "play": actions.play,
        "punt": actions.punt,
        "field-goal": actions.field_goal,
        "pat": actions.pat,
        "penalty": penalties.penalty,
        "timeout": periods.timeout,
    },
    set_by_hand=setup.set_by_hand,
)
