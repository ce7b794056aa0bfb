"""Results gathered by game and by player."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from tableref.games.descriptor import Game, Side
from tableref.games.figures import Cell, Figure, ReportTable
from tableref.games.records import Record, Stat, Statistics
from tableref.games.registry import GAMES, load_statistics
from tableref.report.charts import score_over_time
from tableref.report.results import Result

STANDINGS = (
    Stat("games", "Games"),
    Stat("won", "Won"),
    Stat("tied", "Tied"),
    Stat("lost", "Lost"),
    Stat("unfinished", "Unfinished"),
    Stat("score", "For"),
    Stat("conceded", "Against"),
)
CHARTED_GAMES = 30
"""More would bury a player's maps in dots."""


@dataclass(frozen=True)
class Records(Sequence[Record[Any]]):
    """Each is fetched as it is reached, so that a long season is never all in memory."""

    results: Sequence[Result]

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, at: Any) -> Any:
        return Records(self.results[at]) if isinstance(at, slice) else self.results[at].record


@dataclass(frozen=True)
class PlayerTotals:
    name: str
    games: tuple[tuple[Result, Side], ...]

    @cached_property
    def counts(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for result, side in self.games:
            # Adding Counters would drop a negative total, and yards can be one.
            total.update(result.counts[side.key])
            total.update(
                {"games": 1, result.outcome(side): 1, "score": side.score, "conceded": result.opponent(side).score}
            )
        return total


@dataclass(frozen=True)
class Season:
    """All the results of one kind of game."""

    game: Game[Any]
    results: tuple[Result, ...]

    @property
    def statistics(self) -> Statistics[Any]:
        return load_statistics(self.game.name)

    @cached_property
    def players(self) -> list[PlayerTotals]:
        """Best first. Names that differ only in case are one player."""
        games: dict[str, list[tuple[Result, Side]]] = {}
        for result in self.results:
            for side in result.sides:
                games.setdefault(side.label.casefold(), []).append((result, side))
        players = (PlayerTotals(played[0][1].label, tuple(played)) for played in games.values())
        return sorted(players, key=_merit, reverse=True)

    def standings(self, most: int | None = None) -> ReportTable:
        return _by_player("Standings", STANDINGS, self.players, most)

    def totals(self, most: int | None = None) -> ReportTable:
        return _by_player("Totals", self.statistics.stats, self.players, most)

    def box_score(self, result: Result) -> ReportTable:
        sides = result.sides
        rows = (
            (stat.label, *(_shown(stat, result.counts[side.key]) for side in sides)) for stat in self.statistics.stats
        )
        return ReportTable("Box score", ("", *(side.label for side in sides)), tuple(rows))

    def game_figures(self, result: Result) -> list[Figure]:
        return [self.box_score(result), *score_over_time(result), *self.statistics.of_game(result.record)]

    def player_games(self, player: PlayerTotals) -> ReportTable:
        rows = (
            (result.opponent(side).label, result.outcome(side).title(), f"{side.score}-{result.opponent(side).score}")
            for result, side in player.games[-CHARTED_GAMES:]
        )
        note = f"These, and the charts, are the latest {CHARTED_GAMES} games." * (len(player.games) > CHARTED_GAMES)
        return ReportTable("Results", ("Against", "Result", "Score"), tuple(rows), note)

    def player_figures(self, player: PlayerTotals) -> list[Figure]:
        first = player.games[0][1]
        appearances = [(result.record, replace(first, key=side.key)) for result, side in player.games[-CHARTED_GAMES:]]
        return list(self.statistics.of_player(appearances))

    def shared_figures(self) -> list[Figure]:
        return list(self.statistics.of_all(Records(self.results)))


def seasons(results: Iterable[Result]) -> list[Season]:
    ordered = sorted(results, key=lambda result: result.date or date.max)
    by_game = ([result for result in ordered if result.game.name == name] for name in GAMES)
    return [Season(played[0].game, tuple(played)) for played in by_game if played]


def _merit(player: PlayerTotals) -> tuple[int, int]:
    counts = player.counts
    return 2 * counts["won"] + counts["tied"], counts["score"] - counts["conceded"]


def _by_player(title: str, stats: Sequence[Stat], players: Sequence[PlayerTotals], most: int | None) -> ReportTable:
    rows = tuple((player.name, *(_shown(stat, player.counts) for stat in stats)) for player in players[:most])
    note = f"The first {len(rows)} of {len(players)} players." * (len(rows) < len(players))
    return ReportTable(title, ("Player", *(stat.label for stat in stats)), rows, note)


def _shown(stat: Stat, counts: Counter[str]) -> Cell:
    value = stat.value(counts)
    return f"{value:.0f}%" if stat.percent and value is not None else value
