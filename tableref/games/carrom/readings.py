"""The ways in which an observation can be read, and asking about those that the rules tell apart."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from rules.carrom import ENGINE, Carrom
from rules.engine import Json, RuleError
from tableref.games.referee import Choice, Question, Verdict

Events = tuple[Json, ...]


@dataclass(frozen=True)
class StrikeReading:
    label: str
    events: Events = ()
    doubt: str = ""
    """Why it has to be considered."""


def adjust(**changes: object) -> Json:
    return {"type": "adjust", "set": changes}


def after(game: Carrom, events: Events) -> Carrom:
    for event in events:
        game = (ENGINE.adjust(game, event["set"]) if event["type"] == "adjust" else ENGINE.apply(game, event)).state
    return game


def verdict(
    game: Carrom, likeliest: StrikeReading, others: Iterable[StrikeReading], warnings: tuple[str, ...] = ()
) -> Verdict:
    """The likeliest stands. If another would leave the match otherwise, it is marked, and the players are asked."""
    rivals, outcome = [], _outcome(game, likeliest.events)
    for other in others:
        if _outcome(game, other.events) not in (outcome, None):
            rivals.append(other)
    if not rivals:
        return Verdict(likeliest.events, None, warnings)
    readings = {reading.label: reading for reading in (likeliest, *rivals)}.values()
    text = " ".join(dict.fromkeys(reading.doubt for reading in readings if reading.doubt))
    question = Question(f"{text} Which is right?", tuple(map(_choice, readings)))
    return Verdict(tuple(event | {"close": True} for event in likeliest.events), question, warnings)


def _choice(reading: StrikeReading) -> Choice:
    """What a person has chosen is no longer close."""
    return Choice(reading.label, tuple({k: v for k, v in event.items() if k != "close"} for event in reading.events))


def _outcome(game: Carrom, events: Events) -> Json | None:
    """None if the rules refuse them."""
    with suppress(RuleError):
        return after(game, events).view() | {"last_fouls": None}
    return None
