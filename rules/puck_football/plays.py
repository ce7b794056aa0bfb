"""What one reading does to the ball and the score. The clocks are another module's business."""

from dataclasses import replace

from rules import downs
from rules.downs import END_ZONE_YARDS, GOAL_LINE, first_down, gain_in_words, yards_in_words
from rules.engine import Step, because
from rules.puck_football.readings import Lane, SlideReading, SlideResult
from rules.puck_football.state import Declaration, Phase, PuckFootball

Ruling = Step[PuckFootball]

RESTART_SPOT = 25
PERSONAL_FOUL_RESTART_SPOT = 40
SHORTEST_PUNT_YARDS = 30
SHORT_YARDS = {"run": -2, "pass": -6}
CONVERSIONS = (SlideReading(Lane.RUN, SlideResult.GAIN, 6), SlideReading(Lane.PASS, SlideResult.GAIN, 8))


def score_reading(game: PuckFootball, reading: SlideReading) -> Ruling:
    if game.phase is Phase.OVERTIME:
        return _overtime(game, reading)
    match game.declared:
        case Declaration.PUNT:
            return _punt(game, reading)
        case Declaration.FIELD_GOAL:
            return _field_goal(game, reading)
        case Declaration.PAT | Declaration.TWO_POINT:
            return _try(game, reading)
    return _run_or_pass(game, reading)


def field_goal_yards(game: PuckFootball) -> int:
    return GOAL_LINE + END_ZONE_YARDS - game.series.spot


def gain(game: PuckFootball, yards: int) -> Ruling:
    spot = game.series.spot + yards
    if spot >= GOAL_LINE:
        return _touchdown(game)
    if spot <= 0:
        return _safety(game)
    return _move(game, spot, uses_down=True)


def penalty_spot(spot: int, yards: int) -> int:
    """A penalty never scores: it goes half the distance instead, rounded in the offence's favour."""
    if spot + yards <= 0:
        return (spot + 1) // 2
    if spot + yards >= GOAL_LINE:
        return min(GOAL_LINE - 1, (spot + GOAL_LINE + 1) // 2)
    return spot + yards


def _run_or_pass(game: PuckFootball, reading: SlideReading) -> Ruling:
    if reading.scoring_hanger:
        return because("A hanger!", game).then(_touchdown)
    if reading.result in (SlideResult.FUMBLE, SlideResult.INTERCEPTION):
        return _change_hands(
            game, game.series.spot, "Fumble!" if reading.result is SlideResult.FUMBLE else "Intercepted!"
        )
    if reading.result is SlideResult.PENALTY:
        return _penalty(game, reading)
    yards, history = _yards_gained(game, reading)
    return because(history, game).then(lambda game: gain(game, yards))


def _yards_gained(game: PuckFootball, reading: SlideReading) -> tuple[int, str]:
    play = game.declared or reading.lane
    if reading.result is SlideResult.GAIN:
        return reading.yards, f"{game.slider.title()}'s {reading.lane} goes for {gain_in_words(reading.yards)}."
    if reading.result is SlideResult.SHORT and play in SHORT_YARDS:
        return SHORT_YARDS[play], f"The {play} stops short of the targets: {gain_in_words(SHORT_YARDS[play])}."
    if reading.lane is Lane.KICK:
        return 0, "The puck strays into the kicking lane: no gain."
    return 0, f"The {play} finds no target: no gain."


def _penalty(game: PuckFootball, reading: SlideReading) -> Ruling:
    spot = penalty_spot(game.series.spot, reading.yards)
    offender = game.slider if reading.yards <= 0 else game.defence
    in_full = spot == game.series.spot + reading.yards
    cost = yards_in_words(abs(reading.yards)) if in_full else "half the distance to the goal"
    history = f"Penalty on {offender.title()}: {cost}{' and the down' if reading.loss_of_down else ''}."
    flagged = replace(game, declinable=(game.slider, game.series) if reading.yards < 0 else None)
    return because(history, flagged).then(lambda game: _move(game, spot, uses_down=reading.loss_of_down))


def _move(game: PuckFootball, spot: int, *, uses_down: bool) -> Ruling:
    series = game.series.moved_to(spot, uses_down=uses_down)
    if series.out_of_downs:
        return _change_hands(game, spot, "Turnover on downs.")
    moved = replace(game, series=series)
    return because(f"{'First down! ' if spot >= game.series.line_to_gain else ''}{moved.situation}.", moved)


def _touchdown(game: PuckFootball) -> Ruling:
    scored = replace(_score(game, game.slider, downs.TOUCHDOWN_POINTS), phase=Phase.TRY)
    return because(f"Touchdown, {game.slider.title()}!", scored)


def _safety(game: PuckFootball) -> Ruling:
    scored = _score(game, game.defence, downs.SAFETY_POINTS)
    history = f"Safety: two points to {game.defence.title()}, and {game.slider.title()} must punt."
    return because(history, replace(scored, phase=Phase.FREE_KICK, series=first_down(downs.SAFETY_KICK_SPOT)))


def _punt(game: PuckFootball, reading: SlideReading) -> Ruling:
    yards = reading.punt if reading.result is SlideResult.RING else SHORTEST_PUNT_YARDS
    history = f"{game.slider.title()} punts {yards} yards"
    if game.series.spot + yards >= GOAL_LINE:
        return _take_over(game, downs.TOUCHBACK_SPOT, f"{history}, for a touchback.")
    return _change_hands(game, game.series.spot + yards, f"{history}.")


def _field_goal(game: PuckFootball, reading: SlideReading) -> Ruling:
    yards = field_goal_yards(game)
    if reading.result is SlideResult.RING and reading.field_goal >= yards:
        scored = _score(game, game.slider, downs.FIELD_GOAL_POINTS)
        return _take_over(scored, RESTART_SPOT, f"The {yards}-yard field goal is good!")
    why = f": that ring carries only {reading.field_goal}" if reading.result is SlideResult.RING else ""
    return _change_hands(game, game.series.spot, f"The {yards}-yard field goal is no good{why}.")


def _try(game: PuckFootball, reading: SlideReading) -> Ruling:
    if game.declared is Declaration.PAT:
        name, points, good = "extra point", downs.PAT_POINTS, reading.result is SlideResult.RING
    else:
        name, points, good = "two-point try", downs.CONVERSION_POINTS, reading in CONVERSIONS
    if good:
        return _take_over(_score(game, game.slider, points), RESTART_SPOT, f"The {name} is good.")
    if reading.loss_of_down:
        return _take_over(game, PERSONAL_FOUL_RESTART_SPOT, f"The {name} ends in a personal foul.")
    return _take_over(game, RESTART_SPOT, f"The {name} is no good.")


def _overtime(game: PuckFootball, reading: SlideReading) -> Ruling:
    if reading.scoring_hanger:
        won = replace(game, phase=Phase.OVER, winner=game.slider)
        return because(f"A hanger! {game.slider.title()} wins in overtime.", won)
    return because(f"No winning hanger. {game.defence.title()} slides next.", replace(game, slider=game.defence))


def _score(game: PuckFootball, team: str, points: int) -> PuckFootball:
    return replace(game, score=game.score.plus(team, points))


def _change_hands(game: PuckFootball, spot: int, history: str) -> Ruling:
    return _take_over(game, GOAL_LINE - spot, history)


def _take_over(game: PuckFootball, spot: int, history: str) -> Ruling:
    taken = replace(game, phase=Phase.SCRIMMAGE, slider=game.defence, series=first_down(spot))
    return Step(taken, (history, f"{taken.slider.title()}'s ball, {taken.situation}."))
