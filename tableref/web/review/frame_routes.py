"""The recording: frames as filmed or from above, what is drawn on them, new measurements and exports."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Literal

import cv2
from fastapi import APIRouter, Query, Response

from calibration.camera.model import Camera
from calibration.topdown import TopDown
from common.errors import InputError
from common.shapes import Shape
from rules.engine import Json
from tableref.review.export import RulingExport, call_ruling, moment_ruling
from tableref.review.review import Review
from tableref.web.overlay import overlay
from tableref.web.pictures import jpeg
from tableref.web.review.call_routes import observed
from tableref.web.views import verdict_view

Index = Annotated[int, Query(ge=0, le=10**9)]
Export = Literal["html", "mp4"]
MARGIN_MM = 70
"""Round the surface, in the view from above: room for a trough."""
ABOVE_PX = 2000


def frame_routes(find_case: Callable[[str], Review]) -> APIRouter:
    router = APIRouter()
    rule_on = lru_cache(maxsize=1)(Review.rule_on)

    @router.get("/frame")
    def describe_frame(
        index: Index | None = None,
        t: Annotated[float, Query(allow_inf_nan=False)] = 0.0,
        entry: str = "",
        measured: bool = False,
        above: bool = False,
        game: str = "",
    ) -> Json:
        """The frame of that number or time, with the board's lines and those of an entry or of a new measurement."""
        review = find_case(game)
        times = review.stepper.times
        index = review.stepper.index_at(t) if index is None else min(index, len(times) - 1)
        camera = review.camera_at(times[index])
        shapes = list(rule_on(review, index).sighting.exhibit.shapes) if measured else _shapes(review, entry)
        lined = review.has_match and review.exhibits.can_measure
        drawn = overlay([*review.exhibits.game_vision.board_shapes(), *shapes], camera) if lined else []
        if not above:
            return {"index": index, "t": times[index], "size": review.stepper.source.size, "shapes": drawn}
        view = _from_above(review, camera)
        return {"index": index, "t": times[index], "size": view.size_px, "shapes": [_laid(it, view) for it in drawn]}

    @router.get("/frame.jpg")
    def frame_picture(
        index: Index, above: bool = False, width: Annotated[int, Query(ge=16)] = 4096, game: str = ""
    ) -> Response:
        review = find_case(game)
        frame = review.frame(index)
        image = frame.bgr
        if above:
            image = _from_above(review, review.camera_at(frame.t)).render(image, cv2.INTER_LINEAR, cv2.BORDER_CONSTANT)
        if (scale := width / image.shape[1]) < 1:
            image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return jpeg(image)

    @router.get("/evidence.jpg")
    def evidence(entry: str, game: str = "") -> Response:
        review = find_case(game)
        return jpeg(review.evidence(observed(review, entry)))

    @router.get("/moment")
    def moment(index: Index, game: str = "") -> Json:
        found = rule_on(find_case(game), index)
        return found.to_json() | verdict_view(found.sighting.exhibit) | {"pooled": len(found.frames)}

    @router.get("/moment.jpg")
    def moment_evidence(index: Index, game: str = "") -> Response:
        return jpeg(rule_on(find_case(game), index).evidence())

    @router.get("/ruling.{kind}")
    def export(kind: Export, entry: str = "", index: Index = 0, game: str = "") -> Response:
        """Of a logged entry, or else of the moment at a frame."""
        review = find_case(game)
        if entry:
            return download(call_ruling(review, review.entry(entry)), kind)
        return download(moment_ruling(rule_on(review, index)), kind)

    return router


def download(ruling: RulingExport, kind: Export) -> Response:
    clip = ruling.clip()
    if kind == "mp4" and clip is None:
        raise InputError("there is no recording of this to make a clip from")
    name = f"ruling-frame-{ruling.frames[0].index}" if ruling.frames else "ruling"
    headers = {"Content-Disposition": f'attachment; filename="{name}.{kind}"'}
    if kind == "mp4":
        return Response(clip, media_type="video/mp4", headers=headers)
    return Response(ruling.page(clip).encode(errors="replace"), media_type="text/html", headers=headers)


def _shapes(review: Review, entry: str) -> list[Shape]:
    seen = review.observation_of(review.entry(entry)) if entry else None
    return list(review.exhibits.exhibit(seen).shapes) if seen and review.holds(seen) else []


def _from_above(review: Review, camera: Camera | None) -> TopDown:
    if camera is None or review.exhibits.table is None:
        raise InputError("the view from above needs a calibrated board")
    return _top_down(camera, review.exhibits.table.board.size)


@lru_cache(maxsize=1)
def _top_down(camera: Camera, board_mm: tuple[float, float]) -> TopDown:
    width, depth = (side + 2 * MARGIN_MM for side in board_mm)
    return TopDown(camera, (-MARGIN_MM, -MARGIN_MM), (width, depth), ABOVE_PX / max(width, depth))


def _laid(drawn: Json, view: TopDown) -> Json:
    """A shape moved as the picture under it was, so that it stays on its piece whatever the piece's height."""
    key = "points" if "points" in drawn else "at"
    return drawn | {key: view.to_px(view.camera.unproject(drawn[key])).round(2).tolist()}
