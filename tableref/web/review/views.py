"""A game under review, as JSON for the page."""

from collections.abc import Iterator
from dataclasses import asdict

from common.errors import InputError
from rules.engine import Json
from tableref.match.decisions import decisions
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry
from tableref.match.match import Outcome
from tableref.match.play_by_play import clock_time, name_of, score_line
from tableref.match.recordings import can_be_checked
from tableref.review.measuring import rerun_of
from tableref.review.review import Review
from tableref.web.views import alternatives, keypad_view, marks_view


def case_view(review: Review) -> Json:
    view = {"recording": _recording_view(review)}
    if not review.has_match:
        return view | {"title": "Video", "timeline": None}
    with review.match.lock:
        history = review.match.history
        return view | {
            "title": history.game.title,
            "score": _standing(history, history.state),
            "measurable": review.exhibits.can_measure,
            "calibrated": review.exhibits.table is not None,
            "timeline": list(_timeline(review, history)),
            "opening_keys": keypad_view(history.game, history.opening.state),
        }


def entry_view(review: Review, entry: Entry) -> Json:
    """What the reviewer can do about one entry."""
    history, seen = review.match.history, review.observation_of(entry)
    call = next((call for call in history.calls if call.entry is entry), None)
    before = history.position_before(entry).state
    rerun = rerun_of(review, seen) if seen else None
    return {
        "measured": seen and review.exhibits.exhibit(seen).detail,
        "history": [asdict(decision) for decision in decisions(history, entry)],
        "alternatives": alternatives(history.game, call) if call and not call.refused else [],
        "instead": keypad_view(history.game, before),
        "next": keypad_view(history.game, call.after if call else before),
        "rerun": rerun and {"t": rerun.from_t, "pointers": [asdict(pointer) for pointer in rerun.pointers]},
    }


def outcome_view(history: GameHistory, outcome: Outcome) -> Json:
    def row(call: Call) -> str:
        return f"{clock_time(call.t)} {name_of(history, call.entry, call.entry.body)}"

    return {
        "revision": str(history.revision),
        "before": _standing(history, outcome.before),
        "after": _standing(history, outcome.after),
        "counting": [row(call) for call in outcome.calls if not call.refused],
        "dropped": [row(call) + (f": {call.refused}" if call.refused else "") for call in outcome.dropped],
        "questions": [line.body["text"] for line in outcome.lines if line.body["type"] == "question"],
    }


def _standing(history: GameHistory, state: object) -> Json:
    board = history.game.scoreboard(state)
    return {"score": score_line(board, history.header.names), "headline": board.headline}


def _recording_view(review: Review) -> Json:
    try:
        stepper = review.stepper
    except InputError as error:
        return {"error": str(error), "can_point": review.has_match and can_be_checked(review.match.header.recording)}
    return {"name": stepper.source.path.name, "frames": len(stepper.times), "seconds": stepper.times[-1]}


def _timeline(review: Review, history: GameHistory) -> Iterator[Json]:
    calls, t = {call.entry: call for call in history.calls}, 0.0
    for entry in history.ledger.entries:
        call, own_t = calls.get(entry), entry.body.get("t")
        t = call.t if call else own_t if isinstance(own_t, int | float) else t
        if _is_listed(history, entry, call):
            seen = review.observation_of(entry)
            yield {
                "id": entry.id,
                "kind": "call" if entry.is_event else entry.type,
                "t": t,
                "video_t": review.video_time(entry, t),
                "text": name_of(history, entry, entry.body),
                "marks": _marks(entry, call),
                "reasons": [] if call is None else [call.refused] if call.refused else call.reasons,
                "warnings": seen.body.get("warnings", []) if seen else [],
                "observation": seen and seen.id,
                "choices": [] if entry.void else entry.choices,
                "score": call and score_line(history.game.scoreboard(call.after), history.header.names),
            }


def _is_listed(history: GameHistory, entry: Entry, call: Call | None) -> bool:
    """What people withdrew stays in sight. An observation is listed only if nothing else of it is."""
    if entry.type == "observation":
        derived = history.ledger.group(entry.id)[1:]
        return not entry.void and not any(_is_listed(history, other, None) for other in derived)
    if entry.type == "tick":
        return bool(call and call.reasons)
    return not entry.void or entry.corrected_by_person


def _marks(entry: Entry, call: Call | None) -> list[str]:
    if entry.type == "question":
        return ["settled" if entry.void else "question"]
    if call is None:
        return ["withdrawn"] if entry.is_event else []
    return marks_view(call)
