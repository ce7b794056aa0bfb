"""The one place where games are registered, and looking a game's parts up by its name."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from common.errors import InputError
from rules.engine import MalformedError
from tableref.games.carrom import CarromPlugin
from tableref.games.contract import GamePlugin
from tableref.games.mini_football import MiniFootballPlugin
from tableref.games.options import Option
from tableref.games.pocket_afl import PocketAflPlugin
from tableref.games.puck_football import PuckFootballPlugin
from tableref.games.puckpool import PuckPoolPlugin

if TYPE_CHECKING:
    from calibration.table import Table
    from tableref.games.descriptor import Game
    from tableref.games.editor import Editor
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision

GAMES: dict[str, GamePlugin[Any]] = {}


def register_game(game: GamePlugin[Any]) -> None:
    """Add a game to every command, page and function of this process."""
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", game.name):
        raise InputError(f"a game's name is a word of small letters, digits and hyphens, not {game.name[:60]!r}")
    if game.name in GAMES:
        raise InputError(f"there is a game called {game.name!r} already")
    if game.board_kind not in (None, game.name, *GAMES):
        raise InputError(f"{game.name} is played on the boards of {game.board_kind!r}, but there is no such game")
    if board_type := game.board_type():
        from calibration.boards.models import BOARD_TYPES

        BOARD_TYPES[game.name] = board_type
    GAMES[game.name] = game


register_game(PuckFootballPlugin())
register_game(PuckPoolPlugin())
register_game(MiniFootballPlugin())
register_game(PocketAflPlugin())
register_game(CarromPlugin())


def plugin(name: str) -> GamePlugin[Any]:
    if name not in GAMES:
        raise MalformedError(f"unknown game {name!r}; the games are {', '.join(GAMES)}")
    return GAMES[name]


def games_played_on(board_kind: str) -> tuple[str, ...]:
    """The game whose board it is, and then any that borrow it."""
    return tuple(game.name for game in GAMES.values() if board_kind in (game.name, game.board_kind))


def load_game(name: str) -> "Game[Any]":
    return plugin(name).descriptor()


def rule_options(name: str) -> tuple[Option, ...]:
    return plugin(name).rule_options()


def camera_settings(name: str) -> tuple[Option, ...]:
    return plugin(name).camera_settings()


def load_referee(name: str, settings: Mapping[str, Any], live: bool) -> "Referee[Any]":
    return plugin(name).referee(settings, live)


def load_vision(name: str, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[Any]":
    return plugin(name).vision(table, settings)


def load_statistics(name: str) -> "Statistics[Any]":
    return plugin(name).statistics()


def editor_class(name: str) -> "type[Editor[Any]]":
    if editor := GAMES[name].editor() if name in GAMES else None:
        return editor
    teachable = (game.name for game in GAMES.values() if game.editor())
    raise InputError(f"{name[:40]!r} has no board to teach; the games that do are {', '.join(teachable)}")


def check_settings(name: str, settings: Mapping[str, Any], others_allowed: bool = False) -> None:
    """The engine checks its own options; this does as much for the camera's settings."""
    known = {option.key: option for option in camera_settings(name)}
    for key, value in settings.items():
        if key not in known and not others_allowed:
            raise InputError(f"the camera has no setting {key[:60]!r}; those of {name} are {', '.join(known)}")
        if key in known and value is not None and not known[key].accepts(value):
            raise InputError(f"the camera's setting {key} must be {known[key].wanted}")
