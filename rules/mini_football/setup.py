"""The opening state, and setting a game by hand."""

from dataclasses import replace

from rules.clock import Countdown, require_time_left
from rules.downs import GOAL_LINE, POSITION_KEYS, TOUCHBACK_SPOT, first_down
from rules.engine import MalformedError, Step
from rules.fields import Fields
from rules.mini_football import overtime
from rules.mini_football.marking import TEAMS
from rules.mini_football.options import read_options
from rules.mini_football.periods import check_time, end_regulation, with_full_period
from rules.mini_football.state import MiniFootball, Phase, Round, Ruling
from rules.teams import TIE, each, leader

KEYS = ("period", "possession", *POSITION_KEYS, "score", "clock", "plays_left", "timeouts", "second_half_choice")


def opening(fields: Fields) -> MiniFootball:
    options = read_options(fields)
    game = MiniFootball(
        options,
        team="home",
        series=first_down(TOUCHBACK_SPOT),
        score=each(TEAMS, 0),
        timeouts=each(TEAMS, options.timeouts),
        clock=Countdown(options.period_seconds),
        plays_left=options.period_plays,
        second_half_choice="away",
    )
    if not fields.has("start"):
        return game
    start = fields.nested("start")
    require_time_left(start, "clock" if options.timed else "plays_left")
    return _set(replace(game, phase=Phase.SCRIMMAGE), start)


def set_by_hand(game: MiniFootball, changes: Fields) -> Ruling:
    """Naming the spot, down or distance resumes at a scrimmage down, from any phase.

    So does naming who has the ball where nobody had it, or the time left once regulation is over.
    """
    team = changes.choice("possession", TEAMS, game.team)
    adds_time = changes.has("period", "clock", "plays_left") and (game.over or game.in_overtime)
    takes_ball = changes.has("possession") and (game.possession is None or (game.decision and team != game.team))
    if changes.has(*POSITION_KEYS) or adds_time or takes_ball:
        return check_time(_in_its_round(_set(_at_scrimmage(game, team), changes)))
    if game.phase is Phase.SCRIMMAGE:
        game = _facing(game, team)
    after = _set(game, changes)
    if not game.over or after.score == game.score:
        return check_time(after)
    if not game.in_overtime:
        return end_regulation(after)
    return Step(after) if leader(after.score) == TIE else overtime.win_on_points(after)


def _at_scrimmage(game: MiniFootball, team: str) -> MiniFootball:
    if game.down is None:
        game = replace(game, team=team, series=first_down(TOUCHBACK_SPOT))
    if game.over or game.in_overtime:
        game = with_full_period(game)
    cleared = replace(game, phase=Phase.SCRIMMAGE, chooser=None, choices=(), flag=None, decision=None, winner=None)
    return _facing(cleared, team)


def _in_its_round(game: MiniFootball) -> MiniFootball:
    return replace(
        game, round=(game.round or Round(game.team, game.score)) if overtime.played_in_rounds(game) else None
    )


def _facing(game: MiniFootball, team: str) -> MiniFootball:
    """The ball stays where it lies when it is given to the other team."""
    if team == game.team:
        return game
    return replace(game, team=team, series=first_down(GOAL_LINE - game.series.spot), flag=None)


def _set(game: MiniFootball, fields: Fields) -> MiniFootball:
    options = game.options
    used, unused = ("clock", "plays_left") if options.timed else ("plays_left", "clock")
    if fields.only(*KEYS).has(unused):
        raise MalformedError(f"this game's periods are measured by {used}, not {unused}")
    return replace(
        game,
        period=fields.whole("period", game.period, 1, max(options.periods, game.period)),
        team=fields.choice("possession", TEAMS, game.team),
        series=game.series.set_from(fields),
        score=fields.counts("score", game.score),
        clock=game.clock.set_from(fields, options.period_seconds),
        plays_left=fields.whole("plays_left", game.plays_left, low=0),
        timeouts=fields.counts("timeouts", game.timeouts, options.timeouts),
        second_half_choice=fields.choice("second_half_choice", TEAMS, game.second_half_choice),
    )
