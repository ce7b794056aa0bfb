"""PuckPool: pool, played by flicking a striker at pucks on a carrom-style board."""

from rules.engine import Engine
from rules.puckpool import setup, turns
from rules.puckpool.state import PuckPool
from rules.rulebook import Rulebook

__all__ = ["ENGINE", "PuckPool"]

ENGINE: Engine[PuckPool] = Rulebook(
    opening=setup.opening,
    pass_time=turns.pass_time,
    rules={
        "shot": turns.shot,
        "foul": turns.foul,
        "major-earthquake": turns.major_earthquake,
        "forfeit": turns.forfeit,
    },
    set_by_hand=setup.set_by_hand,
)
