"""A correction's effect in words: the score before and after, and each call that reads differently."""

from dataclasses import dataclass
from typing import Any

from tableref.match.history import Call, GameHistory
from tableref.match.outcome import Outcome
from tableref.match.play_by_play import name_of, score_line

LISTED_CHANGES = 30


@dataclass(frozen=True)
class ScoreSummary:
    score: str
    headline: str


@dataclass(frozen=True)
class CallChange:
    id: str
    t: float
    was: str | None
    """None for a call that is new."""
    now: str | None
    """None for one that no longer counts."""
    reason: str
    reread: bool


@dataclass(frozen=True)
class Preview:
    before: ScoreSummary
    after: ScoreSummary
    changes: tuple[CallChange, ...]
    unlisted: int
    """How many more there are, later in the game."""
    questions: tuple[str, ...]
    """Those that will be asked."""


def standing(history: GameHistory, state: Any) -> ScoreSummary:
    board = history.game.scoreboard(state)
    return ScoreSummary(score_line(board, history.names), board.headline)


def preview(history: GameHistory, outcome: Outcome) -> Preview:
    def words(call: Call) -> str:
        return name_of(history, call.entry, call.entry.body)

    changes = [CallChange(call.id, call.t, words(call), None, call.refused or "", False) for call in outcome.dropped]
    changes += [
        CallChange(now.id, now.t, words(was) if was else None, words(now), " ".join(now.reasons), now.entry.reread)
        for was, now in outcome.changes
    ]
    changes.sort(key=lambda change: change.t)
    return Preview(
        standing(history, outcome.before),
        standing(history, outcome.after),
        tuple(changes[:LISTED_CHANGES]),
        len(changes[LISTED_CHANGES:]),
        tuple(history.named(line.body["text"]) for line in outcome.lines if line.body["type"] == "question"),
    )
