"""The board editor's page and its HTTP API."""

from pathlib import Path

from tableref.editor.board_editor import BoardEditor
from tableref.web.app import Section
from tableref.web.editor.routes import routes
from tableref.web.editor.views import Host

__all__ = ["Host", "editor_section"]


def editor_section(board_editor: BoardEditor, host: Host) -> Section:
    return Section("/editor", routes(board_editor, host), Path(__file__).parent / "pages")
