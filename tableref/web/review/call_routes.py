"""Reading a game's calls, and deciding on them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, FiniteFloat

from calibration.errors import InputError
from rules.engine import Json
from tableref.evidence import encode_jpeg
from tableref.match.commands import Amend, Answer, Command, Insert, Settle, Undo, Uphold, Void
from tableref.match.ledger import Entry
from tableref.recordings import typed_path
from tableref.review.case import Case
from tableref.review.measuring import measure_again
from tableref.web.review.views import case_view, entry_view, outcome_view

MAX_NOTE = 2000
MAX_NAME = 60


class Tap(BaseModel):
    key: str
    x: FiniteFloat
    y: FiniteFloat


class Decision(BaseModel):
    action: Literal["uphold", "overturn", "void", "insert", "answer", "measure", "undo"]
    target: str | None = Field(None, description="The entry. For `insert`, the one before, or null for the start.")
    event: dict[str, Any] = {}
    choice: int = 0
    tap: Tap | None = None
    by: str = Field("", max_length=MAX_NAME)
    note: str = Field("", max_length=MAX_NOTE)
    request: str | None = Field(None, max_length=MAX_NAME)
    dry_run: bool = False


class Place(BaseModel):
    path: str = Field(max_length=4096)


def call_routes(find_case: Callable[[str], Case]) -> APIRouter:
    router = APIRouter()
    # The preview, its picture and the saving all need the same slow measurement.
    measured = lru_cache(maxsize=1)(measure_again)

    @router.get("/case")
    def read_case(game: str = "") -> Json:
        return case_view(find_case(game))

    @router.get("/entry")
    def read_entry(entry: str, game: str = "") -> Json:
        case = find_case(game)
        with case.match.lock:
            return entry_view(case, case.entry(entry))

    @router.post("/decision")
    def decide(decision: Decision, game: str = "") -> Json:
        case = find_case(game)
        if decision.action == "measure" and (tap := decision.tap):
            command: Command = measured(case, observed(case, decision.target), tap.key, (tap.x, tap.y)).command
        else:
            command = _command(case, decision)
        by, note = decision.by.strip() or "reviewer", decision.note.strip()
        outcome = case.match.do(command, by=by, note=note, request=decision.request, dry_run=decision.dry_run)
        return outcome_view(case.match.story, outcome)

    @router.get("/measurement.jpg")
    def measurement(entry: str, key: str, x: float, y: float, game: str = "") -> Response:
        case = find_case(game)
        return Response(
            encode_jpeg(measured(case, observed(case, entry), key, (x, y)).evidence), media_type="image/jpeg"
        )

    @router.post("/recording")
    def point_to_recording(place: Place, game: str = "") -> Json:
        case = find_case(game)
        if "sample" not in case.match.header.recording:
            raise InputError("this log cannot check a recording; give it to `tableref review` with --video")
        case.point_to(typed_path(place.path))
        return case_view(case)

    return router


def observed(case: Case, entry: str | None) -> Entry:
    if (seen := case.observation_of(case.entry(entry or ""))) is None:
        raise InputError("the camera did not see this call")
    return seen


def _command(case: Case, decision: Decision) -> Command:
    if decision.action == "undo":
        return Undo()
    if decision.action == "insert":
        return Insert(decision.target, decision.event)
    entry = case.entry(decision.target or "")
    match decision.action:
        case "uphold":
            return Uphold(entry.id)
        case "void":
            return Void(entry.id)
        case "answer":
            return Answer(entry.id, decision.choice)
        case "overturn":
            return (
                Amend(entry.id, decision.event) if entry.is_event else Settle(entry.observation or "", [decision.event])
            )
    raise InputError("`measure` needs a tap")
