"""The club's pages and HTTP API."""

from pathlib import Path

from fastapi import APIRouter

from tableref.live.live_table import LiveTable
from tableref.web.app import Section
from tableref.web.club import club_routes, competition_routes, fixture_routes, player_routes, practice_routes
from tableref.web.club.host import ClubHost

PAGES = Section("/club", APIRouter(), Path(__file__).parent / "pages")


def routes(live_table: LiveTable) -> APIRouter:
    """They go under `/api`, beside the table's own."""
    router, host = APIRouter(), ClubHost(live_table)
    for part in (club_routes, player_routes, competition_routes, fixture_routes, practice_routes):
        router.include_router(part.routes(host))
    return router
