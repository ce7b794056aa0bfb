"""The boards that there are: those built in, and those that the players have taught."""

import os
from dataclasses import dataclass
from pathlib import Path

from common.errors import BoardError, InputError

BOARDS = Path(__file__).parents[1] / "boards"
CARROM = "carrom"
PICTURELESS = {CARROM: "puckpool", "pocket-afl": "pocket-afl"}
"""The built-in boards that have no folder, and the game that each is for."""


@dataclass(frozen=True)
class BoardChoice:
    board: str
    """As `--board` takes it."""
    name: str
    game: str
    own: bool


def default_folder() -> Path:
    """Where the players' boards, tables and live games are kept."""
    import platformdirs

    return Path(os.environ.get("TABLEREF_HOME") or platformdirs.user_data_path("tableref", appauthor=False))


def built_in_boards() -> list[str]:
    return [*sorted(folder.name for folder in BOARDS.iterdir() if folder.is_dir()), *PICTURELESS]


def needs_table(game: str) -> bool:
    """A game that is its own pictureless board is played on any surface."""
    return PICTURELESS.get(game) != game


def board_folder(board: str | Path) -> Path | None:
    """The folder that a BOARD argument names: a path, a built-in board or a taught one. None if it has none."""
    path, name = Path(board), str(board).strip().lower()
    if path.is_file() and path.suffix.lower() == ".toml":
        return path.parent
    if path.is_dir() and (name not in built_in_boards() or (path / "board.toml").exists()):
        return path
    if name in built_in_boards():
        return None if name in PICTURELESS else BOARDS / name
    if (taught := default_folder() / "boards" / path).is_dir():
        return taught
    raise BoardError(f"{board}: no such board folder; the built-in boards are {', '.join(built_in_boards())}")


def board_choices(own_folder: Path, chosen: str | None) -> list[BoardChoice]:
    """The players' own boards, and then the built-in ones. A broken one is left to `board check`."""
    from calibration.boards.files import load_design

    own = sorted(str(path.parent) for path in own_folder.glob("*/board.toml"))
    found = []
    for board in dict.fromkeys([*own, *built_in_boards(), *filter(None, [chosen])]):
        try:
            folder = board_folder(board)
            game = str(load_design(folder).board.game) if folder else PICTURELESS[board]
        except InputError:
            continue
        found.append(BoardChoice(board, Path(board).name, game, board not in built_in_boards()))
    return found
