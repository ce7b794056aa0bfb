"""A board that is still being taught, kept on disk with every step of undo until it is saved."""

import contextlib
import hashlib
import shutil
from collections import deque
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from calibration.boards.files import read_board
from calibration.boards.models import BOARD_TYPES
from calibration.camera.model import Camera
from common.errors import InputError
from common.files import write_whole
from common.shapes import Point
from rules.engine import Json
from tableref.editor.lengths import Unit
from tableref.games.editor import Hint

DRAFT_FILE = "draft.json"
UNDO_DEPTH = 200
Typed = Annotated[str, Field(max_length=200)]
Pixel = Annotated[float, Field(ge=-10_000, le=20_000)]
Px = tuple[Pixel, Pixel]
PictureName = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]


class FrozenModel(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Placing(FrozenModel):
    """Where the table is in its photo, and how large it is."""

    corners: tuple[Px, Px, Px, Px]
    length: Typed = ""
    width: Typed = ""
    snap: bool = True
    turned: bool = False


class CloseView(FrozenModel):
    """A measured piece, to draw its sizes over."""

    picture: PictureName
    centre: Point
    angle_deg: float


class Trial(FrozenModel):
    """A call that was made on the board as it stands."""

    picture: PictureName
    title: str
    detail: str
    accuracy: str
    warnings: tuple[str, ...]


class BoardDraft(FrozenModel):
    game: str | None = None
    unit: Unit = "mm"
    photo: PictureName | None = None
    placing: Placing | None = None
    surface: PictureName | None = None
    camera: Camera | None = None
    """The one that took the photo."""
    was_turned: bool = False
    warnings: tuple[str, ...] = ()
    board: Json | None = None
    hints: dict[str, Hint] = {}
    selected: str | None = None
    piece_photo: PictureName | None = None
    piece_camera: Camera | None = None
    close_views: dict[str, CloseView] = {}
    trial: Trial | None = None
    folder: Path | None = None
    """Where it was opened from or last saved, and may be written again."""
    based_on: str | None = None
    """The fingerprint of the board file there, when this draft last read or wrote it."""
    saved: bool = False

    @property
    def pictures(self) -> set[str]:
        views: tuple[CloseView | Trial, ...] = (*self.close_views.values(), *filter(None, [self.trial]))
        names = (self.photo, self.surface, self.piece_photo, *(view.picture for view in views))
        return {name for name in names if name}


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class _Stored(BoardDraft):
    """The present draft, and the names of the files that hold those before it."""

    revision: int = 0
    history: tuple[PictureName, ...] = ()


class DraftStore:
    """One piece of work's folder. Pictures and earlier drafts are named by their content, so each is written once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.draft = BoardDraft()
        self.revision = 0
        """Counts the changes, so that a page which has missed one can be told."""
        self.pictures: dict[str, bytes] = {}
        self._history: deque[tuple[str, BoardDraft]] = deque(maxlen=UNDO_DEPTH)
        self._unsaved = False
        self._written = b""
        self.refresh()

    @property
    def undoable(self) -> bool:
        return bool(self._history)

    def add(self, picture: bytes) -> str:
        self.pictures[name := fingerprint(picture)] = picture
        return name

    def refresh(self) -> None:
        """Take up what an earlier run, or another program, has left in the folder. Damaged drafts are passed over."""
        with contextlib.suppress(OSError, ValueError):
            if (data := (self.folder / DRAFT_FILE).read_bytes()) == self._written:
                return
            stored = _Stored.model_validate_json(data)
            self.draft, self._written, self._unsaved = self._whole(data), data, True
            self.revision = max(stored.revision, self.revision + 1 if self.revision else 0)
            self._history.clear()
            for name in stored.history:
                with contextlib.suppress(OSError, ValueError):
                    self._history.append((name, self._whole((self.folder / name).read_bytes())))

    def advance(self, draft: BoardDraft) -> None:
        """A step that can be undone."""
        self._history.append(_named(self.draft))
        self._unsaved |= not draft.saved and bool(draft.pictures)
        self.revision += 1
        self.amend(draft)

    def amend(self, draft: BoardDraft) -> None:
        """A change that is not worth a step of undo."""
        self.draft = draft
        wanted = draft.pictures.union(*(each.pictures for _, each in self._history))
        self.pictures = {name: picture for name, picture in self.pictures.items() if name in wanted}
        if self._unsaved:
            # The work goes on in memory if the disk refuses it.
            with contextlib.suppress(InputError, OSError):
                self._write()

    def undo(self) -> None:
        if self._history:
            self.revision += 1
            self._unsaved = True
            self.amend(self._history.pop()[1])

    def forget_history(self) -> None:
        self._history.clear()

    def saved_in(self, folder: Path, based_on: str | None) -> None:
        """Earlier steps of the same board now belong there too, so that one can be undone and saved again."""
        own, home = self.draft.folder, {"folder": folder, "based_on": based_on}
        for index, (_, draft) in enumerate(list(self._history)):
            if draft.folder == folder or (draft.folder == own and draft.surface == self.draft.surface):
                self._history[index] = _named(draft.model_copy(update=home | {"saved": False}))
        self.draft, self._unsaved = self.draft.model_copy(update=home | {"saved": True}), False
        self.revision += 1
        shutil.rmtree(self.folder, ignore_errors=True)

    def _whole(self, data: bytes) -> BoardDraft:
        draft = BoardDraft.model_validate_json(data)
        if draft.board is not None:
            read_board(draft.board, self.folder)
        unread = draft.pictures - self.pictures.keys()
        if draft.game not in (None, *BOARD_TYPES) or any(
            self.add((self.folder / it).read_bytes()) != it for it in unread
        ):
            raise ValueError("damaged")
        return draft

    def _write(self) -> None:
        there, earlier = {path.name for path in self.folder.glob("*")}, dict(self._history)
        for name in self.pictures.keys() - there:
            write_whole(self.folder / name, self.pictures[name])
        for name in earlier.keys() - there:
            write_whole(self.folder / name, earlier[name].model_dump_json().encode())
        stored = _Stored(**dict(self.draft), revision=self.revision, history=tuple(name for name, _ in self._history))
        write_whole(self.folder / DRAFT_FILE, data := stored.model_dump_json().encode())
        self._written = data
        for name in there - {DRAFT_FILE, *self.pictures, *earlier}:
            (self.folder / name).unlink()


def _named(draft: BoardDraft) -> tuple[str, BoardDraft]:
    return fingerprint(draft.model_dump_json().encode()), draft
