"""`tableref highlights`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from common.errors import InputError
from tableref.cli.output import note, progress_bar, warn

NEAR_S = 5.0


def highlights(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="Game logs. Several make an evening's film.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILM", help="The MP4 file to write.")],
    every: Annotated[bool, typer.Option("--all", help="Every play, with the waiting cut out.")] = False,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="A clip of one call, by its time in `tableref replay`: 1:23.")
    ] = None,
    upright: Annotated[bool, typer.Option("--upright", help="Tall, for a phone.")] = False,
    video: Annotated[Path | None, typer.Option(metavar="FILE", help="The recording, if it has been moved.")] = None,
) -> None:
    """Make a film of a game's best moments, or of every play."""
    from tableref.highlights.cutting import LoggedGame
    from tableref.highlights.film import Film
    from tableref.highlights.plays import plays
    from tableref.match.play_by_play import clock_time

    if len(logs) > 1 and (at is not None or video):
        raise InputError("--at and --video go with one log")
    if every and at is not None:
        raise InputError("give --all or --at, not both")
    games = [LoggedGame(log, video) for log in {log.resolve(): log for log in logs}.values()]
    if at is None:
        film = Film.of_every_play(games) if every else Film.of_highlights(games)
    else:
        t = _seconds(at)
        play = min(plays(games[0].history), key=lambda play: (abs(int(play.t) - t), not play.observation), default=None)
        if play is None or abs(play.t - t) > NEAR_S:
            raise InputError(f"{logs[0]}: there is no call at {at}; `tableref replay` lists them")
        film = Film.of_one_play(games[0], play)
    for warning in (*(warning for game in games for warning in game.match.warnings), *film.warnings()):
        warn(warning)
    with progress_bar(f"Making {output.name}") as progress:
        film.save(output, upright, progress)
    count = len(film.scenes)
    note(f"Saved {output}: {count} play{'s' * (count != 1)} in {clock_time(round(film.seconds))}")


def _seconds(time: str) -> float:
    if not (found := re.fullmatch(r"(?:(\d{1,4}):)?(\d{1,6}(?:\.\d+)?)", time.strip())):
        raise InputError(f"--at takes a time such as 1:23 or 83, not {time!r}")
    return 60 * int(found[1] or 0) + float(found[2])
