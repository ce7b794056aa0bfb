"""Making competitions, their entrants and rules, and exporting them."""

from dataclasses import replace
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import Field

from rules.engine import Json
from tableref.club import exports, organising
from tableref.club.competition import MOST_ENTRANTS, Competition, Presence, Rules
from tableref.club.progress import now
from tableref.club.roster import tidy_name
from tableref.club.storage.database import new_id
from tableref.report.spreadsheets import csv_lines
from tableref.web.club.competition_views import CompetitionView
from tableref.web.club.host import ClubHost
from tableref.web.orders import Body, Name

HandicapNumber = Annotated[int, Field(ge=0, le=99)]
RequestId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$", description="Sent twice, it takes effect once.")]
PRINTOUT_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


class NewEntrant(Body):
    players: list[Name] = Field(min_length=1, max_length=2)
    handicap: HandicapNumber = 0


class NewCompetition(Body):
    id: RequestId | None = None
    name: Name
    rules: Rules
    entrants: list[NewEntrant] = Field([], max_length=MOST_ENTRANTS, description="The top seed first.")
    seeding: Literal["as-listed", "rating"] = "as-listed"


class CompetitionChanges(Body):
    name: Name | None = None
    rules: Json = Field({}, description="Any of the keys of `Rules`.")
    closed: bool | None = None
    featured: bool = Field(False, description="Put it on the screens.")


class EntrantChanges(Body):
    presence: Presence | None = None
    handicap: HandicapNumber | None = None


class Attendance(Body):
    present: list[Name] = Field(max_length=MOST_ENTRANTS)


class OrganiserRuling(Body):
    key: Name
    decision: Literal["keep", "replay"]


def routes(host: ClubHost) -> APIRouter:
    router = APIRouter(prefix="/competitions", tags=["competitions"])

    @router.get("")
    def competitions() -> Json:
        """The latest first."""
        with host.club() as club:
            latest = sorted(club.competitions.values(), key=lambda competition: -competition.featured)
            return {"competitions": [CompetitionView(club, club.progress(one.id)).heading() for one in latest]}

    @router.post("", status_code=201)
    def create_competition(new: NewCompetition) -> Json:
        with host.club() as club:
            if new.id in club.competitions:
                return CompetitionView(club, club.progress(new.id or "")).whole()
            name = tidy_name(new.name, "a competition")
            competition = Competition(new.id or new_id(), name, now(), new.rules, featured=club.next_featured())
            entrants = new.entrants
            if new.seeding == "rating":
                ratings = club.ratings(new.rules.game)
                entrants = sorted(
                    entrants, key=lambda one: -sum(ratings.of(club.roster[each].id).value for each in one.players)
                )
            for one in entrants:
                entrant = organising.new_entrant(competition, club.roster, one.players, one.handicap)
                competition = replace(competition, entrants=(*competition.entrants, entrant))
            return CompetitionView(club, club.save(competition)).whole()

    @router.get("/{competition_id}")
    def competition(competition_id: str) -> Json:
        """Its rules, entrants, standings and bracket, and who is next."""
        with host.competition(competition_id) as (club, progress):
            return CompetitionView(club, progress).whole()

    @router.patch("/{competition_id}")
    def change_competition(competition_id: str, changes: CompetitionChanges) -> Json:
        with host.competition(competition_id) as (club, progress):
            changed = organising.change_rules(progress, changes.rules) if changes.rules else progress.competition
            changed = replace(
                changed,
                name=tidy_name(changes.name, "a competition") if changes.name else changed.name,
                closed=changed.closed if changes.closed is None else changes.closed,
                featured=club.next_featured() if changes.featured else changed.featured,
            )
            return CompetitionView(club, club.save(changed)).whole()

    @router.delete("/{competition_id}", status_code=204)
    def delete_competition(competition_id: str) -> None:
        """Its games stay in the players' records and ratings."""
        with host.competition(competition_id) as (club, _):
            club.delete(competition_id)

    @router.get("/{competition_id}/standings")
    def standings(competition_id: str) -> Json:
        with host.competition(competition_id) as (club, progress):
            return {"tables": CompetitionView(club, progress).tables()}

    @router.post("/{competition_id}/entrants", status_code=201)
    def enter(competition_id: str, new: NewEntrant) -> Json:
        """Before play or during it: a late arrival is fitted into what is left."""
        with host.competition(competition_id) as (club, progress):
            return CompetitionView(
                club, club.save(organising.enter(progress, club.roster, new.players, new.handicap))
            ).whole()

    @router.patch("/{competition_id}/entrants/{entrant_id}")
    def change_entrant(competition_id: str, entrant_id: str, changes: EntrantChanges) -> Json:
        with host.competition(competition_id) as (club, progress):
            if changes.handicap is not None:
                progress = club.save(organising.set_handicap(progress, entrant_id, changes.handicap))
            if changes.presence:
                progress = club.save(organising.set_presence(progress, {entrant_id: changes.presence}))
            return CompetitionView(club, progress).whole()

    @router.delete("/{competition_id}/entrants/{entrant_id}")
    def remove_entrant(competition_id: str, entrant_id: str) -> Json:
        """Only one who has not played."""
        with host.competition(competition_id) as (club, progress):
            return CompetitionView(club, club.save(organising.remove(progress, entrant_id))).whole()

    @router.put("/{competition_id}/attendance")
    def take_attendance(competition_id: str, attendance: Attendance) -> Json:
        """Those entrants are here, and the others away."""
        with host.competition(competition_id) as (club, progress):
            changed = replace(organising.take_attendance(progress, attendance.present), featured=club.next_featured())
            return CompetitionView(club, club.save(changed)).whole()

    @router.post("/{competition_id}/dispute")
    def settle_dispute(competition_id: str, ruling: OrganiserRuling) -> Json:
        """After a correction, let the knockout stand as it was played, or play it again from where it differs."""
        with host.competition(competition_id) as (club, progress):
            settled = organising.settle(progress, ruling.key, replay=ruling.decision == "replay")
            return CompetitionView(club, club.save(settled)).whole()

    @router.get("/{competition_id}/{table}.csv", response_class=Response)
    def spreadsheet(competition_id: str, table: Literal["standings", "results"]) -> Response:
        with host.competition(competition_id) as (club, progress):
            if table == "standings":
                lines = csv_lines(exports.STANDINGS_COLUMNS, exports.standings_rows(progress, club.roster))
            else:
                lines = csv_lines(exports.RESULTS_COLUMNS, exports.results_rows(progress, club.roster))
            saved_as = quote(f"{progress.competition.name} {table}.csv", safe="")
            headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{saved_as}"}
            return Response("".join(lines), media_type="text/csv", headers=headers)

    @router.get("/{competition_id}/print.html", response_class=HTMLResponse)
    def printout(competition_id: str) -> Response:
        with host.competition(competition_id) as (club, progress):
            return HTMLResponse(exports.printable_page(progress, club.roster), headers=PRINTOUT_POLICY)

    @router.get("/{competition_id}/fixtures")
    def fixtures(
        competition_id: str, decided: bool = False, entrant: str | None = None, skip: Annotated[int, Query(ge=0)] = 0
    ) -> Json:
        """A hundred at a time: those still to play, or the results."""
        with host.competition(competition_id) as (club, progress):
            return CompetitionView(club, progress).fixtures(decided, entrant, skip)

    return router
