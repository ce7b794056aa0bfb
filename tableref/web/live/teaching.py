"""What the live table does for the board editor: it lends its camera, and takes up the board that is saved."""

from contextlib import suppress
from pathlib import Path

from common.errors import InputError
from tableref.games.registry import games_played_on
from tableref.live import rig
from tableref.live.live_table import LiveTable
from tableref.web.editor import Host


def editor_host(live_table: LiveTable) -> Host:
    def play_on(board_kind: str, folder: Path) -> None:
        """If the camera does not show that board, the set-up page asks for it."""
        with live_table.lock:
            game = live_table.choices.game
            live_table.choose(game=game if game in games_played_on(board_kind) else board_kind, board=str(folder))
            table = None
            with suppress(InputError):
                table = rig.fit(live_table.choices, live_table.feed)
            live_table.use_table(table)

    return Host(
        snapshot=lambda: rig.snapshot(live_table.feed),
        has_camera=lambda: live_table.feed.latest is not None,
        play_on=play_on,
        camera_height=lambda: live_table.choices.camera_height,
    )
