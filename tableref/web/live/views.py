"""A live game as JSON, for the pages and for other programs."""

from collections.abc import Collection, Mapping
from typing import Any

from rules.engine import Json
from tableref.games.descriptor import Game
from tableref.live.sitting import Sitting
from tableref.match.ledger import Entry
from tableref.match.story import Call
from tableref.play_by_play import title
from tableref.web.views import alternatives, keypad_view, marks_view, scoreboard_view

RECENT_CALLS = 12


def state_view(sitting: Sitting | None) -> Json:
    if sitting is None:
        return {"stage": "setup", "id": None}
    with sitting.match.lock:
        story, kinds = sitting.match.story, sitting.match.referee.calls if sitting.lookout else {}
        board = story.game.scoreboard(story.state)
        return {
            "stage": ("over" if board.over else "playing") if sitting.counts else "warm-up",
            "id": sitting.id,
            "revision": sitting.presses.revision,
            "game": story.header.game,
            "title": story.game.title,
            "counts": sitting.counts,
            "waiting": sitting.timekeeper.waiting,
            "scoreboard": scoreboard_view(board, story.header.names),
            "position": story.game.engine.view(story.state),
            "calls": calls_view(sitting, RECENT_CALLS),
            "questions": [_question_view(sitting, entry) for entry in story.questions],
            "keypad": keypad_view(story.game, story.state),
            "kinds": kinds_view(kinds, sitting.choices.proposed),
        }


def kinds_view(kinds: Mapping[str, str], proposed: Collection[str]) -> list[Json]:
    return [{"type": kind, "label": label, "proposed": kind in proposed} for kind, label in kinds.items()]


def calls_view(sitting: Sitting, limit: int = 0) -> list[Json]:
    """Oldest first. Time passing is a call only when it decides something."""
    shown = [call for call in sitting.match.story.calls if call.entry.type != "tick" or call.reasons]
    return [call_view(sitting, call) for call in shown[-limit:]]


def call_view(sitting: Sitting, call: Call) -> Json:
    story, observation = sitting.match.story, call.entry.observation
    group = story.ledger.group(observation or "")
    seen = group[0].body if group else {}
    asked = any(entry.type == "question" and not entry.void for entry in group)
    return {
        "id": call.id,
        "t": call.t,
        "text": call_text(story.game, call),
        "reasons": [f"Not counted: {call.refused}"] if call.refused else list(call.reasons),
        "marks": marks_view(call),
        "measured": seen.get("text"),
        "warnings": seen.get("warnings", []),
        "evidence": _evidence_url(sitting, observation),
        "alternatives": [] if asked or call.refused else alternatives(story.game, call),
        "event": call.event,
    }


def _question_view(sitting: Sitting, entry: Entry) -> Json:
    return {
        "id": entry.id,
        "text": entry.text,
        "choices": entry.choices,
        "evidence": _evidence_url(sitting, entry.observation),
    }


def _evidence_url(sitting: Sitting, observation: str | None) -> str | None:
    return f"/api/evidence/{sitting.id}/{observation}.jpg" if observation and sitting.gallery.has(observation) else None


def call_text(game: Game[Any], call: Call) -> str:
    return title(game, call.entry.body, call.entry.by_machine)
