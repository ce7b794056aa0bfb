"""Board folders as the editor opens, names, saves and imports them."""

import re
import time
import unicodedata
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np

from calibration.boards.archives import unpacked
from calibration.boards.files import BOARD_FILE, Design, check_folder, load_design, save_design
from calibration.boards.models import Board
from calibration.boards.pictures import decode_picture, in_any_case, picture_path, read_picture
from common.errors import BoardError, InputError
from common.files import write_whole
from tableref.editor.drafts import fingerprint
from tableref.setup.catalogue import BOARDS, board_folder, built_in_boards
from vision.teaching.surface import Surface

LONGEST_NAME = 60
DEVICE_NAMES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
"""Windows has no folders of these names."""
BLANK_PX = 1600
EARLIER = "earlier"
"""Within a board's folder: each version that was saved over, as a board folder of its own."""


def usual_board(game: str) -> Board:
    """The built-in board, whose pieces a new one starts with."""
    return load_design(BOARDS / game).board


def folder_of(board: str) -> Path:
    if (folder := board_folder(board)) is None:
        raise InputError(f"{board}: this built-in board fits any such table, so it has no files")
    return folder


def as_it_stands(folder: Path) -> Design[Board]:
    """The board there with whatever mistakes it holds, and without its picture if that cannot be used."""
    board, mistakes = check_folder(folder)
    if board is None:
        raise BoardError(f"{folder}: {mistakes[0]}")
    picture = None
    with suppress(BoardError):
        found = read_picture(folder, board.picture or "")
        decode_picture(found, folder)
        picture = found
    return Design(folder.resolve().name, board, picture)


def surface_of(design: Design[Board]) -> Surface:
    """White, for a board with no picture."""
    size = design.board.size
    if design.picture is not None:
        return Surface(design.picture, size)
    width, height = (max(round(BLANK_PX * side / max(size)), 1) for side in size)
    return Surface(np.full((height, width, 3), 255, np.uint8), size)


def new_folder(boards: Path, name: str) -> Path:
    """Where a board of that name belongs. The name is made one that any system, and `--board`, can take."""
    word = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).lower()).strip("-")
    if not word or len(word) > LONGEST_NAME or DEVICE_NAMES.fullmatch(word):
        raise InputError(f"Give the board a name of up to {LONGEST_NAME} letters, such as Kitchen table.")
    if word in built_in_boards():
        raise InputError(f"A built-in board is called {word}. Choose another name.")
    return in_any_case(boards / word)


def free_folder(boards: Path, name: str) -> Path:
    """`new_folder`, numbered if that name is taken or cannot be used."""
    for each in (name, f"{name[: LONGEST_NAME - 4]} 2", "Our table"):
        with suppress(InputError):
            if not (folder := new_folder(boards, each)).exists():
                return folder
    return next(folder for number in count(2) if not (folder := new_folder(boards, f"Our table {number}")).exists())


def stamp_of(folder: Path) -> str | None:
    """What tells this version of the board there from any other. None if there is no board."""
    try:
        return fingerprint(in_any_case(folder / BOARD_FILE).read_bytes())
    except OSError:
        return None


def save_keeping_earlier(design: Design[Board], folder: Path) -> None:
    if stamp_of(folder):
        old = as_it_stands(folder)
        if (old.board.model_copy(update={"picture": design.board.picture}), old.picture_bytes) == (
            design.board,
            design.picture_bytes,
        ):
            return
        when = time.strftime("%Y-%m-%d %H.%M.%S")
        kept = next(path for n in count(1) if not (path := folder / EARLIER / (when + f" ({n})" * (n > 1))).exists())
        if old.picture_bytes and old.board.picture:
            write_whole(picture_path(kept, old.board.picture), old.picture_bytes)
        write_whole(kept / BOARD_FILE, in_any_case(folder / BOARD_FILE).read_bytes())
    save_design(design, folder)


def earlier_versions(folder: Path) -> list[str]:
    """The newest first."""
    return sorted((path.parent.name for path in folder.glob(f"{EARLIER}/*/{BOARD_FILE}")), reverse=True)


def import_board(data: bytes, boards: Path, where: object) -> Path:
    """The new folder of an exported board. No board that is there is touched."""
    design = unpacked(data, where)
    save_design(design, folder := free_folder(boards, design.name))
    return folder
