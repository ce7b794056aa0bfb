"""The options of a game, as data: the command line makes flags of them, and the page makes a form."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from tableref.games import part


class Kind(StrEnum):
    CHOICE = "choice"
    NUMBER = "number"
    FLAG = "flag"
    TEXT = "text"
    LIST = "list"
    """Typed as `south,north`."""
    POINT = "point"
    """A pixel, typed as `x,y`."""
    OBJECT = "object"
    """Typed as JSON, or as `spot=40,score.red=7`."""
    FILE = "file"
    """A path. Offered on the command line only."""


@dataclass(frozen=True)
class Option:
    key: str
    """`game_seconds` is the flag `--game-seconds`."""
    help: str
    kind: Kind
    default: Any = None
    choices: tuple[Any, ...] = ()
    label: str | None = None
    """What a form calls it, where the key would not do."""
    live: bool = True
    """False for what describes one recording, which the live page does not ask for."""


def rule_options(game: str) -> tuple[Option, ...]:
    """What the engine takes: the `options` of a log's header."""
    options: tuple[Option, ...] = part(game, "options", "OPTIONS")
    return options


def camera_settings(game: str) -> tuple[Option, ...]:
    """What only the camera and its referee use: the `settings` of a log's header."""
    settings: tuple[Option, ...] = part(game, "settings", "SETTINGS")
    return settings
