"""Instant replays, challenges, and films to keep."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response
from fastapi.responses import FileResponse
from pydantic import Field

from common.errors import InputError
from rules.engine import Json
from tableref.live.film_maker import FilmJob, FilmOrder
from tableref.live.live_game import LiveGame
from tableref.live.live_table import LiveTable
from tableref.web.live.picture_routes import BUSY_FRAMES
from tableref.web.orders import Body, Name
from tableref.web.pictures import jpeg

ChallengeName = Annotated[str, Path(max_length=200)]


class Replaying(Body):
    call: Name


class Challenging(Replaying):
    side: Name


class Stepping(Body):
    frame: int
    close: bool = False


class ReplayOptions(Body):
    auto_replay: bool
    challenges: Annotated[int, Field(ge=0, le=99)] | None


class Filming(Body):
    game: Name
    call: Name | None = None
    every: bool = False
    upright: bool = False


def routes(live_table: LiveTable) -> APIRouter:
    router = APIRouter()

    @router.post("/replay", status_code=204)
    def replay(body: Replaying) -> None:
        live_table.current().replays.show(body.call)

    @router.delete("/replay", status_code=204)
    def stop() -> None:
        live_table.current().replays.stop()

    @router.get("/replay.jpg")
    def picture(after: str = "") -> Response:
        """The replay's present picture; or nothing, if there is no replay or it is the one whose ETag is `after`."""
        live_game = live_table.current()
        due = live_game.replays.picture(spare_camera=live_game.feed.backlog > BUSY_FRAMES and not live_game.feed.video)
        return Response(status_code=204) if due is None or due[0] == after else jpeg(due[1], {"ETag": due[0]})

    @router.put("/replay/options", status_code=204)
    def choose(body: ReplayOptions) -> None:
        with live_table.lock:
            live_game = live_table.current()
            live_game.choices = live_game.choices.but(**body.model_dump())
            live_table.choose(**body.model_dump())

    @router.post("/challenges/{name}")
    def challenge(name: ChallengeName, body: Challenging) -> Json | None:
        live_game = live_table.current()
        live_game.replays.challenge(name, body.call, body.side)
        return replay_view(live_game)

    @router.put("/challenges/{name}", status_code=204)
    def step(name: ChallengeName, body: Stepping) -> None:
        """Show a frame on every screen, `close` or not."""
        live_table.current().replays.step(name, body.frame, body.close)

    @router.delete("/challenges/{name}", status_code=204)
    def drop(name: ChallengeName) -> None:
        live_table.current().replays.drop(name)

    @router.post("/films")
    def order_film(body: Filming) -> Json:
        """Gives its `id`, the share `done`, `warnings`, and at last its `url`."""
        return _film_view(live_table.films.order(FilmOrder(**body.model_dump())))

    def job_named(name: str) -> FilmJob:
        if (job := live_table.films.job(name)) is None:
            raise HTTPException(404, "That film is no longer kept. Ask for it again.")
        return job

    @router.get("/films/{name}.mp4")
    def film(name: str) -> FileResponse:
        if not (job := job_named(name)).path.exists():
            raise HTTPException(404, "That film is not ready.")
        saved_as = f"{job.order.game}-{'clip' if job.order.call else 'highlights'}.mp4"
        return FileResponse(job.path, media_type="video/mp4", filename=saved_as, content_disposition_type="inline")

    @router.get("/films/{name}")
    def film_progress(name: str) -> Json:
        return _film_view(job_named(name))

    return router


def replay_view(live_game: LiveGame) -> Json | None:
    if (showing := live_game.replays.showing) is None:
        return None
    play, replay, challenge = showing.play, showing.replay, None
    if showing.challenge:
        challenge = asdict(showing.challenge) | {"frames": len(showing.frames)}
        del challenge["name"]
    return {
        "serial": showing.serial,
        "call": play.id,
        "title": play.title,
        "labels": play.labels,
        "caveat": play.caveat,
        "measured": replay.play.exhibit.detail if replay else None,
        "challenge": challenge,
    }


def _film_view(job: FilmJob) -> Json:
    ready = job.made.done()
    if ready and (error := job.made.exception()):
        raise error if not isinstance(error, InputError) else InputError(str(error))
    url = f"/api/films/{job.id}.mp4" if ready else None
    return {"id": job.id, "done": 1.0 if ready else round(job.done, 3), "warnings": job.warnings, "url": url}
