"""The options of a game, as data: the command line makes flags of them, and the page makes a form."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from calibration.errors import InputError
from tableref.games import part


class Kind(StrEnum):
    CHOICE = "choice"
    NUMBER = "number"
    FLAG = "flag"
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


def check_settings(game: str, settings: Mapping[str, Any], others_allowed: bool = False) -> None:
    """The engine checks its own options; this does as much for the camera's settings."""
    known = {option.key: option for option in camera_settings(game)}
    for key, value in settings.items():
        if key not in known and not others_allowed:
            raise InputError(f"the camera has no setting {key[:60]!r}; those of {game} are {', '.join(known)}")
        if key in known and value is not None and not _suits(known[key], value):
            option = known[key]
            wanted = f"one of {', '.join(option.choices)}" if option.choices else _KIND_WORDS[option.kind]
            raise InputError(f"the camera's setting {key} must be {wanted}")


_KIND_WORDS = {
    Kind.NUMBER: "a number",
    Kind.FLAG: "true or false",
    Kind.LIST: "a list",
    Kind.POINT: "a pixel, x and y",
    Kind.OBJECT: "an object",
    Kind.FILE: "a path, as text",
}


def _suits(option: Option, value: object) -> bool:
    match option.kind, value:
        case Kind.CHOICE, _:
            return value in option.choices
        case (Kind.NUMBER, int() | float()) | (Kind.POINT, [int() | float(), int() | float()]):
            return not isinstance(value, bool)
        case (Kind.FLAG, bool()) | (Kind.LIST, [*_]) | (Kind.OBJECT, dict()) | (Kind.FILE, str()):
            return True
    return False
