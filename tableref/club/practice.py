"""Practice alone: each attempt at a drill as the camera measures it, and what they add up to over the weeks."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from math import hypot
from statistics import fmean, stdev

from calibration.boards.models import Board
from common.errors import InputError
from common.shapes import Point
from tableref.club.evening import check_free
from tableref.club.progress import evening_of, now
from tableref.club.roster import Player
from tableref.club.storage.database import Database, StorageError, new_id
from tableref.games.club_play import Attempt, Drill
from tableref.games.registry import load_game, plugin
from tableref.live.live_game import LiveGame
from tableref.live.live_table import LiveTable
from tableref.match.match import Outcome

COLUMNS = "id, game, drill, title, date, hit, long_mm, right_mm, sigma_mm, close, note"


@dataclass(frozen=True)
class SavedAttempt:
    id: int
    game: str
    drill: str
    title: str
    date: str
    attempt: Attempt


@dataclass(frozen=True)
class DrillSummary:
    """In millimetres, over the attempts that were measured. An attempt in doubt is neither a hit nor a miss."""

    attempts: int
    hits: int
    in_doubt: int
    error_mm: float | None
    """The mean distance from the target."""
    long_mm: float | None
    right_mm: float | None
    """With `long_mm`, the bias: where the middle of the group lies."""
    grouping_mm: float | None
    """The standard deviation about the middle of the group, both ways together."""


def summarise(attempts: Sequence[Attempt]) -> DrillSummary:
    long = [attempt.long_mm for attempt in attempts if attempt.long_mm is not None]
    right = [attempt.right_mm for attempt in attempts if attempt.right_mm is not None]
    measured = (attempt for attempt in attempts if (attempt.long_mm, attempt.right_mm) != (None, None))
    errors = [hypot(attempt.long_mm or 0, attempt.right_mm or 0) for attempt in measured]
    spreads = [stdev(values) for values in (long, right) if len(values) > 1]
    error_mm, long_mm, right_mm = (round(fmean(values), 1) if values else None for values in (errors, long, right))
    hits = sum(attempt.hit and not attempt.close for attempt in attempts)
    in_doubt, grouping_mm = sum(attempt.close for attempt in attempts), round(hypot(*spreads), 1) if spreads else None
    return DrillSummary(len(attempts), hits, in_doubt, error_mm, long_mm, right_mm, grouping_mm)


def by_week(saved: Sequence[SavedAttempt]) -> list[tuple[str, DrillSummary]]:
    """Each week by its Monday, oldest first."""

    def monday(one: SavedAttempt) -> str:
        day = date.fromisoformat(evening_of(one.date))
        return (day - timedelta(days=day.weekday())).isoformat()

    return [
        (week, summarise([one.attempt for one in part])) for week, part in groupby(sorted(saved, key=monday), monday)
    ]


def attempts_of(database: Database, player_ids: Sequence[str], session: str | None = None) -> list[SavedAttempt]:
    query = f"SELECT {COLUMNS} FROM attempts WHERE player = ?1 AND (?2 IS NULL OR session = ?2)"
    with database.transaction() as connection:
        rows = sorted(row for player_id in player_ids for row in connection.execute(query, (player_id, session)))
    return [
        SavedAttempt(number, game, drill, title, when, Attempt(bool(hit), long, right, sigma, bool(close), note))
        for number, game, drill, title, when, hit, long, right, sigma, close, note in rows
    ]


def rule_on_attempt(database: Database, attempt_id: int, hit: bool | None) -> None:
    """The player's word settles it. With neither a hit nor a miss, it was no attempt."""
    with database.transaction() as connection:
        if hit is None:
            connection.execute("DELETE FROM attempts WHERE id = ?", (attempt_id,))
        else:
            connection.execute("UPDATE attempts SET hit = ?, close = 0 WHERE id = ?", (hit, attempt_id))


def drills_at(table: LiveTable) -> tuple[Board, Sequence[Drill]]:
    """Those of the game and the board that the camera is set up for."""
    game = table.choices.game
    if not (game and table.sees):
        raise InputError("drills are measured by the camera; set it up first, under Menu, Set up, on the table's page")
    drills = plugin(game).club().drills(table.table.board) if table.table else ()
    if not (drills and table.table):
        raise InputError(f"{load_game(game).title} has no drills")
    return table.table.board, drills


class Session:
    """One player at one drill. It listens to a warm-up, in which nothing counts, and ends when that does."""

    def __init__(self, database: Database, live_game: LiveGame, player: Player, board: Board, drill: Drill) -> None:
        self.id = new_id()
        self.live_game, self.player, self.board, self.drill = live_game, player, board, drill
        self.places: dict[int, Point] = {}
        """Where each attempt ended on the board."""
        self.problem = ""
        self._database = database
        with live_game.match.lock:
            live_game.match.listeners.append(self._hear)

    @classmethod
    def start(
        cls, database: Database, table: LiveTable, player: Player, key: str, place: str | None, leave: bool
    ) -> "Session":
        board, drills = drills_at(table)
        drill = next((drill for drill in drills if drill.key == key and place in (None, drill.place)), None)
        if drill is None:
            raise InputError("this board has no such drill")
        check_free(table, leave)
        table.warm_up()
        return cls(database, table.current(), player, board, drill)

    def stop(self) -> None:
        with self.live_game.match.lock, contextlib.suppress(ValueError):
            self.live_game.match.listeners.remove(self._hear)

    def _hear(self, outcome: Outcome) -> None:
        match = self.live_game.match
        for line in (line for line in outcome.lines if line.body.get("type") == "observation"):
            if attempt := self.drill.measure(match.observation(match.history.ledger[line.body["id"]])):
                try:
                    self._save(attempt)
                    self.problem = ""
                except StorageError as error:
                    self.problem = f"The last attempt could not be saved. {error}"

    def _save(self, attempt: Attempt) -> None:
        about = self.id, self.player.id, self.live_game.match.header.game, self.drill.key, self.drill.title, now()
        lengths = (None if mm is None else round(mm, 1) for mm in (attempt.long_mm, attempt.right_mm, attempt.sigma_mm))
        with self._database.transaction() as connection:
            row = (*about, attempt.hit, *lengths, attempt.close, attempt.note)
            saved = connection.execute("INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        if attempt.at and saved.lastrowid:
            self.places[saved.lastrowid] = attempt.at
