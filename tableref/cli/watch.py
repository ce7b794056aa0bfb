"""`tableref watch`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from common.errors import InputError
from rules.engine import Json
from tableref.cli import flags
from tableref.cli.output import warn
from tableref.games.registry import GAMES


@flags.with_game_flags()
def watch(
    source: Annotated[
        str | None, typer.Argument(metavar="[SOURCE]", help="A camera, a stream URL or a video. Default: as last time.")
    ] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones on this network in, by a QR code.")] = False,
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
    keypad: Annotated[
        str | None, typer.Option(metavar="GAME", help=f"Keep a game with no camera: {', '.join(GAMES)}.")
    ] = None,
    names: flags.Names = None,
    no_warm_up: Annotated[bool, typer.Option("--no-warm-up", help="Go straight into the game.")] = False,
    new: Annotated[bool, typer.Option("--new", help="Do not resume the last game.")] = False,
    record: Annotated[
        Literal["game", "calls", "nothing"] | None,
        typer.Option(help="Keep the whole game (the default), the seconds around each call, or no video."),
    ] = None,
    disk_budget: Annotated[
        float | None,
        typer.Option(metavar="GB", min=0.001, max=1e6, help="Beyond this the oldest recordings go. Default: 10."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the set-up and games here, not in your data folder.")
    ] = None,
    board: flags.Board = None,
    table: flags.TableFile = None,
    camera_height: flags.CameraHeight = None,
    corners: flags.Corners = None,
    pockets: flags.Pockets = None,
    **given: Any,
) -> None:
    """Referee live, with the scoreboard and keypad in a browser. With no arguments, the page sets everything up."""
    from tableref.setup.catalogue import default_folder
    from tableref.web.live import launch

    if board and folder and (taught := folder / "boards" / board).is_dir():
        board = str(taught)
    named_table = any(flag is not None for flag in (board, table, camera_height, corners, pockets))
    if keypad and (source or named_table):
        raise InputError("--keypad keeps a game with no camera, so it takes no source or board")
    game = None if keypad else given["game"]
    setup = flags.setup_from(board, table, camera_height, corners, pockets, game) if named_table or game else None
    changes: Json = launch.source_changes(source) if source else {}
    if setup:
        changes |= launch.board_changes(setup)
    if keypad:
        changes |= {"camera": None, "game": flags.game_from(keypad, "--keypad")}
    typed = {"names": flags.names_from(names), "keep": record, "budget_gb": disk_budget}
    rules = _rules(changes.get("game"), given, folder)
    changes |= {key: value for key, value in (typed | rules).items() if value}
    if given["preset"]:  # One that is all defaults still replaces the options of last time.
        changes["options"] = rules["options"]
    requested = launch.WatchOptions(changes, setup, no_warm_up, new)
    launch.watch(folder or default_folder(), requested, port, no_browser, lan, warn)


def _rules(game: str | None, given: Json, folder: Path | None) -> Json:
    if game is not None:
        return dict(zip(("options", "settings"), flags.game_flags(game, given, folder), strict=True))
    if any(value is not None for value in given.values()):
        raise InputError("a game's options need --game, --board, --table or --keypad, to say which game")
    return {}
