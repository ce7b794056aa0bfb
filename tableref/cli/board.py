"""`tableref board`."""

from typing import Annotated

import typer

from calibration.errors import InputError
from tableref.cli.output import Failures, say, warn
from tableref.tables import board_folder

board = typer.Typer(help="Teach it your own table, check a board, or print one.", no_args_is_help=True)

Named = Annotated[str, typer.Argument(metavar="BOARD", help="A board folder, or a board from `board list`.")]


@board.command("list")
def list_boards() -> None:
    """The boards that you have taught, and the built-in ones."""
    from tableref.live.home import default_folder
    from tableref.live.rig import board_choices

    for choice in board_choices(default_folder() / "boards", None):
        say(f"{choice.name:24} {choice.game:14} {choice.board if choice.own else 'built in'}")


@board.command()
def check(name: Named) -> None:
    """Name each mistake in a board."""
    from calibration.board_files import check_folder

    if (folder := board_folder(name)) is None:
        raise InputError(f"{name}: this built-in board has no files")
    _, mistakes = check_folder(folder)
    failures = Failures()
    for mistake in mistakes:
        (failures.add if mistake.fatal else warn)(f"{name}: {mistake}")
    failures.exit()
    say(f"{name}: fit to play on.")
