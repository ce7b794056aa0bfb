"""Reading a game's calls, and deciding on them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from common.errors import InputError
from rules.engine import Json
from tableref.live.presses import read_revision
from tableref.match.commands import Command
from tableref.match.ledger import Entry
from tableref.match.recordings import can_be_checked, typed_path
from tableref.review.measuring import measure_again
from tableref.review.review import Review
from tableref.web.orders import Body, Name, Order, Signed, Tap
from tableref.web.pictures import jpeg
from tableref.web.review.views import case_view, entry_view, outcome_view


class Remeasuring(Signed):
    do: Literal["measure"]
    target: Name
    tap: Tap


class Place(Body):
    path: str = Field(max_length=4096)


def call_routes(find_case: Callable[[str], Review]) -> APIRouter:
    router = APIRouter()
    # The preview, its picture and the saving all need the same slow measurement.
    measured = lru_cache(maxsize=1)(measure_again)

    @router.get("/case")
    def read_case(game: str = "") -> Json:
        """The timeline, its `revision` and the `moments` to look at."""
        return case_view(find_case(game))

    @router.get("/entry")
    def read_entry(entry: str, game: str = "") -> Json:
        """One entry's history, and the keys that could replace it."""
        review = find_case(game)
        with review.match.lock:
            return entry_view(review, review.entry(entry))

    @router.post("/decision")
    def decide(decision: Annotated[Order | Remeasuring, Field(discriminator="do")], game: str = "") -> Json:
        """A command as at the live table, or `measure`, with a `target` and a `tap`."""
        review = find_case(game)
        if isinstance(decision, Remeasuring):
            tap = decision.tap
            command: Command = measured(review, observed(review, decision.target), tap.key, (tap.x, tap.y)).command
        else:
            command = decision.command()
        by, note = decision.by.strip() or "reviewer", decision.note.strip()
        with review.match.lock:
            seen = None if decision.seen is None else read_revision(decision.seen)
            outcome = review.match.do(
                command, by=by, note=note, request=decision.id, seen=seen, dry_run=decision.dry_run
            )
            return outcome_view(review.match.history, outcome)

    @router.get("/measurement.jpg")
    def measurement(entry: str, key: str, x: float, y: float, game: str = "") -> Response:
        review = find_case(game)
        return jpeg(measured(review, observed(review, entry), key, (x, y)).evidence)

    @router.post("/recording")
    def point_to_recording(place: Place, game: str = "") -> Json:
        review = find_case(game)
        if not can_be_checked(review.match.header.recording):
            raise InputError("this log cannot check a recording; give it to `tableref review` with --video")
        review.point_to(typed_path(place.path))
        return case_view(review)

    return router


def observed(review: Review, entry: str | None) -> Entry:
    if (seen := review.observation_of(review.entry(entry or ""))) is None:
        raise InputError("the camera did not see this call")
    return seen
