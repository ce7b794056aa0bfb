"""Reading and writing board folders."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import ValidationError

from calibration.boards.check import mistakes, picture_mistakes
from calibration.boards.mistakes import Mistake, Severity
from calibration.boards.models import BOARD_TYPES, Board
from calibration.boards.pictures import PNG, decode_picture, in_any_case, picture_path, read_picture
from calibration.boards.typed_files import Keys, complaints, nearest, parse_toml, read_text, tidy
from common.arrays import Image
from common.errors import BoardError
from common.files import write_whole

BOARD_FILE = "board.toml"
MAX_BOARD_BYTES = 500_000

B_co = TypeVar("B_co", bound=Board, covariant=True)


@dataclass(frozen=True)
class Design(Generic[B_co]):
    """A board with its name and the picture of its empty surface, still encoded."""

    name: str
    board: B_co
    picture_bytes: bytes | None
    quarter_turns: int = 0
    """How far `picture` is turned, anticlockwise, to lie as the board does once its south side is chosen."""

    @cached_property
    def picture(self) -> Image | None:
        if self.picture_bytes is None:
            return None
        return np.ascontiguousarray(np.rot90(decode_picture(self.picture_bytes, self.name), self.quarter_turns))


def load_design(folder: Path) -> Design[Board]:
    """The board in that folder, or the one whose board.toml that is. Its picture is decoded when first used."""
    file = _board_file(folder)
    board = playable(read_board(read_keys(file), file), file)
    picture = read_picture(file.parent, board.picture) if board.picture else None
    return Design(file.parent.resolve().name, board, picture)


def read_keys(folder: Path) -> Keys:
    """What the board file says, whether or not that makes a board."""
    file = _board_file(folder)
    keys: Keys = tidy(parse_toml(read_text(file, MAX_BOARD_BYTES), file), file)
    return keys


def read_board(keys: Mapping[str, Any], where: object) -> Board:
    """The board that those keys describe. It may still hold mistakes: see `playable`."""
    board, found = _validated(tidy(dict(keys), where))
    if board is None or found:
        raise _refusal(found, where)
    return board


def playable(board: Board, where: object, refused: Severity = Severity.FATAL) -> Board:
    """The board itself, unless it holds a mistake as bad as that."""
    if found := [mistake for mistake in mistakes(board) if mistake.severity >= refused]:
        raise _refusal(found, where)
    return board


def check_folder(folder: Path) -> tuple[Board | None, list[Mistake]]:
    """Every mistake in a board folder, with the board if it is whole enough to draw."""
    file = _board_file(folder)
    keys = read_keys(file)
    board, found = _validated(keys)
    found += [] if board is None else mistakes(board)
    name = keys.get("picture")
    if not name:
        return board, [
            *found,
            Mistake("there is no picture, so the board can be found only by its corners", Severity.WARNING),
        ]
    try:
        height, width = decode_picture(read_picture(file.parent, str(name)), name).shape[:2]
    except BoardError as error:
        return board, [*found, Mistake(f"the picture cannot be used: {error}")]
    return board, found + ([] if board is None else picture_mistakes(board, (width, height)))


def save_design(design: Design[Board], folder: Path) -> None:
    """Write an ordinary board folder, replacing the board that is there."""
    board, picture = design.board, design.picture_bytes
    name = picture and (board.picture or ("surface.png" if picture.startswith(PNG) else "surface.jpg"))
    if picture and name:
        write_whole(picture_path(folder, str(name)), picture)
    write_whole(in_any_case(folder / BOARD_FILE), board_text(board.model_copy(update={"picture": name})).encode())


def board_text(board: Board) -> str:
    return _toml({"format": board.format, **board.model_dump(exclude_defaults=True)})


def _board_file(folder: Path) -> Path:
    return folder if folder.suffix.lower() == ".toml" and not folder.is_dir() else in_any_case(folder / BOARD_FILE)


def _validated(keys: Keys) -> tuple[Board | None, list[Mistake]]:
    """The board and what is wrong with its keys. Unknown keys alone do not stop the rest from being checked."""
    game = str(keys.get("game", ""))
    if game not in BOARD_TYPES:
        cause = f"unknown game {game[:40]!r}" if game else "game is missing"
        return None, [Mistake(f"{cause}; {nearest(game, BOARD_TYPES)}")]
    model = BOARD_TYPES[game]
    try:
        return model.model_validate(keys), []
    except ValidationError as error:
        found = [Mistake(text) for text in complaints(error, model)]
    try:
        return model.model_validate(keys, extra="ignore"), found
    except ValidationError:
        return None, found


def _refusal(found: list[Mistake], where: object) -> BoardError:
    more = f" (and {len(found) - 1} more: `tableref board check` lists them)" if len(found) > 1 else ""
    return BoardError(f"{where}: {found[0]}{more}")


def _toml(keys: Keys) -> str:
    """Plain keys, then a section for each part and for each of a list of parts."""
    plain, sections = {}, []
    for key, value in keys.items():
        if isinstance(value, dict):
            sections.append(f"[{key}]\n{_lines(value)}")
        elif isinstance(value, tuple) and value and isinstance(value[0], dict):
            sections += [f"[[{key}]]\n{_lines(part)}" for part in value]
        else:
            plain[key] = value
    return "\n".join([_lines(plain), *sections])


def _lines(keys: Keys) -> str:
    return "".join(f"{key} = {_value(value)}\n" for key, value in keys.items())


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, float):
        return f"{round(value, 3):.10g}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
