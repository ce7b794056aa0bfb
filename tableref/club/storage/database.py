"""The club's SQLite file, and the migrations that bring an older one up to date."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from common.errors import InputError

APPLICATION_ID = 0x54524546
"""`TREF`: it tells a club's file from any other SQLite file."""

MIGRATIONS = (
    """
    CREATE TABLE players (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, retired INTEGER NOT NULL DEFAULT 0,
        merged_into TEXT REFERENCES players ON DELETE CASCADE
    );
    CREATE TABLE names (key TEXT PRIMARY KEY, name TEXT NOT NULL,
        player TEXT NOT NULL REFERENCES players ON DELETE CASCADE);
    CREATE TABLE claims (game TEXT, key TEXT, player TEXT NOT NULL REFERENCES players ON DELETE CASCADE,
        PRIMARY KEY (game, key));
    CREATE TABLE competitions (id TEXT PRIMARY KEY, name TEXT NOT NULL, date TEXT NOT NULL, rules TEXT NOT NULL,
        closed INTEGER NOT NULL, kept TEXT NOT NULL, featured REAL NOT NULL);
    CREATE TABLE entrants (
        competition TEXT NOT NULL REFERENCES competitions ON DELETE CASCADE, seed INTEGER NOT NULL,
        player TEXT NOT NULL REFERENCES players, partner TEXT REFERENCES players,
        id TEXT NOT NULL, presence TEXT NOT NULL, handicap INTEGER NOT NULL, departure INTEGER NOT NULL,
        arrival INTEGER NOT NULL, PRIMARY KEY (competition, id)
    );
    CREATE TABLE fixtures (
        competition TEXT NOT NULL REFERENCES competitions ON DELETE CASCADE,
        id TEXT PRIMARY KEY, home TEXT NOT NULL, away TEXT, round INTEGER NOT NULL, slot INTEGER NOT NULL,
        group_number INTEGER NOT NULL, knockout INTEGER NOT NULL, forfeit TEXT, elsewhere INTEGER NOT NULL
    );
    CREATE INDEX fixtures_by_competition ON fixtures (competition);
    CREATE TABLE typed_results (id TEXT PRIMARY KEY, result TEXT NOT NULL);
    CREATE TABLE assignments (game TEXT PRIMARY KEY, competition TEXT, fixture TEXT, first TEXT);
    """,
    """
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL,
        player TEXT NOT NULL REFERENCES players, game TEXT NOT NULL, drill TEXT NOT NULL, title TEXT NOT NULL,
        date TEXT NOT NULL, hit INTEGER NOT NULL, long_mm REAL, right_mm REAL, sigma_mm REAL,
        close INTEGER NOT NULL, note TEXT NOT NULL
    );
    CREATE INDEX attempts_by_player ON attempts (player);
    CREATE INDEX attempts_by_session ON attempts (session);
    """,
)
"""Never change one that has been released: add another. The file's `user_version` counts those that it has had."""


class StorageError(InputError):
    """The club's file cannot be read or written."""


class DamagedError(StorageError):
    """The file is not a club's, or is no longer whole."""


def new_id() -> str:
    """Random, since logs hold these: a log from another club, or from before a restore, must match nobody."""
    return os.urandom(6).hex()


class Database:
    """Each transaction has a connection of its own, so any thread may use it and there is nothing to close."""

    def __init__(self, path: Path, migrations: Sequence[str] = MIGRATIONS, durable: bool = True) -> None:
        self.path = path
        self._durable = durable
        with self._connection() as connection:
            self._migrate(connection, migrations)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of it is on the disk when the block ends, or none of it is."""
        with self._connection() as connection:
            connection.execute("BEGIN")
            yield connection
            connection.execute("COMMIT")

    def copy_to(self, path: Path) -> None:
        """In one transaction, so a kill leaves whatever was at `path` as it was."""
        with self._connection() as source, closing(sqlite3.connect(path)) as target:
            source.backup(target)

    def check(self) -> None:
        with self._connection() as connection:
            whole = connection.execute("PRAGMA quick_check").fetchone() == ("ok",)
            if not whole or connection.execute("PRAGMA foreign_key_check").fetchone():
                raise DamagedError(f"{self.path.name} is damaged")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute(f"PRAGMA synchronous = {'EXTRA' if self._durable else 'OFF'}")
                yield connection
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise DamagedError(f"{self.path.name} is damaged: {error}") from None
            raise StorageError(f"{self.path.name}: {error}; nothing was changed") from None

    def _migrate(self, connection: sqlite3.Connection, migrations: Sequence[str]) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        if application != APPLICATION_ID and connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise DamagedError(f"{self.path.name} is not a club's file")
        if version > len(migrations):
            raise StorageError(f"{self.path.name} was saved by a newer tableref; upgrade this one to open it")
        for number, script in enumerate(migrations[version:], version + 1):
            stamps = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number};"
            connection.executescript(f"BEGIN; {script} {stamps} COMMIT;")
