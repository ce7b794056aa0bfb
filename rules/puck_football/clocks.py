"""The game clock and the play clock, and what happens when either runs out."""

from dataclasses import replace
from fractions import Fraction

from rules.engine import Step, because, require
from rules.fields import Fields
from rules.puck_football.plays import Ruling, penalty_spot
from rules.puck_football.state import PLAY_CLOCK_SECONDS, TEAMS, Phase, PuckFootball
from rules.teams import TIE, final_score, leader

RUN_OFF_SECONDS = 8
DELAY_YARDS = -5


def pass_time(game: PuckFootball, t: Fraction) -> Ruling:
    seconds = Fraction(0) if game.paused else t - game.now
    play_clock = None if game.play_clock is None else game.play_clock - seconds
    step = check_time(replace(game, now=t, clock=game.clock.after(seconds), play_clock=play_clock))
    if step.state.delays_due and not game.options.delays_proposed:
        return step.then(lambda game: _charge_delays(game, game.delays_due))
    return step


def check_time(game: PuckFootball) -> Ruling:
    """An owed try is played after time has run out. An owed free kick is not."""
    if game.clock.expired and game.phase in (Phase.SCRIMMAGE, Phase.FREE_KICK):
        return because("Time is up.", game).then(end_regulation)
    return Step(game)


def end_regulation(game: PuckFootball) -> Ruling:
    game = replace(game, declared=None, play_clock=None, declinable=None)
    winner = leader(game.score)
    if winner == TIE and game.options.sudden_death:
        overtime = replace(game, phase=Phase.OVERTIME, slider=TEAMS[0], winner=None)
        return because("Overtime: Red slides first, and the first run or pass hanger wins.", overtime)
    return because(final_score(winner, game.score), replace(game, phase=Phase.OVER, winner=winner, paused=False))


def after_slide(before: PuckFootball, after: PuckFootball) -> Ruling:
    if before.phase is Phase.OVERTIME:
        return Step(after)
    if not before.options.competitive:
        return check_time(replace(after, clock=after.clock.start()))
    after = replace(after, play_clock=PLAY_CLOCK_SECONDS if after.phase is Phase.SCRIMMAGE else None)
    if before.phase is Phase.TRY:
        return check_time(after)
    if after.phase is Phase.SCRIMMAGE and after.slider == before.slider:
        return Step(replace(after, clock=after.clock.start()))
    if before.clock.running:
        return Step(replace(after, clock=after.clock.stop()))
    run_off = replace(after, clock=after.clock.less(RUN_OFF_SECONDS))
    return because(f"The clock was stopped, so {RUN_OFF_SECONDS} seconds run off.", run_off).then(check_time)


def after_decline(before: PuckFootball, after: PuckFootball) -> Ruling:
    if not before.options.competitive:
        return Step(after)
    clock = after.clock if after.slider == before.slider else after.clock.stop()
    return Step(replace(after, clock=clock, play_clock=PLAY_CLOCK_SECONDS))


def timeout(game: PuckFootball, event: Fields) -> Ruling:
    team = event.choice("team", TEAMS)
    require_unpaused(game)
    require(game.phase is not Phase.OVERTIME, "there are no timeouts in overtime")
    require(game.timeouts[team] > 0, f"{team.title()} has no timeouts left")
    timeouts = game.timeouts.plus(team, -1)
    stopped = replace(game, timeouts=timeouts, clock=game.clock.stop(), play_clock=None, declinable=None)
    return because(f"{team.title()} stops the clock until the next slide, with {timeouts[team]} left.", stopped)


def pause(game: PuckFootball, event: Fields) -> Ruling:
    require_unpaused(game)
    return because("The game is paused.", replace(game, paused=True))


def resume(game: PuckFootball, event: Fields) -> Ruling:
    require(game.paused, "the game is not paused")
    return because("Play resumes.", replace(game, paused=False))


def delay_of_game(game: PuckFootball, event: Fields) -> Ruling:
    require_unpaused(game)
    require(game.options.delays_proposed, "a delay of game is called by hand only when delay_of_game is proposed")
    require(game.play_clock is not None, "the play clock is off")
    return _charge_delays(game, 1)


def require_unpaused(game: PuckFootball) -> None:
    require(not game.paused, "the game is paused")


def _charge_delays(game: PuckFootball, count: int) -> Ruling:
    spot = game.series.spot
    # Every delay gives up a yard or more until the ball is on the 1, where the rest change nothing.
    for _ in range(min(count, spot)):
        spot = penalty_spot(spot, DELAY_YARDS)
    play_clock = min(PLAY_CLOCK_SECONDS, (game.play_clock or 0) + count * PLAY_CLOCK_SECONDS)
    charged = replace(game, series=game.series.moved_to(spot, uses_down=False), play_clock=play_clock, declinable=None)
    times = "" if count == 1 else f", {count} times"
    return because(f"Delay of game on {game.slider.title()}{times}: {charged.situation}.", charged)
