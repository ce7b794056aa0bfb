"""The opening state, and setting a game by hand."""

from dataclasses import replace

from rules.clock import Countdown, require_time_left
from rules.downs import GOAL_LINE, POSITION_KEYS, Series, first_down
from rules.engine import Step
from rules.fields import Fields
from rules.levels import LEVELS
from rules.puck_football.clocks import check_time, end_regulation
from rules.puck_football.plays import RESTART_SPOT, Ruling
from rules.puck_football.state import PLAY_CLOCK_SECONDS, TEAMS, Options, Phase, PuckFootball
from rules.teams import PerTeam, each

GAME_SECONDS = 900
TIMEOUTS = 3
MOST_DEFENDERS = len(LEVELS) - 1
"""A player faces one more defender at each level."""
MODES = ("casual", "competitive")
OVERTIMES = ("sudden-death", "none")
DELAY_CALLS = ("automatic", "proposed")


def opening(fields: Fields) -> PuckFootball:
    fields.only("mode", "game_seconds", "overtime", "defenders", "red_level", "blue_level", "delay_of_game", "start")
    options = Options(
        competitive=fields.choice("mode", MODES, "casual") == "competitive",
        game_seconds=fields.positive("game_seconds", GAME_SECONDS),
        sudden_death=fields.choice("overtime", OVERTIMES, "sudden-death") == "sudden-death",
        defenders=_defenders(fields),
        delays_proposed=fields.choice("delay_of_game", DELAY_CALLS, "automatic") == "proposed",
    )
    clock = Countdown(options.game_seconds, started=not options.competitive)
    game = PuckFootball(options, TEAMS[0], first_down(RESTART_SPOT), each(TEAMS, 0), each(TEAMS, TIMEOUTS), clock)
    if not fields.has("start"):
        return game
    require_time_left(fields.nested("start"))
    return _set(game, fields.nested("start"), first_down(RESTART_SPOT))


def _defenders(fields: Fields) -> PerTeam[int]:
    """How many each team may place: as many as its opponent's level has, unless they are given outright."""
    by_level = each(TEAMS, 0)
    for team, opponent in (TEAMS, TEAMS[::-1]):
        by_level = by_level.having(opponent, LEVELS.index(fields.choice(f"{team}_level", LEVELS, LEVELS[0])))
    return fields.counts("defenders", by_level, MOST_DEFENDERS)


def set_by_hand(game: PuckFootball, changes: Fields) -> Ruling:
    """Naming the spot, down or distance, or putting time back after the end, resumes at a scrimmage down."""
    changes_hands = changes.choice("possession", TEAMS, game.slider) != game.slider
    series = game.series
    if game.phase is Phase.SCRIMMAGE and changes_hands:
        series = first_down(GOAL_LINE - series.spot)
    elif game.phase is Phase.TRY:
        series = first_down(RESTART_SPOT)
    after = replace(_set(game, changes, series), declinable=None)
    regulation_ended = game.phase in (Phase.OVERTIME, Phase.OVER)
    if regulation_ended and after.clock.expired:
        return Step(after) if after.score == game.score else end_regulation(after)
    if regulation_ended or changes.has(*POSITION_KEYS):
        after = replace(after, phase=Phase.SCRIMMAGE, winner=None)
    if changes_hands or after.phase is not game.phase:
        after = replace(after, declared=None)
    return check_time(replace(after, play_clock=None if after.play_clock is None else PLAY_CLOCK_SECONDS))


def _set(game: PuckFootball, fields: Fields, series: Series) -> PuckFootball:
    fields.only("possession", *POSITION_KEYS, "score", "clock", "timeouts")
    return replace(
        game,
        slider=fields.choice("possession", TEAMS, game.slider),
        series=series.set_from(fields),
        score=fields.counts("score", game.score),
        timeouts=fields.counts("timeouts", game.timeouts, TIMEOUTS),
        clock=game.clock.set_from(fields, game.options.game_seconds),
    )
