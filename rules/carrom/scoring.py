"""What a board is worth, and how boards make games and games a match."""

from dataclasses import replace

from rules.carrom import wording
from rules.carrom.state import PIECES_EACH, BoardResult, Carrom, Phase
from rules.engine import Step, because, require
from rules.fields import Fields
from rules.teams import TIE, each, leader, opponent

Ruling = Step[Carrom]


def require_board(game: Carrom) -> None:
    require(game.under_way, "the extra board has not begun: whoever wins the toss breaks")


def major_earthquake(game: Carrom, event: Fields) -> Ruling:
    seat = event.choice("side", game.options.sides)
    require_board(game)
    shaken = because(f"{wording.player(game, seat)} upset the pieces, which loses the board (Law 126).", game)
    return shaken.then(lambda game: award_board(game, game.opponents_at(seat)))


def concede(game: Carrom, event: Fields) -> Ruling:
    seat = event.choice("side", game.options.sides)
    require_board(game)
    given_up = because(f"{wording.player(game, seat)} gives up the board as it stands.", game)
    return given_up.then(lambda game: award_board(game, game.opponents_at(seat)))


def forfeit(game: Carrom, event: Fields) -> Ruling:
    seat = event.choice("side", game.options.sides)
    given_up = because(f"{wording.player(game, seat)} gives up the match (Law 139).", game)
    return given_up.then(lambda game: _win_match(game, game.opponents_at(seat), "forfeit"))


def rerack(game: Carrom, event: Fields) -> Ruling:
    require_board(game)
    again = game.racked(game.breaker)
    return because(f"The board is played again (Law 137). {wording.player(game, game.breaker)} breaks.", again)


def queen_worth(game: Carrom, winners: str) -> int:
    lost = game.pieces.queen == game.colour_of(opponent(game.teams, winners))
    return 0 if lost or game.score[winners] >= game.options.queen_cutoff else game.options.queen_points


def board_worth(game: Carrom, winners: str, cost: int = 0) -> int:
    """What this team would score if the board ended as it stands."""
    left = game.pieces.left[game.colour_of(opponent(game.teams, winners))]
    return min(max(left + queen_worth(game, winners), 1) + cost, PIECES_EACH + game.options.queen_points)


def award_board(game: Carrom, winners: str, cost: int = 0) -> Ruling:
    points, queen = board_worth(game, winners, cost), queen_worth(game, winners)
    colour = game.colour_of(opponent(game.teams, winners))
    parts = [f"{game.pieces.left[colour]} {colour} left", f"{queen} for the queen" if queen else "none for the queen"]
    parts += [f"{cost} for the foul"] * bool(cost)
    total = game.pieces.left[colour] + queen + cost
    limit = " (the most there is)" if points < total else " (a board is worth at least 1)" if points > total else ""
    reason = f"Board to {wording.team(game, winners)}, by {points}{limit}: {', '.join(parts)} (Laws 53-55)."
    scored = replace(
        game, score=game.score.plus(winners, points), last_board=BoardResult(winners, points), sides_changed=False
    )
    return because(reason, scored).then(lambda after: _after_board(after, was_halfway=_halfway(game, game.board - 1)))


def _after_board(game: Carrom, was_halfway: bool) -> Ruling:
    options, ahead = game.options, leader(game.score)
    last = 0 < options.boards <= game.board
    if ahead != TIE and (last or game.score[ahead] >= options.points):
        return _win_game(game, ahead)
    deciding = game.game_number == options.best_of > 1
    step = Step(replace(game, board=game.board + 1))
    if deciding and _halfway(game, game.board) and not was_halfway:
        step = step.then(lambda game: _change_sides(game, "Law 60"))
    return step.then(_extra_board if last else _next_board)


def _halfway(game: Carrom, finished: int) -> bool:
    return 2 * max(game.score.values) >= game.options.points or 0 < game.options.boards <= 2 * finished


def _win_game(game: Carrom, winners: str) -> Ruling:
    tally = f"{max(game.score.values)}-{min(game.score.values)}"
    won = replace(game, games=game.games.plus(winners, 1))
    step = because(f"Game to {wording.team(game, winners)}, {tally} (Law 56).", won)
    if 2 * won.games[winners] > game.options.best_of:
        return step.then(lambda game: _win_match(game, winners, "games"))
    fresh = replace(step, state=replace(won, board=1, score=each(game.teams, 0)))
    return fresh.then(lambda game: _change_sides(game, "Laws 58, 59")).then(_next_board)


def _win_match(game: Carrom, winners: str, ended_by: str) -> Ruling:
    over = replace(game.racked(game.breaker, Phase.OVER), winner=winners, ended_by=ended_by)
    return because(f"Match to {wording.team(game, winners)}.", over)


def _change_sides(game: Carrom, law: str) -> Ruling:
    if not game.options.change_sides:
        return Step(game)
    how = "The players change sides" if len(game.options.sides) == 2 else "Everyone moves one seat along"
    return because(
        f"{how} ({law}).", replace(game, moves=(game.moves + 1) % len(game.options.sides), sides_changed=True)
    )


def _next_board(game: Carrom) -> Ruling:
    breaker = game.breaker_in_turn()
    reason = f"Rack for board {game.board}: {wording.player(game, breaker)} breaks, and plays white (Laws 43, 49)."
    return because(reason, game.racked(breaker))


def _extra_board(game: Carrom) -> Ruling:
    reason = "The scores are level, so an extra board decides: toss for the break (Law 56)."
    return because(reason, game.racked(game.breaker_in_turn(), Phase.TOSS))
