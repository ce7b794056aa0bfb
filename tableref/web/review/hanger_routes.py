"""Ruling on one puck-football hanger, with no board and no log."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field, FiniteFloat

from common.arrays import Image
from common.shapes import Exhibit
from rules.engine import Json
from tableref.evidence.stills import draw_evidence
from tableref.games.puck_football.close_up import hanger_exhibit
from tableref.review.export import RulingExport
from tableref.review.review import Review
from tableref.web.overlay import overlay
from tableref.web.pictures import jpeg
from tableref.web.review.frame_routes import Export, download
from tableref.web.views import verdict_view
from vision.puck_football.close_up import HangerClicks, PuckSize, rule_on_hanger
from vision.sources.videos import Video


class Hanger(BaseModel):
    """Two pixels on the back edge, one on the puck, one on the surface, and the puck's size in millimetres."""

    index: int = Field(ge=0)
    points: list[FiniteFloat] = Field(min_length=8, max_length=8)
    diameter: FiniteFloat
    height: FiniteFloat
    crosshair: FiniteFloat


def hanger_routes(find_case: Callable[[], Review]) -> APIRouter:
    router = APIRouter()

    @router.get("/hanger")
    def hanger(marks: Annotated[Hanger, Query()]) -> Json:
        exhibit, _ = _rule(find_case(), marks)
        return verdict_view(exhibit) | {"shapes": overlay(exhibit.shapes, None)}

    @router.get("/hanger.jpg")
    def hanger_evidence(marks: Annotated[Hanger, Query()]) -> Response:
        return jpeg(_rule(find_case(), marks)[1])

    @router.get("/hanger-ruling.{kind}")
    def export_hanger(kind: Export, marks: Annotated[Hanger, Query()]) -> Response:
        review = find_case()
        exhibit, evidence = _rule(review, marks)
        source, frames = review.stepper.source, [review.frame(marks.index)]
        video = source if isinstance(source, Video) else None
        return download(RulingExport(exhibit.title, exhibit, evidence, source.path, frames, video=video), kind)

    return router


def _rule(review: Review, hanger: Hanger) -> tuple[Exhibit, Image]:
    frame, source = review.frame(hanger.index), review.stepper.source
    first, second, puck, surface = zip(hanger.points[::2], hanger.points[1::2], strict=True)
    size = PuckSize(hanger.diameter, hanger.height, hanger.crosshair)
    exhibit = hanger_exhibit(rule_on_hanger(frame.bgr, HangerClicks((first, second), puck, surface), size))
    clicks = " and ".join(f"({x:.1f}, {y:.1f})" for x, y in (first, second))
    given = (
        f"{source.path.name}, frame {frame.index}. Edge clicked at {clicks}, puck at ({puck[0]:.1f}, {puck[1]:.1f}). "
        f"Puck {size.diameter:g} mm across and {size.height:g} high, crosshair {size.crosshair:g}."
    )
    return exhibit, draw_evidence(frame.bgr, None, exhibit, given)
