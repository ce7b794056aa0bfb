"""PuckPool's keypad."""

from collections.abc import Iterator

from rules.puckpool import ENGINE, PuckPool
from rules.puckpool.fouls import DISTURBANCES, SEEN_FOULS
from rules.puckpool.state import COLOURED, COLOURS, KINDS, STRIKER
from tableref.games.descriptor import Action
from tableref.games.keypad import flag, legal, listing, one_of

FOUL_LABELS = {"placement": "Striker misplaced", "backwards": "Backwards shot", "interference": "Striker stopped"}


def actions(game: PuckPool) -> list[Action]:
    side = one_of("side", "By", game.options.sides, game.shooter)
    keys = [
        *_shots(game),
        Action("Puck moved", "Fouls", {"type": "foul"}, (side, one_of("kind", "How", DISTURBANCES))),
        Action("Major earthquake", "End the game", {"type": "major-earthquake"}, (side,)),
        Action("Forfeit", "End the game", {"type": "forfeit"}, (side,)),
    ]
    return legal(ENGINE, game, keys)


def _shots(game: PuckPool) -> Iterator[Action]:
    """The quick keys take it that the striker first met what the shooter was after."""
    own = game.colour_of(game.shooter)
    aim = next((colour for colour in COLOURS if game.remaining[colour] and own in (None, colour)), COLOURED)
    fairly_direct = aim != COLOURED or game.options.on_the_full_when_cleared

    def shot(label: str, group: str, first_contact: str | None = aim, **more: object) -> Action:
        event = {"type": "shot", "side": game.shooter, "first_contact": first_contact, "on_the_full": fairly_direct}
        return Action(label, group, {**event, **more})

    yield shot("Nothing sunk", "Shot")
    for colour in COLOURS:
        yield shot(f"Sank {colour}", "Shot", colour, sunk=[colour])
        yield shot(f"Sank 2 {colour}", "Shot", colour, sunk=[colour] * 2)
    yield shot("Sank one of each", "Shot", sunk=list(COLOURS))
    yield shot("Sank the coloured puck", "Shot", sunk=[COLOURED])
    yield shot("Touched nothing", "Shot", None)
    yield _any_shot(game, aim)
    yield shot("Striker sunk", "Fouls", sunk=[STRIKER])
    yield shot("Striker off the board", "Fouls", off_board=[STRIKER])
    if aim != COLOURED or not fairly_direct:
        yield shot("Coloured puck on the full", "Fouls", COLOURED, on_the_full=True)
    for foul in SEEN_FOULS:
        yield shot(FOUL_LABELS[foul], "Fouls", fouls=[foul])


def _any_shot(game: PuckPool, aim: str) -> Action:
    inputs = (
        one_of("side", "By", game.options.sides, game.shooter),
        one_of("first_contact", "First touched", (*KINDS, None), aim),
        flag("on_the_full", "Directly, with no rebound first", default=True),
        listing("sunk", "Sunk", (*KINDS, STRIKER)),
        listing("off_board", "Off the board", (*KINDS, STRIKER)),
        listing("fouls", "Other fouls", SEEN_FOULS),
    )
    return Action("Any other shot", "Shot", {"type": "shot", "first_contact": None}, inputs)
