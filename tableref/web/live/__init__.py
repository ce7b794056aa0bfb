"""The live table's pages and HTTP API, with review and the board editor beside them."""

from pathlib import Path

from fastapi import APIRouter

from tableref.editor.board_editor import BoardEditor
from tableref.live.live_table import LiveTable
from tableref.web import club
from tableref.web.app import Section
from tableref.web.editor import editor_section
from tableref.web.live import (
    game_routes,
    link_routes,
    picture_routes,
    preset_routes,
    replay_routes,
    setup_routes,
    stream,
    table_routes,
)
from tableref.web.live.teaching import editor_host
from tableref.web.phone import link as phone_link
from tableref.web.review import review_section
from tableref.web.word_dice import word_dice_section


def sections(live_table: LiveTable) -> list[Section]:
    router = APIRouter(prefix="/api")
    for part in (game_routes, picture_routes, preset_routes, replay_routes, setup_routes, stream, table_routes):
        router.include_router(part.routes(live_table))
    router.include_router(link_routes.routes())
    router.include_router(phone_link.routes(live_table))
    router.include_router(club.routes(live_table))
    editor = editor_section(BoardEditor(live_table.home.folder), editor_host(live_table))
    table = Section("", router, Path(__file__).parent / "pages")
    return [table, review_section(live_table.archive.match), editor, club.PAGES, word_dice_section(live_table)]
