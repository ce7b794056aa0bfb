"""A game's scoreboard and keys as JSON, for the live pages and for review."""

from collections.abc import Sequence
from typing import Any

from common.shapes import Exhibit
from common.text import printable
from rules.engine import Json
from tableref.games.descriptor import Game, Scoreboard
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry
from tableref.match.play_by_play import caveat, marks


def scoreboard_view(board: Scoreboard, names: dict[str, str]) -> Json:
    """Without its clocks, which belong to the status."""
    sides = [vars(side) | {"name": printable(names.get(side.key, "")) or side.label} for side in board.sides]
    shown = {key: value for key, value in vars(board).items() if key != "clocks"}
    return shown | {"sides": sides, "field": [dict(vars(mark)) for mark in board.field]}


def keypad_view(game: Game[Any], state: Any) -> list[Json]:
    return [vars(key) | {"inputs": [dict(vars(it)) for it in key.inputs]} for key in game.actions(state)]


def alternatives(game: Game[Any], call: Call) -> list[Json]:
    """What one tap can make of a close call, or of something that was only assumed."""
    event = call.entry.body
    if isinstance(other := event.get("alternative"), dict):
        readings = [
            {key: value for key, value in event.items() if key != "alternative"},
            {"type": event["type"]} | other,
        ]
        return [{"label": game.describe(reading), "event": reading} for reading in readings]
    if not event.get("assumed"):
        return []
    keys = (key for key in game.actions(call.before) if key.event["type"] == event["type"] and not key.inputs)
    others = (key for key in keys if any(event.get(name) != value for name, value in key.event.items()))
    return [{"label": key.label, "event": key.event} for key in others]


def marks_view(call: Call) -> list[str]:
    return marks(call) + ["refused"] * bool(call.refused)


def doubt_view(history: GameHistory, questions: Sequence[Entry]) -> Json | None:
    """The open questions that a call or the score rests on."""
    if not questions:
        return None
    return {"question": questions[0].id, "text": caveat(history, questions), "asks": history.named(questions[0].text)}


def verdict_view(exhibit: Exhibit) -> Json:
    return {"title": exhibit.title, "detail": exhibit.detail, "close": exhibit.close}
