"""`tableref calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from common.errors import InputError
from tableref.cli import flags
from tableref.cli.output import say, warn


def calibrate(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A picture, a video, a camera or a stream URL.")],
    board: flags.Board = None,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="TABLE", help="The table file to write.")] = Path(
        "table.json"
    ),
    camera_height: flags.CameraHeight = None,
    corners: flags.Corners = None,
    pockets: flags.Pockets = None,
    south: Annotated[
        str | None, typer.Option(metavar="SIDE", help="PuckPool: bottom, left, top or right of the camera's picture.")
    ] = None,
) -> None:
    """Find the board and the camera, and save them as a table file, with a picture of the fit beside it."""
    from calibration.advice import accuracy, picture_advice
    from calibration.table_files import check_replaceable, save_table
    from tableref.evidence.stills import save_picture
    from tableref.moments import find_table
    from tableref.setup.fit_picture import fit_picture

    if board is None:
        raise InputError("give --board BOARD: a board folder, or a built-in board (see `tableref board list`)")
    check_replaceable(output)
    table, frame = find_table(source, flags.setup_from(board, None, camera_height, corners, pockets))
    if south is not None:
        table = table.with_south_at(south.strip().lower())
    save_table(table, output)
    picture = save_picture(fit_picture(frame.bgr, table, Path(source).name), output.with_name(f"{output.stem}-fit.jpg"))
    for warning in dict.fromkeys((*table.warnings, *picture_advice(frame.bgr, table))):
        warn(f"{source}: {warning}")
    height_mm, tilt = table.camera.position_mm[2], table.camera.tilt_degrees
    say(f"Found {table.design.name}, from {height_mm:.0f} mm up and {tilt:.0f} degrees of tilt.")
    say(accuracy(table))
    say(f"Saved {output}. Check the fit in {picture}.")
