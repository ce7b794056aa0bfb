"""A game in words: each call with its reasons, and the score."""

from collections.abc import Iterator, Sequence
from typing import Any

from common.text import isolated, printable
from rules.engine import Json
from tableref.games.descriptor import Game, Scoreboard
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry

INDENT = " " * 8


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}"


def score_line(board: Scoreboard, names: dict[str, str]) -> str:
    return ", ".join(f"{isolated(names.get(side.key, '')) or side.label} {side.score}" for side in board.sides)


def title(game: Game[Any], event: Json, by_machine: bool = False) -> str:
    if event.get("type") == "adjust":
        return "Position as seen" if by_machine else "Set by hand"
    return "Time" if event.get("type") == "tick" else game.describe(event)


def name_of(history: GameHistory, entry: Entry, body: Json) -> str:
    """Any entry in a few words, with `body` as one of its versions."""
    if entry.type == "question":
        return history.named(entry.text)
    if entry.type == "observation":
        return f"{printable(str(body.get('kind', 'something'))).replace('-', ' ').capitalize()}, not counted"
    try:
        return title(history.game, body, entry.by_machine)
    except (KeyError, TypeError, ValueError, AttributeError):  # An event that the rules refused may lack any field.
        return printable(str(body.get("type"))).capitalize()


def marks(call: Call) -> list[str]:
    """What a reader should know about how far to trust a call."""
    entry = call.entry
    flags = {"assumed": entry.body.get("assumed"), "close": entry.body.get("close")}
    flags |= {"provisional": call.rests_on, "reread": entry.reread}
    flags |= {"upheld": entry.upheld, "corrected": entry.corrected_by_person and not entry.upheld}
    return [word for word, applies in flags.items() if applies]


def caveat(history: GameHistory, questions: Sequence[Entry]) -> str:
    """`the open question at 1:23`, or nothing."""
    if len(questions) > 1:
        return f"{len(questions)} open questions, the first at {clock_time(history.time_of(questions[0]))}"
    return f"the open question at {clock_time(history.time_of(questions[0]))}" if questions else ""


def no_longer_counts(history: GameHistory, entry: Entry) -> bool:
    """Whether this was a call until a correction of something else made its observation no play."""
    if not (entry.void and entry.reread):
        return False
    events = [other for other in history.ledger.group(entry.observation or "") if other.is_event]
    return all(other.void for other in events) and entry is events[-1] if events else False


def moments_to_review(history: GameHistory) -> Iterator[Entry]:
    """Open questions, and calls that are close, refused or read again. One for each thing that the camera saw."""
    asked, listed = {question.observation for question in history.questions}, set[str]()
    for entry in history.ledger.entries:
        if entry.is_open_question:
            yield entry
        elif (call := history.call_of(entry)) and not entry.keeps_time:
            unsure = entry.body.get("close") and not entry.corrected_by_person and entry.by_machine
            source = entry.observation or entry.id
            if (unsure or entry.reread or call.refused) and source not in asked and source not in listed:
                listed.add(source)
                yield entry


def effective_lines(history: GameHistory) -> Iterator[Json]:
    """The header without its bulky table, then the effective events. Together they are a valid log."""
    yield {key: value for key, value in history.header.to_json().items() if key != "table"}
    yield from (call.event for call in history.calls)


def play_by_play(history: GameHistory) -> Iterator[str]:
    yield history.game.title
    for entry in history.ledger.entries:
        if call := history.call_of(entry):
            yield from _call_rows(history, call)
        elif no_longer_counts(history, entry):
            yield _row(entry.t, f"No longer counts: {name_of(history, entry, entry.body)} [reread]")
        elif entry.is_open_question:
            yield _row(entry.t, f"Question: {history.named(entry.text)}")
            yield from [INDENT + " / ".join(map(history.named, entry.choices))] if entry.choices else []
        elif not entry.void and isinstance(warnings := entry.body.get("warnings"), list):
            yield from (_row(entry.t, f"Warning: {history.named(warning)}") for warning in warnings)
    board = history.game.scoreboard(history.state)
    yield f"{score_line(board, history.names)}. {board.headline}"
    if history.rests_on:
        yield f"This rests on {caveat(history, history.rests_on)}."
    if rows := list(review_rows(history)):
        yield "To look at, with `tableref review`:"
        yield from rows


def review_rows(history: GameHistory) -> Iterator[str]:
    for entry in moments_to_review(history):
        call = history.call_of(entry)
        why = "question" if call is None else "not counted" if call.refused else "reread" if entry.reread else "close"
        yield _row(history.time_of(entry), f"{name_of(history, entry, entry.body)} [{why}]")


def _call_rows(history: GameHistory, call: Call) -> Iterator[str]:
    if call.refused:
        yield _row(call.t, f"Not counted ({printable(call.entry.type)}): {call.refused}")
    elif call.entry.type == "tick":
        yield from (_row(call.t, reason) for reason in call.reasons)
    else:
        notes = {"provisional": f"provisional: see {clock_time(history.time_of(call.rests_on or call.entry))}"}
        text = title(history.game, call.entry.body, call.entry.by_machine)
        yield _row(call.t, text + "".join(f" [{notes.get(mark, mark)}]" for mark in marks(call)))
        yield from (INDENT + reason for reason in call.reasons)


def _row(t: float | None, text: str) -> str:
    return f"{'' if t is None else clock_time(t):>6}  {text}"
