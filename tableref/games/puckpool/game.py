"""PuckPool, as the pages see it."""

from collections.abc import Mapping
from typing import Any

from rules.puckpool import ENGINE, PuckPool
from rules.puckpool.setup import PUCK_COUNTS
from rules.puckpool.state import COLOURS, Phase
from rules.puckpool.turns import pieces_in_words
from tableref.games.descriptor import Game, Scoreboard, Side, event_name, final_headline
from tableref.games.keypad import number, one_of
from tableref.games.options import Option
from tableref.games.puckpool.keys import actions

# Not black and white: a team keeps its colour on the page whichever pucks it turns out to own.
TEAM_COLOURS = ("#d9822b", "#8e6cef")

RULEBOOK = (
    (
        "The game",
        "Flick the striker to sink all the pucks of your colour, then the coloured puck. The first fair pot of one "
        "colour makes it yours. With four players, every other player in turn is your partner.",
    ),
    (
        "A shot",
        "Set the striker across both drivelines on your side, no further out than the blue dots, and flick it "
        "forward. A puck on or behind your front line can be reached only off the frame.",
    ),
    (
        "Turns",
        "Sink a puck fairly and you shoot again. Otherwise the turn passes: missing everything, or touching the "
        "other colour first, is no foul. A break that touches nothing is taken again.",
    ),
    (
        "Fouls",
        "It is a foul to misplace or stop the striker, shoot backwards or out of turn, sink the striker or an "
        "opponent's puck, send anything off the board, move a puck or shake the board. So is hitting the coloured "
        "puck directly, or sinking it, before your own are gone.",
    ),
    (
        "After a foul",
        "The other team has two shots. Sunk black and white pucks stay down. The coloured puck, and any puck that "
        "left the board, goes back to the middle of the star.",
    ),
    ("Winning", "Sink the coloured puck fairly, once your own are gone. Giving up, or shaking every puck, loses."),
)


def scoreboard(game: PuckPool) -> Scoreboard:
    facts = [(f"{colour.title()} left", str(game.remaining[colour])) for colour in COLOURS]
    if game.last_fouls:
        facts.append(("Foul", ", ".join(game.last_fouls).replace("-", " ")))
    return Scoreboard(
        sides=tuple(_side(game, team, colour) for team, colour in zip(game.teams, TEAM_COLOURS, strict=True)),
        headline=_headline(game),
        facts=tuple(facts),
        over=game.over,
        winner=game.winner,
    )


def _side(game: PuckPool, team: str, colour: str) -> Side:
    """A team's score is how many of its pucks are down."""
    label = " & ".join(side.title() for side in game.options.sides if game.team_of(side) == team)
    own = game.colour_of(team)
    down = 0 if own is None else game.options.pucks - game.remaining[own]
    detail = "Open table" if own is None else f"{own.title()}: {game.remaining[own]} left"
    if game.cleared(team) and not game.over:
        detail = "On the coloured puck"
    return Side(team, label, colour, down, detail, not game.over and game.team_of(game.shooter) == team)


def _headline(game: PuckPool) -> str:
    if game.winner is not None:
        return final_headline(game.winner)
    verb = "break" if game.phase is Phase.BREAK else "shoot"
    return f"{game.shooter.title()} to {verb}{', two shots' if game.spare_shot else ''}"


def adjustable(game: PuckPool) -> list[Option]:
    first = game.teams[0]
    return [
        one_of("turn", "Turn", game.options.sides, game.shooter),
        one_of("shots", "Shots", (1, 2), max(1, game.shots)),
        *(number(colour, f"{colour.title()} pucks on the board", game.remaining[colour]) for colour in COLOURS),
        one_of("colours", f"{first.title()}'s colour", ("open", *COLOURS), game.colour_of(first) or "open"),
        one_of("pucks", "Pucks of each colour in the set", PUCK_COUNTS, game.options.pucks),
    ]


def describe(event: Mapping[str, Any]) -> str:
    match event:
        case {"type": "shot", "side": str(side)}:
            sunk = event["sunk"] if isinstance(event.get("sunk"), list | tuple) else ()
            return f"Shot by {side.title()}, {pieces_in_words(sunk)} sunk"
        case {"type": "foul", "side": str(side), "kind": str(kind)}:
            return f"{kind.replace('-', ' ').capitalize()}, {side.title()}"
        case {"side": str(side)}:
            return f"{event_name(event)}, {side.title()}"
    return event_name(event)


GAME = Game(
    name="puckpool",
    title="PuckPool",
    engine=ENGINE,
    scoreboard=scoreboard,
    actions=actions,
    adjustable=adjustable,
    describe=describe,
    rulebook=RULEBOOK,
)
