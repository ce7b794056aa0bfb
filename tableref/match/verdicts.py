"""Between observations and log lines: writing one down, reading it back, and ruling on it."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from rules.engine import Json, RuleError
from tableref.games.referee import Choice, Question, Referee, Verdict
from tableref.games.registry import load_game
from tableref.match.ledger import Entry
from tableref.match.lines import LogError, as_read
from tableref.match.position import Position
from vision.observation import Observation

if TYPE_CHECKING:
    from pydantic import TypeAdapter

TIME_DIGITS = 3
OWN_KEYS = ("t", "began", "frame", "frame_t")


@dataclass(frozen=True)
class Ruling:
    """A verdict as log lines, still without their ids."""

    events: list[Json]
    question: Json | None
    warnings: tuple[str, ...]


def on_game_clock(observation: Observation, offset_s: float) -> Observation:
    t, began = (round(float(time) - offset_s, TIME_DIGITS) for time in (observation.t, observation.began))
    return replace(observation, t=t, began=began)


def observation_body(observation: Observation) -> Json:
    seen = asdict(observation)
    return {"type": "observation", "kind": observation.kind, **{key: seen.pop(key) for key in OWN_KEYS}, "seen": seen}


def read_observation(entry: Entry, referee: Referee[Any]) -> Observation:
    """A logged observation, with `t` and `began` on the game's clock."""
    try:
        fields = entry.body["seen"] | {key: entry.body[key] for key in OWN_KEYS}
        kind: type = {kind.kind: kind for kind in referee.observations}[entry.body["kind"]]
        return _reader(kind).validate_python(fields)
    except (KeyError, TypeError, ValueError):
        raise LogError(f"line {entry.first.number}: this observation is not one that the camera writes") from None


def rule(
    game: str,
    referee: Referee[Any],
    at: Position,
    observation: Observation,
    proposed: Collection[str] = (),
    doubt: str = "",
) -> Ruling:
    """What an observation comes to at this point of the game. Before the clock starts, nothing counts.

    A verdict with an event whose type is in `proposed` becomes a question. `doubt` says why its events are all close.
    """
    if observation.t < 0:
        return Ruling([], None, ())
    verdict = referee.judge(at.at(observation.began).state, observation)
    if doubt and (verdict.events or verdict.question):
        events = tuple(event | {"close": True} for event in verdict.events)
        verdict = replace(verdict, events=events, warnings=(*verdict.warnings, doubt))
    if any(event["type"] in proposed for event in verdict.events):
        verdict = _only_proposed(game, verdict)
    question = None
    if verdict.question:
        choices = [
            {"label": choice.label, "events": _timed(choice.events, at, observation)}
            for choice in verdict.question.choices
        ]
        question = {"type": "question", "t": observation.t, "text": verdict.question.text, "choices": choices}
    return Ruling(_flag_refused(_timed(verdict.events, at, observation), at), question, verdict.warnings)


def _flag_refused(events: list[Json], at: Position) -> list[Json]:
    """The events with `refused` on any that the rules will not take."""
    flagged = []
    for event in events:
        try:
            at = at.step(event)[0]
            flagged.append(event)
        except RuleError as error:
            flagged.append(event | {"refused": str(error)})
    return flagged


def _timed(events: tuple[Json, ...], at: Position, observation: Observation) -> list[Json]:
    """Each event with its time and its frame. A key pressed while the camera was measuring may have moved time on."""
    timed, t = [], at.t
    for event in events:
        t = max(t, event.get("t", observation.t))
        timed.append(as_read({"t": t} | event | {"t": t, "frame": observation.frame, "frame_t": observation.frame_t}))
    return timed


def _only_proposed(game: str, verdict: Verdict) -> Verdict:
    if verdict.question:
        return replace(verdict, events=())
    text = f"The camera saw: {load_game(game).describe(verdict.events[-1])}. Does it count?"
    return Verdict((), Question(text, (Choice("It counts", verdict.events), Choice("No play"))), verdict.warnings)


@cache
def _reader(kind: type[Observation]) -> "TypeAdapter[Observation]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
