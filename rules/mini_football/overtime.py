"""Sudden death, and the rounds of college and yardage overtime."""

from dataclasses import replace

from rules.engine import because
from rules.mini_football.marking import TEAMS
from rules.mini_football.options import Overtime
from rules.mini_football.state import MiniFootball, Phase, Round, Ruling, line_up
from rules.teams import TIE, final_score, leader, opponent

ROUND_SPOT = 75


def played_in_rounds(game: MiniFootball) -> bool:
    return game.in_overtime and game.options.overtime is not Overtime.SUDDEN_DEATH


def decided(game: MiniFootball) -> bool:
    """Any lead ends sudden death. A round ends early once its second team is ahead."""
    if game.round is not None:
        return leader(game.score) == opponent(TEAMS, game.round.first)
    return game.in_overtime and leader(game.score) != TIE


def win_on_points(game: MiniFootball) -> Ruling:
    winner = leader(game.score)
    return because(final_score(winner, game.score), _finished(game, winner))


def begin_round(game: MiniFootball, first: str) -> Ruling:
    return line_up(replace(game, round=Round(first, game.score)), Phase.SCRIMMAGE, first, ROUND_SPOT)


def end_possession(game: MiniFootball, this: Round) -> Ruling:
    second, reached = opponent(TEAMS, this.first), game.series.spot
    if this.first_reached is None:
        return line_up(replace(game, round=replace(this, first_reached=reached)), Phase.SCRIMMAGE, second, ROUND_SPOT)
    if leader(game.score) != TIE:
        return win_on_points(game)
    scoreless = game.score == this.opening_score
    if game.options.overtime is Overtime.YARDAGE and scoreless and reached != this.first_reached:
        winner = second if reached > this.first_reached else this.first
        return because(f"Nobody scored, and {winner.title()} got further: that wins it.", _finished(game, winner))
    return because("Still level: another round.", game).then(lambda game: begin_round(game, second))


def _finished(game: MiniFootball, winner: str) -> MiniFootball:
    return replace(game, phase=Phase.OVER, winner=winner, chooser=None, choices=(), round=None)
