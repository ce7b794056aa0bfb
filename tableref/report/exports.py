"""A report's numbers, for spreadsheets and other programs."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from rules.engine import Json
from tableref.games.descriptor import Side
from tableref.games.figures import Bars, Figure, Table
from tableref.report.results import Result
from tableref.report.seasons import STANDINGS, Season

READ_AS_A_VALUE = re.compile(r"[=+\-@].*|\W*\d[\d\We]*|true|false", re.DOTALL | re.IGNORECASE)
"""A spreadsheet would run `=1+1`, and turn `007` into 7 and `1/2` into a date."""
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel reads a UTF-8 name as another encoding."""


def as_json(seasons: Sequence[Season]) -> str:
    games = [
        {
            **_heading(result),
            "winner": result.winner,
            "sides": [_box_score(season, result, side) for side in result.record.sides],
            "tables": _tables(season.statistics.of_game(result.record)),
            "plays": [asdict(row) for row in result.rows],
        }
        for season in seasons
        for result in season.results
    ]
    tables = [{"game": season.game.name, **table} for season in seasons for table in _tables(season.shared_figures())]
    return (
        json.dumps({"players": list(_players(seasons)), "games": games, "tables": tables}, indent=1, default=str) + "\n"
    )


def as_csv(seasons: Sequence[Season], rows: str) -> str:
    """One line for each player, for each side of each game, or for each play."""
    records = list({"players": _players, "games": _games, "plays": _plays}[rows](seasons))
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for record in records for key in record)))
    writer.writeheader()
    writer.writerows({key: _kept_as_text(value) for key, value in record.items()} for record in records)
    return BYTE_ORDER_MARK + text.getvalue()


def _kept_as_text(value: object) -> object:
    misread = isinstance(value, str) and READ_AS_A_VALUE.fullmatch(unicodedata.normalize("NFKC", value).strip())
    return f"'{value}" if misread else value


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
            yield from (_heading(result) | _box_score(season, result, side) for side in result.record.sides)


def _box_score(season: Season, result: Result, side: Side) -> Json:
    values = {stat.key: stat.value(result.counts[side.key]) for stat in season.statistics.stats}
    scores = {"score": side.score, "conceded": result.opponent(side).score}
    return {"side": side.key, "player": side.label, "outcome": result.outcome(side), **scores, **values}


def _plays(seasons: Sequence[Season]) -> Iterator[Json]:
    for result in (result for season in seasons for result in season.results):
        first, second = result.record.sides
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
        if isinstance(figure, Table):
            tables.append({"title": figure.title, "columns": figure.columns, "rows": figure.rows})
        elif isinstance(figure, Bars):
            rows = [(series.name, *series.counts) for series in figure.series]
            tables.append({"title": figure.title, "columns": ("", *figure.categories), "rows": rows})
    return tables
