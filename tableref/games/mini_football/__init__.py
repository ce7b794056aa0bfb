"""Miniature football: its descriptor, referee and evidence."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tableref.games.contract import GamePlugin
from tableref.games.mini_football.options import OPTIONS
from tableref.games.mini_football.presets import PRESETS
from tableref.games.mini_football.settings import SETTINGS
from tableref.games.options import Option, Preset

if TYPE_CHECKING:
    from calibration.table import Table
    from rules.mini_football.state import MiniFootball
    from tableref.games.club_play import ClubPlay
    from tableref.games.descriptor import Game, Scoreboard
    from tableref.games.editor import Editor
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision


class MiniFootballPlugin(GamePlugin["MiniFootball"]):
    name = "mini-football"

    def descriptor(self) -> "Game[MiniFootball]":
        from tableref.games.mini_football.game import GAME

        return GAME

    def rule_options(self) -> tuple[Option, ...]:
        return OPTIONS

    def camera_settings(self) -> tuple[Option, ...]:
        return SETTINGS

    def presets(self) -> tuple[Preset, ...]:
        return PRESETS

    def referee(self, settings: Mapping[str, Any], live: bool) -> "Referee[MiniFootball]":
        from tableref.games.mini_football.referee import MiniFootballReferee

        return MiniFootballReferee(settings, live)

    def vision(self, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[MiniFootball]":
        from tableref.games.mini_football.vision import MiniFootballVision

        assert table, "this game is played on a calibrated board"
        return MiniFootballVision(table, settings)

    def club(self) -> "ClubPlay[MiniFootball]":
        from tableref.games.mini_football.club import CLUB

        return CLUB

    def feat(self, event: Mapping[str, Any], before: "Scoreboard", after: "Scoreboard") -> str | None:
        from tableref.games import feats

        return feats.long_gain(before, after)

    def statistics(self) -> "Statistics[MiniFootball]":
        from tableref.games.mini_football.statistics import STATISTICS

        return STATISTICS

    def editor(self) -> "type[Editor[Any]]":
        from tableref.games.mini_football.editor import MiniFootballEditor

        return MiniFootballEditor
