"""`tableref replay`."""

from pathlib import Path
from typing import Annotated

import typer

from tableref.cli.printing import print_replay


def replay(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A game log.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the final state.")] = False,
) -> None:
    """Run a log through its rules, and print the play-by-play."""
    print_replay(log, as_json)
