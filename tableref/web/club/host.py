"""The club as the routes reach it: opened when first needed, and used by one request at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fastapi import HTTPException

from tableref.club.club import Club
from tableref.club.evening import give_head_start
from tableref.club.practice import Session
from tableref.club.progress import Progress
from tableref.live.live_table import LiveTable
from tableref.match.lines import LogError

POLL_PATIENCE_SECONDS = 0.5
"""Screens that poll do not queue for longer: they would take every thread, and hold up the keypad."""


class ClubHost:
    """A request may take the table's lock while it holds this one, and never the other way round."""

    def __init__(self, table: LiveTable) -> None:
        self.table = table
        self.session: Session | None = None
        self._club: Club | None = None
        self._lock = threading.Lock()
        with suppress(LogError):
            give_head_start(table)

    @contextmanager
    def club(self, *, refresh: bool = True, polling: bool = False) -> Iterator[Club]:
        if not self._lock.acquire(timeout=POLL_PATIENCE_SECONDS if polling else -1):
            raise HTTPException(503, "The club is busy reading its games.")
        try:
            self._club = self._club or Club(self.table.home.folder, self.table.archive)
            if refresh:
                self._club.refresh()
            yield self._club
        finally:
            self._lock.release()

    @contextmanager
    def competition(self, competition_id: str) -> Iterator[tuple[Club, Progress]]:
        with self.club() as club:
            yield club, club.progress(competition_id)
