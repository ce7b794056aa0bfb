"""What a person must settle about a play. Each doubt offers the other events that the play may have been."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from common.doubt import CLOSE_SIGMAS
from rules.engine import Json
from tableref.games.mini_football.events import PlayReading
from vision.mini_football.observations import GOAL_LINE, CarryEnd, PlayEnding, PlayKind, PlayResult

SPOT_STEP_YARDS = 0.01
SURE_CHANCE = 0.95
ROUGH_YARDS, ROUGH_S = 0.2, 0.25
"""A call whose spot has this sigma, or whose touch was this long in doubt, is marked as close."""


@dataclass(frozen=True)
class PlayDoubt:
    text: str
    others: tuple[Json | None, ...] = ()


def roughly_known(reading: PlayReading) -> bool:
    """Whether the call should carry a mark even if nothing hangs on it."""
    ending = reading.play.ending
    if ending is None or reading.play.play == PlayKind.PLACE_KICK:
        return reading.play.inferred
    kind = (reading.event() or {}).get("kind")
    others = (other for other in reading.play.others if (reading.retold(other).event() or {}).get("kind") != kind)
    another_kind = sum(other.chance for other in others) > 1 - SURE_CHANCE
    another_yard = ending.end != CarryEnd.TOUCHDOWN and abs(ending.spot - round(ending.spot)) < ending.sigma
    rough = ending.sigma > ROUGH_YARDS or ending.doubt_s > ROUGH_S
    return another_kind or another_yard or rough or bool(reading.play.alternative)


def doubts(reading: PlayReading, to_gain: float | None, result: Callable[[Json | None], object]) -> Iterator[PlayDoubt]:
    """`result` says what an event would do to the game. Nobody need choose between two that do the same."""
    play, ending = reading.play, reading.play.ending
    event = reading.event()
    others = [(other.chance, reading.retold(other).event()) for other in play.others]
    differing = tuple(other for _, other in others if result(other) != result(event))
    if event is None:
        doubt = _unknown(reading)
        yield replace(doubt, others=(*doubt.others, *differing))
        return
    if play.chance + sum(chance for chance, other in others if result(other) == result(event)) < SURE_CHANCE:
        yield PlayDoubt("Who had the ball?", differing)
    if play.note:
        yield PlayDoubt(f"Check this call: {play.note}.")
    if play.catch and play.catch.text:
        yield _barred(reading, play.catch.text)
    if ending is None:
        return
    if play.play == PlayKind.PLACE_KICK:
        if play.result != PlayResult.BLOCKED:
            yield PlayDoubt(
                "A base touched the kicker or the holder. Had the ball gone by then?", _kick_results(reading)
            )
        return
    if ending.end == CarryEnd.STOPPED and not play.catch and not reading.fumbled:
        yield PlayDoubt("The board was stopped with the ball still live. Is he down there?")
    if reading.fumbled:
        yield PlayDoubt("A fumble. Who reached the ball first?", (reading.event(ending.carrier.team),))
    if play.alternative and result(reading.changed(ending=play.alternative).event()) != result(event):
        yield _close_touch(reading, ending, play.alternative)
    if ending.carrier.team == play.offence and to_gain is not None and to_gain < GOAL_LINE:
        yield from _close_spot(reading, ending, to_gain, "the line to gain")
    yield from _close_spot(reading, ending, 0, "his own goal line")


def _kick_results(reading: PlayReading) -> tuple[Json | None, ...]:
    return tuple(
        reading.changed(result=result).event() for result in (PlayResult.GOOD, PlayResult.MISSED, PlayResult.BLOCKED)
    )


def _unknown(reading: PlayReading) -> PlayDoubt:
    play, ending = reading.play, reading.play.ending
    if ending:
        last_seen = reading.changed(ending=replace(ending, end=CarryEnd.DOWN)).event()
        return PlayDoubt(
            f"The carrier was lost from view {ending.after_s:.1f} s into the play. Where was he down?", (last_seen,)
        )
    match play.play:
        case PlayKind.PLACE_KICK:
            return PlayDoubt("Was the kick good?", _kick_results(reading))
        case PlayKind.PASS:
            return PlayDoubt("What did the pass hit first?", (reading.changed(result=PlayResult.INCOMPLETE).event(),))
        case PlayKind.ONSIDE:
            recoveries = ({"t": play.began, "type": "onside", "recovered_by": team} for team in ("home", "away"))
            return PlayDoubt("Who reached the onside kick first?", tuple(recoveries))
        case PlayKind.RUN:
            return PlayDoubt("A play was run with no carrier named. Who had the ball?")
    return PlayDoubt(
        "A kick with no returner named. Who took it?", (reading.changed(result=PlayResult.TOUCHBACK).event(),)
    )


def _barred(reading: PlayReading, reason: str) -> PlayDoubt:
    if reading.play.play == PlayKind.PUNT:
        return PlayDoubt(f"The punt may not be returned: {reason}.", (reading.changed(ending=None).event(),))
    incomplete = reading.changed(play=PlayKind.PASS, result=PlayResult.INCOMPLETE).event()
    return PlayDoubt(f"The catch may not count: {reason}.", (incomplete,))


def _close_touch(reading: PlayReading, ending: PlayEnding, alternative: PlayEnding) -> PlayDoubt:
    first = min(ending, alternative, key=lambda it: it.after_s)
    what = "the bases were" if first.tackler else "his base and the line were"
    if first.end == CarryEnd.RECOVERED:
        what = "the ball and the nearer base were"
    text = f"Too close to call: {what} {max(first.gap_mm or 0, 0):.1f} mm apart, {first.after_s:.1f} s into the play."
    if first.tackler and first.gap_mm is None:
        text = f"A tackler was hidden near the carrier, {first.after_s:.1f} s into the play. Did their bases meet?"
    return PlayDoubt(text, (reading.changed(ending=alternative).event(),))


def _close_spot(reading: PlayReading, ending: PlayEnding, line: float, name: str) -> Iterator[PlayDoubt]:
    if abs(ending.spot - line) <= CLOSE_SIGMAS * ending.sigma:
        other = line + SPOT_STEP_YARDS * (-1 if ending.spot >= (line or SPOT_STEP_YARDS) else 1)
        text = f"Too close to call: the spot is {ending.spot:.2f} ± {ending.sigma:.2f}, and {name} is at {line:g}."
        yield PlayDoubt(text, (reading.changed(ending=replace(ending, spot=round(other, 2))).event(),))
