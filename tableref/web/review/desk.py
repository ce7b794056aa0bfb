"""What `tableref review` adds for a video with no log: refereeing it from the page."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel, Field, FiniteFloat

from rules.engine import Json
from tableref.analysis.recording import Plan
from tableref.games.registry import GAMES
from tableref.review.opening import open_video
from tableref.review.review import Review
from tableref.setup.catalogue import built_in_boards
from tableref.setup.tables import Setup
from tableref.web.app import Section
from tableref.web.review import case_section
from tableref.web.review.hanger_routes import hanger_routes


@dataclass
class Desk:
    """The case that `tableref review` has open. A bare video's is replaced once it has been refereed."""

    review: Review
    log: Path
    done: float = 0.0
    """The share of the video refereed so far."""
    busy: threading.Lock = field(default_factory=threading.Lock)


class BoardRequest(BaseModel):
    board: str = Field(max_length=4096)
    game: str | None = Field(None, max_length=200)
    camera_height: FiniteFloat | None = None


def desk_section(desk: Desk) -> Section:
    router = APIRouter()

    @router.get("/refereeing")
    def progress() -> Json:
        return {"boards": built_in_boards(), "games": list(GAMES), "done": desk.done}

    @router.post("/refereeing")
    def referee(choice: BoardRequest) -> Json:
        def advance(t: float, seconds: float | None) -> None:
            desk.done = t / max(seconds or desk.review.stepper.times[-1], t, 1e-9)

        with desk.busy:
            if desk.review.has_match:
                return {"notes": []}
            plan = Plan(Setup(choice.board, camera_height=choice.camera_height, chosen_game=choice.game))
            desk.review, notes = open_video(desk.review.video.path, desk.log, plan, advance)
        return {"notes": notes}

    return case_section(lambda _: desk.review, router, hanger_routes(lambda: desk.review))
