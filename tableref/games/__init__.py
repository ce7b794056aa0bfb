"""The registry of games. A game's package is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rules.engine import MalformedError

if TYPE_CHECKING:
    from tableref.games.descriptor import Game

GAMES = ("puck-football", "puckpool", "mini-football", "pocket-afl")


def part(name: str, module: str, attribute: str) -> Any:
    """Load one thing from one module of a game's package."""
    if name not in GAMES:
        raise MalformedError(f"unknown game {name!r}; the games are {', '.join(GAMES)}")
    return getattr(import_module(f"{__name__}.{name.replace('-', '_')}.{module}"), attribute)


def load_game(name: str) -> "Game[Any]":
    game: Game[Any] = part(name, "game", "GAME")
    return game
