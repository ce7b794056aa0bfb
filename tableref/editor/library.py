"""Board folders as the editor opens and names them."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import numpy as np

from calibration.boards.files import Design, check_folder
from calibration.boards.models import Board
from calibration.boards.pictures import decode_picture, in_any_case, read_picture
from common.errors import BoardError, InputError
from tableref.setup.catalogue import board_folder, built_in_boards
from vision.teaching.surface import Surface

LONGEST_NAME = 60
DEVICE_NAMES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
"""Windows has no folders of these names."""
BLANK_PX = 1600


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
