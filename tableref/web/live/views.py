"""A live game as JSON, for the pages and for other programs."""

from collections.abc import Collection, Mapping
from typing import Any

from rules.engine import Json
from tableref.games.descriptor import Game
from tableref.live.live_game import LiveGame
from tableref.match.history import Call
from tableref.match.ledger import Entry
from tableref.match.play_by_play import title
from tableref.web.views import alternatives, keypad_view, marks_view, scoreboard_view

RECENT_CALLS = 12


def state_view(live_game: LiveGame | None) -> Json:
    if live_game is None:
        return {"stage": "setup", "id": None}
    with live_game.match.lock:
        history, kinds = live_game.match.history, live_game.match.referee.calls if live_game.camera_loop else {}
        board = history.game.scoreboard(history.state)
        return {
            "stage": ("over" if board.over else "playing") if live_game.counts else "warm-up",
            "id": live_game.id,
            "revision": live_game.presses.revision,
            "game": history.header.game,
            "title": history.game.title,
            "counts": live_game.counts,
            "waiting": live_game.timekeeper.waiting,
            "scoreboard": scoreboard_view(board, history.header.names),
            "position": history.game.engine.view(history.state),
            "calls": calls_view(live_game, RECENT_CALLS),
            "questions": [_question_view(live_game, entry) for entry in history.questions],
            "keypad": keypad_view(history.game, history.state),
            "kinds": kinds_view(kinds, live_game.choices.proposed),
        }


def kinds_view(kinds: Mapping[str, str], proposed: Collection[str]) -> list[Json]:
    return [{"type": kind, "label": label, "proposed": kind in proposed} for kind, label in kinds.items()]


def calls_view(live_game: LiveGame, limit: int = 0) -> list[Json]:
    """Oldest first. Time passing is a call only when it decides something."""
    shown = [call for call in live_game.match.history.calls if call.entry.type != "tick" or call.reasons]
    return [call_view(live_game, call) for call in shown[-limit:]]


def call_view(live_game: LiveGame, call: Call) -> Json:
    history, observation = live_game.match.history, call.entry.observation
    group = history.ledger.group(observation or "")
    seen = group[0].body if group else {}
    asked = any(entry.type == "question" and not entry.void for entry in group)
    return {
        "id": call.id,
        "t": call.t,
        "text": call_text(history.game, call),
        "reasons": [f"Not counted: {call.refused}"] if call.refused else list(call.reasons),
        "marks": marks_view(call),
        "measured": seen.get("text"),
        "warnings": seen.get("warnings", []),
        "evidence": _evidence_url(live_game, observation),
        "alternatives": [] if asked or call.refused else alternatives(history.game, call),
        "event": call.event,
    }


def _question_view(live_game: LiveGame, entry: Entry) -> Json:
    return {
        "id": entry.id,
        "text": entry.text,
        "choices": entry.choices,
        "evidence": _evidence_url(live_game, entry.observation),
    }


def _evidence_url(live_game: LiveGame, observation: str | None) -> str | None:
    return (
        f"/api/evidence/{live_game.id}/{observation}.jpg"
        if observation and live_game.gallery.has(observation)
        else None
    )


def call_text(game: Game[Any], call: Call) -> str:
    return title(game, call.entry.body, call.entry.by_machine)
