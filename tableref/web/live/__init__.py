"""The live table's pages and HTTP API, with review and the board editor beside them."""

from pathlib import Path

from fastapi import APIRouter

from tableref.editor.workshop import Workshop
from tableref.live.evening import Evening
from tableref.live.rig import snapshot
from tableref.web.app import Section
from tableref.web.editor import Host, editor_section
from tableref.web.live import game_routes, picture_routes, setup_routes, stream, table_routes
from tableref.web.review import review_section


def sections(evening: Evening) -> list[Section]:
    router = APIRouter(prefix="/api")
    for part in (game_routes, picture_routes, setup_routes, stream, table_routes):
        router.include_router(part.routes(evening))
    host = Host(
        snapshot=lambda: snapshot(evening.feed),
        has_camera=lambda: evening.feed.latest is not None,
        play_on=lambda game, folder: evening.choose(game=game, board=str(folder)),
    )
    editor = editor_section(Workshop(evening.home.folder), host)
    return [Section("", router, Path(__file__).parent / "pages"), review_section(evening.archive.match), editor]
