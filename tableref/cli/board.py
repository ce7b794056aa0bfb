"""`tableref board`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from common.errors import InputError
from tableref.cli import flags
from tableref.cli.output import Failures, note, say, warn
from tableref.editor.printing.tiles import Paper

if TYPE_CHECKING:
    from tableref.editor.board_editor import BoardEditor

board = typer.Typer(help="Teach it your own table, or check, print or share a board.")

Named = Annotated[str, typer.Argument(metavar="BOARD", help="A board folder, or a board from `board list`.")]


@board.command("list")
def list_boards() -> None:
    """The boards that you have taught, and the built-in ones."""
    from tableref.setup.catalogue import board_choices, default_folder

    for choice in board_choices(default_folder() / "boards", None):
        say(f"{choice.name:24} {choice.game:14} {choice.board if choice.own else 'built in'}")


@board.command()
def new(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[SOURCE]", help="The empty table: a picture, a video, a camera or a stream URL."),
    ] = None,
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Default: the page asks.")] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="The new folder. Default: among your boards.")
    ] = None,
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
) -> None:
    """Teach it your own table, in a browser."""
    from calibration.advice import blindness
    from calibration.boards.files import BOARD_FILE
    from tableref.editor.board_editor import BoardEditor
    from tableref.setup.catalogue import default_folder
    from vision.sources.opening import early_frames, names_camera, open_source, snapshot

    if output and (output.is_file() or (output / BOARD_FILE).exists()):
        raise InputError(f"{output}: something is there already; `tableref board edit` changes a board")
    camera, photo = source if source and names_camera(source) else None, None
    if camera:
        photo = snapshot(camera).bgr
    elif source:
        photo = next((frame.bgr for frame in early_frames(open_source(source)) if not blindness(frame.grey)), None)
        if photo is None:
            raise InputError(f"{source}: the picture is black or blank")
    board_editor = BoardEditor(
        default_folder(), camera.encode() if camera else b"new" if photo is None else photo.tobytes()
    )
    resumed = bool(board_editor.draft.pictures)
    if game:
        board_editor.choose_game(game.strip().lower())
    if photo is not None and not resumed:
        board_editor.take_photo(photo)
    if output:
        board_editor.save_to(output)
    _serve(board_editor, resumed, camera, port, no_browser)


@board.command()
def edit(name: Named, port: flags.Port = None, no_browser: flags.NoBrowser = False) -> None:
    """Change a board in a browser. A built-in one is saved as a copy."""
    from tableref.editor.board_editor import BoardEditor
    from tableref.editor.library import as_it_stands, folder_of
    from tableref.setup.catalogue import default_folder

    folder = folder_of(name)
    # A draft of a file that has since been changed by hand must not hide that change.
    board_editor = BoardEditor(default_folder(), ascii((folder.resolve(), as_it_stands(folder).board)).encode())
    if not (resumed := bool(board_editor.draft.pictures)):
        board_editor.open(folder)
    _serve(board_editor, resumed, None, port, no_browser)


@board.command()
def check(
    name: Named,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="The picture. Default: BOARD-check.jpg, here.")
    ] = None,
) -> None:
    """Name each mistake in a board, and draw its zones and lines."""
    from calibration.boards.files import check_folder
    from calibration.boards.mistakes import Severity
    from tableref.editor.check_picture import check_picture, numbered
    from tableref.editor.library import as_it_stands, folder_of
    from tableref.evidence.stills import save_picture

    folder, failures = folder_of(name), Failures()
    found, mistakes = check_folder(folder)
    for mistake, text in zip(mistakes, numbered(mistakes), strict=True):
        (failures.add if mistake.severity >= Severity.ERROR else warn)(f"{name}: {text}")
    if found:
        design = as_it_stands(folder)
        say(
            f"Its marks are drawn in {save_picture(check_picture(design), output or Path(f'{design.name}-check.jpg'))}."
        )
    failures.exit()
    say(f"{name} can be played on{', but see the warnings' if mistakes else ', and has no mistakes'}.")


@board.command("print")
def print_board(
    name: Named,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="The PDF. Default: BOARD.pdf, here.")
    ] = None,
    paper: Annotated[
        Paper, typer.Option(case_sensitive=False, help="One sheet of the board's size, or tiles to glue together.")
    ] = "whole",
) -> None:
    """Write a true-to-scale PDF of a board, with a paper crosshair for a puck."""
    from calibration.boards.files import load_design
    from common.files import write_whole
    from tableref.editor.library import folder_of
    from tableref.editor.printing.pdf import ACTUAL_SIZE, board_pdf

    design = load_design(folder_of(name))
    path = output or Path(f"{design.name}.pdf")
    if path.is_dir() or (path.exists() and path.suffix.lower() != ".pdf"):
        raise InputError(f"{path}: this is not a PDF, so it is not replaced")
    write_whole(path, board_pdf(design, paper))
    width, height = design.board.size
    say(f"Saved {path}: {width:g} by {height:g} mm. {ACTUAL_SIZE} The last page says the rest.")


@board.command()
def export(
    name: Named,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Default: BOARD.board.zip, here.")
    ] = None,
) -> None:
    """Write a board as one file, to send to a friend."""
    from calibration.boards.archives import SUFFIX, packed
    from calibration.boards.files import load_design
    from common.files import write_whole
    from tableref.editor.library import folder_of

    design = load_design(folder_of(name))
    path = output or Path(design.name + SUFFIX)
    if path.is_dir() or (path.exists() and not path.name.lower().endswith(SUFFIX)):
        raise InputError(f"{path}: this is not an exported board, so it is not replaced")
    write_whole(path, packed(design))
    say(f"Saved {path}. `tableref board import` takes it in, and so does the editor's first page.")


@board.command("import")
def import_file(file: Annotated[Path, typer.Argument(metavar="FILE", help="From `board export`.")]) -> None:
    """Add an exported board to your own."""
    from calibration.boards.archives import MAX_ARCHIVE_BYTES
    from calibration.boards.typed_files import read_bytes
    from tableref.editor.library import import_board
    from tableref.setup.catalogue import default_folder

    folder = import_board(read_bytes(file, MAX_ARCHIVE_BYTES), default_folder() / "boards", file)
    say(f"Imported as {folder.name}, in {folder}.")


def _serve(board_editor: "BoardEditor", resumed: bool, camera: str | None, port: int | None, no_browser: bool) -> None:
    from tableref.web.editor import Host, editor_section
    from tableref.web.server import serve
    from vision.sources.opening import snapshot

    if resumed:
        note("Taking up the unsaved work of last time.")
    else:
        board_editor.store.forget_history()
    host = Host(lambda: snapshot(camera).bgr, lambda: True) if camera else Host()
    serve([editor_section(board_editor, host)], port, no_browser, path="/editor/")
    if board_editor.draft.saved:
        say(f"The board is in {board_editor.draft.folder}.")
    elif board_editor.draft.pictures:
        note("The board is not saved yet. The same command takes it up again.")
