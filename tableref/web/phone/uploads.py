"""What the phone's page may ask of the table: to take its frames, and to say how they look.

Frames come by plain https requests. Safari lets a page past a certificate's warning, but not its WebSockets.
"""

from itertools import accumulate, pairwise
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt
from starlette.requests import ClientDisconnect

from common.errors import InputError
from rules.engine import Json
from tableref.live.feeds import Idleness
from tableref.live.live_table import LiveTable
from tableref.live.phone import Codec, PhoneFeed, TakenOverError
from vision.conditioning.quality import SECOND_CHECK_S, QualityMonitor
from vision.sources.decoded import DecodedFrame

BATCH_FRAMES = 60
STEADY_CHECK_S = 0.5

Seconds = Annotated[float, Field(ge=0, lt=1e9)]


class Batch(BaseModel):
    """The body is these frames, end to end."""

    model_config = ConfigDict(allow_inf_nan=False)

    run: Annotated[str, Field(min_length=1, max_length=40)]
    codec: Codec
    now: Seconds
    t: Annotated[list[Seconds], Field(max_length=BATCH_FRAMES)] = []
    size: Annotated[list[NonNegativeInt], Field(max_length=BATCH_FRAMES)] = []


class Framing:
    """Advice for whoever is placing the phone."""

    def __init__(self, live_table: LiveTable) -> None:
        self._live_table = live_table
        self._quality, self._idleness = QualityMonitor(SECOND_CHECK_S), Idleness()
        self._checked: DecodedFrame | None = None
        self._steady = False

    def view(self, frame: DecodedFrame | None) -> Json:
        table, live_game = self._live_table.table, self._live_table.live_game
        camera_loop = live_game.camera_loop if live_game else None
        if frame and (self._checked is None or abs(frame.t - self._checked.t) >= STEADY_CHECK_S):
            if self._checked and self._checked.size != frame.size:
                self._idleness = Idleness()
            self._checked, self._steady = frame, self._idleness.update(frame)
            if camera_loop is None:
                self._quality.update(frame, table if table and tuple(table.camera.size_px) == frame.size else None)
        advice = camera_loop.advice if camera_loop else self._quality.advice
        return {"advice": advice, "steady": self._steady, "refereeing": camera_loop is not None}


def routes(live_table: LiveTable, feed: PhoneFeed) -> APIRouter:
    router = APIRouter()
    framing = Framing(live_table)

    def receive(batch: Batch, body: bytes) -> Json:
        if len(batch.t) != len(batch.size) or sum(batch.size) != len(body):
            raise InputError("the frames' times and sizes do not match the body")
        parts = (body[start:end] for start, end in pairwise(accumulate(batch.size, initial=0)))
        try:
            needs_key = feed.receive(batch.run, batch.codec, batch.now, list(zip(batch.t, parts, strict=True)))
        except TakenOverError as error:
            raise HTTPException(409, str(error)) from None
        return {"key": needs_key} | framing.view(feed.latest)

    @router.post("/api/frames")
    async def frames(batch: Annotated[Batch, Query()], request: Request) -> Json:
        try:
            return await run_in_threadpool(receive, batch, await request.body())
        except ClientDisconnect:
            return {}

    return router
