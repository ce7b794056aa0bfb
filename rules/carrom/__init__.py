"""Carrom, by the International Carrom Federation's Laws."""

from rules.carrom import scoring, setup, strikes
from rules.carrom.state import Carrom
from rules.engine import Engine
from rules.rulebook import Rulebook

__all__ = ["ENGINE", "Carrom"]

ENGINE: Engine[Carrom] = Rulebook(
    opening=setup.opening,
    pass_time=strikes.pass_time,
    rules={
        "shot": strikes.shot,
        "late-drop": strikes.late_drop,
        "foul": strikes.foul,
        "major-earthquake": scoring.major_earthquake,
        "concede": scoring.concede,
        "forfeit": scoring.forfeit,
        "rerack": scoring.rerack,
    },
    set_by_hand=setup.set_by_hand,
)
