"""The club: what is stored, what the logs say, and every competition kept in step with both."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path

from common.errors import InputError
from tableref.club import organising
from tableref.club.competition import Competition
from tableref.club.log_reader import LogReader
from tableref.club.outcomes import Outcomes
from tableref.club.progress import Progress, plan
from tableref.club.ratings import Ratings
from tableref.club.results import Assignment, GameResult, Results
from tableref.club.roster import Roster
from tableref.club.storage.competitions import load_competitions, save_competition
from tableref.club.storage.database import DamagedError, Database, new_id
from tableref.club.storage.index import RESULT, LogIndex
from tableref.live.archive import Archive

DATABASE = "club.sqlite"
INDEX = "club-index.sqlite"


class Stored:
    """All that the club's own file holds, but for practice. Reading it checks it."""

    def __init__(self, database: Database) -> None:
        self.database = database
        database.check()
        with database.transaction() as connection:
            try:
                self.roster = Roster(connection)
                self.competitions = load_competitions(connection)
                typed = connection.execute("SELECT result FROM typed_results")
                self.typed = [RESULT.validate_json(result) for (result,) in typed]
            except (ValueError, TypeError, KeyError):
                raise DamagedError(f"{database.path.name} is damaged: one of its rows cannot be read") from None
            rows = connection.execute("SELECT * FROM assignments")
            self.assignments = {game: Assignment(*rest) if all(rest) else None for game, *rest in rows}


class Club:
    """One thread at a time may use it, after a `refresh`. Each change is on the disk before it is in memory."""

    def __init__(self, folder: Path, archive: Archive) -> None:
        self.folder = folder
        self.archive = archive
        self.index = LogIndex(folder / INDEX)
        self.notices: list[str] = []
        self.load()

    def load(self) -> None:
        """Read the club's file afresh. The logs are left until they are needed."""
        stored = self._open()
        self.database, self.competitions = stored.database, stored.competitions
        self.results = Results(stored.roster, stored.assignments)
        for result in stored.typed:
            self.results.put(result)
        self._reader: LogReader | None = None
        self._outcomes: dict[str, Outcomes] = {}
        self._progress: dict[str, Progress] = {}
        self._ratings: dict[str, tuple[int, Ratings]] = {}
        self._playing: str | None = None
        self._loaded, self._changes = new_id(), 0

    @property
    def roster(self) -> Roster:
        return self.results.roster

    @property
    def revision(self) -> str:
        """Differs whenever anything that a page shows may."""
        return f"{self._loaded}-{self._changes}-{self.results.revision}"

    @property
    def unreadable(self) -> dict[str, str]:
        return self._reader.unreadable if self._reader else {}

    def refresh(self, scan: bool = False) -> None:
        """Take in whatever has been played or corrected."""
        self._reader = self._reader or LogReader(self.archive, self.index, self.results)
        playing = self.archive.playing
        self._reader.catch_up(scan)
        if playing != self._playing:
            games = (self.results.by_id.get(game_id or "") for game_id in (playing, self._playing))
            self.results.touched.update(game.assignment for game in games if game and game.assignment)
            self._playing = playing
            self._changes += 1

    def rebuild(self) -> None:
        self.index.clear()
        self.load()
        self.refresh()

    def progress(self, competition_id: str) -> Progress:
        while self.results.touched:
            assignment = self.results.touched.pop()
            self._progress.pop(assignment.competition, None)
            if outcomes := self._outcomes.get(assignment.competition):
                outcomes.forget(assignment.fixture)
        if competition_id not in self.competitions:
            raise InputError("there is no such competition; it may have been deleted")
        if competition_id not in self._progress:
            known = self._outcomes.pop(competition_id, None)
            self._adopt(known or self._judge(self.competitions[competition_id]), changed=False)
        return self._progress[competition_id]

    def featured(self) -> Progress | None:
        """The competition that the screens show."""
        running = (competition for competition in self.competitions.values() if not competition.closed)
        latest = max(running, key=lambda competition: competition.featured, default=None)
        return self.progress(latest.id) if latest else None

    def next_featured(self) -> float:
        return max([time.time(), *(competition.featured + 1 for competition in self.competitions.values())])

    def next_order(self) -> float:
        """After every game so far, even if the computer's clock has gone back."""
        return max(time.time(), self.results.latest + 0.001)

    def save(self, competition: Competition) -> Progress:
        """A new competition or a changed one, with the fixtures that follow from it."""
        organising.check(competition)
        self._adopt(self._judge(competition), changed=True)
        return self._progress[competition.id]

    def delete(self, competition_id: str) -> None:
        """Its games stay, as friendlies."""
        with self.changing() as connection:
            connection.execute("DELETE FROM competitions WHERE id = ?", (competition_id,))
        for kept in (self.competitions, self._progress, self._outcomes):
            kept.pop(competition_id, None)

    def save_typed(self, result: GameResult) -> None:
        with self.changing() as connection:
            row = result.id, RESULT.dump_json(result).decode()
            connection.execute("REPLACE INTO typed_results VALUES (?, ?)", row)
        self.results.put(result)

    def delete_typed(self, result_id: str) -> None:
        with self.changing() as connection:
            connection.execute("DELETE FROM typed_results WHERE id = ?", (result_id,))
        self.results.drop(result_id)

    def assign(self, game_id: str, assignment: Assignment | None) -> None:
        """Count a game for a fixture, or for none, whatever its log says."""
        with self.changing() as connection:
            row = astuple(assignment) if assignment else (None, None, None)
            connection.execute("REPLACE INTO assignments VALUES (?, ?, ?, ?)", (game_id, *row))
        self.results.assign(game_id, assignment)

    def ratings(self, game: str) -> Ratings:
        revision, ratings = self._ratings.get(game, (-1, Ratings()))
        if revision != self.results.revision:
            ratings.update(result for result in self.results.by_id.values() if result.game == game)
            self._ratings[game] = self.results.revision, ratings
        return ratings

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        with self.database.transaction() as connection:
            yield connection
        self._changes += 1

    @contextmanager
    def changing_roster(self) -> Iterator[sqlite3.Connection]:
        with self.changing() as connection:
            yield connection
            roster = Roster(connection)
        self.results.match_names(roster)

    def _judge(self, competition: Competition) -> Outcomes:
        return Outcomes(competition, self.results.of_fixture)

    def _adopt(self, outcomes: Outcomes, changed: bool) -> None:
        outcomes.playing = self._playing
        progress = plan(outcomes)
        competition = progress.competition
        if changed or competition is not self.competitions[competition.id]:
            with self.changing() as connection:
                save_competition(connection, self.competitions.get(competition.id), competition)
        self.competitions[competition.id] = competition
        self._outcomes[competition.id], self._progress[competition.id] = outcomes, progress

    def _open(self) -> Stored:
        path = self.folder / DATABASE
        try:
            return Stored(Database(path))
        except DamagedError as error:
            aside = path.rename(path.with_name(f"club-damaged-{time.strftime('%Y-%m-%d-%H%M%S')}.sqlite"))
            self.notices.append(f"{error}. It is kept as {aside.name}. The games are whole: restore a backup.")
            return Stored(Database(path))
