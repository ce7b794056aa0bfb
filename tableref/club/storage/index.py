"""What has been read from the logs, kept so that each is read once. The file may be deleted at any time."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from rules.engine import Json
from tableref.club.logs import Digest, landings_by_seat
from tableref.club.results import GameResult
from tableref.club.storage.database import Database, StorageError
from tableref.games.registry import plugin
from tableref.version import VERSION

SCHEMA = """
    CREATE TABLE games (id TEXT PRIMARY KEY, version TEXT NOT NULL, stamp TEXT NOT NULL, result TEXT NOT NULL);
    CREATE TABLE landings (game TEXT PRIMARY KEY, outline TEXT NOT NULL, by_seat TEXT NOT NULL);
    CREATE TABLE outlines (key TEXT PRIMARY KEY, shapes TEXT NOT NULL);
"""
RESULT = TypeAdapter(GameResult)


class LogIndex:
    """A game's stamp says which state of its log was read. Play goes on if the index cannot be written."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def load(self) -> list[tuple[str, GameResult]]:
        """Another version of tableref may count differently, so what it read is read again."""
        try:
            with self._open().transaction() as connection:
                rows = connection.execute("SELECT stamp, result FROM games WHERE version = ?", (VERSION,))
                return [(stamp, RESULT.validate_json(result)) for stamp, result in rows]
        except ValueError:
            self.clear()
            return []

    def clear(self) -> None:
        for suffix in ("-journal", ""):
            self._path.with_name(self._path.name + suffix).unlink(missing_ok=True)

    def save(self, digests: Iterable[tuple[str, Digest]]) -> None:
        with contextlib.suppress(StorageError), self._open().transaction() as connection:
            for stamp, digest in digests:
                result = digest.result
                row = result.id, VERSION, stamp, RESULT.dump_json(result).decode()
                connection.execute("REPLACE INTO games VALUES (?, ?, ?, ?)", row)
                if digest.landings and digest.board:
                    key = hashlib.sha256(
                        f"{VERSION}{result.game}{digest.board.model_dump_json()}".encode()
                    ).hexdigest()[:16]
                    by_seat = json.dumps(landings_by_seat(digest.landings))
                    connection.execute("REPLACE INTO landings VALUES (?, ?, ?)", (result.id, key, by_seat))
                    if not connection.execute("SELECT 1 FROM outlines WHERE key = ?", (key,)).fetchone():
                        shapes = [asdict(shape) for shape in plugin(result.game).club().outline(digest.board)]
                        connection.execute("INSERT INTO outlines VALUES (?, ?)", (key, json.dumps(shapes)))

    def landings(self, seats: Mapping[str, str]) -> list[tuple[Sequence[Json], list[Json]]]:
        """Given a seat in each of some games: each board's outline, and that seat's landings on it."""
        boards: dict[str, list[Json]] = {}
        with contextlib.suppress(StorageError), self._open().transaction() as connection:
            for game_id, seat in seats.items():
                rows = connection.execute("SELECT outline, by_seat FROM landings WHERE game = ?", (game_id,))
                for key, by_seat in rows:
                    boards.setdefault(key, []).extend(_of_game(game_id, json.loads(by_seat).get(seat, ())))
            shapes = dict(connection.execute("SELECT key, shapes FROM outlines"))
            return [(json.loads(shapes[key]), landings) for key, landings in boards.items() if landings]
        return []

    def _open(self) -> Database:
        return Database(self._path, (SCHEMA,), durable=False)


def _of_game(game_id: str, landings: Iterable[Json]) -> Iterator[Json]:
    return (landing | {"game": game_id} for landing in landings)
