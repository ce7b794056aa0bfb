"""What a game gives the application. Each part is a method, so that it is imported only when it is needed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol

from rules.engine import State

if TYPE_CHECKING:
    from calibration.boards.models import Board
    from calibration.table import Table
    from common.arrays import Image
    from common.shapes import Point
    from tableref.games.club_play import ClubPlay
    from tableref.games.descriptor import Game, Scoreboard
    from tableref.games.editor import Editor
    from tableref.games.options import Option, Preset
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision

Landmarks = Literal["corners", "pockets"]


@dataclass(frozen=True)
class PicturelessBoard:
    """A built-in board that is found by its shape, whatever is printed on it."""

    name: str
    """As `--board` takes it."""
    landmarks: Landmarks
    """The four points that a user gives where it cannot be found."""
    calibrate: "Callable[[Image, float | None, tuple[Point, ...] | None], Table[Any]]"
    """From a picture, the camera's height in millimetres and the pixels of the landmarks."""


class GamePlugin(Protocol[State]):
    """A game inherits this, gives the four parts that have no default, and is passed to `register_game`."""

    name: str
    """As `--game` and a log's header give it."""

    def descriptor(self) -> "Game[State]":
        """The engine, the scoreboard and the keypad."""

    def referee(self, settings: Mapping[str, Any], live: bool) -> "Referee[State]": ...

    def vision(self, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[State]":
        """There is no table where the game is played on any surface."""

    def statistics(self) -> "Statistics[State]": ...

    def rule_options(self) -> "tuple[Option, ...]":
        """What the engine takes: the `options` of a log's header."""
        return ()

    def camera_settings(self) -> "tuple[Option, ...]":
        """What only the camera and its referee use: the `settings` of a log's header."""
        return ()

    def presets(self) -> "tuple[Preset, ...]":
        return ()

    @property
    def board_kind(self) -> str | None:
        """The `game` in the files of the boards that it is played on: its own name or another game's.

        None for any surface, with no calibration.
        """
        return self.name

    def board_type(self) -> "type[Board] | None":
        """The keys of its board files, where `calibration` does not know them already."""
        return None

    def pictureless_boards(self) -> tuple[PicturelessBoard, ...]:
        return ()

    def editor(self) -> "type[Editor[Any]] | None":
        """None where the game has no board of its own to teach."""
        return None

    def feat(self, event: Mapping[str, Any], before: "Scoreboard", after: "Scoreboard") -> str | None:
        """What makes a play worth a replay beyond its score, in a few words. `tableref.games.feats` has some."""
        return None

    def club(self) -> "ClubPlay[State]":
        """Its doubles, handicaps, map of plays and drills. Competitions and ratings need none of them."""
        from tableref.games.club_play import ClubPlay

        return ClubPlay()
