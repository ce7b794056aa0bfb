"""The result of a game, read from its log or typed in, and the club's results by player and by fixture."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tableref.club.roster import Roster, name_key

TIED = -1
PARTNERS = re.compile(r"\s*[&+/]\s*|\s+and\s+")


@dataclass(frozen=True, slots=True)
class Person:
    """One player's part in a game. Partners who share a side share its seat and its counts."""

    seat: str
    name: str
    player: str | None = None
    counts: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Assignment:
    """The fixture that a game counts for."""

    competition: str
    fixture: str
    first: str
    """The entrant who played the game's first side."""


@dataclass(frozen=True, slots=True)
class GameResult:
    id: str
    game: str
    date: str
    """ISO 8601, in the table's time; empty if the log has none."""
    order: float
    """Seconds since 1970, by which games are put in the order of play."""
    sides: tuple[tuple[Person, ...], tuple[Person, ...]]
    scores: tuple[int, int]
    winner: int | None
    """0, 1 or `TIED`; None while the game is unfinished."""
    assignment: Assignment | None = None
    handicapped: bool = False
    typed: bool = False
    begun: bool = True
    """Whether anything has been played."""
    questions: int = 0
    mapped: bool = False
    """Whether the camera measured where its plays ended."""

    def side_of(self, player_id: str) -> int:
        return 0 if any(person.player == player_id for person in self.sides[0]) else 1

    def outcome(self, side: int) -> str:
        winner = self.winner
        return "unfinished" if winner is None else "tied" if winner == TIED else "won" if winner == side else "lost"

    def players(self) -> list[str]:
        return [person.player for side in self.sides for person in side if person.player]


def in_order(results: Iterable[GameResult]) -> list[GameResult]:
    return sorted(results, key=lambda result: (result.order, result.id))


class Results:
    """Every result, with its names matched to the roster and the organiser's assignments applied."""

    def __init__(self, roster: Roster, assignments: Mapping[str, Assignment | None]) -> None:
        self.roster = roster
        self.assignments = dict(assignments)
        self.by_id: dict[str, GameResult] = {}
        self.latest = 0.0
        self.revision = 0
        self.touched: set[Assignment] = set()
        """The fixtures whose games have changed since this was last emptied."""
        self._as_written: dict[str, GameResult] = {}
        self._by_player: dict[str, dict[str, GameResult]] = defaultdict(dict)
        self._by_fixture: dict[str, dict[str, GameResult]] = defaultdict(dict)

    def of_player(self, player_id: str) -> list[GameResult]:
        return in_order(self._by_player.get(player_id, {}).values())

    def count(self, player_id: str) -> int:
        return len(self._by_player.get(player_id, ()))

    def of_fixture(self, fixture_id: str) -> list[GameResult]:
        games = self._by_fixture.get(fixture_id)
        return in_order(games.values()) if games else []

    def as_written(self, game_id: str) -> GameResult:
        return self._as_written[game_id]

    def strangers(self) -> Iterator[tuple[GameResult, Person]]:
        """Each appearance of a name that is nobody's."""
        for result in self.by_id.values():
            yield from ((result, person) for side in result.sides for person in side if person.player is None)

    def put(self, written: GameResult) -> None:
        result = self._matched(written)
        if result != self.by_id.get(result.id):
            self.drop(result.id)
            self.by_id[result.id] = result
            self.latest = max(self.latest, result.order)
            self.revision += 1
            for player_id in result.players():
                self._by_player[player_id][result.id] = result
            if result.assignment:
                self._by_fixture[result.assignment.fixture][result.id] = result
                self.touched.add(result.assignment)
        self._as_written[result.id] = written

    def drop(self, game_id: str) -> None:
        if result := self.by_id.pop(game_id, None):
            del self._as_written[game_id]
            self.revision += 1
            for player_id in result.players():
                self._by_player[player_id].pop(game_id, None)
            if result.assignment:
                del self._by_fixture[result.assignment.fixture][game_id]
                self.touched.add(result.assignment)

    def assign(self, game_id: str, assignment: Assignment | None) -> None:
        self.assignments[game_id] = assignment
        self.put(self._as_written[game_id])

    def match_names(self, roster: Roster) -> None:
        self.roster = roster
        for written in list(self._as_written.values()):
            self.put(written)

    def _matched(self, result: GameResult) -> GameResult:
        first, second = (
            tuple(found for person in side for found in self._identify(person, result.id)) for side in result.sides
        )
        assignment = self.assignments.get(result.id, result.assignment)
        if (first, second) == result.sides and assignment is result.assignment:
            return result
        return replace(result, sides=(first, second), assignment=assignment)

    def _identify(self, person: Person, game_id: str) -> list[Person]:
        """By the id in the log, or else by name. `Ann & Bo` is two people, unless the roster has it as one."""
        player_id = self.roster.resolve(person.player) or self.roster.owner(_key(person.name), game_id)
        if player_id is None and len(names := PARTNERS.split(person.name)) == 2 and all(names):
            return [replace(person, name=name, player=self.roster.owner(_key(name), game_id)) for name in names]
        return [person if player_id == person.player else replace(person, player=player_id)]


_key = lru_cache(maxsize=4096)(name_key)
