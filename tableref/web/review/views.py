"""A game under review, as JSON for the page."""

from collections.abc import Iterator
from dataclasses import asdict

from common.errors import InputError
from rules.engine import Json
from tableref.match.decisions import decisions
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry
from tableref.match.match import Outcome
from tableref.match.play_by_play import clock_time, moments_to_review, name_of, no_longer_counts, score_line
from tableref.match.preview import preview, standing
from tableref.match.recordings import can_be_checked
from tableref.review.measuring import rerun_of
from tableref.review.review import Review
from tableref.web.views import alternatives, doubt_view, keypad_view, marks_view


def case_view(review: Review) -> Json:
    view = {"recording": _recording_view(review)}
    if not review.has_match:
        return view | {"title": "Video", "timeline": None}
    with review.match.lock:
        history = review.match.history
        return view | {
            "title": history.game.title,
            "revision": str(history.revision),
            "score": asdict(standing(history, history.state)),
            "rests_on": doubt_view(history, history.rests_on),
            "moments": [entry.id for entry in moments_to_review(history)],
            "measurable": review.exhibits.can_measure,
            "calibrated": review.exhibits.table is not None,
            "timeline": list(_timeline(review, history)),
            "opening_keys": keypad_view(history.game, history.opening.state),
        }


def entry_view(review: Review, entry: Entry) -> Json:
    """What the reviewer can do about one entry."""
    history, seen = review.match.history, review.observation_of(entry)
    call = history.call_of(entry)
    before = history.position_before(entry).state
    rerun = rerun_of(review, seen) if seen and review.holds(seen) else None
    return {
        "measured": seen and review.exhibits.exhibit(seen).detail,
        "recorded": bool(seen and review.holds(seen)),
        "pictured": bool(seen and (review.holds(seen) or review.still(seen))),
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
        **asdict(preview(history, outcome)),
        "revision": str(history.revision),
        "counting": [row(call) for call in outcome.calls if not call.refused],
        "dropped": [row(call) + (f": {call.refused}" if call.refused else "") for call in outcome.dropped],
    }


def _recording_view(review: Review) -> Json:
    try:
        stepper = review.stepper
    except InputError as error:
        return {"error": str(error), "can_point": review.has_match and can_be_checked(review.match.header.recording)}
    return {"name": stepper.source.path.name, "frames": len(stepper.times), "seconds": stepper.times[-1]}


def _timeline(review: Review, history: GameHistory) -> Iterator[Json]:
    for entry in history.ledger.entries:
        call, t = history.call_of(entry), history.time_of(entry)
        if _is_listed(history, entry, call):
            seen = review.observation_of(entry)
            yield {
                "id": entry.id,
                "kind": "call" if entry.is_event else entry.type,
                "t": t,
                "video_t": float(seen.body["frame_t"]) if seen else history.video_time(t, entry),
                "text": name_of(history, entry, entry.body),
                "marks": _marks(entry, call),
                "reasons": [] if call is None else [call.refused] if call.refused else call.reasons,
                "warnings": [history.named(warning) for warning in seen.body.get("warnings", [])] if seen else [],
                "observation": seen and seen.id,
                "choices": [] if entry.void else [history.named(choice) for choice in entry.choices],
                "rests_on": doubt_view(history, [call.rests_on] if call and call.rests_on else []),
                "score": call and score_line(history.game.scoreboard(call.after), history.names),
            }


def _is_listed(history: GameHistory, entry: Entry, call: Call | None) -> bool:
    """What people withdrew stays in sight. An observation is listed only if nothing else of it is."""
    if entry.type == "observation":
        derived = history.ledger.group(entry.id)[1:]
        return not entry.void and not any(_is_listed(history, other, None) for other in derived)
    if entry.type == "tick":
        return bool(call and call.reasons)
    return not entry.void or entry.corrected_by_person or no_longer_counts(history, entry)


def _marks(entry: Entry, call: Call | None) -> list[str]:
    if entry.type == "question":
        return ["settled" if entry.void else "question"]
    if call is None:
        return ["withdrawn", *["reread"] * entry.reread] if entry.is_event else []
    return marks_view(call)
