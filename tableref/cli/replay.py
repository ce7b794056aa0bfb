"""`tableref replay`."""

from pathlib import Path
from typing import Annotated

import typer

from tableref.cli.output import say, say_json, warn
from tableref.match.match import Match
from tableref.play_by_play import play_by_play


def replay(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A game log.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the final state.")] = False,
) -> None:
    """Run a log through its rules, and print the play-by-play."""
    match = Match.read(log)
    for warning in match.warnings:
        warn(warning)
    if as_json:
        say_json(match.story.game.engine.view(match.story.state))
    else:
        for row in play_by_play(match.story):
            say(row)
