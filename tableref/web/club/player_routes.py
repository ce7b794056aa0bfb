"""The roster, each player's page, and the ratings."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from common.errors import InputError
from rules.engine import Json
from tableref.club import membership, profile, scoring
from tableref.club.logs import calls_behind
from tableref.club.name_lists import read_names
from tableref.club.roster import MOST_PLAYERS, are_alike
from tableref.games.records import Stat
from tableref.games.registry import GAMES, load_game, load_statistics
from tableref.match.match import Match
from tableref.match.play_by_play import title
from tableref.web.club.host import ClubHost
from tableref.web.club.player_views import finished, game_row, player_page, player_view, ratings_view
from tableref.web.orders import Body, Name

GAMES_A_PAGE = 50
UNMATCHED_A_PAGE = 50
LIST_BODY = {"requestBody": {"required": True, "content": {"text/csv": {"schema": {"type": "string"}}}}}


class NewPlayers(Body):
    names: list[Name] = Field(min_length=1, max_length=MOST_PLAYERS)


class PlayerChanges(Body):
    name: Name | None = None
    retired: bool | None = None


class Merge(Body):
    into: Name


class OtherName(Body):
    name: Name


def routes(host: ClubHost) -> APIRouter:
    router = APIRouter(tags=["players"])

    @router.get("/players")
    def players() -> Json:
        with host.club(refresh=False) as club:
            return {"players": [player_view(player) for player in club.roster.players]}

    @router.post("/players", status_code=201)
    def add_players(new: NewPlayers) -> Json:
        """A name that is on the roster already gives that player."""
        with host.club() as club:
            return {"players": [player_view(player) for player in membership.add_players(club, new.names)]}

    @router.post("/players/import", openapi_extra=LIST_BODY)
    async def import_players(
        request: Request, column: Annotated[list[int] | None, Query()] = None, dry_run: bool = False
    ) -> Json:
        """The body is a pasted list or a CSV file. `column`, from 0 and repeatable, says where the names are."""
        return await run_in_threadpool(imported, await request.body(), column or [], dry_run)

    def imported(data: bytes, columns: list[int], dry_run: bool) -> Json:
        found = read_names(data, columns)
        if not (found.chosen or dry_run):
            raise InputError("which column holds the names? Put the heading Name above it, or give `column`")
        with host.club() as club:
            known = [name for name in found.names if club.roster.named(name)]
            if not dry_run:
                membership.add_players(club, found.names)
        return asdict(found) | {"known": known}

    @router.get("/players/unmatched")
    def unmatched_names() -> Json:
        """The names in past games that are nobody's, the commonest first, each with the players that it is like.

        A `variant` is like a commoner name of this list.
        """
        with host.club() as club:
            names, roster = membership.unmatched_names(club), club.roster
        rows = [
            {
                "name": name,
                "games": games,
                "like": [{"id": one.id, "name": one.name} for one in roster.near_matches(name)],
                "variant": any(are_alike(name, commoner) for commoner, _ in names[:rank]),
            }
            for rank, (name, games) in enumerate(names[:UNMATCHED_A_PAGE])
        ]
        return {"names": rows, "total": len(names)}

    @router.get("/players/{player_id}")
    def player(player_id: str, game: str | None = None) -> Json:
        """Rating, form, head to head, personal bests, figures and landings, for one game."""
        with host.club() as club:
            return player_page(club, club.roster[player_id], game)

    @router.patch("/players/{player_id}")
    def change_player(player_id: str, changes: PlayerChanges) -> Json:
        with host.club() as club:
            if changes.name:
                membership.rename(club, club.roster[player_id], changes.name)
            if changes.retired is not None:
                membership.retire(club, club.roster[player_id], changes.retired)
            return player_view(club.roster[player_id])

    @router.delete("/players/{player_id}", status_code=204)
    def delete_player(player_id: str) -> None:
        """Only one with no history."""
        with host.club() as club:
            membership.delete(club, club.roster[player_id])

    @router.post("/players/{player_id}/merge", status_code=204)
    def merge_player(player_id: str, merge: Merge) -> None:
        with host.club() as club:
            membership.merge(club, club.roster[player_id], club.roster[merge.into])

    @router.delete("/players/{player_id}/merge", status_code=204)
    def undo_merge(player_id: str) -> None:
        with host.club() as club:
            membership.separate(club, player_id)

    @router.post("/players/{player_id}/names", status_code=204)
    def confirm_name(player_id: str, other: OtherName) -> None:
        """The games played under that name are this player's."""
        with host.club() as club:
            membership.confirm_name(club, club.roster[player_id], other.name)

    @router.delete("/players/{player_id}/names", status_code=204)
    def disown_name(player_id: str, name: str) -> None:
        with host.club() as club:
            membership.disown_name(club, club.roster[player_id], name)

    @router.get("/players/{player_id}/games")
    def player_games(
        player_id: str,
        game: str,
        outcome: Literal["won", "tied", "lost"] | None = None,
        against: str | None = None,
        beside: str | None = None,
        stat: str | None = None,
        skip: Annotated[int, Query(ge=0)] = 0,
    ) -> Json:
        """The games behind a figure, the latest first."""
        figure = _stat(game, stat) if stat else None
        with host.club() as club:
            played = [
                one
                for one in reversed(finished(club, club.roster[player_id], game))
                if outcome in (None, one.outcome)
                and (against is None or any(other.player == against for other in one.opponents))
                and (beside is None or any(other.player == beside for other in one.partners))
                and (figure is None or one.person.counts.get(figure.ratio[1] if figure.ratio else figure.key))
            ]
            return {
                "games": [game_row(club, one, figure) for one in played[skip : skip + GAMES_A_PAGE]],
                "total": len(played),
            }

    @router.get("/players/{player_id}/games/{game_id}/calls")
    def player_calls(player_id: str, game_id: str, stat: str) -> Json:
        """The calls of one game that made a figure. Null where the game is too long to trace."""
        with host.club() as club:
            result, own = scoring.find_result(club, game_id), club.roster[player_id].id
            if result.typed or own not in result.players():
                raise InputError("that player has no calls in that game")
            seat, log = profile.appearances([result], own)[0].person.seat, club.archive.log(game_id)
        match = Match.read(log)
        moved = calls_behind(match, log, seat, _stat(result.game, stat))
        if moved is None:
            return {"calls": None}
        game = match.history.game
        return {
            "calls": [{"id": play.id, "t": play.t, "text": title(game, play.event), "by": by} for play, by in moved]
        }

    @router.get("/ratings")
    def ratings() -> Json:
        """A ranking for each game that has been played."""
        with host.club() as club:
            tables = (
                {"game": name, "title": load_game(name).title, "players": ratings_view(club, name)} for name in GAMES
            )
            return {"ratings": [table for table in tables if table["players"]]}

    return router


def _stat(game: str, key: str) -> Stat:
    stats = {stat.key: stat for stat in load_statistics(game).stats}
    if key not in stats:
        raise InputError(f"there is no figure {key[:40]!r}; those of {game} are {', '.join(stats)}")
    return stats[key]
