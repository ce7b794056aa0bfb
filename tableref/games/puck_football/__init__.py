"""Puck football: its descriptor, referee and evidence."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tableref.games.contract import GamePlugin
from tableref.games.options import Option
from tableref.games.puck_football.options import OPTIONS
from tableref.games.puck_football.settings import SETTINGS

if TYPE_CHECKING:
    from calibration.table import Table
    from rules.puck_football import PuckFootball
    from tableref.games.club_play import ClubPlay
    from tableref.games.descriptor import Game, Scoreboard
    from tableref.games.editor import Editor
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision


class PuckFootballPlugin(GamePlugin["PuckFootball"]):
    name = "puck-football"

    def descriptor(self) -> "Game[PuckFootball]":
        from tableref.games.puck_football.game import GAME

        return GAME

    def rule_options(self) -> tuple[Option, ...]:
        return OPTIONS

    def camera_settings(self) -> tuple[Option, ...]:
        return SETTINGS

    def referee(self, settings: Mapping[str, Any], live: bool) -> "Referee[PuckFootball]":
        from tableref.games.puck_football.referee import PuckFootballReferee

        return PuckFootballReferee(settings, live)

    def vision(self, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[PuckFootball]":
        from tableref.games.puck_football.vision import PuckFootballVision

        assert table, "this game is played on a calibrated board"
        return PuckFootballVision(table, settings)

    def club(self) -> "ClubPlay[PuckFootball]":
        from tableref.games.puck_football.club import CLUB

        return CLUB

    def feat(self, event: Mapping[str, Any], before: "Scoreboard", after: "Scoreboard") -> str | None:
        from tableref.games import feats

        return feats.hanger(event) or feats.long_gain(before, after)

    def statistics(self) -> "Statistics[PuckFootball]":
        from tableref.games.puck_football.statistics import STATISTICS

        return STATISTICS

    def editor(self) -> "type[Editor[Any]]":
        from tableref.games.puck_football.editor import PuckFootballEditor

        return PuckFootballEditor
