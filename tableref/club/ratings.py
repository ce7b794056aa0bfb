"""Ratings for one game, by OpenSkill's Plackett-Luce model, from its results in the order of play."""

from collections.abc import Iterable
from dataclasses import dataclass

from openskill.models import PlackettLuce

from tableref.club.results import TIED, GameResult, in_order

FIRST_RATING = 1500.0
FIRST_DEVIATION = 350.0
"""The scale that players know from chess. The model's other lengths keep the library's own proportions to this."""
SETTLED_GAMES = 5
MODEL = PlackettLuce(FIRST_RATING, FIRST_DEVIATION, beta=FIRST_DEVIATION / 2, tau=FIRST_DEVIATION / 100)


@dataclass(frozen=True, slots=True)
class Rating:
    value: float = FIRST_RATING
    deviation: float = FIRST_DEVIATION
    game_id: str = ""
    """The game that it followed."""


def is_rated(result: GameResult) -> bool:
    """Finished, level, and between players of the roster, as many on one side as on the other."""
    first, second = result.sides
    if result.winner is None or result.handicapped or len(first) not in (1, 2) or len(first) != len(second):
        return False
    return len(set(result.players())) == 2 * len(first)


class Ratings:
    """Only the games from the first one that has changed are rated again."""

    def __init__(self) -> None:
        self.histories: dict[str, list[Rating]] = {}
        self._results: list[GameResult] = []
        self._seats = [MODEL.rating() for _ in range(4)]
        """The library's objects, used again for each game: making one draws a random id, which is slow."""

    def of(self, player_id: str) -> Rating:
        history = self.histories.get(player_id)
        return history[-1] if history else Rating()

    def update(self, results: Iterable[GameResult]) -> None:
        ordered = in_order(results)
        pairs = enumerate(zip(self._results, ordered, strict=False))
        differing = (at for at, (old, new) in pairs if old is not new and _gist(old) != _gist(new))
        same = next(differing, min(len(ordered), len(self._results)))
        for result in filter(is_rated, self._results[same:]):
            for player_id in result.players():
                self.histories[player_id].pop()
        for result in filter(is_rated, ordered[same:]):
            self._rate(result)
        self._results = ordered

    def _rate(self, result: GameResult) -> None:
        players = result.players()
        before = self._seats[: len(players)]
        for seat, rating in zip(before, map(self.of, players), strict=True):
            seat.mu, seat.sigma = rating.value, rating.deviation
        half = len(players) // 2
        ranks = [1.0, 1.0] if result.winner == TIED else [2.0, 1.0] if result.winner else [1.0, 2.0]
        first, second = MODEL.rate([before[:half], before[half:]], ranks)
        for player_id, after in zip(players, first + second, strict=True):
            self.histories.setdefault(player_id, []).append(Rating(after.mu, after.sigma, result.id))


def _gist(result: GameResult) -> object:
    """A corrected call that leaves the winner as it was changes no rating."""
    return result.id, result.winner, result.players(), is_rated(result)
