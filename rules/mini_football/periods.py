"""Time, by the clock or by the count of plays: timeouts, the ends of periods and the end of regulation."""

from dataclasses import replace
from fractions import Fraction

from rules.clock import Countdown
from rules.engine import Step, because, require
from rules.fields import Fields
from rules.mini_football.marking import TEAMS
from rules.mini_football.options import Overtime
from rules.mini_football.overtime import win_on_points
from rules.mini_football.state import MiniFootball, Phase, Ruling, offer, require_phase
from rules.teams import TIE, each, leader


def pass_time(game: MiniFootball, t: Fraction) -> Ruling:
    return check_time(replace(game, now=t, clock=game.clock.after(t - game.now)))


def check_time(game: MiniFootball) -> Ruling:
    unfinished = game.phase in (Phase.TRY, Phase.DECISION) or game.flag is not None
    if not game.out_of_time or unfinished or game.over:
        return Step(game)
    if game.period == game.options.periods:
        return because("Time is up.", game).then(end_regulation)
    following = with_full_period(replace(game, period=game.period + 1))
    if game.period * 2 != game.options.periods:
        return because(f"End of quarter {game.period}.", following)
    half_time = because("Half time.", replace(following, timeouts=each(TEAMS, game.options.timeouts)))
    return half_time.then(lambda game: offer(game, Phase.CHOICE, game.second_half_choice, "receive", "kick", "goal"))


def with_full_period(game: MiniFootball) -> MiniFootball:
    return replace(game, clock=Countdown(game.options.period_seconds), plays_left=game.options.period_plays)


def end_regulation(game: MiniFootball) -> Ruling:
    if leader(game.score) != TIE or game.options.overtime is Overtime.NONE:
        return win_on_points(game)
    level = replace(game, period=game.options.periods + 1, phase=Phase.TOSS, chooser=None, choices=(), winner=None)
    return because("The score is level: overtime opens with a toss.", level)


def timeout(game: MiniFootball, event: Fields) -> Ruling:
    team = event.choice("team", TEAMS)
    require_phase(game, "a timeout", Phase.KICKOFF, Phase.SCRIMMAGE, Phase.TRY)
    require(not game.in_overtime, "there are no timeouts in overtime")
    require(game.timeouts[team] > 0, f"{team.title()} has no timeouts left")
    game = replace(game, timeouts=game.timeouts.plus(team, -1))
    if game.options.timed:
        return because(
            f"{team.title()} stops the clock until the next snap or kick.", replace(game, clock=game.clock.stop())
        )
    return because(
        f"{team.title()}'s timeout adds a play to the period.", replace(game, plays_left=game.plays_left + 1)
    )
