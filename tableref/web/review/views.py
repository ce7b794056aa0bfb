"""A game under review, as JSON for the page."""

from collections.abc import Iterator
from dataclasses import asdict

from calibration.errors import InputError
from rules.engine import Json
from tableref.match.ledger import Entry
from tableref.match.match import Outcome
from tableref.match.story import Call, Story
from tableref.play_by_play import clock_time, score_line
from tableref.recordings import can_be_checked
from tableref.review.case import Case
from tableref.review.history import history, name_of
from tableref.review.measuring import rerun_of
from tableref.web.views import alternatives, keypad_view, marks_view


def case_view(case: Case) -> Json:
    view = {"recording": _recording_view(case)}
    if not case.has_match:
        return view | {"title": "Video", "timeline": None}
    with case.match.lock:
        story = case.match.story
        return view | {
            "title": story.game.title,
            "score": _standing(story, story.state),
            "measurable": case.exhibits.can_measure,
            "calibrated": case.exhibits.table is not None,
            "timeline": list(_timeline(case, story)),
            "opening_keys": keypad_view(story.game, story.opening.state),
        }


def entry_view(case: Case, entry: Entry) -> Json:
    """What the reviewer can do about one entry."""
    story, seen = case.match.story, case.observation_of(entry)
    call = next((call for call in story.calls if call.entry is entry), None)
    before = story.position_before(entry).state
    rerun = rerun_of(case, seen) if seen else None
    return {
        "measured": seen and case.exhibits.exhibit(seen).detail,
        "history": [asdict(decision) for decision in history(story, entry)],
        "alternatives": alternatives(story.game, call) if call and not call.refused else [],
        "instead": keypad_view(story.game, before),
        "next": keypad_view(story.game, call.after if call else before),
        "rerun": rerun and {"t": rerun.from_t, "pointers": [asdict(pointer) for pointer in rerun.pointers]},
    }


def outcome_view(story: Story, outcome: Outcome) -> Json:
    def row(call: Call) -> str:
        return f"{clock_time(call.t)} {name_of(story, call.entry, call.entry.body)}"

    return {
        "revision": str(story.revision),
        "before": _standing(story, outcome.before),
        "after": _standing(story, outcome.after),
        "counting": [row(call) for call in outcome.calls if not call.refused],
        "dropped": [row(call) + (f": {call.refused}" if call.refused else "") for call in outcome.dropped],
        "questions": [line.body["text"] for line in outcome.lines if line.body["type"] == "question"],
    }


def _standing(story: Story, state: object) -> Json:
    board = story.game.scoreboard(state)
    return {"score": score_line(board, story.header.names), "headline": board.headline}


def _recording_view(case: Case) -> Json:
    try:
        stepper = case.stepper
    except InputError as error:
        return {"error": str(error), "can_point": case.has_match and can_be_checked(case.match.header.recording)}
    return {"name": stepper.source.path.name, "frames": len(stepper.times), "seconds": stepper.times[-1]}


def _timeline(case: Case, story: Story) -> Iterator[Json]:
    calls, t = {call.entry: call for call in story.calls}, 0.0
    for entry in story.ledger.entries:
        call, own_t = calls.get(entry), entry.body.get("t")
        t = call.t if call else own_t if isinstance(own_t, int | float) else t
        if _is_listed(story, entry, call):
            seen = case.observation_of(entry)
            yield {
                "id": entry.id,
                "kind": "call" if entry.is_event else entry.type,
                "t": t,
                "video_t": case.video_time(entry, t),
                "text": name_of(story, entry, entry.body),
                "marks": _marks(entry, call),
                "reasons": [] if call is None else [call.refused] if call.refused else call.reasons,
                "warnings": seen.body.get("warnings", []) if seen else [],
                "observation": seen and seen.id,
                "choices": [] if entry.void else entry.choices,
                "score": call and score_line(story.game.scoreboard(call.after), story.header.names),
            }


def _is_listed(story: Story, entry: Entry, call: Call | None) -> bool:
    """What people withdrew stays in sight. An observation is listed only if nothing else of it is."""
    if entry.type == "observation":
        derived = story.ledger.group(entry.id)[1:]
        return not entry.void and not any(_is_listed(story, other, None) for other in derived)
    if entry.type == "tick":
        return bool(call and call.reasons)
    return not entry.void or entry.corrected_by_person


def _marks(entry: Entry, call: Call | None) -> list[str]:
    if entry.type == "question":
        return ["settled" if entry.void else "question"]
    if call is None:
        return ["withdrawn"] if entry.is_event else []
    return marks_view(call)
