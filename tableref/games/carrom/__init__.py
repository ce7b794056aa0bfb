"""Carrom: its descriptor, referee and evidence. It is played on PuckPool's boards, and seen by PuckPool's vision."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tableref.games.carrom.options import OPTIONS, PRESETS
from tableref.games.contract import GamePlugin
from tableref.games.options import Option, Preset
from tableref.games.puckpool.settings import SETTINGS

if TYPE_CHECKING:
    from calibration.table import Table
    from rules.carrom import Carrom
    from tableref.games.club_play import ClubPlay
    from tableref.games.descriptor import Game, Scoreboard
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision


class CarromPlugin(GamePlugin["Carrom"]):
    name = "carrom"
    board_kind = "puckpool"

    def descriptor(self) -> "Game[Carrom]":
        from tableref.games.carrom.game import GAME

        return GAME

    def rule_options(self) -> tuple[Option, ...]:
        return OPTIONS

    def camera_settings(self) -> tuple[Option, ...]:
        return SETTINGS

    def presets(self) -> tuple[Preset, ...]:
        return PRESETS

    def referee(self, settings: Mapping[str, Any], live: bool) -> "Referee[Carrom]":
        from tableref.games.carrom.referee import CarromReferee

        return CarromReferee(settings, live)

    def vision(self, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[Carrom]":
        from tableref.games.carrom.vision import CarromVision

        assert table, "this game is played on a calibrated board"
        return CarromVision(table, settings)

    def club(self) -> "ClubPlay[Carrom]":
        from tableref.games.carrom.club import CLUB

        return CLUB

    def feat(self, event: Mapping[str, Any], before: "Scoreboard", after: "Scoreboard") -> str | None:
        from tableref.games import feats

        return feats.several_sunk(event)

    def statistics(self) -> "Statistics[Carrom]":
        from tableref.games.carrom.statistics import STATISTICS

        return STATISTICS
