"""What an outcome does to the score, the downs and the ball."""

from dataclasses import replace

from rules import downs
from rules.engine import because
from rules.mini_football import overtime
from rules.mini_football.marking import TEAMS, MarkedPlay, MarkedResult
from rules.mini_football.state import MiniFootball, Phase, Ruling, line_up
from rules.teams import opponent

TRY_SPOT = 98


def apply_outcome(game: MiniFootball, outcome: MarkedPlay) -> Ruling:
    team = outcome.team
    match outcome.result:
        case MarkedResult.MARKED:
            return _next_down(game, outcome.spot)
        case MarkedResult.FIRST_DOWN:
            return _hand_over(game, Phase.SCRIMMAGE, team, outcome.spot)
        case MarkedResult.TOUCHDOWN:
            scored = because(f"Touchdown, {team.title()}!", _score(game, team, downs.TOUCHDOWN_POINTS))
            return scored.then(lambda game: _after_touchdown(game, team))
        case MarkedResult.SAFETY:
            scorer = opponent(TEAMS, team)
            scored = because(f"Safety: two points to {scorer.title()}.", _score(game, scorer, downs.SAFETY_POINTS))
            return scored.then(lambda game: _hand_over(game, Phase.KICKOFF, team, downs.SAFETY_KICK_SPOT))
        case MarkedResult.FIELD_GOAL | MarkedResult.TRY:
            points = downs.FIELD_GOAL_POINTS if outcome.result is MarkedResult.FIELD_GOAL else outcome.points
            return _hand_over(_score(game, team, points), Phase.KICKOFF, team, game.options.kickoff_line)


def _next_down(game: MiniFootball, spot: int) -> Ruling:
    moved = replace(game, series=game.series.moved_to(spot, uses_down=True))
    if moved.series.out_of_downs:
        stopped = because("Turnover on downs.", replace(game, series=downs.first_down(spot)))
        return stopped.then(lambda game: _hand_over(game, Phase.SCRIMMAGE, game.defence, downs.GOAL_LINE - spot))
    return because(f"{'First down! ' if spot >= game.series.line_to_gain else ''}{moved.situation}.", moved)


def _after_touchdown(game: MiniFootball, team: str) -> Ruling:
    if overtime.decided(game):
        return overtime.win_on_points(game)
    if game.round is not None and team != game.team:
        return overtime.end_possession(game, game.round)
    return line_up(game, Phase.TRY, team, TRY_SPOT)


def _hand_over(game: MiniFootball, phase: Phase, team: str, spot: int) -> Ruling:
    """The drive is over. This is what follows it in regulation."""
    if overtime.decided(game):
        return overtime.win_on_points(game)
    if game.round is not None:
        return overtime.end_possession(game, game.round)
    return line_up(game, phase, team, spot)


def _score(game: MiniFootball, team: str, points: int) -> MiniFootball:
    return replace(game, score=game.score.plus(team, points))
