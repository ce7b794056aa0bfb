"""A report's numbers, for spreadsheets and other programs."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from rules.engine import Json
from tableref.games.descriptor import Side
from tableref.games.figures import Bars, Figure, ReportTable
from tableref.report.results import Result
from tableref.report.seasons import STANDINGS, Season
from tableref.report.spreadsheets import csv_lines

PLAY_COLUMNS = (
    *("file", "date", "game", "t", "situation", "call", "reasons", "marks"),
    *("first_player", "first_score", "second_player", "second_score"),
)


def as_json(seasons: Sequence[Season]) -> Iterator[str]:
    """In pieces, a game at a time."""
    games = (
        {
            **_heading(result),
            "winner": result.winner,
            "sides": [_box_score(season, result, side) for side in result.sides],
            "tables": _tables(season.statistics.of_game(result.record)),
            "plays": [asdict(row) for row in result.rows],
        }
        for season in seasons
        for result in season.results
    )
    tables = ({"game": season.game.name, **table} for season in seasons for table in _tables(season.shared_figures()))
    for opening, key, items in (("{", "players", _players(seasons)), (",", "games", games), (",", "tables", tables)):
        yield f'{opening}\n"{key}": ['
        yield from (
            f"{',' * (index > 0)}\n{json.dumps(item, indent=1, default=str)}" for index, item in enumerate(items)
        )
        yield "\n]"
    yield "\n}\n"


def as_csv(seasons: Sequence[Season], rows: str) -> Iterator[str]:
    """One line for each player, for each side of each game, or for each play."""
    if rows == "plays":
        return csv_lines(PLAY_COLUMNS, _plays(seasons))
    records = {"players": _players, "games": _games}[rows]
    samples = (next(records([season])) for season in seasons)
    return csv_lines(list(dict.fromkeys(key for sample in samples for key in sample)), records(seasons))


def _heading(result: Result) -> Json:
    return {"file": result.file, "date": result.date, "game": result.game.name}


def _players(seasons: Sequence[Season]) -> Iterator[Json]:
    for season in seasons:
        for player in season.players:
            values = {stat.key: stat.value(player.counts) for stat in (*STANDINGS, *season.statistics.stats)}
            yield {"game": season.game.name, "player": player.name, **values}


def _games(seasons: Sequence[Season]) -> Iterator[Json]:
    for season in seasons:
        for result in season.results:
            yield from (_heading(result) | _box_score(season, result, side) for side in result.sides)


def _box_score(season: Season, result: Result, side: Side) -> Json:
    values = {stat.key: stat.value(result.counts[side.key]) for stat in season.statistics.stats}
    scores = {"score": side.score, "conceded": result.opponent(side).score}
    return {"side": side.key, "player": side.label, "outcome": result.outcome(side), **scores, **values}


def _plays(seasons: Sequence[Season]) -> Iterator[Json]:
    for result in (result for season in seasons for result in season.results):
        first, second = result.sides
        for row in result.rows:
            yield _heading(result) | {
                "t": row.t,
                "situation": row.situation,
                "call": row.call,
                "reasons": " ".join(row.reasons),
                "marks": " ".join(row.marks),
                "first_player": first.label,
                "first_score": row.scores[0],
                "second_player": second.label,
                "second_score": row.scores[1],
            }


def _tables(figures: Iterable[Figure]) -> list[Json]:
    tables: list[Json] = []
    for figure in figures:
        if isinstance(figure, ReportTable):
            tables.append({"title": figure.title, "columns": figure.columns, "rows": figure.rows})
        elif isinstance(figure, Bars):
            rows = [(series.name, *series.counts) for series in figure.series]
            tables.append({"title": figure.title, "columns": ("", *figure.categories), "rows": rows})
    return tables
