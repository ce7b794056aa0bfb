"""PuckPool: its descriptor, referee and evidence."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from tableref.games.contract import GamePlugin, PicturelessBoard
from tableref.games.options import Option
from tableref.games.puckpool.options import OPTIONS
from tableref.games.puckpool.settings import SETTINGS

if TYPE_CHECKING:
    from calibration.table import Table
    from common.arrays import Image
    from common.shapes import Point
    from rules.puckpool import PuckPool
    from tableref.games.club_play import ClubPlay
    from tableref.games.descriptor import Game, Scoreboard
    from tableref.games.editor import Editor
    from tableref.games.records import Statistics
    from tableref.games.referee import Referee
    from tableref.games.vision import GameVision


class PuckPoolPlugin(GamePlugin["PuckPool"]):
    name = "puckpool"

    def descriptor(self) -> "Game[PuckPool]":
        from tableref.games.puckpool.game import GAME

        return GAME

    def rule_options(self) -> tuple[Option, ...]:
        return OPTIONS

    def camera_settings(self) -> tuple[Option, ...]:
        return SETTINGS

    def referee(self, settings: Mapping[str, Any], live: bool) -> "Referee[PuckPool]":
        from tableref.games.puckpool.referee import PuckPoolReferee

        return PuckPoolReferee(settings, live)

    def vision(self, table: "Table[Any] | None", settings: Mapping[str, Any]) -> "GameVision[PuckPool]":
        from tableref.games.puckpool.vision import PuckPoolVision

        assert table, "this game is played on a calibrated board"
        return PuckPoolVision(table, settings)

    def club(self) -> "ClubPlay[PuckPool]":
        from tableref.games.puckpool.club import CLUB

        return CLUB

    def feat(self, event: Mapping[str, Any], before: "Scoreboard", after: "Scoreboard") -> str | None:
        from tableref.games import feats

        return feats.several_sunk(event)

    def statistics(self) -> "Statistics[PuckPool]":
        from tableref.games.puckpool.statistics import STATISTICS

        return STATISTICS

    def pictureless_boards(self) -> tuple[PicturelessBoard, ...]:
        return (PicturelessBoard("carrom", "pockets", _calibrate_carrom),)

    def editor(self) -> "type[Editor[Any]]":
        from tableref.games.puckpool.editor import PuckPoolEditor

        return PuckPoolEditor


def _calibrate_carrom(bgr: "Image", height_mm: float | None, pockets_px: "tuple[Point, ...] | None") -> "Table[Any]":
    from calibration.locate.carrom import calibrate_carrom

    return calibrate_carrom(bgr, height_mm, pockets_px)
