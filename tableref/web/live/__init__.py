"""The live table's pages and HTTP API, with review and the board editor beside them."""

from pathlib import Path

from fastapi import APIRouter

from tableref.live.evening import Evening
from tableref.web.app import Section
from tableref.web.live import game_routes, picture_routes, setup_routes, stream, table_routes
from tableref.web.review import review_section


def sections(evening: Evening) -> list[Section]:
    router = APIRouter(prefix="/api")
    for part in (game_routes, picture_routes, setup_routes, stream, table_routes):
        router.include_router(part.routes(evening))
    return [Section("", router, Path(__file__).parent / "pages"), review_section(evening.archive.match)]
