"""The editor's HTTP API. Every change answers with the whole draft."""

import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from calibration.boards.archives import MAX_ARCHIVE_BYTES, packed
from calibration.boards.files import load_design
from calibration.boards.pictures import PNG
from common.arrays import Image
from common.errors import InputError
from rules.engine import Json
from tableref.editor import library
from tableref.editor.board_editor import BoardEditor
from tableref.editor.drafts import FrozenModel, Placing, Px, Typed
from tableref.editor.lengths import Unit
from tableref.editor.printing.tiles import Paper
from tableref.setup.catalogue import board_choices, board_folder
from tableref.web.editor.views import Host, draft_view
from vision.sources.pictures import read_picture

Use = Literal["table", "pieces", "trial"]
Name = Annotated[str, Body(embed=True, max_length=2000)]


class SheetTap(FrozenModel):
    sheet: int
    at: Px
    reach: float = 5.0


class Drag(FrozenModel):
    part: Typed
    grip: int
    to: Px


class Typing(FrozenModel):
    part: Typed
    measure: int
    text: Typed


class Value(FrozenModel):
    part: Typed
    text: Typed


class EditorKeyPress(FrozenModel):
    sheet: int
    part: Typed | None = None
    label: Typed
    values: Json = Field(default_factory=dict)


class PieceTap(FrozenModel):
    piece: Typed
    at: Px


Change = Callable[[], str | None]
Apply = Callable[[Change], Json]
STALE = "This board was changed on another page, which is now shown here. Make your change again if you still want it."


def routes(board_editor: BoardEditor, host: Host) -> APIRouter:
    router, lock = APIRouter(prefix="/api"), threading.Lock()

    def applier(revision: int | None = None) -> Apply:
        """A page says which revision of the draft it shows, so that two never overwrite each other in silence."""

        def after(change: Change) -> Json:
            with lock:
                board_editor.store.refresh()
                if revision not in (None, board_editor.store.revision):
                    raise HTTPException(409, STALE)
                return draft_view(board_editor, host, change() or "")

        return after

    unless_stale = Depends(applier)

    def take(use: Use, bgr: Image, camera_height_mm: float | None = None) -> str | None:
        if use == "pieces":
            return board_editor.take_piece_photo(bgr, camera_height_mm)
        if use == "table":
            board_editor.take_photo(bgr)
        else:
            board_editor.try_out(bgr, camera_height_mm)
        return None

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
        return applier()(lambda: None)

    @router.get("/boards")
    def boards() -> Json:
        return {
            "boards": list(found := folders()),
            "earlier": {it: library.earlier_versions(found[it]) for it in found},
        }

    @router.get("/pictures/{name}")
    def picture(name: str) -> Response:
        if (data := board_editor.store.pictures.get(name)) is None:
            raise HTTPException(404, "There is no such picture.")
        kind = "image/png" if data.startswith(PNG) else "image/jpeg"
        return Response(data, media_type=kind, headers={"Cache-Control": "private, max-age=86400"})

    @router.get("/board.zip")
    def export(name: str) -> Response:
        return Response(packed(load_design(folder_named(name))), media_type="application/zip")

    @router.get("/board.pdf")
    def pdf(paper: Paper, name: str | None = None) -> Response:
        from tableref.editor.printing.pdf import board_pdf

        with lock:
            design = load_design(folder_named(name)) if name else board_editor.design
            return Response(board_pdf(design, paper), media_type="application/pdf")

    @router.post("/again")
    def again(after: Apply = unless_stale) -> Json:
        return after(board_editor.start_again)

    @router.post("/open")
    def open_board(name: Name, version: Annotated[Typed | None, Body()] = None, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.open(folder_named(name), version))

    @router.post("/game")
    def choose_game(game: Name, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.choose_game(game))

    @router.post("/unit")
    def choose_unit(unit: Annotated[Unit, Body(embed=True)], after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.choose_unit(unit))

    @router.post("/photos/{use}")
    def upload(use: Use, data: Annotated[bytes, Body(media_type="image/*")], after: Apply = unless_stale) -> Json:
        return after(lambda: take(use, _decoded(data)))

    @router.post("/snapshots/{use}")
    def snapshot(use: Use, after: Apply = unless_stale) -> Json:
        if host.snapshot is None:
            raise InputError("There is no camera. Choose a photo.")
        bgr = host.snapshot()
        return after(lambda: take(use, bgr, host.camera_height()))

    @router.post("/place")
    def place(placing: Placing, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.place(placing))

    @router.post("/straighten")
    def straighten(after: Apply = unless_stale) -> Json:
        return after(board_editor.straighten)

    @router.post("/select")
    def select(part: Annotated[Typed | None, Body(embed=True)] = None, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.select(part))

    @router.post("/tap")
    def tap(body: SheetTap, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.tap(body.sheet, body.at, body.reach))

    @router.post("/drag")
    def drag(body: Drag, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.drag(body.part, body.grip, body.to))

    @router.post("/type")
    def type_length(body: Typing, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.type_length(body.part, body.measure, body.text))

    @router.post("/value")
    def type_value(body: Value, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.type_value(body.part, body.text))

    @router.post("/trial")
    def trial(after: Apply = unless_stale) -> Json:
        return after(board_editor.try_out)

    @router.post("/import")
    async def import_board(request: Request, after: Apply = unless_stale) -> Json:
        data = bytearray()
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_ARCHIVE_BYTES:
                break

        def opened() -> str:
            board_editor.open(folder := library.import_board(bytes(data), board_editor.boards, "That file"))
            return f"Imported as {folder.name}."

        return await run_in_threadpool(after, opened)

    @router.post("/press")
    def press(body: EditorKeyPress, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.press(body.sheet, body.part, body.label, body.values))

    @router.post("/measure")
    def measure(body: PieceTap, after: Apply = unless_stale) -> Json:
        return after(lambda: board_editor.measure_piece(body.piece, body.at))

    @router.post("/undo")
    def undo(after: Apply = unless_stale) -> Json:
        return after(board_editor.store.undo)

    @router.post("/save")
    def save(name: Name, after: Apply = unless_stale) -> Json:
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
