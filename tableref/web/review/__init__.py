"""The review page and its HTTP API."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter

from tableref.match.match import Match
from tableref.review.review import Review
from tableref.web.app import Section
from tableref.web.review.call_routes import call_routes
from tableref.web.review.frame_routes import frame_routes

PAGES = Path(__file__).parent / "pages"


def review_section(find_match: Callable[[str], Match]) -> Section:
    """Review of any game that `find_match` knows by its id. The match stays its owner's, and is not closed."""
    latest: list[Review] = []

    def find_case(game: str) -> Review:
        match = find_match(game)
        review = next((review for review in latest if review.match is match), None) or Review(match)
        latest[:] = [review]
        return review

    return case_section(find_case)


def case_section(find_case: Callable[[str], Review], *more: APIRouter) -> Section:
    api = APIRouter(prefix="/api")
    for router in (call_routes(find_case), frame_routes(find_case), *more):
        api.include_router(router)
    return Section("/review", api, PAGES)
