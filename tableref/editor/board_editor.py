"""Teaching one board: every change makes a new draft, which is kept on disk and can be undone."""

from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
import shapely

from calibration.boards.check import mistakes
from calibration.boards.files import Design, read_board, save_design
from calibration.boards.models import Board
from calibration.boards.pictures import SMALLEST_SIDE_PX, decode_picture
from calibration.camera.model import Camera
from calibration.locate.calibrate import calibrate
from common.arrays import Image
from common.errors import CalibrationError, InputError
from common.shapes import Label, Point
from tableref.editor import library
from tableref.editor.drafts import CloseView, Draft, Placing, Shelf, fingerprint
from tableref.editor.lengths import Unit, read_length
from tableref.editor.piece_views import piece_view
from tableref.evidence.drawing import trace
from tableref.evidence.stills import encode_jpeg
from tableref.games.editor import Editor, Outcome, Part, Piece, changed, usual_board
from tableref.games.registry import editor_class
from tableref.setup.catalogue import BOARDS
from vision.teaching.straighten import straighten
from vision.teaching.surface import Surface

UNDO_DEPTH = 200
QUALITY = 95
LONGEST_PHOTO_PX = 4096
TOO_PLAIN = "the table is too plain to be found by its picture: add a few bold marks, and take the photo again"

Item = TypeVar("Item")
Keyed = TypeVar("Keyed", bound=Part | Piece)


class BoardEditor:
    """Drafts are kept under `home`, one for each `origin`: whatever tells this piece of work from another."""

    def __init__(self, home: Path, origin: bytes = b"") -> None:
        self.boards = home / "boards"
        self.shelf = Shelf(home / "drafts" / fingerprint(origin))
        self.draft = self.shelf.load() or Draft()
        self.history: deque[Draft] = deque(maxlen=UNDO_DEPTH)
        self._surface: tuple[object, Surface] | None = None

    @property
    def editor(self) -> Editor[Any]:
        design = self.design
        if self._surface is None or self._surface[0] != (self.draft.surface, design.board.size):
            self._surface = (self.draft.surface, design.board.size), library.surface_of(design)
        return editor_class(design.board.game)(design.board, self._surface[1])

    @property
    def design(self) -> Design[Board]:
        draft = self.draft
        if draft.board is None or draft.surface is None:
            raise InputError("Confirm the table's corners and size first.")
        name = draft.folder.name if draft.folder else "Your table"
        return Design(name, read_board(draft.board, name), self.shelf.pictures[draft.surface])

    def start_again(self) -> None:
        self._become(Draft(game=self.draft.game, unit=self.draft.unit))

    def save_to(self, folder: Path) -> None:
        self._note(folder=folder.resolve())

    def open(self, folder: Path) -> None:
        """A built-in board is opened as a copy."""
        design = library.as_it_stands(folder)
        picture = self.shelf.add(design.picture_bytes) if design.picture_bytes else None
        own = None if BOARDS.resolve() in folder.resolve().parents else folder.resolve()
        keys = design.board.model_dump(mode="json")
        self._become(
            Draft(game=keys["game"], unit=self.draft.unit, surface=picture, board=keys, folder=own, saved=bool(own))
        )

    def choose_game(self, game: str) -> None:
        editor_class(game)
        if game != self.draft.game:
            old = self.draft
            placing = self._guess(game, self._picture(old.photo)) if old.photo else None
            folder = None if old.board else old.folder
            self._become(Draft(game=game, unit=old.unit, photo=old.photo, placing=placing, folder=folder))

    def take_photo(self, bgr: Image) -> None:
        bgr = _photo(bgr)
        placing = self._guess(self.draft.game, bgr) if self.draft.game else None
        self._change(photo=self.shelf.add(encode_jpeg(bgr, QUALITY)), placing=placing)

    def place(self, placing: Placing) -> None:
        """Remember corners that are not yet confirmed."""
        self._note(placing=placing)

    def choose_unit(self, unit: Unit) -> None:
        self._note(unit=unit)

    def straighten(self) -> str:
        """Marks are kept if the size is the same, and otherwise proposed."""
        draft = self.draft
        if not (draft.game and draft.photo and (placing := draft.placing)):
            raise InputError("Choose the game and a photo first.")
        sides = read_length(placing.length, draft.unit, "Length"), read_length(placing.width, draft.unit, "Width")
        size = round(max(sides), 2), round(min(sides), 2)
        if mistakes(Board.model_construct(game=draft.game, size=size)):
            raise InputError(f"No table is {size[0]:g} by {size[1]:g} mm. Check the unit.")
        kind, photo = editor_class(draft.game), self._picture(draft.photo)
        flat = straighten(photo, placing.corners, size, placing.snap, placing.turned, kind.slips)
        before = read_board(draft.board, "The draft") if draft.board else None
        board = changed(before or usual_board(draft.game), {"size": flat.size_mm, "picture": None})
        outcome = Outcome({}, "Your marks are kept. Check that they still lie on the paint.")
        if before is None or before.size != board.size or placing.turned != draft.was_turned:
            outcome = kind(board, Surface(flat.picture, board.size)).proposal()
        design = Design("", changed(board, outcome.changes), picture := encode_jpeg(flat.picture, QUALITY))
        self._change(
            surface=self.shelf.add(picture),
            board=design.board.model_dump(mode="json"),
            warnings=flat.warnings + (() if _camera(photo, design) else (TOO_PLAIN,)),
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
        self._apply(Outcome(_numbered(_keyed(_parts(editor), key).grips, grip).put((x, y))))

    def type_length(self, key: str, index: int, text: str) -> None:
        editor = self.editor
        both: list[Part | Piece] = [*_parts(editor), *editor.pieces()]
        measure = _numbered(_keyed(both, key).measures, index)
        self._apply(Outcome(measure.put(read_length(text, self.draft.unit, measure.label))))

    def press(self, sheet_index: int, key: str | None, label: str, values: Mapping[str, Any]) -> str:
        """One of a part's keys or, with no part, of the sheet's."""
        sheet = _numbered(self.editor.sheets(), sheet_index)
        choices = (_keyed(sheet.parts, key) if key else sheet).choices
        return self._apply(_numbered([choice for choice in choices if choice.label == label], 0).make(values))

    def take_piece_photo(self, bgr: Image) -> None:
        bgr = _photo(bgr)
        if (camera := _camera(bgr, self.design)) is None:
            raise InputError("The table is not in that picture. Take in most of it, as in the first photo.")
        self._note(piece_photo=self.shelf.add(encode_jpeg(bgr, QUALITY)), piece_camera=camera)

    def measure_piece(self, key: str, px: Point) -> str:
        draft, editor = self.draft, self.editor
        if draft.piece_photo is None or draft.piece_camera is None:
            raise InputError("Take a picture of the piece on the table first.")
        piece = _keyed(editor.pieces(), key)
        view = piece_view(self._picture(draft.piece_photo), draft.piece_camera, editor.surface, px, piece.height_mm)
        sizing = piece.size(view)
        self._apply(Outcome(sizing.changes))
        picture = self.shelf.add(encode_jpeg(view.seen.picture, QUALITY))
        close = CloseView(picture=picture, centre=sizing.centre, angle_deg=sizing.angle_deg)
        self._note(close_views=draft.close_views | {key: close})
        return sizing.note

    def save(self, name: str) -> None:
        if fatal := [problem for problem in self.editor.problems() if problem.fatal]:
            raise InputError(f"Not saved: {fatal[0]}.")
        folder = own = self.draft.folder
        if folder is None or name.strip() != folder.name:
            folder = library.new_folder(self.boards, name)
        if folder != own and folder.exists():
            raise InputError(f"You have a board called {folder.name} already. Choose another name.")
        save_design(self.design, folder)
        for index, draft in enumerate(list(self.history)):
            same = draft.folder == own and draft.surface == self.draft.surface
            self.history[index] = draft.model_copy(update={"saved": False, "folder": folder if same else draft.folder})
        self._note(folder=folder, saved=True)

    def undo(self) -> None:
        if self.history:
            self.draft = self.history.pop()
            self.shelf.keep(self.draft)

    def _guess(self, game: str, bgr: Image) -> Placing:
        corners = editor_class(game).corners(bgr).clip(0, np.subtract(bgr.shape[1::-1], 1))
        old, board = self.draft.placing, self.draft.board
        length, width = (
            (old.length, old.width) if old else [f"{mm:g} mm" for mm in board["size"]] if board else ("", "")
        )
        return Placing(corners=corners.round(1).tolist(), length=length, width=width)

    def _picture(self, name: str) -> Image:
        return decode_picture(self.shelf.pictures[name], "The photo")

    def _apply(self, outcome: Outcome) -> str:
        if outcome.changes:
            self._change(board=changed(self.design.board, outcome.changes).model_dump(mode="json"))
        if outcome.select:
            self.select(outcome.select)
        return outcome.note

    def _change(self, **fields: Any) -> None:
        self._become(self.draft.model_copy(update={**fields, "saved": False}))

    def _become(self, draft: Draft) -> None:
        self.history.append(self.draft)
        self.draft = draft
        self.shelf.forget_all_but(draft.pictures.union(*(each.pictures for each in self.history)))
        self.shelf.keep(draft)

    def _note(self, **fields: Any) -> None:
        """A change that is not worth a step of undo."""
        self.draft = self.draft.model_copy(update=fields)
        self.shelf.keep(self.draft)


def _camera(photo: Image, design: Design[Board]) -> Camera | None:
    try:
        return calibrate(photo, design).camera
    except CalibrationError:
        return None


def _photo(bgr: Image) -> Image:
    shrink = min(1.0, LONGEST_PHOTO_PX / max(bgr.shape))
    if shrink * min(bgr.shape[:2]) < 2 * SMALLEST_SIDE_PX:
        raise InputError("That picture is too small to show a table.")
    return cv2.resize(bgr, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)


def _parts(editor: Editor[Any]) -> list[Part]:
    return [part for sheet in editor.sheets() for part in sheet.parts]


def _distance(part: Part, at: Point) -> float:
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
