"""One player's record at one game: totals, head to head and personal bests."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tableref.club.results import GameResult, Person
from tableref.games.records import Stat

FEWEST_FOR_A_RATE = 5
"""A best rate needs this many tries in the game: one pot from one shot is no record."""


@dataclass(frozen=True, slots=True)
class Appearance:
    result: GameResult
    side: int
    person: Person

    @property
    def outcome(self) -> str:
        return self.result.outcome(self.side)

    @property
    def scores(self) -> tuple[int, int]:
        """Their own first."""
        return self.result.scores[self.side], self.result.scores[1 - self.side]

    @property
    def opponents(self) -> tuple[Person, ...]:
        return self.result.sides[1 - self.side]

    @property
    def partners(self) -> list[Person]:
        return [person for person in self.result.sides[self.side] if person is not self.person]


@dataclass(frozen=True)
class Best:
    label: str
    value: float
    game_id: str
    stat: Stat | None = None


def appearances(results: Sequence[GameResult], player_id: str) -> list[Appearance]:
    found = []
    for result in results:
        side = result.side_of(player_id)
        found.append(Appearance(result, side, next(one for one in result.sides[side] if one.player == player_id)))
    return found


def totals(played: Sequence[Appearance]) -> Counter[str]:
    total: Counter[str] = Counter()
    for appearance in played:
        total.update(appearance.person.counts)
    return total


def head_to_head(played: Sequence[Appearance], partners: bool = False) -> dict[str, Counter[str]]:
    """The outcomes against each player, or beside each, the most often met first."""
    records: dict[str, Counter[str]] = {}
    for appearance in played:
        for other in appearance.partners if partners else appearance.opponents:
            if other.player:
                records.setdefault(other.player, Counter())[appearance.outcome] += 1
    return dict(sorted(records.items(), key=lambda item: -item[1].total()))


def bests(played: Sequence[Appearance], stats: Sequence[Stat]) -> Iterator[Best]:
    """Each is credited to the first game that reached it. A score with a head start in it is no record."""
    level = [one for one in played if not one.result.handicapped]
    candidates = {
        "Highest score": [(one.scores[0], one) for one in level],
        "Biggest win": [(one.scores[0] - one.scores[1], one) for one in level if one.outcome == "won"],
        "Most wins in a row": [(len(run), run[-1]) for run in _winning_runs(played)],
    }
    for label, values in candidates.items():
        yield from _best(label, values)
    counted = [(Counter(one.person.counts), one) for one in level if one.person.counts]
    for stat in stats:
        enough = (pair for pair in counted if stat.ratio is None or pair[0][stat.ratio[1]] >= FEWEST_FOR_A_RATE)
        yield from _best(f"{stat.label}, in a game", [(stat.value(counts) or 0, one) for counts, one in enough], stat)


def _winning_runs(played: Sequence[Appearance]) -> list[list[Appearance]]:
    return [list(run) for won, run in groupby(played, lambda one: one.outcome == "won") if won]


def _best(label: str, values: Sequence[tuple[float, Appearance]], stat: Stat | None = None) -> Iterator[Best]:
    if values and (top := max(values, key=lambda pair: pair[0]))[0] > 0:
        yield Best(label, top[0], top[1].result.id, stat)
