"""`tableref review`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from common.errors import InputError
from tableref.cli import flags
from tableref.cli.output import note, progress_bar, warn
from tableref.games.names import checked_names


@flags.with_game_flags()
def review(
    source: Annotated[Path, typer.Argument(metavar="LOG_OR_VIDEO", help="A game log, or a video or picture.")],
    video: Annotated[Path | None, typer.Option(metavar="FILE", help="Where a log's recording is now.")] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="LOG", help="A video's log. Default: beside it.")
    ] = None,
    names: flags.Names = None,
    video_offset: flags.VideoOffset = 0.0,
    slow_motion: flags.SlowMotion = None,
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
    board: flags.Board = None,
    table: flags.TableFile = None,
    camera_height: flags.CameraHeight = None,
    corners: flags.Corners = None,
    pockets: flags.Pockets = None,
    **given: Any,
) -> None:
    """Re-examine and correct calls in a browser. A video is refereed first, if a board is given."""
    from tableref.analysis.recording import Plan
    from tableref.review.opening import is_log, open_log, open_video
    from tableref.web.review.desk import Desk, desk_section
    from tableref.web.server import serve

    game = given.get("game")
    setup = flags.setup_from(board, table, camera_height, corners, pockets, game) if board or table or game else None
    if is_log(source):
        review, log = open_log(source, video), source
        for warning in review.match.warnings:
            warn(warning)
        if setup:
            review.calibrate(setup)
    else:
        plan, log = None, output or source.with_suffix(".jsonl")
        if setup:
            options, settings = flags.game_flags(setup.game, given)
            players = checked_names(setup.game, options, flags.names_from(names))
            plan = Plan(setup, options, settings, players, video_offset, slow_motion)
        with progress_bar(source.name) as progress:
            review, notes = open_video(source, log, plan, progress)
        for text in notes:
            note(text)
    try:
        note(f"Reviewing {review.stepper.source.path}")
    except InputError as error:
        warn(error)
    serve([desk_section(Desk(review, log))], port, no_browser, path="/review/")
