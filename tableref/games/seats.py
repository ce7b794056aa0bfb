"""Who sits where: each side of the scoreboard, and the seats that play for it."""

from collections.abc import Mapping

from rules.engine import Json
from tableref.games.registry import load_game

PARTNERS = " & "


def seats_by_side(game_name: str, options: Json) -> dict[str, tuple[str, ...]]:
    """Where a game's `sides` option lists four seats, every other one is a partner's."""
    game = load_game(game_name)
    sides = [side.key for side in game.scoreboard(game.engine.begin(options)).sides]
    seats = list(options.get("sides") or sides)
    return {side: tuple(seats[seats.index(side) % 2 :: 2]) if side in seats else (side,) for side in sides}


def team_names(game_name: str, options: Json, names: Mapping[str, str]) -> dict[str, str]:
    """The name of each side that has one: `Ann & Cy` in doubles."""
    joined = {
        side: PARTNERS.join(names[seat] for seat in seats if names.get(seat))
        for side, seats in seats_by_side(game_name, options).items()
    }
    return {side: name for side, name in joined.items() if name}
