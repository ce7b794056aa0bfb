"""Playing a fixture, here or at another table, and typed results."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from rules.engine import Json
from tableref.club import evening, organising, scoring
from tableref.club.results import TIED
from tableref.club.storage.database import new_id
from tableref.web.club.competition_routes import RequestId
from tableref.web.club.competition_views import CompetitionView
from tableref.web.club.host import ClubHost
from tableref.web.orders import Body, Name

FIXTURE = "/competitions/{competition_id}/fixtures/{fixture_id}"
Points = Annotated[int, Field(ge=0, le=9999)]
Team = Annotated[list[Name], Field(min_length=1, max_length=2)]


class Starting(Body):
    leave: bool = Field(False, description="Leave a game that is under way. It can be continued later.")


class Forfeit(Body):
    by: Name | None = Field(description="An entrant's id, or `both`. Null takes a forfeit back.")


class Elsewhere(Body):
    elsewhere: bool


class TypedScore(Body):
    scores: tuple[Points, Points]
    winner: Literal["home", "away", "draw"] | None = Field(None, description="By default, the higher score.")

    def score(self) -> scoring.Score:
        return scoring.Score(self.scores, {"home": 0, "away": 1, "draw": TIED}.get(self.winner or ""))


class FixtureResult(TypedScore):
    id: RequestId | None = None
    game_number: int | None = Field(None, description="Which game of the match it is, from 1. Another is refused.")


class FriendlyResult(TypedScore):
    id: RequestId | None = None
    game: Name
    players: tuple[Team, Team]


def routes(host: ClubHost) -> APIRouter:
    router = APIRouter(tags=["fixtures and results"])

    @router.get(FIXTURE)
    def fixture(competition_id: str, fixture_id: str) -> Json:
        with host.competition(competition_id) as (club, progress):
            return CompetitionView(club, progress).fixture_in_full(fixture_id)

    @router.post(f"{FIXTURE}/start")
    def start_fixture(competition_id: str, fixture_id: str, starting: Starting | None = None) -> Json:
        """Its next game, on this table, with its names, options and handicap."""
        with host.competition(competition_id) as (club, progress), host.table.lock:
            evening.start_fixture(club, host.table, progress, fixture_id, leave=bool(starting and starting.leave))
            return {"game": host.table.current().id}

    @router.put(f"{FIXTURE}/forfeit", status_code=204)
    def forfeit(competition_id: str, fixture_id: str, forfeit: Forfeit) -> None:
        with host.competition(competition_id) as (club, progress):
            club.save(organising.forfeit(progress, fixture_id, forfeit.by))

    @router.put(f"{FIXTURE}/elsewhere", status_code=204)
    def send_elsewhere(competition_id: str, fixture_id: str, where: Elsewhere) -> None:
        """While it is played at another table, its players are not called to this one."""
        with host.competition(competition_id) as (club, progress):
            club.save(organising.send_elsewhere(progress, fixture_id, where.elsewhere))

    @router.post(f"{FIXTURE}/results", status_code=201)
    def type_result(competition_id: str, fixture_id: str, typed: FixtureResult) -> Json:
        """One game, played away from the camera. Home's score comes first. With an `id` it counts only once."""
        with host.competition(competition_id) as (club, progress):
            request = typed.id or new_id()
            return {
                "id": scoring.type_for_fixture(club, progress, fixture_id, request, typed.score(), typed.game_number).id
            }

    @router.put(f"{FIXTURE}/games/{{game_id}}", status_code=204)
    def count_game(competition_id: str, fixture_id: str, game_id: str) -> None:
        """Count a friendly between the same players for this fixture."""
        with host.competition(competition_id) as (club, progress):
            scoring.count_for_fixture(club, progress, fixture_id, game_id)

    @router.delete("/results/{game_id}/fixture", status_code=204)
    def make_friendly(game_id: str) -> None:
        """The game no longer counts for any fixture."""
        with host.club() as club:
            club.assign(scoring.find_result(club, game_id).id, None)

    @router.post("/results", status_code=201)
    def type_friendly(typed: FriendlyResult) -> Json:
        with host.club() as club:
            return {
                "id": scoring.type_friendly(club, typed.id or new_id(), typed.game, typed.players, typed.score()).id
            }

    @router.put("/results/{result_id}", status_code=204)
    def correct_result(result_id: str, corrected: TypedScore) -> None:
        """A typed one, with its scores in the order in which they were typed."""
        with host.club() as club:
            scoring.correct_typed(club, result_id, corrected.score())

    @router.delete("/results/{result_id}", status_code=204)
    def delete_result(result_id: str) -> None:
        with host.club() as club:
            scoring.correct_typed(club, result_id, None)

    return router
