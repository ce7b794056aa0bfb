"""Pocket AFL: Australian football, played with dice."""

from rules.engine import Engine
from rules.pocket_afl import quarters, rolls, setup, skillz
from rules.pocket_afl.state import PocketAfl
from rules.rulebook import Rulebook

__all__ = ["ENGINE", "PocketAfl"]

ENGINE: Engine[PocketAfl] = Rulebook(
    opening=setup.opening,
    pass_time=quarters.pass_time,
    rules={"roll": rolls.roll, "ruck": rolls.ruck, "reroll": skillz.reroll, "nominate": skillz.nominate},
    set_by_hand=setup.set_by_hand,
)
