"""`tableref demo`."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from common.errors import InputError
from tableref.cli import flags
from tableref.cli.analyze import analyze_one
from tableref.cli.output import note
from tableref.games.registry import GAMES
from tableref.setup.tables import Setup

DEMOS = Path(__file__).parent.parent / "demos"


def demo(
    game: Annotated[str, typer.Argument(metavar="[GAME]", help=f"One of {', '.join(GAMES)}.")] = next(iter(GAMES)),
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="Where to save the log and the evidence.")
    ] = Path("tableref-demo"),
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
) -> None:
    """Referee a bundled, rendered recording; then, where there is a display, show it on the live page."""
    from tableref.analysis.recording import Plan

    game = flags.game_from(game, "GAME")
    if not (DEMOS / f"{game}.mp4").exists():
        raise InputError(f"{game} comes with no recording")
    video, about = DEMOS / f"{game}.mp4", json.loads((DEMOS / f"{game}.json").read_text("utf-8"))
    setup = Setup(about["board"], camera_height=about.get("camera_height"), chosen_game=game)
    plan = Plan(setup, about["options"], about["settings"])
    folder = _writable(output)
    log = folder / f"{game}.jsonl"
    note("Refereeing a rendered recording.")
    analyze_one(video, None if log.exists() else log, plan, overwrite=False, as_json=False, evidence=folder)
    if port is not None or (_someone_is_watching() and not no_browser):
        from tableref.web.live.launch import show_recording

        show_recording(video, plan, port, no_browser)
    else:
        note("To see it on the live page, run this again with --port 8000.")


def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return Path(tempfile.mkdtemp(prefix="tableref-demo-"))
    return folder


def _someone_is_watching() -> bool:
    """Whether a person is there to see a browser open, and to stop the server afterwards."""
    from tableref.web.server import has_display

    return has_display() and sys.stdout.isatty()
