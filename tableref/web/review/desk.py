"""What `tableref review` adds for a video with no log: refereeing it, or ruling on one hanger with no board."""

import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, FiniteFloat

from rules.engine import Json
from tableref.analysis.recording import Plan
from tableref.evidence import draw_evidence
from tableref.games.puck_football.close_up import hanger_exhibit
from tableref.review.case import Case
from tableref.review.export import Ruling
from tableref.review.opening import open_video
from tableref.tables import Setup, built_in_boards
from tableref.web.app import Section
from tableref.web.overlay import overlay
from tableref.web.review import case_section
from tableref.web.review.frame_routes import Export, download, jpeg
from vision.puck_football.close_up import Marks, PuckSize, rule_on_hanger
from vision.videos import Video


@dataclass
class Desk:
    """The case that `tableref review` has open. A bare video's is replaced once it has been refereed."""

    case: Case
    log: Path
    done: float = 0.0
    """The share of the video refereed so far."""
    busy: threading.Lock = field(default_factory=threading.Lock)


class BoardChoice(BaseModel):
    board: str = Field(max_length=4096)
    camera_height: FiniteFloat | None = None


class Hanger(BaseModel):
    """Two pixels on the back edge, one on the puck, one on the surface, and the puck's size in millimetres."""

    index: int = Field(ge=0)
    points: list[FiniteFloat] = Field(min_length=8, max_length=8)
    diameter: FiniteFloat
    height: FiniteFloat
    crosshair: FiniteFloat


def desk_section(desk: Desk) -> Section:
    router = APIRouter()

    @router.get("/refereeing")
    def progress() -> Json:
        return {"boards": built_in_boards(), "done": desk.done}

    @router.post("/refereeing")
    def referee(choice: BoardChoice) -> Json:
        def advance(t: float, seconds: float | None) -> None:
            desk.done = t / max(seconds or desk.case.stepper.times[-1], t, 1e-9)

        with desk.busy:
            if desk.case.has_match:
                return {"notes": []}
            plan = Plan(Setup(choice.board, camera_height=choice.camera_height))
            desk.case, notes = open_video(desk.case.video.path, desk.log, plan, advance)
        return {"notes": notes}

    @router.get("/hanger")
    def hanger(marks: Annotated[Hanger, Query()]) -> Json:
        exhibit = _rule(desk.case, marks).exhibit
        verdict = {"title": exhibit.title, "detail": exhibit.detail, "close": exhibit.close}
        return verdict | {"shapes": overlay(exhibit.shapes, None)}

    @router.get("/hanger.jpg")
    def hanger_evidence(marks: Annotated[Hanger, Query()]) -> Response:
        return jpeg(_rule(desk.case, marks).evidence)

    @router.get("/hanger-ruling.{kind}")
    def export_hanger(kind: Export, marks: Annotated[Hanger, Query()]) -> Response:
        return download(_rule(desk.case, marks), kind)

    return case_section(lambda _: desk.case, router)


def _rule(case: Case, hanger: Hanger) -> Ruling:
    frame, source = case.frame(hanger.index), case.stepper.source
    first, second, puck, surface = zip(hanger.points[::2], hanger.points[1::2], strict=True)
    size = PuckSize(hanger.diameter, hanger.height, hanger.crosshair)
    exhibit = hanger_exhibit(rule_on_hanger(frame.bgr, Marks((first, second), puck, surface), size))
    clicks = " and ".join(f"({x:.1f}, {y:.1f})" for x, y in (first, second))
    given = (
        f"{source.path.name}, frame {frame.index}. Edge clicked at {clicks}, puck at ({puck[0]:.1f}, {puck[1]:.1f}). "
        f"Puck {size.diameter:g} mm across and {size.height:g} high, crosshair {size.crosshair:g}."
    )
    evidence = draw_evidence(frame.bgr, None, exhibit, given)
    return Ruling(
        exhibit.title, exhibit, evidence, source.path, [frame], video=source if isinstance(source, Video) else None
    )
