"""The stream of a table's log lines, state and status, as server-sent events."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Callable
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from tableref.live.live_table import LiveTable
from tableref.web.live.broadcast import Broadcast, Cursor, Edition, cursor_at_end, line_messages

PATIENCE_SECONDS = 0.5
"""With no news for this long, a connection looks whether the server is stopping."""


def routes(live_table: LiveTable) -> APIRouter:
    router, broadcast = APIRouter(), Broadcast(live_table)

    @router.get("/events")
    def events(
        request: Request,
        after: str = "",
        lines: bool = True,
        changes: bool = False,
        last_event_id: Annotated[str, Header()] = "",
    ) -> StreamingResponse:
        """Every log line, state and status from now on; and first, the lines after the one named.

        With `changes`, a state that follows another comes as a `change`, with only the keys that differ.
        """
        listener = Listener(live_table, _cursor(live_table, last_event_id or after) if lines else None, changes)
        messages = listener.messages(broadcast, lambda: request.app.state.server.stopping)
        return StreamingResponse(messages, media_type="text/event-stream")

    return router


class Listener:
    """One connection. If it falls behind it reads the log by itself, so it holds up nobody and misses nothing."""

    def __init__(self, live_table: LiveTable, cursor: Cursor | None, wants_changes: bool) -> None:
        self._live_table = live_table
        self._cursor = cursor
        """None if it wants no lines."""
        self._wants_changes = wants_changes
        self._serial = -1
        self._status = b""

    async def messages(self, broadcast: Broadcast, stopping: Callable[[], bool]) -> AsyncIterator[bytes]:
        yield b"retry: 1000\n\n"
        async with broadcast.listening() as news:
            while broadcast.running and not stopping():
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        await news.wait()
                if news.is_set():
                    news.clear()
                    yield await self._news(broadcast.edition, broadcast.status)

    async def _news(self, edition: Edition, status: bytes) -> bytes:
        parts = []
        if edition.serial != self._serial:
            if self._cursor is not None and edition.cursor.game_id:
                parts.append(await self._lines(self._cursor, edition))
            follows_on = self._wants_changes and edition.serial == self._serial + 1
            parts.append(edition.change if follows_on else edition.state)
        if status is not self._status:
            parts.append(status)
        self._serial, self._status = edition.serial, status
        return b"".join(parts)

    async def _lines(self, sent: Cursor, edition: Edition) -> bytes:
        if sent.game_id == edition.cursor.game_id and sent.number >= edition.cursor.number:
            return b""
        self._cursor = edition.cursor
        return edition.lines if sent == edition.since else await run_in_threadpool(self._missed, sent, edition.cursor)

    def _missed(self, sent: Cursor, now: Cursor) -> bytes:
        if sent.game_id == now.game_id:
            return self._lines_of(sent, now.number)
        return self._lines_of(sent, math.inf) + self._lines_of(Cursor(now.game_id), now.number)

    def _lines_of(self, after: Cursor, up_to: float) -> bytes:
        live_game, archive = self._live_table.live_game, self._live_table.archive
        if live_game and live_game.id == after.game_id:
            with live_game.match.lock:
                return line_messages(live_game.match.history, after, up_to, live_game.counts)
        if after.game_id in archive.ids():
            return line_messages(archive.history(after.game_id), after, up_to, counts=True)
        return b""


def _cursor(live_table: LiveTable, after: str) -> Cursor:
    if not after and (live_game := live_table.live_game):
        return cursor_at_end(live_game)
    game_id, _, number = after.rpartition(":")
    return Cursor(game_id, int(number) if number.isdecimal() and len(number) < 10 else 0)
