"""The boards that there are: those built in, and those that the players have taught."""

import os
from dataclasses import dataclass
from pathlib import Path

from common.errors import BoardError, InputError
from tableref.games.contract import Landmarks, PicturelessBoard
from tableref.games.registry import GAMES, games_played_on, plugin

BOARDS = Path(__file__).parents[1] / "boards"


@dataclass(frozen=True)
class BoardChoice:
    board: str
    """As `--board` takes it."""
    name: str
    game: str
    """The one that is played on it unless another is asked for."""
    own: bool
    games: tuple[str, ...]
    """Those that it is offered for. A built-in picture is one game's artwork, and is offered for that alone."""


def default_folder() -> Path:
    """Where the players' boards, tables and live games are kept."""
    import platformdirs

    return Path(os.environ.get("TABLEREF_HOME") or platformdirs.user_data_path("tableref", appauthor=False))


def built_in_boards() -> list[str]:
    return [*sorted(folder.name for folder in BOARDS.iterdir() if folder.is_dir()), *folderless_boards()]


def folderless_boards() -> dict[str, str]:
    """The built-in boards that have no folder, each with its game. Any surface goes by its game's name."""
    shaped = {board.name: game.name for game in GAMES.values() for board in game.pictureless_boards()}
    return shaped | {game: game for game in GAMES if not needs_table(game)}


def pictureless_board(name: str | None) -> PicturelessBoard | None:
    return next((board for game in GAMES.values() for board in game.pictureless_boards() if board.name == name), None)


def landmarks(board: str | None) -> Landmarks:
    """What the user is asked to point at where this board cannot be found."""
    return found.landmarks if (found := pictureless_board(board)) else "corners"


def needs_table(game: str) -> bool:
    return plugin(game).board_kind is not None


def board_folder(board: str | Path) -> Path | None:
    """The folder that a BOARD argument names: a path, a built-in board or a taught one. None if it has none."""
    path, name = Path(board), str(board).strip().lower()
    if path.is_file() and path.suffix.lower() == ".toml":
        return path.parent
    if path.is_dir() and (name not in built_in_boards() or (path / "board.toml").exists()):
        return path
    if name in built_in_boards():
        return None if name in folderless_boards() else BOARDS / name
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
            game = str(load_design(folder).board.game) if folder else folderless_boards()[board]
        except InputError:
            continue
        taught = board not in built_in_boards()
        games = games_played_on(game) if taught or not folder or board == chosen else (game,)
        found.append(BoardChoice(board, Path(board).name, game, taught, games))
    return found
