"""The clock and the siren."""

from dataclasses import replace
from fractions import Fraction

from rules.clock import Countdown
from rules.engine import Step, because
from rules.pocket_afl.state import QUARTERS, TEAMS, Phase, PocketAfl, Ruling
from rules.teams import final_score, leader

BREAKS = ("quarter time", "half time", "three-quarter time", "full time")


def pass_time(game: PocketAfl, t: Fraction) -> Ruling:
    return check_time(replace(game, now=t, clock=game.clock.after(t - game.now)))


def check_time(game: PocketAfl) -> Ruling:
    if game.over or not game.clock.expired:
        return Step(game)
    cleared = replace(game, nominated=None, before_roll=None, rolling_again=False).at_centre(TEAMS[0])
    siren = because(f"The siren sounds for {BREAKS[game.quarter - 1]}.", cleared)
    return siren.then(_full_time if game.quarter == QUARTERS else _next_quarter)


def _next_quarter(game: PocketAfl) -> Ruling:
    return Step(replace(game, quarter=game.quarter + 1, clock=Countdown(game.options.quarter_seconds)))


def _full_time(game: PocketAfl) -> Ruling:
    winner = leader(game.score)
    return because(final_score(winner, game.score), replace(game, phase=Phase.OVER, winner=winner))
