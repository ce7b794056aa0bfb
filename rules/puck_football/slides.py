"""Declaring, sliding and declining: when each is allowed, and which way a close call goes."""

from dataclasses import replace

from rules.downs import GOAL_LINE
from rules.engine import IllegalError, Step, because, require
from rules.fields import Fields
from rules.puck_football import clocks
from rules.puck_football.plays import Ruling, field_goal_yards, gain, score_reading
from rules.puck_football.readings import FIELD_GOAL_YARDS, SlideReading, read_reading
from rules.puck_football.state import Declaration, Phase, PuckFootball

DECLARABLE = {
    Phase.SCRIMMAGE: (Declaration.RUN, Declaration.PASS, Declaration.PUNT, Declaration.FIELD_GOAL),
    Phase.TRY: (Declaration.PAT, Declaration.TWO_POINT),
    Phase.FREE_KICK: (Declaration.PUNT,),
    Phase.OVERTIME: (Declaration.RUN, Declaration.PASS),
}
PLAY_NAMES = {
    Declaration.RUN: "a run",
    Declaration.PASS: "a pass",
    Declaration.PUNT: "a punt",
    Declaration.FIELD_GOAL: "a field goal",
    Declaration.PAT: "an extra point",
    Declaration.TWO_POINT: "a two-point try",
}


def declare(game: PuckFootball, event: Fields) -> Ruling:
    play = event.choice("play", Declaration)
    clocks.require_unpaused(game)
    require(play in DECLARABLE[game.phase], f"{PLAY_NAMES[play]} cannot be declared now, only {_declarable(game)}")
    if play is Declaration.FIELD_GOAL:
        yards, longest = field_goal_yards(game), max(FIELD_GOAL_YARDS)
        require(yards <= longest, f"a field goal from here is {yards} yards, and the longest is {longest}")
    return because(f"{game.slider.title()} calls {PLAY_NAMES[play]}.", replace(game, declared=play, declinable=None))


def slide(game: PuckFootball, event: Fields) -> Ruling:
    reading, close_call = counted_reading(game, event)
    clocks.require_unpaused(game)
    if game.phase in (Phase.TRY, Phase.FREE_KICK):
        require(game.declared is not None, f"declare {_declarable(game)} before this slide")
    ruling = Step(replace(game, declinable=None), close_call).then(lambda game: score_reading(game, reading))
    return ruling.then(lambda after: clocks.after_slide(game, replace(after, declared=None)))


def counted_reading(game: PuckFootball, event: Fields) -> tuple[SlideReading, tuple[str, ...]]:
    """The slide's reading or its alternative, with the reason if there was anything to choose between them."""
    readings = [read_reading(event)]
    if event.has("alternative"):
        readings.append(read_reading(event.nested("alternative")))
    merit = {reading: _merit(game, score_reading(game, reading).state) for reading in readings}
    if len(set(merit.values())) == 1:
        return readings[0], ()
    if game.options.competitive:
        return min(readings, key=merit.__getitem__), ("On the line: a competitive game rules against the slider.",)
    return max(readings, key=merit.__getitem__), ("On the line: a casual game gives it to the slider.",)


def decline(game: PuckFootball, event: Fields) -> Ruling:
    clocks.require_unpaused(game)
    if game.declinable is None:
        raise IllegalError("there is no penalty to decline")
    slider, series = game.declinable
    before = replace(game, slider=slider, series=series, declinable=None)
    declined = because(f"{before.defence.title()} declines the penalty: no gain, and the down counts.", before)
    return declined.then(lambda game: gain(game, 0)).then(lambda after: clocks.after_decline(before, after))


def _declarable(game: PuckFootball) -> str:
    return " or ".join(PLAY_NAMES[play] for play in DECLARABLE[game.phase])


def _merit(before: PuckFootball, after: PuckFootball) -> tuple[int, ...]:
    """How good an outcome is for the slider: winning, then points, the ball, field position and the down."""
    slider = before.slider
    kept = after.possession == slider
    spot = 0 if after.spot is None else after.spot if kept else GOAL_LINE - after.spot
    return after.winner == slider, after.score[slider] - after.score[before.defence], kept, spot, -(after.down or 0)
