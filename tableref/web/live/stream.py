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
from tableref.live.live_game import LiveGame
from tableref.live.live_table import LiveTable
from tableref.match.history import GameHistory
from tableref.match.lines import Line
from tableref.web.live.status import status_view
from tableref.web.live.views import call_text, state_view

POLL_SECONDS = 0.02
STATUS_SECONDS = 0.1
HEARTBEAT_SECONDS = 1.0


def routes(live_table: LiveTable) -> APIRouter:
    router = APIRouter()

    @router.get("/events")
    def events(
        request: Request, after: str = "", lines: bool = True, last_event_id: Annotated[str, Header()] = ""
    ) -> StreamingResponse:
        """Every log line, state and status from now on; and first, the lines after the one named."""
        listener = Listener(live_table, last_event_id or after, lines)
        messages = listener.messages(lambda: request.app.state.server.stopping)
        return StreamingResponse(messages, media_type="text/event-stream")

    return router


class Listener:
    """One connection. It reads the log at its own pace, so a slow one holds up nobody and misses nothing."""

    def __init__(self, live_table: LiveTable, after: str, wants_lines: bool) -> None:
        self._live_table = live_table
        self._wants_lines = wants_lines
        game_id, _, number = after.rpartition(":")
        self._game_id, self._number = game_id, int(number) if number.isdecimal() and len(number) < 10 else 0
        if not after and (live_game := live_table.live_game):
            lines = live_game.match.history.lines
            self._game_id, self._number = live_game.id, lines[-1].number if lines else 0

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
                fresh, looked_at = status_view(self._live_table), now
                if _gist(fresh) != status or now - sent_at >= HEARTBEAT_SECONDS:
                    status, sent_at = _gist(fresh), now
                    yield _message("status", fresh)
            await asyncio.sleep(POLL_SECONDS)

    def _edition(self) -> object:
        """Differs whenever the state may."""
        if (live_game := self._live_table.live_game) is None:
            return None
        return (
            live_game.id,
            len(live_game.match.history.lines),
            live_game.timekeeper.waiting,
            live_game.choices,
            live_game.camera_loop,
        )

    def _news(self) -> str:
        live_game = self._live_table.live_game
        lines = "".join(self._lines_up_to(live_game)) if live_game and self._wants_lines else ""
        return lines + _message("state", state_view(live_game))

    def _lines_up_to(self, live_game: LiveGame) -> Iterator[str]:
        if self._game_id != live_game.id:
            yield from self._rest_of_last_game()
            self._game_id, self._number = live_game.id, 0
        with live_game.match.lock:
            yield from self._lines(live_game.match.history, live_game.counts)

    def _rest_of_last_game(self) -> Iterator[str]:
        archive = self._live_table.archive
        if self._game_id in archive.ids():
            yield from self._lines(archive.history(self._game_id), counts=True)

    def _lines(self, history: GameHistory, counts: bool) -> Iterator[str]:
        for line in history.lines:
            if line.number > self._number:
                self._number = line.number
                body = {"game": self._game_id, "counts": counts, "line": line.body} | _in_words(history, line)
                yield f"id: {self._game_id}:{line.number}\n{_message('line', body)}"


def _in_words(history: GameHistory, line: Line) -> Json:
    """What an event that stands as it was written came to."""
    call = next((call for call in reversed(history.calls) if call.entry.first is line), None)
    if call is None or call.refused or call.entry.corrections:
        return {}
    scores = {side.key: side.score for side in history.game.scoreboard(call.after).sides}
    return {"text": call_text(history.game, call), "reasons": call.reasons, "score": scores}


def _gist(status: Json) -> Json:
    """A page counts its own seconds, and the frame rate can wait for the next heartbeat."""
    clocks = [clock | {"seconds": None} if clock["running"] else clock for clock in status["clocks"]]
    return status | {"clocks": clocks, "camera": status["camera"] | {"fps": None, "dropped": None}}


def _message(kind: str, body: Json) -> str:
    return f"event: {kind}\ndata: {json.dumps(body)}\n\n"
