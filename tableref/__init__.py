"""A computer-vision referee for tabletop games. The names here are its Python API; every other module is internal."""

from common.errors import InputError
from rules.engine import RuleError
from tableref.api.functions import analyze, calibrate, call, replay
from tableref.api.game_log import GameLog
from tableref.api.results import CallRecord, GameRecord, MomentRuling, QuestionRecord
from tableref.games.contract import GamePlugin
from tableref.games.registry import register_game
from tableref.version import VERSION as __version__

__all__ = [
    "CallRecord",
    "GameLog",
    "GamePlugin",
    "GameRecord",
    "InputError",
    "MomentRuling",
    "QuestionRecord",
    "RuleError",
    "__version__",
    "analyze",
    "calibrate",
    "call",
    "register_game",
    "replay",
]
