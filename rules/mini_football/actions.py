"""The six actions. Each is read into an outcome, counted, and then either applied or held for a decision."""

from dataclasses import replace
from fractions import Fraction

from rules.downs import CONVERSION_POINTS, END_ZONE_YARDS, GOAL_LINE, PAT_POINTS, TOUCHBACK_SPOT
from rules.engine import Step, require
from rules.fields import Fields, plain
from rules.mini_football.marking import (
    CARRY_ENDS,
    SACKS,
    TEAMS,
    MarkedPlay,
    MarkedResult,
    carried,
    lose_ball,
    mark,
    place,
    read_carry,
    read_return,
    refuse_return,
    touchback,
)
from rules.mini_football.options import Onside
from rules.mini_football.periods import check_time
from rules.mini_football.results import apply_outcome
from rules.mini_football.state import MiniFootball, PendingDecision, Phase, Ruling, offer, require_phase

PLAY_ENDS = {"run": CARRY_ENDS, "pass": (*CARRY_ENDS, *SACKS, "incomplete", "interception")}
KICK_RESULTS = ("good", "missed", "blocked")
USUAL_ONSIDE_YARDS = 10
LONGEST_ONSIDE_YARDS = 20
HOLDER_DEPTH_YARDS = 7
BLOCKED_KICK_LOSS_YARDS = 15


def kickoff(game: MiniFootball, event: Fields) -> Ruling:
    end = event.choice("end", ("landed", "touchback", "out-of-bounds"))
    require_phase(game, "a kickoff", Phase.KICKOFF)
    if end == "landed":
        return _act(game, _landed(game, event, "kickoff", event.number("spot", GOAL_LINE)))
    refuse_return(event, "a kickoff that does not land")
    if end == "touchback":
        return _act(game, touchback(game.defence))
    spot = event.number("spot")
    outcome = _out_of_bounds(game, "kickoff", spot)
    if spot >= GOAL_LINE:
        return _act(game, outcome)
    return _hold(_count(game), outcome, game.defence, "rekick")


def onside(game: MiniFootball, event: Fields) -> Ruling:
    recovered_by, line = event.choice("recovered_by", TEAMS), game.series.spot
    spot = event.number("spot", line + USUAL_ONSIDE_YARDS)
    refuse_return(event, "an onside kick")
    require_phase(game, "an onside kick", Phase.KICKOFF)
    _require_onside_allowed(game)
    longest = line + LONGEST_ONSIDE_YARDS
    require(line < spot <= longest, f"an onside kick from spot {line} must end past it, and no further than {longest}")
    kept = recovered_by == game.team
    outcome = MarkedPlay(MarkedResult.FIRST_DOWN, game.team, mark(spot)) if kept else lose_ball(game.team, spot)
    return _act(game, outcome.after(f"{recovered_by.title()} recovers the onside kick."))


def play(game: MiniFootball, event: Fields) -> Ruling:
    require_phase(game, "a play", Phase.SCRIMMAGE, Phase.TRY)
    outcome, kept_throughout = _read_play(game, event)
    if game.phase is Phase.SCRIMMAGE:
        return _act(game, outcome, uses_play=True)
    points = CONVERSION_POINTS if kept_throughout and outcome.result is MarkedResult.TOUCHDOWN else 0
    verdict = f"The two-point try is {'good' if points else 'no good'}."
    return _act(game, MarkedPlay(MarkedResult.TRY, game.team, points=points, history=(outcome.history[0], verdict)))


def punt(game: MiniFootball, event: Fields) -> Ruling:
    end = event.choice("end", ("landed", "out-of-bounds", "touchback", "blocked"))
    require_phase(game, "a punt", Phase.SCRIMMAGE)
    if end == "landed":
        return _act(game, _landed(game, event, "punt", event.number("spot")))
    refuse_return(event, "a punt that does not land")
    if end == "out-of-bounds":
        return _act(game, _out_of_bounds(game, "punt", event.number("spot")))
    return _act(game, touchback(game.defence) if end == "touchback" else _blocked(game, "punt"))


def field_goal(game: MiniFootball, event: Fields) -> Ruling:
    result = event.choice("result", KICK_RESULTS)
    refuse_return(event, "a field goal")
    require_phase(game, "a field goal", Phase.SCRIMMAGE)
    to_the_holder = GOAL_LINE - game.series.spot + HOLDER_DEPTH_YARDS
    yards, longest = to_the_holder + END_ZONE_YARDS, game.options.field_goal_max
    require(yards <= longest, f"a field goal from here is {yards} yards, and the longest allowed is {plain(longest)}")
    kick = f"{yards}-yard field goal"
    if result == "good":
        outcome = MarkedPlay(MarkedResult.FIELD_GOAL, game.team).after(f"The {kick} is good!")
    elif result == "missed":
        spot = min(GOAL_LINE - 1, max(TOUCHBACK_SPOT, to_the_holder))
        outcome = MarkedPlay(MarkedResult.FIRST_DOWN, game.defence, spot).after(f"The {kick} is no good.")
    else:
        outcome = _blocked(game, kick)
    return _act(game, outcome, uses_play=game.options.field_goal_counts)


def pat(game: MiniFootball, event: Fields) -> Ruling:
    result = event.choice("result", KICK_RESULTS)
    refuse_return(event, "an extra point")
    require_phase(game, "an extra point", Phase.TRY)
    outcome = MarkedPlay(MarkedResult.TRY, game.team, points=PAT_POINTS if result == "good" else 0)
    return _act(game, outcome.after(f"The extra point is {result}."))


def _read_play(game: MiniFootball, event: Fields) -> tuple[MarkedPlay, bool]:
    """The outcome, and whether the offence had the ball throughout."""
    kind = event.choice("kind", PLAY_ENDS)
    end = event.choice("end", PLAY_ENDS[kind])
    if end == "incomplete":
        refuse_return(event, "an incomplete pass")
        return MarkedPlay(MarkedResult.MARKED, game.team, game.series.spot).after("The pass is incomplete."), True
    run_back = read_return(event, game.defence)
    if end == "interception":
        spot = event.number("spot")
        history = f"{game.defence.title()} intercepts {place(game.team, spot)}."
        return lose_ball(game.team, spot, run_back).after(history), False
    carry = read_carry(event, game.team, PLAY_ENDS[kind])
    if not carry.lost:
        refuse_return(event, "a ball that the offence keeps")
    elif not (event.flag("pitch_out") or game.options.fumble_returns):
        require(run_back is None, "only a dropped pitch-out can be returned, unless fumble_returns is on")
    carrier = "quarterback" if end in SACKS else "runner" if kind == "run" else "receiver"
    return carried(carry, carrier, run_back), not carry.lost


def _landed(game: MiniFootball, event: Fields, kick: str, spot: Fraction) -> MarkedPlay:
    outcome = lose_ball(game.team, spot, read_return(event, game.defence))
    return outcome.after(f"The {kick} lands {place(game.team, spot)}.")


def _out_of_bounds(game: MiniFootball, kick: str, spot: Fraction) -> MarkedPlay:
    return lose_ball(game.team, spot).after(f"The {kick} goes out of bounds {place(game.team, spot)}.")


def _blocked(game: MiniFootball, kick: str) -> MarkedPlay:
    return lose_ball(game.team, Fraction(game.series.spot - BLOCKED_KICK_LOSS_YARDS)).after(f"The {kick} is blocked!")


def _require_onside_allowed(game: MiniFootball) -> None:
    options = game.options
    require(options.onside is not Onside.NEVER, "onside kicks are not allowed in this game")
    if options.onside is Onside.LAST_PERIOD:
        require(game.period >= options.periods, "onside kicks are allowed only in the last period")
    if options.onside_deficit > 0:
        trails_by = game.score[game.defence] - game.score[game.team]
        needed = plain(options.onside_deficit)
        require(trails_by >= needed, f"an onside kick is only for a team that trails by {needed} or more")


def _act(game: MiniFootball, outcome: MarkedPlay, *, uses_play: bool = False) -> Ruling:
    game = _count(game, uses_play=uses_play)
    if game.flag is not None:
        return _hold(game, outcome, game.team, "decline")
    return Step(game, outcome.history).then(lambda game: apply_outcome(game, outcome)).then(check_time)


def _count(game: MiniFootball, *, uses_play: bool = False) -> MiniFootball:
    if game.on_the_clock:
        return replace(game, clock=game.clock.start())
    if game.counting_plays and uses_play:
        return replace(game, plays_left=max(0, game.plays_left - 1))
    return game


def _hold(game: MiniFootball, outcome: MarkedPlay, chooser: str, other_choice: str) -> Ruling:
    held = Step(replace(game, decision=PendingDecision(game.phase, outcome)), outcome.history)
    return held.then(lambda game: offer(game, Phase.DECISION, chooser, "accept", other_choice))
