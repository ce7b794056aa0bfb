"""What a fixture's games, forfeits and withdrawals come to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from tableref.club.competition import BOTH, GAMES_START, Competition, Fixture
from tableref.club.results import TIED, GameResult


class ResultDecision(StrEnum):
    OPEN = "open"
    PLAYED = "played"
    FORFEIT = "forfeit"
    BYE = "bye"


@dataclass(frozen=True, slots=True)
class GameOutcome:
    """Each pair of numbers is home's and away's."""

    decision: ResultDecision = ResultDecision.OPEN
    winner: str | None = None
    """Once decided, None is a draw, or a match that both gave up."""
    wins: tuple[int, int] = (0, 0)
    scores: tuple[int, int] = (0, 0)
    games: tuple[GameResult, ...] = ()
    """The finished ones that count."""
    unfinished: GameResult | None = None
    started: bool = False
    """Whether anything has been played or ruled, so that the pairing can no longer be changed freely."""

    @property
    def decided(self) -> bool:
        return self.decision is not ResultDecision.OPEN


UNPLAYED = GameOutcome()


class Outcomes:
    """Called with a fixture, it gives the outcome, and remembers it until told to forget."""

    def __init__(
        self, competition: Competition, games: Callable[[str], Sequence[GameResult]], playing: str | None = None
    ) -> None:
        self.competition = competition
        self.playing = playing
        """The game at the table, which has started its fixture even before its first call."""
        self._games = games
        self._known: dict[str, GameOutcome] = {}

    def __call__(self, fixture: Fixture) -> GameOutcome:
        if (outcome := self._known.get(fixture.id)) is None:
            outcome = self._known[fixture.id] = self._judge(fixture)
        return outcome

    def forget(self, fixture_id: str) -> None:
        self._known.pop(fixture_id, None)

    def best_of(self, fixture: Fixture) -> int:
        rules = self.competition.rules
        return rules.knockout_best_of or rules.best_of if fixture.knockout else rules.best_of

    def games_start(self, fixture: Fixture) -> tuple[int, int]:
        """The difference between the handicaps, short of winning the match unplayed."""
        if self.competition.rules.handicap != GAMES_START:
            return 0, 0
        home, away = (self.competition.entrants_by_id[entrant].handicap for entrant in fixture.pair)
        most = self.best_of(fixture) // 2
        return min(most, max(0, home - away)), min(most, max(0, away - home))

    def _judge(self, fixture: Fixture) -> GameOutcome:
        if fixture.away is None:
            return GameOutcome(ResultDecision.BYE, fixture.home)
        outcome = self._as_played(fixture)
        if outcome.decided or (loser := fixture.forfeit or self._first_to_leave(fixture)) is None:
            return outcome
        winner = None if loser == BOTH else fixture.away if loser == fixture.home else fixture.home
        needed = self.best_of(fixture) // 2 + 1
        home, away = (
            needed if entrant == winner else won for entrant, won in zip(fixture.pair, outcome.wins, strict=True)
        )
        return replace(outcome, decision=ResultDecision.FORFEIT, winner=winner, wins=(home, away), unfinished=None)

    def _as_played(self, fixture: Fixture) -> GameOutcome:
        games, wins = self._games(fixture.id), list(self.games_start(fixture))
        ruled = fixture.elsewhere or fixture.forfeit is not None
        if not (games or ruled or any(wins)):
            return UNPLAYED
        left, scores, counted = self.best_of(fixture) - sum(wins), [0, 0], []
        for game in games:
            if game.winner is None:
                continue
            home = home_side(game, fixture)
            scores = [scores[0] + game.scores[home], scores[1] + game.scores[1 - home]]
            if game.winner != TIED:
                wins[game.winner != home] += 1
            counted.append(game)
            left -= 1
            lead = wins[0] - wins[1]
            # A knockout match that is level after its last game goes on until someone wins one.
            if abs(lead) > max(left, 0) or (left == 0 and not fixture.knockout):
                winner = fixture.pair[lead < 0] if lead else None
                totals = (wins[0], wins[1]), (scores[0], scores[1])
                return GameOutcome(ResultDecision.PLAYED, winner, *totals, tuple(counted), started=True)
        under_way = [game for game in games if game.winner is None and (game.begun or game.id == self.playing)]
        unfinished = max(under_way, key=lambda game: (game.id == self.playing, game.order), default=None)
        if unfinished and counted and unfinished.id != self.playing and unfinished.order < counted[-1].order:
            unfinished = None  # It was abandoned for another.
        started = bool(counted or under_way or ruled)
        return GameOutcome(
            ResultDecision.OPEN, None, (wins[0], wins[1]), (scores[0], scores[1]), tuple(counted), unfinished, started
        )

    def _first_to_leave(self, fixture: Fixture) -> str | None:
        entrants = self.competition.entrants_by_id
        home, away = entrants[fixture.home].departure, entrants[fixture.away or ""].departure
        if not (home or away):
            return None
        return fixture.home if home and (not away or home < away) else fixture.away


def home_side(game: GameResult, fixture: Fixture) -> int:
    """The side of that game which the fixture's home entrant played."""
    return 0 if game.assignment and game.assignment.first == fixture.home else 1
