"""Opening an evening from the command line: where it takes up, and serving its pages."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from common.errors import CalibrationError, InputError
from rules.engine import Json
from tableref.games.names import checked_names
from tableref.live.bookmark import Bookmark
from tableref.live.choices import Choices
from tableref.live.feeds import Signal
from tableref.live.home import Home
from tableref.live.live_table import LiveTable
from tableref.live.process import share_one_heap
from tableref.live.rig import snapshot
from tableref.match.journal import LogInUseError
from tableref.match.lines import LogError
from tableref.setup.catalogue import board_folder, built_in_boards, needs_table
from tableref.setup.tables import Setup
from tableref.web.keys import Keys
from tableref.web.live import sections
from tableref.web.server import serve
from vision.sources.cameras import PHONE, find_camera, is_stream
from vision.sources.frame import Frame
from vision.sources.opening import early_frames, names_camera

if TYPE_CHECKING:
    from tableref.analysis.recording import Plan

Warn = Callable[[str], None]


@dataclass(frozen=True)
class WatchOptions:
    """What the command line says. Whatever it leaves out is as it was last time."""

    changes: Json = field(default_factory=dict)
    """To the `Choices`."""
    setup: Setup | None = None
    start: bool = False
    """Whether to go straight into a game, with no warm-up."""
    new: bool = False
    """Whether to leave the last game as it is, though it could be resumed."""


def source_changes(source: str) -> Json:
    if not names_camera(source):
        return {"video": str(Path(source).resolve())}
    return {"camera": source if is_stream(source) else find_camera(source).name}


def board_changes(setup: Setup) -> Json:
    changes: Json = {"game": setup.game, "board": None}
    if setup.board is not None:
        folder, name = board_folder(setup.board), str(setup.board).strip().lower()
        built_in = name in built_in_boards() and folder != Path(setup.board)
        changes["board"] = name if built_in or folder is None else str(folder.resolve())
    return changes | ({"camera_height": setup.camera_height} if setup.camera_height else {})


def watch(folder: Path, requested: WatchOptions, port: int | None, no_browser: bool, lan: bool, warn: Warn) -> None:
    share_one_heap()
    with Home(folder) as home, LiveTable(home, _choices(home, requested)) as live_table:
        take_up(live_table, requested, warn)
        serve(sections(live_table), port, no_browser, keys=Keys(home.folder) if lan else None)
        if live_table.live_game and (live_table.live_game.over or live_table.feed.signal is Signal.ENDED):
            home.set_current_game("")


def show_recording(video: Path, plan: "Plan", port: int | None, no_browser: bool) -> None:
    """Play a video on the live page, leaving nothing behind."""
    changes = source_changes(str(video)) | board_changes(plan.setup)
    requested = WatchOptions(
        changes | {"options": plan.options, "settings": plan.settings, "names": plan.names}, plan.setup
    )
    with tempfile.TemporaryDirectory(prefix="tableref-") as folder:
        watch(Path(folder), requested, port, no_browser, lan=False, warn=lambda warning: None)


def take_up(live_table: LiveTable, requested: WatchOptions, warn: Warn) -> None:
    """Resume the last game if it is the one wished for; otherwise warm up, or leave the rest to the set-up page."""
    if not requested.new and _resume(live_table, requested, warn):
        return
    _find_table(live_table, requested.setup, warn)
    live_table.choose()
    if live_table.ready and (requested.start or live_table.choices.video):
        live_table.start()
    elif live_table.ready:
        live_table.warm_up()


def _choices(home: Home, requested: WatchOptions) -> Choices:
    """A video was filmed elsewhere, so nothing that is remembered of the real table applies to it."""
    choices = (Choices() if "video" in requested.changes else home.choices()).but(**requested.changes)
    if names := requested.changes.get("names"):
        checked_names(choices.chosen_game, choices.options, names)
    return choices


def _resume(live_table: LiveTable, requested: WatchOptions, warn: Warn) -> bool:
    game_id = live_table.home.current_game()
    if game_id not in live_table.archive.ids():
        return False
    then = Bookmark.read(live_table.archive.folder(game_id)).choices
    try:
        match = live_table.archive.match(game_id)
    except LogInUseError:
        raise
    except LogError as error:
        warn(f"the last game cannot be resumed, and is left as it is: {error}")
        return False
    was = then.model_dump(include={"board"} if then.game else set()) | {"game": match.header.game, "video": then.video}
    if any(
        value != getattr(live_table.choices, key) for key, value in was.items() if key in ("video", *requested.changes)
    ):
        return False
    live_table.resume(game_id)
    for warning in (*match.warnings, f"resuming the game in {match.path}; --new leaves it for another"):
        warn(warning)
    return True


def _find_table(live_table: LiveTable, setup: Setup | None, warn: Warn) -> None:
    choices, feed = live_table.choices, live_table.feed
    if setup is None or setup == Setup(
        setup.board or "", chosen_game=setup.chosen_game
    ):  # Nothing new is said of the table.
        setup = Setup(choices.board, None, choices.camera_height) if choices.board and not live_table.table else None
    if setup is None or not choices.source or not needs_table(setup.game):
        return
    if choices.camera == PHONE:  # It can send nothing until the pages are served, and they find the board.
        return
    feed.await_picture()
    if feed.latest is None:
        warn(feed.problem or f"{feed.name}: no picture yet")
        return
    try:
        table = setup.table_in(early_frames(feed.video) if feed.video else [Frame(snapshot(feed))], feed.name)
    except CalibrationError as error:
        if setup.table or setup.corners or setup.pockets:
            raise InputError(error) from None
        warn(f"{error}. The page will help to set it up.")
        return
    live_table.use_table(table)
    for warning in table.warnings if table else ():
        warn(warning)
