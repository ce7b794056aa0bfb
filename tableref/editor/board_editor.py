"""Teaching one board: every change makes a new draft, which is kept on disk and can be undone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
import shapely

from calibration.boards.check import mistakes
from calibration.boards.files import Design, read_board
from calibration.boards.mistakes import Severity
from calibration.boards.models import Board
from calibration.boards.pictures import SMALLEST_SIDE_PX, decode_picture
from calibration.locate.calibrate import calibrate
from calibration.table import Table
from common.arrays import Image
from common.errors import CalibrationError, InputError
from common.shapes import Label, Point
from tableref.editor import library, trials
from tableref.editor.drafts import BoardDraft, CloseView, DraftStore, Placing, Trial, fingerprint
from tableref.editor.lengths import Unit, read_length
from tableref.editor.measuring import Measured, measure_all, measure_one
from tableref.evidence.drawing import trace
from tableref.evidence.stills import encode_jpeg
from tableref.games.editor import BoardPart, Edit, Editor, PieceKind, changed
from tableref.games.registry import editor_class
from tableref.setup.catalogue import BOARDS
from vision.teaching.straighten import straighten
from vision.teaching.surface import Surface

QUALITY = 95
LONGEST_PHOTO_PX = 4096
OUTLINE_SIGMA_PX, LEAST_OUTLINE_SIGMA_MM = 0.35, 0.2
"""How far a proposed outline lies from the paint, in pixels of the photo; and the paint's own raggedness."""
DRAGGED_SIGMA_MM = 0.6
TOO_PLAIN = "the table is too plain to be found by its picture: add a few bold marks, and take the photo again"

Item = TypeVar("Item")
Keyed = TypeVar("Keyed", bound=BoardPart | PieceKind)


class BoardEditor:
    """Drafts are kept under `home`, one for each `origin`: whatever tells this piece of work from another."""

    def __init__(self, home: Path, origin: bytes = b"") -> None:
        self.boards = home / "boards"
        self.store = DraftStore(home / "drafts" / fingerprint(origin))
        self._surface: tuple[object, Surface] | None = None

    @property
    def draft(self) -> BoardDraft:
        return self.store.draft

    @property
    def editor(self) -> Editor[Any]:
        design = self.design
        if self._surface is None or self._surface[0] != (self.draft.surface, design.board.size):
            self._surface = (self.draft.surface, design.board.size), library.surface_of(design)
        return editor_class(design.board.game)(design.board, self._surface[1], self.draft.hints)

    @property
    def design(self) -> Design[Board]:
        draft = self.draft
        if draft.board is None:
            raise InputError("Confirm the table's corners and length first.")
        name = draft.folder.name if draft.folder else "Your table"
        return Design(name, read_board(draft.board, name), self.store.pictures.get(draft.surface or ""))

    def start_again(self) -> None:
        self.store.advance(BoardDraft(game=self.draft.game, unit=self.draft.unit))

    def save_to(self, folder: Path) -> None:
        self._note(folder=folder.resolve())

    def open(self, folder: Path, version: str | None = None) -> None:
        """A built-in board is opened as a copy. An earlier version opens as a change to the present one."""
        if version is not None and version not in library.earlier_versions(folder):
            raise InputError(f"{folder.name} has no version {version[:40]!r}.")
        design = library.as_it_stands(folder / library.EARLIER / version if version else folder)
        picture = self.store.add(design.picture_bytes) if design.picture_bytes else None
        own = None if BOARDS.resolve() in folder.resolve().parents else folder.resolve()
        keys, stamp = design.board.model_dump(mode="json"), library.stamp_of(folder)
        opened = BoardDraft(
            game=keys["game"], unit=self.draft.unit, surface=picture, board=keys, folder=own, based_on=stamp
        )
        self.store.advance(opened.model_copy(update={"saved": bool(own and not version)}))

    def choose_game(self, game: str) -> None:
        editor_class(game)
        if game != self.draft.game:
            old = self.draft
            placing = self._guess(game, self._picture(old.photo)) if old.photo else None
            folder = None if old.board else old.folder
            self.store.advance(BoardDraft(game=game, unit=old.unit, photo=old.photo, placing=placing, folder=folder))

    def take_photo(self, bgr: Image) -> None:
        bgr = _photo(bgr)
        placing = self._guess(self.draft.game, bgr) if self.draft.game else None
        self._change(photo=self._kept(bgr), placing=placing, camera=None)

    def place(self, placing: Placing) -> None:
        """Remember corners and lengths that are not yet confirmed. Only a moved corner is a step of undo."""
        if self.draft.placing and placing.corners != self.draft.placing.corners:
            self._change(placing=placing)
        else:
            self._note(placing=placing)

    def choose_unit(self, unit: Unit) -> None:
        self._note(unit=unit)

    def straighten(self) -> str:
        """Marks are kept if the table is the same size and way round, and otherwise proposed."""
        draft = self.draft
        if not (draft.game and draft.photo and (placing := draft.placing)):
            raise InputError("Choose the game and a photo first.")
        kind, photo, usual = editor_class(draft.game), self._picture(draft.photo), library.usual_board(draft.game)
        long, wide = _typed_size(placing, draft.unit, usual)
        flat = straighten(photo, placing.corners, long, wide, placing.snap, placing.turned, kind.slips, usual.square)
        before = read_board(draft.board, "The draft") if draft.board else None
        sigma_mm = max(OUTLINE_SIGMA_PX * flat.camera.mm_per_px(np.divide(flat.size_mm, 2)), LEAST_OUTLINE_SIGMA_MM)
        fresh = {"size": flat.size_mm, "picture": None, "printed_circles": (), "outline_sigma": sigma_mm}
        unmeasured = changed(usual, {"height_sigma": kind.unmeasured_height_mm})
        board, hints = changed(before or unmeasured, fresh), draft.hints
        outcome = Edit({}, "Your marks are kept. Check that they still lie on the paint.")
        if before is None or not np.allclose(before.size, board.size, atol=1) or placing.turned != draft.was_turned:
            outcome = kind(board, Surface(flat.picture, board.size)).proposal()
            hints = dict(outcome.hints)
        design = Design("", changed(board, outcome.changes), picture := encode_jpeg(flat.picture, QUALITY))
        table = _table_in(photo, design)
        self._change(
            surface=self.store.add(picture),
            board=design.board.model_dump(mode="json"),
            hints=hints,
            camera=table.camera if table else flat.camera,
            warnings=flat.warnings + (() if table else (TOO_PLAIN,)),
            was_turned=placing.turned,
            selected=None,
            piece_photo=None,
            piece_camera=None,
        )
        return outcome.note

    def select(self, key: str | None) -> None:
        self._note(selected=key)

    def tap(self, sheet_index: int, at: Point, reach_mm: float) -> str:
        sheet = _numbered(self.editor.sheets(), sheet_index)
        if sheet.tap:
            return self._apply(sheet.tap(at))
        nearest = min(sheet.parts, key=lambda part: _distance(part, at))
        self.select(nearest.key if _distance(nearest, at) < reach_mm else None)
        return ""

    def drag(self, key: str, grip: int, to: Point) -> None:
        editor = self.editor
        x, y = np.clip(to, 0, editor.board.size).tolist()
        changes = _numbered(_keyed(_parts(editor), key).grips, grip).put((x, y))
        self._apply(Edit(changes | {"outline_sigma": max(editor.board.outline_sigma, DRAGGED_SIGMA_MM)}))

    def type_value(self, key: str, text: str) -> None:
        card = _keyed(_parts(self.editor), key).card
        self._apply(_numbered([card] if card else [], 0).put(text))

    def type_length(self, key: str, index: int, text: str) -> None:
        editor = self.editor
        both: list[BoardPart | PieceKind] = [*_parts(editor), *editor.pieces()]
        measure = _numbered(_keyed(both, key).measures, index)
        self._apply(Edit(measure.put(read_length(text, self.draft.unit, measure.label))))

    def press(self, sheet_index: int, key: str | None, label: str, values: Mapping[str, Any]) -> str:
        """One of a part's keys or, with no part, of the sheet's."""
        sheet = _numbered(self.editor.sheets(), sheet_index)
        choices = (_keyed(sheet.parts, key) if key else sheet).choices
        return self._apply(_numbered([choice for choice in choices if choice.label == label], 0).make(values))

    def take_piece_photo(self, bgr: Image, camera_height_mm: float | None = None) -> str:
        """Finds the pieces in it and measures them."""
        bgr = _photo(bgr)
        table = self._table_showing(bgr, camera_height_mm)
        measured, note = measure_all(self.editor, bgr, table)
        self._take_measured(measured, piece_photo=self._kept(bgr), piece_camera=table.camera)
        return note

    def measure_piece(self, key: str, px: Point) -> str:
        draft, editor = self.draft, self.editor
        if draft.piece_photo is None or draft.piece_camera is None:
            raise InputError("Take a picture of the piece on the table first.")
        piece = _keyed(editor.pieces(), key)
        measured = measure_one(editor, piece, self._picture(draft.piece_photo), draft.piece_camera, px)
        self._take_measured({key: measured})
        return measured.sizing.note

    def try_out(self, bgr: Image | None = None, camera_height_mm: float | None = None) -> None:
        """Call a picture of a piece on the table: by default, the one in which the pieces were measured."""
        if bgr is None and self.draft.piece_photo is None:
            raise InputError("Put a piece on the table, and take a picture.")
        bgr = self._picture(self.draft.piece_photo or "") if bgr is None else _photo(bgr)
        self._refuse_mistakes("It cannot be tried yet")
        self._learn_print()
        moment, accuracy = trials.call(self._table_showing(bgr, camera_height_mm), bgr)
        exhibit, picture = moment.sighting.exhibit, self._kept(moment.evidence())
        warnings = moment.sighting.warnings
        self._note(
            trial=Trial(
                picture=picture, title=exhibit.title, detail=exhibit.detail, accuracy=accuracy, warnings=warnings
            )
        )

    def save(self, name: str) -> None:
        self._refuse_mistakes("Not saved")
        folder = own = self.draft.folder
        if folder is None or name.strip() != folder.name:
            folder = library.new_folder(self.boards, name)
        if folder != own and folder.exists():
            raise InputError(f"You have a board called {folder.name} already. Choose another name.")
        if folder == own and library.stamp_of(folder) not in (None, self.draft.based_on):
            raise InputError(f"{folder.name} was changed elsewhere since you opened it. Save yours under another name.")
        if self.draft.trial is None:
            self._learn_print()
        library.save_keeping_earlier(self.design, folder)
        self.store.saved_in(folder, library.stamp_of(folder))

    def _refuse_mistakes(self, refusal: str) -> None:
        if found := [problem for problem in self.editor.problems() if problem.severity >= Severity.ERROR]:
            raise InputError(f"{refusal}: {found[0]}.")

    def _learn_print(self) -> None:
        draft, design = self.draft, self.design
        if draft.photo and draft.camera:
            bare = replace(design, board=changed(design.board, {"printed_circles": ()}))
            circles = trials.false_pieces(Table(bare, draft.camera), self._picture(draft.photo))
            self._note(board=changed(design.board, {"printed_circles": circles}).model_dump(mode="json"))

    def _table_showing(self, bgr: Image, camera_height_mm: float | None) -> Table[Board]:
        if (table := _table_in(bgr, self.design, camera_height_mm)) is None:
            raise InputError("The table is not in that picture. Take in most of it, as in the first photo.")
        return table

    def _take_measured(self, measured: Mapping[str, Measured], **fields: Any) -> None:
        changes = {path: value for each in measured.values() for path, value in each.sizing.changes.items()}
        views = {
            key: CloseView(picture=self._kept(it.picture), centre=it.sizing.centre, angle_deg=it.sizing.angle_deg)
            for key, it in measured.items()
        }
        board = changed(self.design.board, changes).model_dump(mode="json")
        self._change(board=board, close_views=self.draft.close_views | views, **fields)

    def _guess(self, game: str, bgr: Image) -> Placing:
        corners = editor_class(game).corners(bgr).clip(0, np.subtract(bgr.shape[1::-1], 1))
        old, board = self.draft.placing, self.draft.board
        length, width = (
            (old.length, old.width) if old else [f"{mm:g} mm" for mm in board["size"]] if board else ("", "")
        )
        return Placing(corners=corners.round(1).tolist(), length=length, width=width)

    def _picture(self, name: str) -> Image:
        return decode_picture(self.store.pictures[name], "The photo")

    def _kept(self, bgr: Image) -> str:
        return self.store.add(encode_jpeg(bgr, QUALITY))

    def _apply(self, outcome: Edit) -> str:
        if outcome.changes:
            board = changed(self.design.board, outcome.changes).model_dump(mode="json")
            self._change(board=board, hints={**self.draft.hints, **outcome.hints})
        if outcome.select:
            self.select(outcome.select)
        return outcome.note

    def _change(self, **fields: Any) -> None:
        self.store.advance(self.draft.model_copy(update={**fields, "saved": False, "trial": None}))

    def _note(self, **fields: Any) -> None:
        self.store.amend(self.draft.model_copy(update=fields))


def _typed_size(placing: Placing, unit: Unit, usual: Board) -> tuple[float, float | None]:
    """The length, and the width if one is given. A length that no such table has is refused with its likely cause."""
    texts = {"Length": placing.length} | ({"Width": placing.width} if placing.width.strip() else {})
    long, *wide = sorted((round(read_length(text, unit, what), 2) for what, text in texts.items()), reverse=True)
    size = long, wide[0] if wide else round(long * usual.size[1] / usual.size[0], 2)
    for mistake in mistakes(usual.model_copy(update={"size": size})):
        if mistake.key == "size" and mistake.severity >= Severity.ERROR:
            raise InputError(f"Check the unit: {mistake}.")
    return long, wide[0] if wide else None


def _table_in(photo: Image, design: Design[Board], camera_height_mm: float | None = None) -> Table[Board] | None:
    try:
        return calibrate(photo, design, camera_height_mm)
    except CalibrationError:
        return None


def _photo(bgr: Image) -> Image:
    shrink = min(1.0, LONGEST_PHOTO_PX / max(bgr.shape))
    if shrink * min(bgr.shape[:2]) < 2 * SMALLEST_SIDE_PX:
        raise InputError("That picture is too small to show a table.")
    return cv2.resize(bgr, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)


def _parts(editor: Editor[Any]) -> list[BoardPart]:
    return [part for sheet in editor.sheets() for part in sheet.parts]


def _distance(part: BoardPart, at: Point) -> float:
    drawn = [
        shapely.Point(each.at) if isinstance(each, Label) else shapely.LineString(trace(each)) for each in part.shapes
    ]
    return float(shapely.distance(drawn, shapely.Point(at)).min(initial=np.inf))


def _keyed(items: Sequence[Keyed], key: str) -> Keyed:
    return _numbered([item for item in items if item.key == key], 0)


def _numbered(items: Sequence[Item], index: int) -> Item:
    if not 0 <= index < len(items):
        raise InputError("The board has changed since this page was drawn. Reload it.")
    return items[index]
