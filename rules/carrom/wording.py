"""Players and pieces in words. A capitalised side is always a player; a seat is in small letters."""

from collections.abc import Sequence

from rules.carrom.state import COLOURS, QUEEN, STRIKER, Carrom


def player(game: Carrom, seat: str) -> str:
    return game.player_at(seat).title()


def team(game: Carrom, key: str) -> str:
    return " & ".join(name.title() for name in game.players_of(key))


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def pieces(kinds: Sequence[str]) -> str:
    """`2 black, 1 white and the queen`."""
    words = [f"{kinds.count(colour)} {colour}" for colour in COLOURS if colour in kinds]
    words += [name for kind, name in ((QUEEN, "the queen"), (STRIKER, "the striker")) if kind in kinds]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:]))) or "nothing"


def placer(game: Carrom, colour: str) -> str:
    """Who puts back a piece of that colour: an opponent of its owner."""
    seat = game.shooter if game.colour_at(game.shooter) != colour else game.seat_after(game.shooter)
    return player(game, seat)
