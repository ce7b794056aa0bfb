"""Carrom's keypad."""

from collections.abc import Iterator

from rules.carrom import ENGINE, Carrom
from rules.carrom.state import COLOURS, KINDS, QUEEN, STRIKER, Phase
from rules.carrom.strikes import OTHER_FOULS, STRIKE_FOULS
from rules.teams import opponent
from tableref.games.descriptor import Action
from tableref.games.keypad import legal, listing, one_of

FOUL_LABELS = {
    "placement": "Striker misplaced",
    "push": "Pushed",
    "arrow": "Arm over the arrow",
    "interference": "Striker stopped",
    "backwards": "Back shot",
}


def actions(game: Carrom) -> list[Action]:
    seat = one_of("side", "From the seat", game.options.sides, game.shooter)
    names = {QUEEN: "The queen", STRIKER: "The striker"}
    late = ((names.get(kind, kind.title()), {"type": "late-drop", "sunk": [kind]}) for kind in (*KINDS, STRIKER))
    keys = [
        *_strikes(game),
        Action("Other foul", "Fouls", {"type": "foul"}, (seat, one_of("kind", "What", OTHER_FOULS))),
        *(Action(name, "Dropped late", event) for name, event in late),
        Action("Play the board again", "End it early", {"type": "rerack"}),
        Action("Concede the board", "End it early", {"type": "concede"}, (seat,)),
        Action("Pieces upset", "End it early", {"type": "major-earthquake"}, (seat,)),
        Action("Forfeit the match", "End it early", {"type": "forfeit"}, (seat,)),
    ]
    return legal(ENGINE, game, keys)


def _strikes(game: Carrom) -> Iterator[Action]:
    """The quick keys take it that the striker first met the shooter's own colour."""
    own = game.colour_at(game.shooter)
    other, seat = opponent(COLOURS, own), one_of("side", "From the seat", game.options.sides, game.shooter)

    def strike(label: str, group: str, *sunk: str, **more: object) -> Action:
        event = {"type": "shot", "side": game.shooter, "first_contact": own, "sunk": list(sunk), **more}
        return Action(label, group, event, (seat,) if game.phase is Phase.TOSS else ())

    yield strike("Nothing pocketed", "Strike")
    if game.phase is not Phase.PLAY:
        yield strike("Touched nothing", "Strike", first_contact=None)
    yield strike(own.title(), "Strike", own)
    yield strike(f"2 {own}", "Strike", own, own)
    yield strike(other.title(), "Strike", other)
    yield strike("One of each", "Strike", own, other)
    yield strike("Queen", "Strike", QUEEN)
    yield strike(f"Queen and {own}", "Strike", QUEEN, own)
    inputs = (
        seat,
        one_of("first_contact", "First touched (coloured is the queen)", (*KINDS, None), own),
        listing("sunk", "Pocketed", (*KINDS, STRIKER)),
        listing("off_board", "Jumped off the board", (*KINDS, STRIKER)),
        listing("fouls", "Fouls", STRIKE_FOULS),
    )
    yield Action("Any other strike", "Strike", {"type": "shot", "first_contact": None}, inputs)
    yield strike("Striker pocketed", "Fouls", STRIKER)
    yield strike(f"Striker and {own}", "Fouls", own, STRIKER)
    for foul, label in FOUL_LABELS.items():
        if foul != "backwards" or not game.options.back_shots:
            yield strike(label, "Fouls", fouls=[foul])
