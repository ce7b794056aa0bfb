"""Results that do not come from a game started for its fixture: typed ones, and friendlies that are to count."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from common.errors import InputError
from rules.engine import IllegalError
from tableref.club import organising
from tableref.club.club import Club
from tableref.club.competition import Fixture
from tableref.club.outcomes import home_side
from tableref.club.progress import Progress, evening_of, now
from tableref.club.results import TIED, Assignment, GameResult, Person, in_order
from tableref.games.registry import plugin

TYPED = "typed-"


@dataclass(frozen=True)
class Score:
    points: tuple[int, int]
    winner: int | None = None
    """0, 1 or `TIED`, for a game that is not won on points. By default the higher score wins."""

    @property
    def decided_for(self) -> int:
        first, second = self.points
        return self.winner if self.winner is not None else TIED if first == second else int(second > first)


def type_for_fixture(
    club: Club, progress: Progress, fixture_id: str, request: str, score: Score, number: int | None
) -> GameResult:
    """Home's score comes first. `number` is the game of the match that the sender takes it for, from 1."""
    if again := club.results.by_id.get(TYPED + request):
        return again
    competition, fixture = progress.competition, organising.playable(progress, fixture_id)
    if number is not None and number != len(progress.outcomes(fixture).games) + 1:
        raise IllegalError(f"game {number} of that match has a result already; look at the page again")
    if progress.at_table(fixture):
        raise IllegalError("that game is being played at this table; finish it, or leave it first")
    home, away = (competition.entrant(entrant) for entrant in fixture.pair)
    result = _typed(club, request, competition.rules.game, (home.players, away.players), score)
    handicapped = organising.own_handicap(competition.rules) is not None and home.handicap != away.handicap
    result = replace(result, assignment=Assignment(competition.id, fixture.id, home.id), handicapped=handicapped)
    club.save_typed(result)
    return result


def type_friendly(club: Club, request: str, game: str, sides: Sequence[Sequence[str]], score: Score) -> GameResult:
    if again := club.results.by_id.get(TYPED + request):
        return again
    result = _typed(club, request, plugin(game).name, sides, score)
    if len(set(result.players())) < len(result.players()):
        raise InputError("a player can be in a game only once")
    club.save_typed(result)
    return result


def correct_typed(club: Club, result_id: str, score: Score | None) -> None:
    """With no score, it is deleted."""
    result = find_result(club, result_id)
    if not result.typed:
        raise InputError("that game has a log; correct it in review")
    if score is None:
        club.delete_typed(result_id)
    else:
        club.save_typed(replace(club.results.as_written(result_id), scores=score.points, winner=score.decided_for))


def find_result(club: Club, game_id: str) -> GameResult:
    if game_id not in club.results.by_id:
        raise InputError("there is no such game; it may have been deleted")
    return club.results.by_id[game_id]


def count_for_fixture(club: Club, progress: Progress, fixture_id: str, game_id: str) -> None:
    result = find_result(club, game_id)
    if result.assignment and result.assignment.fixture == fixture_id:
        return
    fixture = organising.playable(progress, fixture_id)
    if (first := first_entrant(club, progress, fixture, result)) is None:
        raise IllegalError("only a friendly between the same players, at the same game, can count for a match")
    club.assign(game_id, Assignment(progress.competition.id, fixture.id, first))


def first_entrant(club: Club, progress: Progress, fixture: Fixture, result: GameResult) -> str | None:
    """Who played the first side of a friendly, if it could count for that fixture."""
    competition, assignment = progress.competition, result.assignment
    taken = (
        assignment
        and (other := club.competitions.get(assignment.competition))
        and assignment.fixture in other.fixtures_by_id
    )
    if taken or result.game != competition.rules.game:
        return None
    entrants = [{club.roster.resolve(player) for player in competition.entrant(one).players} for one in fixture.pair]
    sides = [{person.player for person in side} for side in result.sides]
    return fixture.home if sides == entrants else fixture.away if sides[::-1] == entrants else None


def friendlies_for(club: Club, progress: Progress, fixture: Fixture) -> list[GameResult]:
    """The finished games between these two, since the competition began, that count for nothing."""
    competition = progress.competition
    played = club.results.of_player(club.roster[competition.entrant(fixture.home).players[0]].id)
    since = (
        game for game in played if game.winner is not None and evening_of(game.date) >= evening_of(competition.date)
    )
    return in_order(game for game in since if first_entrant(club, progress, fixture, game))


def home_first(game: GameResult, fixture: Fixture) -> tuple[int, int]:
    home = home_side(game, fixture)
    return game.scores[home], game.scores[1 - home]


def _typed(club: Club, request: str, game: str, sides: Sequence[Sequence[str]], score: Score) -> GameResult:
    first, second = (tuple(Person("", club.roster[one].name, club.roster[one].id) for one in side) for side in sides)
    return GameResult(
        TYPED + request, game, now(), club.next_order(), (first, second), score.points, score.decided_for, typed=True
    )
