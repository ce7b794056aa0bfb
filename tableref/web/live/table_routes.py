"""The evening: from one game to the next, the past ones, and the other screens."""

import io
from typing import Annotated, Literal

import segno
from fastapi import APIRouter, HTTPException, Query, Request, Response

from common.errors import InputError
from rules.engine import Json
from tableref.live.live_table import LiveTable
from tableref.web.live.views import state_view
from tableref.web.orders import Body, Name
from tableref.web.views import scoreboard_view

GAMES_A_PAGE = 20


class GameStep(Body):
    names: dict[str, str] | None = None
    seen: Name | None = None


def routes(live_table: LiveTable) -> APIRouter:
    router = APIRouter()

    @router.post("/evening/{step}")
    def take_step(step: Literal["warm-up", "start", "continue"], body: GameStep | None = None) -> Json:
        """Sent from a screen that shows an earlier game, it does nothing: someone else pressed first."""
        body = body or GameStep()
        with live_table.lock:
            if body.seen is None or body.seen.rpartition(":")[0] == live_table.current().id:
                if body.names is not None:
                    live_table.choose(names=body.names)
                if step == "continue":
                    live_table.current().timekeeper.play_on()
                else:
                    (live_table.start if step == "start" else live_table.warm_up)()
            return state_view(live_table.live_game)

    @router.get("/games")
    def games(skip: Annotated[int, Query(ge=0)] = 0) -> Json:
        """Newest first, 20 at a time."""
        ids = live_table.archive.ids()[skip:]
        return {"games": [_game_view(live_table, each) for each in ids[:GAMES_A_PAGE]], "more": len(ids) > GAMES_A_PAGE}

    @router.post("/games/{game_id}/resume")
    def resume(game_id: str) -> Json:
        live_table.resume(game_id)
        return state_view(live_table.live_game)

    @router.get("/screens")
    def screens(request: Request) -> Json:
        server = request.app.state.server
        return {"links": server.lan_links(), "obs": server.link("/obs.html")}

    @router.get("/screens/qr.svg")
    def qr_code(request: Request) -> Response:
        if not (links := request.app.state.server.lan_links()):
            raise HTTPException(404, "No other screen can reach this table.")
        picture = io.BytesIO()
        segno.make(links[0]).save(picture, kind="svg", omitsize=True)
        return Response(picture.getvalue(), media_type="image/svg+xml")

    return router


def _game_view(live_table: LiveTable, game_id: str) -> Json:
    try:
        summary = live_table.archive.summary(game_id)
    except InputError as error:
        return {"id": game_id, "error": str(error)}
    board = scoreboard_view(summary.scoreboard, summary.names)
    about = {
        "id": game_id,
        "title": summary.title,
        "date": summary.date,
        "current": game_id == live_table.archive.playing,
    }
    return about | {key: board[key] for key in ("sides", "over", "winner")}
