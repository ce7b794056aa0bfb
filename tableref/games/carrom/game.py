"""Carrom, as the pages see it."""

from collections.abc import Iterator, Mapping
from typing import Any

from rules.carrom import ENGINE, Carrom, wording
from rules.carrom.scoring import board_worth
from rules.carrom.state import COLOURS, QUEEN, Phase, Queen
from tableref.games.carrom.keys import actions
from tableref.games.descriptor import Game, Scoreboard, Side, event_name
from tableref.games.keypad import number, one_of, team_numbers
from tableref.games.options import Option

# Not black and white, which change hands with every board.
TEAM_COLOURS = ("#d9822b", "#8e6cef")

RULEBOOK = (
    (
        "A board",
        "Whoever breaks plays white. Pocket your nine pieces before your opponents pocket theirs. You strike again "
        "for as long as you pocket one of your own. In doubles, partners sit opposite and the turn goes to the right.",
    ),
    (
        "A strike",
        "The striker touches both base lines. It covers a base circle wholly or not at all, and touches no arrow. "
        "Strike it, in any direction; do not push it. Three tries are allowed at the break.",
    ),
    (
        "The queen",
        "Once one of your colour has gone down, and you owe no due, you may take the queen. Cover it by pocketing one "
        "of your own in the same strike or the next; otherwise it goes back on the centre circle. Pocketing your last "
        "piece while the queen is on the board loses the board.",
    ),
    (
        "Dues",
        "Pocketing the striker costs a piece, and so does any foul. Whatever of yours went down in that strike comes "
        "back too. An opponent places them inside the outer circle, clear of the centre circle. If you have none down, "
        "you owe it.",
    ),
    (
        "Scoring",
        "The winner scores a point for each of the loser's pieces left, and 3 for the queen if they covered it and "
        "have under 22. A game goes to 25 points, or to the leader after eight boards. A match is the best of three.",
    ),
)


def scoreboard(game: Carrom) -> Scoreboard:
    return Scoreboard(
        sides=tuple(_side(game, team, colour) for team, colour in zip(game.teams, TEAM_COLOURS, strict=True)),
        headline=_headline(game),
        facts=tuple(_facts(game)),
        over=game.over,
        winner=game.winner,
    )


def _side(game: Carrom, team: str, colour: str) -> Side:
    """The score is that of the game being played; at the end of a longer match, the games won."""
    if game.over:
        won = game.options.best_of > 1
        return Side(team, wording.team(game, team), colour, (game.games if won else game.score)[team], "Games" * won)
    details = []
    if game.under_way:
        own = game.colour_of(team)
        details += [f"{own.title()}: {game.pieces.left[own]} left"]
        details += [f"owes {game.pieces.dues[own]}"] * bool(game.pieces.dues[own])
    details += [wording.counted(game.games[team], "game")] * bool(game.games[team])
    active = game.under_way and game.team_at(game.shooter) == team
    return Side(team, wording.team(game, team), colour, game.score[team], ", ".join(details), active)


def _headline(game: Carrom) -> str:
    if game.winner is not None:
        return f"Final: match to {wording.team(game, game.winner)}"
    if game.phase is Phase.TOSS:
        return "Extra board: toss for the break"
    verb = "cover the queen" if game.pieces.queen is Queen.PENDING else "strike"
    seat = f", from the {game.shooter} seat" if game.moves else ""
    return f"{wording.player(game, game.shooter)} to {'break' if game.phase is Phase.BREAK else verb}{seat}"


def _facts(game: Carrom) -> Iterator[tuple[str, str]]:
    options = game.options
    if not game.over:
        limit = f" of {options.boards}" if game.board <= options.boards else ""
        yield "Board", f"{game.board}{limit}" + (f", game {game.game_number}" if options.best_of > 1 else "")
    if game.phase is Phase.PLAY:
        yield "Queen", _queen(game)
        yield "Worth", ", ".join(f"{board_worth(game, team)} to {wording.team(game, team)}" for team in game.teams)
    elif game.last_board:
        yield "Last board", f"{game.last_board.points} to {wording.team(game, game.last_board.winner)}"
    if to_place := list(_to_place(game)):
        yield "Put back", "; ".join(to_place)
    if game.last_fouls and game.phase is Phase.PLAY:
        yield "Foul", ", ".join(game.last_fouls).replace("-", " ").replace("sunk", "pocketed")


def _queen(game: Carrom) -> str:
    queen = game.pieces.queen
    if queen.value in COLOURS:
        return f"Covered by {wording.team(game, game.team_playing(queen.value))}"
    return "To be covered" if queen is Queen.PENDING else "On the board"


def _to_place(game: Carrom) -> Iterator[str]:
    returned = game.pieces.returned
    if central := [*game.pieces.jumped, *[QUEEN] * (QUEEN in returned)]:
        yield f"{wording.pieces(central)}, in the centre"
    for colour in (colour for colour in COLOURS if colour in returned):
        yield f"{returned.count(colour)} {colour}, by {wording.placer(game, colour)}"


def adjustable(game: Carrom) -> list[Option]:
    seats, pieces = game.options.sides, game.pieces
    match = [
        *team_numbers("score", "points", game.score),
        *team_numbers("games", "games", game.games),
        number("board", "Board", game.board),
    ]
    if not game.under_way:
        return match
    return [
        *match,
        one_of("turn", "The seat to strike", seats, game.shooter),
        one_of("breaker", "The seat that breaks, and plays white", seats, game.breaker),
        one_of("phase", "Phase", (Phase.BREAK.value, Phase.PLAY.value), game.phase.value),
        *(number(colour, f"{colour.title()} on the board", pieces.left[colour]) for colour in COLOURS),
        *team_numbers("dues", "dues owed", pieces.dues),
        one_of("queen", "The queen: on the board, pending, or covered by", map(str, Queen), pieces.queen.value),
        one_of("seat", f"Where {seats[0].title()} sits now", seats, game.seat_of(seats[0])),
    ]


def describe(event: Mapping[str, Any]) -> str:
    """An event's `side` is a seat, whoever sits there, so it is not written as a name."""
    sunk = event["sunk"] if isinstance(event.get("sunk"), list | tuple) else ()
    match event:
        case {"type": "shot", "side": str(seat)}:
            strike = "Improper strike" if event.get("fouls") else "Strike"
            return f"{strike} from the {seat}: {wording.pieces(sunk)} pocketed"
        case {"type": "late-drop"}:
            return f"Late drop: {wording.pieces(sunk)}"
        case {"type": "foul", "side": str(seat), "kind": str(kind)}:
            return f"Foul at the {seat} seat: {kind.replace('-', ' ')}"
        case {"side": str(seat)}:
            return f"{event_name(event)}, at the {seat} seat"
    return event_name(event)


GAME = Game(
    name="carrom",
    title="Carrom",
    engine=ENGINE,
    scoreboard=scoreboard,
    actions=actions,
    adjustable=adjustable,
    describe=describe,
    rulebook=RULEBOOK,
)
