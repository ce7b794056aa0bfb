"""What a game gives the application. Each part is a method, so that it is imported only when it is needed."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from rules.engine import State

if TYPE_CHECKING:
    from calibration.table import Table
    from tableref.games.descriptor import Game
    from tableref.games.editor import Editor
    from tableref.games.options import Option
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision


class GamePlugin(Protocol[State]):
    name: str
    """As `--game` and a log's header give it."""

    def descriptor(self) -> "Game[State]":
        """The engine, the scoreboard and the keypad."""

    def rule_options(self) -> "tuple[Option, ...]":
        """What the engine takes: the `options` of a log's header."""

    def camera_settings(self) -> "tuple[Option, ...]":
        """What only the camera and its referee use: the `settings` of a log's header."""

    def referee(self, settings: Mapping[str, Any], live: bool) -> "Referee[State]": ...

    def vision(self, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[State]":
        """There is no table where the game needs no calibration."""

    def statistics(self) -> "Statistics[State]": ...

    def editor(self) -> "type[Editor[Any]] | None":
        """None where the game has no board of its own to teach."""
