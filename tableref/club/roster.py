"""The players, and which of them a name in a log stands for."""

import difflib
import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from common.errors import InputError
from common.text import printable
from tableref.club.storage.database import new_id
from tableref.games.names import MAX_NAME_LENGTH

MOST_PLAYERS = 2000
NEAR_MATCH = 0.72
"""The least of difflib's ratios at which a name is offered: one slip in four letters passes."""
MOST_SUGGESTIONS = 3


@dataclass(frozen=True)
class Player:
    id: str
    name: str
    retired: bool = False
    """Left out of the pickers."""
    merged_into: str | None = None


def name_key(name: str) -> str:
    """Names that differ only in case, spacing or the way that an accent is encoded are one name."""
    return " ".join(unicodedata.normalize("NFKC", printable(name)).casefold().split())


def tidy_name(name: str, of: str = "a player") -> str:
    tidy = " ".join(unicodedata.normalize("NFC", printable(name)).split())
    if not any(unicodedata.category(letter)[0] not in "CZM" for letter in tidy):
        raise InputError(f"{of} needs a name")
    if len(tidy) > MAX_NAME_LENGTH:
        raise InputError(f"{tidy[:20]}… is too long: a name may have up to {MAX_NAME_LENGTH} letters")
    return tidy


class Roster:
    """As it stood when it was read. The methods that take a connection write to it, and leave this as it is."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        rows = connection.execute("SELECT id, name, retired, merged_into FROM players")
        self._everyone = {row[0]: Player(row[0], row[1], bool(row[2]), row[3]) for row in rows}
        self._names = {key: (name, player) for key, name, player in connection.execute("SELECT * FROM names")}
        self._claims = {(game, key): player for game, key, player in connection.execute("SELECT * FROM claims")}
        standing = (player for player in self._everyone.values() if player.merged_into is None)
        self.players = sorted(standing, key=lambda player: _plain(player.name))
        self._merged = {player_id: self._follow(player_id) for player_id in self._everyone}

    def __getitem__(self, player_id: str) -> Player:
        """The one who now has that player's history."""
        if (found := self.resolve(player_id)) is None:
            raise InputError("there is no such player; reload the page")
        return self._everyone[found]

    def resolve(self, player_id: str | None) -> str | None:
        return self._merged.get(player_id or "")

    def owner(self, key: str, game_id: str = "") -> str | None:
        """Who a name stands for, in that game."""
        return self.resolve(self._claims.get((game_id, key)) or self._names.get(key, ("", None))[1])

    def named(self, name: str) -> Player | None:
        """Whose present name it is."""
        owner = self.owner(name_key(name))
        return self[owner] if owner and name_key(self[owner].name) == name_key(name) else None

    def other_names(self, player: Player) -> list[str]:
        own = name_key(player.name)
        return sorted(name for key, (name, owner) in self._names.items() if owner == player.id and key != own)

    def merged_into(self, player: Player) -> list[Player]:
        return [other for other in self._everyone.values() if other.merged_into == player.id]

    def same_person(self, player: Player) -> list[str]:
        return [other for other, now in self._merged.items() if now == player.id]

    def near_matches(self, name: str) -> list[Player]:
        likeness = ((_likeness(_plain(name), _plain(player.name)), player) for player in self.players)
        ranked = sorted((pair for pair in likeness if pair[0] >= NEAR_MATCH), key=lambda pair: -pair[0])
        return [player for _, player in ranked[:MOST_SUGGESTIONS]]

    def add(self, connection: sqlite3.Connection, name: str) -> str:
        connection.execute("INSERT INTO players (id, name) VALUES (?, ?)", (player_id := new_id(), name))
        self.give_name(connection, player_id, name)
        return player_id

    def give_name(self, connection: sqlite3.Connection, player_id: str, name: str) -> None:
        connection.execute("REPLACE INTO names VALUES (?, ?, ?)", (name_key(name), name, player_id))

    def keep_games(self, connection: sqlite3.Connection, name: str, game_ids: Iterable[str]) -> None:
        """Before a name passes to someone else: the games played under it stay with whoever had it."""
        key = name_key(name)
        rows = ((game_id, key, self._names[key][1]) for game_id in game_ids)
        connection.executemany("INSERT OR IGNORE INTO claims VALUES (?, ?, ?)", rows)

    def _follow(self, player_id: str) -> str:
        for _ in self._everyone:
            if (into := self._everyone[player_id].merged_into) is None:
                break
            player_id = into
        return player_id


def are_alike(one: str, other: str) -> bool:
    return _likeness(_plain(one), _plain(other)) >= NEAR_MATCH


def _plain(name: str) -> str:
    """Without accents and punctuation."""
    letters = (letter for letter in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(letter))
    return " ".join(re.sub(r"[^\w\s]", " ", "".join(letters)).split()) or name


def _likeness(one: str, other: str) -> float:
    """`Ann B` is like `Ann Brown`, and so is `Brown, Ann`."""
    fewer, more = sorted((one.split(), other.split()), key=len)
    if sorted(fewer) == sorted(more):
        return 1.0
    begun = all(any(word.startswith(part) or part.startswith(word) for word in more) for part in fewer)
    shortened = begun and (len(fewer) > 1 or min(len(fewer[0]), len(more[0])) > 1) and fewer[0][0] == more[0][0]
    matcher = difflib.SequenceMatcher(None, one, other)
    ratio = matcher.ratio() if matcher.quick_ratio() >= NEAR_MATCH else 0.0
    return max(ratio, NEAR_MATCH if shortened else 0.0)
