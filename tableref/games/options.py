"""The options of a game, as data: the command line makes flags of them, and the page makes a form."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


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

    @property
    def wanted(self) -> str:
        """What it takes, in words."""
        return f"one of {', '.join(map(str, self.choices))}" if self.choices else _KIND_WORDS[self.kind]

    def accepts(self, value: object) -> bool:
        match self.kind, value:
            case Kind.CHOICE, _:
                return value in self.choices
            case (Kind.NUMBER, int() | float()) | (Kind.POINT, [int() | float(), int() | float()]):
                return not isinstance(value, bool)
            case (Kind.FLAG, bool()) | (Kind.LIST, [*_]) | (Kind.OBJECT, dict()) | (Kind.FILE, str()):
                return True
        return False


@dataclass(frozen=True)
class Preset:
    """A named set of options. Whatever it leaves out has its default."""

    name: str
    """As `--preset` takes it."""
    help: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


_KIND_WORDS = {
    Kind.NUMBER: "a number",
    Kind.FLAG: "true or false",
    Kind.LIST: "a list",
    Kind.POINT: "a pixel, x and y",
    Kind.OBJECT: "an object",
    Kind.FILE: "a path, as text",
}
