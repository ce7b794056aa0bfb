"""What a person must settle about a play. Each doubt offers the other events that the play may have been."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from common.doubt import CLOSE_SIGMAS
from rules.engine import Json
from tableref.games.mini_football.events import Reading
from vision.mini_football.observations import GOAL_LINE, End, Ending, PlayKind, Result

SPOT_STEP_YARDS = 0.01


@dataclass(frozen=True)
class Doubt:
    text: str
    others: tuple[Json | None, ...] = ()
    close: bool = False


def doubts(reading: Reading, to_gain: float | None) -> Iterator[Doubt]:
    play, ending = reading.play, reading.play.ending
    if reading.event() is None:
        yield _unknown(reading)
        return
    if play.note:
        yield Doubt(f"Check this call: {play.note}.")
    if play.catch and play.catch.text:
        yield _barred(reading, play.catch.text)
    if ending is None:
        return
    if play.play == PlayKind.PLACE_KICK:
        if play.result != Result.BLOCKED:
            yield Doubt("A base touched the kicker or the holder. Had the ball gone by then?", _kick_results(reading))
        return
    if ending.end == End.STOPPED and not play.catch and not reading.fumbled:
        yield Doubt("The board was stopped with the ball still live. Is he down there?")
    if reading.fumbled:
        yield Doubt("A fumble. Who reached the ball first?", (reading.event(ending.carrier.team),))
    if play.alternative:
        yield _close_touch(reading, ending, play.alternative)
    if ending.carrier.team == play.offence and to_gain is not None and to_gain < GOAL_LINE:
        yield from _close_spot(reading, ending, to_gain, "the line to gain")
    yield from _close_spot(reading, ending, 0, "his own goal line")


def _kick_results(reading: Reading) -> tuple[Json | None, ...]:
    return tuple(reading.changed(result=result).event() for result in (Result.GOOD, Result.MISSED, Result.BLOCKED))


def _unknown(reading: Reading) -> Doubt:
    play, ending = reading.play, reading.play.ending
    if ending:
        last_seen = reading.changed(ending=replace(ending, end=End.DOWN)).event()
        return Doubt(
            f"The carrier was lost from view {ending.after_s:.1f} s into the play. Where was he down?", (last_seen,)
        )
    match play.play:
        case PlayKind.PLACE_KICK:
            return Doubt("Was the kick good?", _kick_results(reading))
        case PlayKind.PASS:
            return Doubt("What did the pass hit first?", (reading.changed(result=Result.INCOMPLETE).event(),))
        case PlayKind.ONSIDE:
            recoveries = ({"t": play.began, "type": "onside", "recovered_by": team} for team in ("home", "away"))
            return Doubt("Who reached the onside kick first?", tuple(recoveries))
        case PlayKind.RUN:
            return Doubt("A play was run with no carrier named. Who had the ball?")
    return Doubt("A kick with no returner named. Who took it?", (reading.changed(result=Result.TOUCHBACK).event(),))


def _barred(reading: Reading, reason: str) -> Doubt:
    if reading.play.play == PlayKind.PUNT:
        return Doubt(f"The punt may not be returned: {reason}.", (reading.changed(ending=None).event(),))
    incomplete = reading.changed(play=PlayKind.PASS, result=Result.INCOMPLETE).event()
    return Doubt(f"The catch may not count: {reason}.", (incomplete,))


def _close_touch(reading: Reading, ending: Ending, alternative: Ending) -> Doubt:
    first = min(ending, alternative, key=lambda it: it.after_s)
    what = "the bases were" if first.tackler else "his base and the line were"
    if first.end == End.RECOVERED:
        what = "the ball and the nearer base were"
    text = f"Too close to call: {what} {max(first.gap_mm or 0, 0):.1f} mm apart, {first.after_s:.1f} s into the play."
    return Doubt(text, (reading.changed(ending=alternative).event(),), close=True)


def _close_spot(reading: Reading, ending: Ending, line: float, name: str) -> Iterator[Doubt]:
    if abs(ending.spot - line) <= CLOSE_SIGMAS * ending.sigma:
        other = line + SPOT_STEP_YARDS * (-1 if ending.spot >= (line or SPOT_STEP_YARDS) else 1)
        text = f"Too close to call: the spot is {ending.spot:.2f} ± {ending.sigma:.2f}, and {name} is at {line:g}."
        yield Doubt(text, (reading.changed(ending=replace(ending, spot=round(other, 2))).event(),), close=True)
