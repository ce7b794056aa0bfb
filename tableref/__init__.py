"""A computer-vision referee for tabletop games. The names here are its Python API; every other module is internal."""

from common.errors import InputError
from rules.engine import RuleError
from tableref.api import GameRecord, analyze, calibrate, call, replay
from tableref.games.contract import GamePlugin
from tableref.games.registry import register_game
from tableref.version import VERSION as __version__

__all__ = [
    "GamePlugin",
    "GameRecord",
    "InputError",
    "RuleError",
    "__version__",
    "analyze",
    "calibrate",
    "call",
    "register_game",
    "replay",
]
