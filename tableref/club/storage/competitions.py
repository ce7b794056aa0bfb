"""Competitions, their entrants and their fixtures as rows."""

import json
import sqlite3

from tableref.club.competition import Competition, Entrant, Fixture, Presence, Rules


def load_competitions(connection: sqlite3.Connection) -> dict[str, Competition]:
    rows = connection.execute("SELECT id, name, date, rules, closed, kept, featured FROM competitions").fetchall()
    return {
        competition_id: Competition(
            competition_id,
            name,
            date,
            Rules.model_validate_json(rules),
            _entrants(connection, competition_id),
            _fixtures(connection, competition_id),
            bool(closed),
            tuple(json.loads(kept)),
            featured,
        )
        for competition_id, name, date, rules, closed, kept, featured in rows
    }


def save_competition(connection: sqlite3.Connection, before: Competition | None, after: Competition) -> None:
    """Writes what differs."""
    row = after.name, after.date, after.rules.model_dump_json(), after.closed, json.dumps(after.kept), after.featured
    if before is None:
        connection.execute("INSERT INTO competitions VALUES (?, ?, ?, ?, ?, ?, ?)", (after.id, *row))
    else:
        changes = "name = ?, date = ?, rules = ?, closed = ?, kept = ?, featured = ?"
        connection.execute(f"UPDATE competitions SET {changes} WHERE id = ?", (*row, after.id))
    if before is None or before.entrants != after.entrants:
        connection.execute("DELETE FROM entrants WHERE competition = ?", (after.id,))
        entrants = (
            (after.id, seed, *(*one.players, None)[:2], one.id, one.presence, one.handicap, one.departure, one.arrival)
            for seed, one in enumerate(after.entrants)
        )
        connection.executemany("INSERT INTO entrants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", entrants)
    old = before.fixtures_by_id if before else {}
    connection.executemany("DELETE FROM fixtures WHERE id = ?", zip(old.keys() - after.fixtures_by_id.keys()))
    fixtures = (
        (after.id, one.id, one.home, one.away, one.round, one.slot, one.group, one.knockout, one.forfeit, one.elsewhere)
        for one in after.fixtures
        if old.get(one.id) is not one
    )
    connection.executemany("REPLACE INTO fixtures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", fixtures)


def _entrants(connection: sqlite3.Connection, competition_id: str) -> tuple[Entrant, ...]:
    columns = "player, partner, id, presence, handicap, departure, arrival"
    rows = connection.execute(f"SELECT {columns} FROM entrants WHERE competition = ? ORDER BY seed", (competition_id,))
    return tuple(
        Entrant((player, partner) if partner else (player,), entrant_id, Presence(presence), *numbers)
        for player, partner, entrant_id, presence, *numbers in rows
    )


def _fixtures(connection: sqlite3.Connection, competition_id: str) -> tuple[Fixture, ...]:
    columns = "id, home, away, round, slot, group_number, knockout, forfeit, elsewhere"
    order = "knockout, round, slot, group_number"
    rows = connection.execute(
        f"SELECT {columns} FROM fixtures WHERE competition = ? ORDER BY {order}", (competition_id,)
    )
    return tuple(
        Fixture(fixture_id, home, away, number, slot, group, bool(knockout), forfeit, bool(elsewhere))
        for fixture_id, home, away, number, slot, group, knockout, forfeit, elsewhere in rows
    )
