"""`tableref call`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tableref.cli import flags
from tableref.cli.output import Failures, note, say, say_json, warn

if TYPE_CHECKING:
    from tableref.moments import Moment


@flags.with_game_flags(rules=False)
def call(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="Pictures, videos or cameras.")],
    at: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The moment of a video. Default: its last rest.")
    ] = None,
    evidence: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the evidence in this folder.")] = None,
    slow_motion: flags.SlowMotion = None,
    as_json: flags.AsJson = False,
    board: flags.Board = None,
    table: flags.TableFile = None,
    camera_height: flags.CameraHeight = None,
    corners: flags.Corners = None,
    pockets: flags.Pockets = None,
    **given: Any,
) -> None:
    """Rule on pictures, or on a moment of a video."""
    from tableref.moments import rule_on_source

    setup = flags.setup_from(board, table, camera_height, corners, pockets, given["game"])
    settings = flags.game_flags(setup.game, given)[1]
    failures, stems = Failures(), set[str]()
    for source in sources:
        with failures.caught():
            moment = rule_on_source(source, setup, at, settings, slow_motion)
            exhibit = moment.sighting.exhibit
            for warning in moment.warnings:
                warn(f"{source}: {warning}")
            if as_json:
                say_json(moment.to_json())
            else:
                say(f"{source}: {exhibit.title}{' (close call)' if exhibit.close else ''}. {exhibit.detail}")
            if evidence:
                stem = _unused(Path(source).stem + (f"-frame-{moment.frames[0].index}" if moment.video else ""), stems)
                _save(moment, evidence, stem)
    failures.exit()


def _save(moment: "Moment", folder: Path, stem: str) -> None:
    from tableref.review.export import moment_ruling

    for path in moment_ruling(moment).save(folder, stem):
        note(f"Saved {path}")


def _unused(stem: str, taken: set[str]) -> str:
    """Sources from different folders may share a name."""
    while stem in taken:
        stem += "+"
    taken.add(stem)
    return stem
