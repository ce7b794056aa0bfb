"""What all the screens of a table are sent: worked out and encoded once, however many are following."""

import asyncio
import contextlib
import time
from bisect import bisect_right
from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from fastapi.concurrency import run_in_threadpool
from pydantic_core import to_json

from rules.engine import Json
from tableref.live.live_game import LiveGame
from tableref.live.live_table import LiveTable
from tableref.match.history import GameHistory
from tableref.match.ledger import line_id
from tableref.match.lines import Line
from tableref.match.match import Match
from tableref.match.outcome import Outcome
from tableref.web.live.status import status_view
from tableref.web.live.views import call_text, state_view

STATUS_SECONDS = 0.1
HEARTBEAT_SECONDS = 1.0


@dataclass(frozen=True)
class Cursor:
    """The last line of a log that has been sent."""

    game_id: str = ""
    number: int = 0


@dataclass(frozen=True)
class Edition:
    """The table after one change."""

    serial: int = 0
    since: Cursor = field(default_factory=Cursor)
    cursor: Cursor = field(default_factory=Cursor)
    lines: bytes = b""
    """Those from `since` to `cursor`."""
    state: bytes = b""
    change: bytes = b""
    """The keys of the state that differ from the edition before."""


class Broadcast:
    """It runs for as long as anyone listens."""

    def __init__(self, live_table: LiveTable) -> None:
        self.edition = Edition()
        self.status = b""
        self._live_table = live_table
        self._listeners: set[asyncio.Event] = set()
        self._task: asyncio.Task[None] | None = None
        self._version: object = ()
        self._state: dict[str, bytes] = {}
        self._gist: Json = {}
        self._status_at = 0.0

    @contextlib.asynccontextmanager
    async def listening(self) -> AsyncIterator[asyncio.Event]:
        """An event that is set whenever `edition` or `status` is new."""
        self._listeners.add(news := asyncio.Event())
        if self._task is None or self._task.done():
            self._version, self._state, self._gist = (), {}, {}
            self.edition, self.status = Edition(self.edition.serial + 1), b""
            self._task = asyncio.create_task(self._run())
        elif self.status:
            news.set()
        try:
            yield news
        finally:
            self._listeners.remove(news)

    @property
    def running(self) -> bool:
        return self._task is not None and not self._task.done()

    async def _run(self) -> None:
        loop, written = asyncio.get_running_loop(), asyncio.Event()
        heard: Match | None = None

        def hear(_: Outcome) -> None:
            with contextlib.suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(written.set)

        def forget() -> None:
            if heard:
                heard.listeners.remove(hear)

        try:
            while self._listeners:
                live_game = self._live_table.live_game
                if live_game and live_game.match is not heard:
                    forget()
                    heard = live_game.match
                    heard.listeners.append(hear)
                written.clear()
                if await run_in_threadpool(self._look, live_game):
                    for news in self._listeners:
                        news.set()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(written.wait(), STATUS_SECONDS)
        finally:
            forget()

    def _look(self, live_game: LiveGame | None) -> bool:
        with live_game.match.lock if live_game else contextlib.nullcontext():
            if changed := (version := _version(live_game)) != self._version:
                self._version, self.edition = version, self._next_edition(live_game)
            status, now = status_view(self._live_table), time.monotonic()
        if not changed and _gist(status) == self._gist and now - self._status_at < HEARTBEAT_SECONDS:
            return False
        self.status, self._gist, self._status_at = _message(b"status", _encoded(status)), _gist(status), now
        return True

    def _next_edition(self, live_game: LiveGame | None) -> Edition:
        state = {key: _encoded(value) for key, value in state_view(live_game).items()}
        change = dict.fromkeys(self._state.keys() - state.keys(), b"null")
        change |= {key: text for key, text in state.items() if text != self._state.get(key)}
        self._state, last = state, self.edition
        whole, part = _message(b"state", _joined(state)), _message(b"change", _joined(change))
        edition = Edition(last.serial + 1, state=whole, change=part)
        if live_game is None:
            return edition
        history, cursor = live_game.match.history, cursor_at_end(live_game)
        if last.cursor.game_id != cursor.game_id:
            return replace(edition, since=cursor, cursor=cursor)
        lines = line_messages(history, last.cursor, cursor.number, live_game.counts)
        return replace(edition, since=last.cursor, cursor=cursor, lines=lines)


def cursor_at_end(live_game: LiveGame) -> Cursor:
    lines = live_game.match.history.lines
    return Cursor(live_game.id, lines[-1].number if lines else 0)


def line_messages(history: GameHistory, after: Cursor, up_to: float, counts: bool) -> bytes:
    first = bisect_right(history.lines, after.number, key=lambda line: line.number)
    messages, game_id = [], after.game_id.encode()
    for line in takewhile(lambda line: line.number <= up_to, history.lines[first:]):
        body = {"game": after.game_id, "counts": counts, "line": line.body} | _in_words(history, line)
        messages += [b"id: %b:%d\n" % (game_id, line.number), _message(b"line", _encoded(body))]
    return b"".join(messages)


def _version(live_game: LiveGame | None) -> object:
    """Differs whenever the state may."""
    if live_game is None:
        return None
    lines = len(live_game.match.history.lines)
    return live_game.id, lines, live_game.timekeeper.waiting, live_game.choices, live_game.camera_loop


def _in_words(history: GameHistory, line: Line) -> Json:
    """What an event that stands as it was written came to."""
    call = None if line.body.get("type") == "observation" else history.call_of(history.ledger[line_id(line)])
    if call is None or call.entry.first is not line or call.refused or call.entry.corrections:
        return {}
    scores = {side.key: side.score for side in history.game.scoreboard(call.after).sides}
    return {"text": call_text(history, call), "reasons": call.reasons, "score": scores}


def _gist(status: Json) -> Json:
    """A page counts its own seconds, and the frame rate can wait for the next heartbeat."""
    clocks = [clock | {"seconds": None} if clock["running"] else clock for clock in status["clocks"]]
    return status | {"clocks": clocks, "camera": status["camera"] | {"fps": None, "dropped": None}}


def _encoded(value: object) -> bytes:
    return to_json(value, ensure_ascii=True)


def _joined(encoded: dict[str, bytes]) -> bytes:
    return b"{%b}" % b", ".join(b'"%b": %b' % (key.encode(), text) for key, text in encoded.items())


def _message(kind: bytes, data: bytes) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (kind, data)
