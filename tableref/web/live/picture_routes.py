"""The live picture, what is drawn over it, and each call's evidence."""

from fastapi import APIRouter, HTTPException, Response

from rules.engine import Json
from tableref.live.live_table import LiveTable
from tableref.live.preview import Previews
from tableref.live.rig import snapshot
from tableref.web.overlay import overlay
from tableref.web.pictures import jpeg

BUSY_FRAMES = 3
"""With more than this many waiting to be analysed, previews give way."""


def routes(live_table: LiveTable) -> APIRouter:
    router = APIRouter()
    previews = Previews()

    @router.get("/preview.jpg")
    def preview(after: str = "") -> Response:
        """The latest frame; or nothing, if it is the one whose ETag is `after` or the analysis needs the time."""
        feed, live_game = live_table.feed, live_table.live_game
        frame = previews.worth_showing(latest) if (latest := feed.latest) else None
        busy = live_game and live_game.camera_loop and feed.backlog > BUSY_FRAMES
        if frame is None or (stamp := f'"{id(feed)}-{frame.t}"') == after or (after and busy and not feed.video):
            return Response(status_code=204)
        return jpeg(previews.jpeg(frame), {"ETag": stamp})

    @router.get("/snapshot.jpg")
    def full_size() -> Response:
        return jpeg(snapshot(live_table.feed))

    @router.get("/overlay/{name}")
    def layer(name: str) -> Json:
        camera_loop = live_table.current().camera_loop
        found = camera_loop.layers.get(name) if camera_loop else None
        return {"shapes": overlay(found.shapes, found.camera) if found else []}

    @router.get("/evidence/{game_id}/{observation}.jpg")
    def evidence(game_id: str, observation: str) -> Response:
        live_game = live_table.current()
        if game_id != live_game.id or (picture := live_game.gallery.jpeg(observation)) is None:
            raise HTTPException(404, "There is no picture of that call.")
        return jpeg(picture, {"Cache-Control": "private, max-age=86400"})

    return router
