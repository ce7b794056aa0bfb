"""The editor's HTTP API. Every change answers with the whole draft."""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, HTTPException, Response
from pydantic import Field

from calibration.boards.files import load_design
from calibration.boards.pictures import PNG
from common.arrays import Image
from common.errors import InputError
from rules.engine import Json
from tableref.editor.board_editor import BoardEditor
from tableref.editor.drafts import Placing, Px, Record, Typed
from tableref.editor.lengths import Unit
from tableref.editor.printing.tiles import Paper
from tableref.setup.catalogue import board_choices, board_folder
from tableref.web.editor.views import Host, draft_view
from vision.sources.pictures import read_picture

Use = Literal["table", "pieces"]
Name = Annotated[str, Body(embed=True, max_length=2000)]


class Tap(Record):
    sheet: int
    at: Px
    reach: float = 5.0


class Drag(Record):
    part: Typed
    grip: int
    to: Px


class Typing(Record):
    part: Typed
    measure: int
    text: Typed


class Press(Record):
    sheet: int
    part: Typed | None = None
    label: Typed
    values: Json = Field(default_factory=dict)


class PieceTap(Record):
    piece: Typed
    at: Px


def routes(board_editor: BoardEditor, host: Host) -> APIRouter:
    router, lock = APIRouter(prefix="/api"), threading.Lock()

    def after(change: Callable[[], str | None]) -> Json:
        with lock:
            return draft_view(board_editor, host, change() or "")

    def take(use: Use, bgr: Image) -> Json:
        return after(lambda: (board_editor.take_photo if use == "table" else board_editor.take_piece_photo)(bgr))

    def folders() -> dict[str, Path]:
        """A page chooses among these, and never names a file on this computer."""
        return {
            it.name: folder for it in board_choices(board_editor.boards, None) if (folder := board_folder(it.board))
        }

    def folder_named(name: str) -> Path:
        if (folder := folders().get(name)) is None:
            raise InputError(f"There is no board {name[:60]!r}.")
        return folder

    @router.get("/draft")
    def draft() -> Json:
        return after(lambda: None)

    @router.get("/boards")
    def boards() -> Json:
        return {"boards": list(folders())}

    @router.get("/pictures/{name}")
    def picture(name: str) -> Response:
        if (data := board_editor.shelf.pictures.get(name)) is None:
            raise HTTPException(404, "There is no such picture.")
        kind = "image/png" if data.startswith(PNG) else "image/jpeg"
        return Response(data, media_type=kind, headers={"Cache-Control": "private, max-age=86400"})

    @router.get("/board.pdf")
    def pdf(paper: Paper, name: str | None = None) -> Response:
        from tableref.editor.printing.pdf import board_pdf

        with lock:
            design = load_design(folder_named(name)) if name else board_editor.design
            return Response(board_pdf(design, paper), media_type="application/pdf")

    @router.post("/again")
    def again() -> Json:
        return after(board_editor.start_again)

    @router.post("/open")
    def open_board(name: Name) -> Json:
        return after(lambda: board_editor.open(folder_named(name)))

    @router.post("/game")
    def choose_game(game: Name) -> Json:
        return after(lambda: board_editor.choose_game(game))

    @router.post("/unit")
    def choose_unit(unit: Annotated[Unit, Body(embed=True)]) -> Json:
        return after(lambda: board_editor.choose_unit(unit))

    @router.post("/photos/{use}")
    def upload(use: Use, data: Annotated[bytes, Body(media_type="image/*")]) -> Json:
        return take(use, _decoded(data))

    @router.post("/snapshots/{use}")
    def snapshot(use: Use) -> Json:
        if host.snapshot is None:
            raise InputError("There is no camera. Choose a photo.")
        return take(use, host.snapshot())

    @router.post("/place")
    def place(placing: Placing) -> Json:
        return after(lambda: board_editor.place(placing))

    @router.post("/straighten")
    def straighten() -> Json:
        return after(board_editor.straighten)

    @router.post("/select")
    def select(part: Annotated[Typed | None, Body(embed=True)] = None) -> Json:
        return after(lambda: board_editor.select(part))

    @router.post("/tap")
    def tap(body: Tap) -> Json:
        return after(lambda: board_editor.tap(body.sheet, body.at, body.reach))

    @router.post("/drag")
    def drag(body: Drag) -> Json:
        return after(lambda: board_editor.drag(body.part, body.grip, body.to))

    @router.post("/type")
    def type_length(body: Typing) -> Json:
        return after(lambda: board_editor.type_length(body.part, body.measure, body.text))

    @router.post("/press")
    def press(body: Press) -> Json:
        return after(lambda: board_editor.press(body.sheet, body.part, body.label, body.values))

    @router.post("/measure")
    def measure(body: PieceTap) -> Json:
        return after(lambda: board_editor.measure_piece(body.piece, body.at))

    @router.post("/undo")
    def undo() -> Json:
        return after(board_editor.undo)

    @router.post("/save")
    def save(name: Name) -> Json:
        return after(lambda: board_editor.save(name))

    @router.post("/play")
    def play() -> Json:
        now, play_on = board_editor.draft, host.play_on
        if not (play_on and now.saved and now.game and now.folder):
            raise InputError("Save the board first, at a live table.")
        play_on(now.game, now.folder)
        return draft()

    return router


def _decoded(data: bytes) -> Image:
    """By way of a file, so that an upload is read just as a SOURCE is."""
    with tempfile.TemporaryDirectory(prefix="tableref-") as folder:
        path = Path(folder) / "photo"
        path.write_bytes(data)
        try:
            return read_picture(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), "That file")) from None
