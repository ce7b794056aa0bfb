"""Pocket AFL: its descriptor, referee and evidence."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tableref.games.contract import GamePlugin
from tableref.games.options import Option
from tableref.games.pocket_afl.options import OPTIONS
from tableref.games.pocket_afl.settings import SETTINGS

if TYPE_CHECKING:
    from calibration.table import Table
    from rules.pocket_afl import PocketAfl
    from tableref.games.club_play import ClubPlay
    from tableref.games.descriptor import Game
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision


class PocketAflPlugin(GamePlugin["PocketAfl"]):
    name = "pocket-afl"
    board_kind = None

    def descriptor(self) -> "Game[PocketAfl]":
        from tableref.games.pocket_afl.game import GAME

        return GAME

    def rule_options(self) -> tuple[Option, ...]:
        return OPTIONS

    def camera_settings(self) -> tuple[Option, ...]:
        return SETTINGS

    def referee(self, settings: Mapping[str, Any], live: bool) -> "Referee[PocketAfl]":
        from tableref.games.pocket_afl.referee import DiceReferee

        return DiceReferee(settings, live)

    def vision(self, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[PocketAfl]":
        from tableref.games.pocket_afl.vision import DiceVision

        return DiceVision(settings)

    def club(self) -> "ClubPlay[PocketAfl]":
        from tableref.games.pocket_afl.club import CLUB

        return CLUB

    def statistics(self) -> "Statistics[PocketAfl]":
        from tableref.games.pocket_afl.statistics import STATISTICS

        return STATISTICS
