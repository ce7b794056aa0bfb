"""The stream of a table's log lines, state and status, as server-sent events."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from rules.engine import Json
from tableref.live.evening import Evening
from tableref.live.sitting import Sitting
from tableref.match.lines import Line
from tableref.match.story import Story
from tableref.web.live.status import status_view
from tableref.web.live.views import call_text, state_view

POLL_SECONDS = 0.02
STATUS_SECONDS = 0.1
HEARTBEAT_SECONDS = 1.0


def routes(evening: Evening) -> APIRouter:
    router = APIRouter()

    @router.get("/events")
    def events(
        request: Request, after: str = "", lines: bool = True, last_event_id: Annotated[str, Header()] = ""
    ) -> StreamingResponse:
        """Every log line, state and status from now on; and first, the lines after the one named."""
        listener = Listener(evening, last_event_id or after, lines)
        messages = listener.messages(lambda: request.app.state.server.stopping)
        return StreamingResponse(messages, media_type="text/event-stream")

    return router


class Listener:
    """One connection. It reads the log at its own pace, so a slow one holds up nobody and misses nothing."""

    def __init__(self, evening: Evening, after: str, wants_lines: bool) -> None:
        self._evening = evening
        self._wants_lines = wants_lines
        game_id, _, number = after.rpartition(":")
        self._game_id, self._number = game_id, int(number) if number.isdecimal() and len(number) < 10 else 0
        if not after and (sitting := evening.sitting):
            lines = sitting.match.story.lines
            self._game_id, self._number = sitting.id, lines[-1].number if lines else 0

    async def messages(self, stopping: Callable[[], bool]) -> AsyncIterator[str]:
        shown: object = ()
        status, looked_at, sent_at = None, 0.0, 0.0
        yield "retry: 1000\n\n"
        while not stopping():
            now = time.monotonic()
            if (edition := self._edition()) != shown:
                shown, looked_at = edition, 0.0
                yield await run_in_threadpool(self._news)
            if now - looked_at >= STATUS_SECONDS:
                fresh, looked_at = status_view(self._evening), now
                if _gist(fresh) != status or now - sent_at >= HEARTBEAT_SECONDS:
                    status, sent_at = _gist(fresh), now
                    yield _message("status", fresh)
            await asyncio.sleep(POLL_SECONDS)

    def _edition(self) -> object:
        """Differs whenever the state may."""
        if (sitting := self._evening.sitting) is None:
            return None
        return sitting.id, len(sitting.match.story.lines), sitting.timekeeper.waiting, sitting.choices, sitting.lookout

    def _news(self) -> str:
        sitting = self._evening.sitting
        lines = "".join(self._lines_up_to(sitting)) if sitting and self._wants_lines else ""
        return lines + _message("state", state_view(sitting))

    def _lines_up_to(self, sitting: Sitting) -> Iterator[str]:
        if self._game_id != sitting.id:
            yield from self._rest_of_last_game()
            self._game_id, self._number = sitting.id, 0
        with sitting.match.lock:
            yield from self._lines(sitting.match.story, sitting.counts)

    def _rest_of_last_game(self) -> Iterator[str]:
        archive = self._evening.archive
        if self._game_id in archive.ids():
            yield from self._lines(archive.story(self._game_id), counts=True)

    def _lines(self, story: Story, counts: bool) -> Iterator[str]:
        for line in story.lines:
            if line.number > self._number:
                self._number = line.number
                body = {"game": self._game_id, "counts": counts, "line": line.body} | _in_words(story, line)
                yield f"id: {self._game_id}:{line.number}\n{_message('line', body)}"


def _in_words(story: Story, line: Line) -> Json:
    """What an event that stands as it was written came to."""
    call = next((call for call in reversed(story.calls) if call.entry.first is line), None)
    if call is None or call.refused or call.entry.corrections:
        return {}
    scores = {side.key: side.score for side in story.game.scoreboard(call.after).sides}
    return {"text": call_text(story.game, call), "reasons": call.reasons, "score": scores}


def _gist(status: Json) -> Json:
    """A page counts its own seconds, and the frame rate can wait for the next heartbeat."""
    clocks = [clock | {"seconds": None} if clock["running"] else clock for clock in status["clocks"]]
    return status | {"clocks": clocks, "camera": status["camera"] | {"fps": None, "dropped": None}}


def _message(kind: str, body: Json) -> str:
    return f"event: {kind}\ndata: {json.dumps(body)}\n\n"
