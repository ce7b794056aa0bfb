"""The players' names."""

from collections.abc import Mapping

from common.errors import InputError
from rules.engine import Json
from tableref.games.registry import load_game

MAX_NAME_LENGTH = 60


def side_keys(game_name: str, options: Json) -> list[str]:
    """Those that can have a name: the scoreboard's, and each seat where partners share a line of it."""
    game = load_game(game_name)
    shown = (side.key for side in game.scoreboard(game.engine.begin(options)).sides)
    return list(dict.fromkeys([*shown, *options.get("sides", ())]))


def checked_names(game_name: str, options: Json, names: Mapping[str, str]) -> dict[str, str]:
    """Tidied, once they and the options are known to suit the game."""
    sides = side_keys(game_name, options)
    if unknown := names.keys() - set(sides):
        raise InputError(f"this game has no side {min(unknown)[:60]!r} to name; its sides are {', '.join(sides)}")
    tidy = {side: " ".join(name.split()).encode(errors="replace").decode() for side, name in names.items()}
    if any(len(name) > MAX_NAME_LENGTH for name in tidy.values()):
        raise InputError(f"a name may have up to {MAX_NAME_LENGTH} letters")
    return {side: name for side, name in tidy.items() if name}
