"""What the Python API returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from rules.engine import Json
from tableref.match.history import Call, GameHistory
from tableref.match.play_by_play import name_of, play_by_play


class MomentRuling(TypedDict):
    """A line of `call --json`."""

    file: str
    objects: list[Json]
    call: Json | None
    warnings: list[str]
    t: NotRequired[float]
    frame: NotRequired[int]


@dataclass(frozen=True)
class CallRecord:
    """One effective event, and what the rules made of it."""

    id: str
    t: float
    type: str
    title: str
    reasons: tuple[str, ...]
    close: bool
    """Too close to be sure of, or resting on an open question."""
    refused: str | None
    """Why the rules skipped it."""
    score: Mapping[str, int]
    """By side, after it."""
    event: Json


@dataclass(frozen=True)
class QuestionRecord:
    id: str
    t: float
    text: str
    choices: tuple[str, ...]
    """The likeliest first."""


@dataclass(frozen=True)
class GameRecord:
    """One game, after any corrections."""

    game: str
    state: Json
    """As `replay --json` prints it."""
    events: tuple[Json, ...]
    questions: tuple[Json, ...]
    """The log's lines for those that nobody has answered."""
    play_by_play: tuple[str, ...]
    warnings: tuple[str, ...]
    calls: tuple[CallRecord, ...] = ()
    open_questions: tuple[QuestionRecord, ...] = ()
    score: Mapping[str, int] = field(default_factory=dict)
    winner: str | None = None
    """A side, or `tie`. None until the game is over."""
    provisional: bool = False
    """Whether the answer to an open question could change the score."""


def game_record(history: GameHistory, warnings: tuple[str, ...]) -> GameRecord:
    calls = tuple(_call_record(history, call) for call in history.calls)
    return GameRecord(
        history.game.name,
        history.game.engine.view(history.state),
        tuple(call.event for call in calls),
        tuple(entry.body for entry in history.questions),
        tuple(play_by_play(history)),
        warnings,
        calls,
        tuple(
            QuestionRecord(
                each.id, history.time_of(each), history.named(each.text), tuple(map(history.named, each.choices))
            )
            for each in history.questions
        ),
        _score(history, history.state),
        history.game.scoreboard(history.state).winner,
        bool(history.rests_on),
    )


def _call_record(history: GameHistory, call: Call) -> CallRecord:
    event, title, score = call.event, name_of(history, call.entry, call.entry.body), _score(history, call.after)
    return CallRecord(
        call.id, call.t, call.entry.type, title, call.reasons, bool(event.get("close")), call.refused, score, event
    )


def _score(history: GameHistory, state: object) -> dict[str, int]:
    return {side.key: side.score for side in history.game.scoreboard(state).sides}
