"""Changes to the roster. None of them loses a game."""

import sqlite3
from collections import Counter
from collections.abc import Iterable

from common.errors import InputError
from rules.engine import IllegalError
from tableref.club.club import Club
from tableref.club.roster import MOST_PLAYERS, Player, name_key, tidy_name


def add_players(club: Club, names: Iterable[str]) -> list[Player]:
    """A name that is on the roster already gives that player, brought back if they had retired."""
    tidy: dict[str, str] = {}
    for name in map(tidy_name, names):
        tidy.setdefault(name_key(name), name)
    roster, ids = club.roster, []
    if len(roster.players) + sum(roster.named(name) is None for name in tidy.values()) > MOST_PLAYERS:
        raise InputError(f"a club may have up to {MOST_PLAYERS} players")
    with club.changing_roster() as connection:
        for name in tidy.values():
            if known := roster.named(name):
                connection.execute("UPDATE players SET retired = 0 WHERE id = ?", (known.id,))
            else:
                _release(club, connection, name)
            ids.append(known.id if known else roster.add(connection, name))
    return [club.roster[player_id] for player_id in ids]


def rename(club: Club, player: Player, name: str) -> None:
    """The old name still stands for them, until someone else takes it."""
    name = tidy_name(name)
    if (other := club.roster.named(name)) and other != player:
        raise IllegalError(f"there is another {other.name}; if they are the same person, merge the two")
    with club.changing_roster() as connection:
        _release(club, connection, name)
        connection.execute("UPDATE players SET name = ? WHERE id = ?", (name, player.id))
        club.roster.give_name(connection, player.id, name)


def retire(club: Club, player: Player, retired: bool) -> None:
    with club.changing_roster() as connection:
        connection.execute("UPDATE players SET retired = ? WHERE id = ?", (retired, player.id))


def delete(club: Club, player: Player) -> None:
    with club.changing_roster() as connection:
        ids = club.roster.same_person(player)
        practised = connection.execute("SELECT 1 FROM attempts WHERE player = ?", (player.id,)).fetchone()
        if club.results.count(player.id) or practised or len(ids) > 1 or _competitions(club, player):
            raise IllegalError(f"{player.name} has a history here, so retire them instead")
        connection.execute("DELETE FROM players WHERE id = ?", (player.id,))


def merge(club: Club, player: Player, into: Player) -> None:
    if player == into:
        raise IllegalError(f"they are one player already: {into.name}")
    if both := _competitions(club, player) & _competitions(club, into):
        raise IllegalError(f"both are in {club.competitions[min(both)].name}, so they cannot be merged")
    if any(into.id in result.players() for result in club.results.of_player(player.id)):
        raise IllegalError(f"{player.name} and {into.name} have played in the same game, so they cannot be merged")
    with club.changing_roster() as connection:
        connection.execute("UPDATE players SET merged_into = ? WHERE id = ?", (into.id, player.id))


def separate(club: Club, player_id: str) -> None:
    """Undo a merge: the player gets back the games that were theirs."""
    merged = next((one for one in club.roster.merged_into(club.roster[player_id]) if one.id == player_id), None)
    if merged is None:
        raise IllegalError("that player is not merged into anyone on the roster")
    if club.roster.named(merged.name):
        raise IllegalError(f"someone else is called {merged.name} now; rename them first")
    with club.changing_roster() as connection:
        connection.execute("UPDATE players SET merged_into = NULL WHERE id = ?", (player_id,))


def confirm_name(club: Club, player: Player, name: str) -> None:
    """The games played under that name are this player's."""
    name = tidy_name(name)
    if (owner := club.roster.owner(name_key(name))) and owner != player.id:
        raise IllegalError(f"{name} stands for {club.roster[owner].name} already")
    with club.changing_roster() as connection:
        club.roster.give_name(connection, player.id, name)


def disown_name(club: Club, player: Player, name: str) -> None:
    if name not in club.roster.other_names(player):
        raise InputError(f"that is not one of {player.name}'s other names")
    with club.changing_roster() as connection:
        connection.execute("DELETE FROM names WHERE key = ?", (name_key(name),))


def unmatched_names(club: Club) -> list[tuple[str, int]]:
    """The names in the logs that are nobody's, each with its number of games, the commonest first."""
    spellings = Counter(person.name for _, person in club.results.strangers())
    first: dict[str, str] = {}
    games: Counter[str] = Counter()
    for name, count in spellings.most_common():
        games[first.setdefault(name_key(name), name)] += count
    return games.most_common()


def _release(club: Club, connection: sqlite3.Connection, name: str) -> None:
    if owner := club.roster.owner(key := name_key(name)):
        games = (
            result.id
            for result in club.results.of_player(owner)
            if any(name_key(person.name) == key for side in result.sides for person in side)
        )
        club.roster.keep_games(connection, name, games)


def _competitions(club: Club, player: Player) -> set[str]:
    ids = set(club.roster.same_person(player))
    return {
        competition.id
        for competition in club.competitions.values()
        if any(ids.intersection(entrant.players) for entrant in competition.entrants)
    }
