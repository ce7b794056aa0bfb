"""A live game as JSON, for the pages and for other programs."""

from collections.abc import Collection, Mapping
from itertools import islice

from rules.engine import Json
from tableref.live.live_game import LiveGame
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry
from tableref.match.play_by_play import name_of
from tableref.web.views import alternatives, doubt_view, keypad_view, marks_view, scoreboard_view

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
            "scoreboard": scoreboard_view(board, history.names),
            "rests_on": doubt_view(history, history.rests_on),
            "position": history.game.engine.view(history.state),
            "calls": calls_view(live_game, RECENT_CALLS),
            "questions": [question_view(live_game, entry) for entry in history.questions],
            "keypad": keypad_view(history.game, history.state),
            "kinds": kinds_view(kinds, live_game.choices.proposed),
            "replays": live_game.choices.model_dump(include={"auto_replay", "challenges"})
            | {"challenges_left": live_game.replays.challenges_left()},
        }


def kinds_view(kinds: Mapping[str, str], proposed: Collection[str]) -> list[Json]:
    return [{"type": kind, "label": label, "proposed": kind in proposed} for kind, label in kinds.items()]


def calls_view(live_game: LiveGame, limit: int | None = None) -> list[Json]:
    """Oldest first. The table's own timekeeping is a call only when time decides something."""
    calls = reversed(live_game.match.history.calls)
    shown = (call for call in calls if not call.entry.keeps_time or (call.entry.type == "tick" and call.reasons))
    return [call_view(live_game, call) for call in islice(shown, limit)][::-1]


def call_view(live_game: LiveGame, call: Call) -> Json:
    history, observation = live_game.match.history, call.entry.observation
    group = history.ledger.group(observation or "")
    seen = group[0].body if group else {}
    asked = any(entry.is_open_question for entry in group)
    return {
        "id": call.id,
        "t": call.t,
        "text": call_text(history, call),
        "reasons": [f"Not counted: {call.refused}"] if call.refused else list(call.reasons),
        "marks": marks_view(call),
        "measured": seen.get("text"),
        "warnings": [history.named(warning) for warning in seen.get("warnings", [])],
        "rests_on": doubt_view(history, [call.rests_on] if call.rests_on else []),
        "evidence": _evidence_url(live_game, observation),
        "alternatives": [] if asked or call.refused else alternatives(history.game, call),
        "event": call.event,
    }


def question_view(live_game: LiveGame, entry: Entry) -> Json:
    history = live_game.match.history
    return {
        "id": entry.id,
        "t": history.time_of(entry),
        "text": history.named(entry.text),
        "choices": [history.named(choice) for choice in entry.choices],
        "observation": entry.observation,
        "evidence": _evidence_url(live_game, entry.observation),
    }


def _evidence_url(live_game: LiveGame, observation: str | None) -> str | None:
    return (
        f"/api/evidence/{live_game.id}/{observation}.jpg"
        if observation and live_game.gallery.has(observation)
        else None
    )


def call_text(history: GameHistory, call: Call) -> str:
    return name_of(history, call.entry, call.entry.body)
