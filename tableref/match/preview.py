"""A correction's effect in words: the score before and after, and each call that reads differently."""

from dataclasses import dataclass
from typing import Any

from tableref.match.history import Call, GameHistory
from tableref.match.outcome import Outcome
from tableref.match.play_by_play import name_of, score_line

LISTED_CHANGES = 30


@dataclass(frozen=True)
class Standing:
    score: str
    headline: str


@dataclass(frozen=True)
class Change:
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
    before: Standing
    after: Standing
    changes: tuple[Change, ...]
    unlisted: int
    """How many more there are, later in the game."""
    questions: tuple[str, ...]
    """Those that will be asked."""


def standing(history: GameHistory, state: Any) -> Standing:
    board = history.game.scoreboard(state)
    return Standing(score_line(board, history.names), board.headline)


def preview(history: GameHistory, outcome: Outcome) -> Preview:
    def words(call: Call) -> str:
        return name_of(history, call.entry, call.entry.body)

    changes = [Change(call.id, call.t, words(call), None, call.refused or "", False) for call in outcome.dropped]
    changes += [
        Change(now.id, now.t, words(was) if was else None, words(now), " ".join(now.reasons), now.entry.reread)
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
