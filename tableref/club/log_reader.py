"""Keeping the club's results in step with the logs, however and whenever they change."""

import logging
import time
from collections.abc import Iterable
from itertools import islice

from common.errors import InputError
from rules.engine import RuleError
from tableref.club.logs import Digest, digest, has_begun
from tableref.club.results import Results
from tableref.club.storage.index import LogIndex
from tableref.live.archive import Archive
from tableref.match.match import Match

SCAN_SECONDS = 30.0
"""This table's own changes are heard at once. Logs that were copied in, or corrected elsewhere, are looked for."""
LOGS_A_TRANSACTION = 100


class LogReader:
    def __init__(self, archive: Archive, index: LogIndex, results: Results) -> None:
        self.unreadable: dict[str, str] = {}
        """Why, for each log that cannot be read."""
        self._archive, self._index, self._results = archive, index, results
        self._stamps: dict[str, str] = {}
        self._scanned_at: float | None = None
        for stamp, result in index.load():
            self._stamps[result.id] = stamp
            results.put(result)

    def catch_up(self, scan: bool = False) -> None:
        changed = self._archive.take_changed()
        if scan or self._scanned_at is None or time.monotonic() - self._scanned_at > SCAN_SECONDS:
            changed |= {*self._archive.folder_names(), *self._stamps}
            self._scanned_at = time.monotonic()
        stamps = ((game_id, self._archive.stamp(game_id)) for game_id in changed)
        stale = iter([pair for pair in stamps if pair[1] != self._stamps.get(pair[0]) and not self._plays_on(pair[0])])
        while batch := list(islice(stale, LOGS_A_TRANSACTION)):
            self._index.save(list(self._read(batch)))

    def _plays_on(self, game_id: str) -> bool:
        """The game at the table changes nothing for the club between its first call and its last."""
        known = self._results.by_id.get(game_id)
        if game_id != self._archive.playing or known is None or known.winner is not None:
            return False
        match = self._archive.match(game_id)
        with match.lock:
            return not match.history.game.scoreboard(match.history.state).over and has_begun(match) == known.begun

    def _read(self, stamps: Iterable[tuple[str, str | None]]) -> Iterable[tuple[str, Digest]]:
        for game_id, stamp in stamps:
            self.unreadable.pop(game_id, None)
            if stamp is None:
                del self._stamps[game_id]
                self._results.drop(game_id)
                continue
            log = self._archive.log(game_id)
            try:
                found = digest(game_id, Match.read(log), log)
            except Exception as error:  # One log must not close the club.
                if not isinstance(error, InputError | RuleError):
                    logging.getLogger(__name__).exception("%s could not be counted", log)
                self.unreadable[game_id] = str(error).replace(str(log), f"{game_id}/{log.name}")
                self._results.drop(game_id)
            else:
                self._results.put(found.result)
                yield stamp, found
            self._stamps[game_id] = stamp
