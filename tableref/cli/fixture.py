"""`tableref fixture`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tableref.cli import flags
from tableref.cli.output import note, say


@flags.with_game_flags()
def fixture(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A video or picture of your own.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="NAME", help="Such as fixtures/moments/hanger-in-shadow.")
    ],
    at: Annotated[float | None, typer.Option(metavar="SECONDS", min=0, help="The moment, or the clip's start.")] = None,
    seconds: Annotated[float | None, typer.Option(min=0.1, max=60, help="Keep a clip this long, not a frame.")] = None,
    board: flags.Board = None,
    table: flags.TableFile = None,
    camera_height: flags.CameraHeight = None,
    corners: flags.Corners = None,
    pockets: flags.Pockets = None,
    **given: Any,
) -> None:
    """Keep a moment of your own video as a test, such as one that was called wrongly."""
    from tableref.analysis.fixtures import make_fixture
    from tableref.analysis.recording import Plan

    setup = flags.setup_from(board, table, camera_height, corners, pockets, given["game"])
    saved = make_fixture(source, at, seconds, Plan(setup, *flags.game_flags(setup.game, given)), output)
    for path in saved:
        say(path)
    note(f"{saved[-1].name} holds what the referee saw. Correct it to what really happened; the tests then check it.")
