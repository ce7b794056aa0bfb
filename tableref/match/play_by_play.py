"""A game in words: each call with its reasons, and the score."""

from collections.abc import Iterator
from typing import Any

from rules.engine import Json
from tableref.games.descriptor import Game, Scoreboard
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry

INDENT = " " * 8


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}"


def score_line(board: Scoreboard, names: dict[str, str]) -> str:
    return ", ".join(f"{names.get(side.key, side.label)} {side.score}" for side in board.sides)


def title(game: Game[Any], event: Json, by_machine: bool = False) -> str:
    if event.get("type") == "adjust":
        return "Position as seen" if by_machine else "Set by hand"
    return "Time" if event.get("type") == "tick" else game.describe(event)


def marks(call: Call) -> list[str]:
    """What a reader should know about how far to trust a call."""
    entry = call.entry
    flags = {"assumed": entry.body.get("assumed"), "close": entry.body.get("close")}
    flags |= {"upheld": entry.upheld, "corrected": entry.corrected_by_person and not entry.upheld}
    return [word for word, applies in flags.items() if applies]


def effective_lines(history: GameHistory) -> Iterator[Json]:
    """The header without its bulky table, then the effective events. Together they are a valid log."""
    yield {key: value for key, value in history.header.to_json().items() if key != "table"}
    yield from (call.event for call in history.calls)


def play_by_play(history: GameHistory) -> Iterator[str]:
    calls = {call.entry: call for call in history.calls}
    yield history.game.title
    for entry in history.ledger.standing():
        if entry in calls:
            yield from _call_rows(history, calls[entry])
        elif entry.type == "question":
            yield from _question_rows(entry)
        elif isinstance(warnings := entry.body.get("warnings"), list):
            yield from (_row(entry.body.get("t"), f"Warning: {warning}") for warning in warnings)
    board = history.game.scoreboard(history.state)
    yield f"{score_line(board, history.header.names)}. {board.headline}"
    if history.questions:
        yield f"Open questions: {len(history.questions)}. Answer them with `tableref review`."


def _call_rows(history: GameHistory, call: Call) -> Iterator[str]:
    if call.refused:
        yield _row(call.t, f"Not counted ({call.entry.type}): {call.refused}")
    elif call.entry.type == "tick":
        yield from (_row(call.t, reason) for reason in call.reasons)
    else:
        yield _row(
            call.t,
            title(history.game, call.entry.body, call.entry.by_machine) + "".join(f" [{mark}]" for mark in marks(call)),
        )
        yield from (INDENT + reason for reason in call.reasons)


def _question_rows(question: Entry) -> Iterator[str]:
    yield _row(question.body.get("t"), f"Question: {question.text}")
    if question.choices:
        yield INDENT + " / ".join(question.choices)


def _row(t: object, text: str) -> str:
    return f"{clock_time(t) if isinstance(t, int | float) else '':>6}  {text}"
