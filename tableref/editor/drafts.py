"""A board that is still being taught, kept on disk until it is saved."""

import contextlib
import hashlib
import shutil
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

DRAFT_FILE = "draft.json"
Typed = Annotated[str, Field(max_length=200)]
Pixel = Annotated[float, Field(ge=-10_000, le=20_000)]
Px = tuple[Pixel, Pixel]
PictureName = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Placing(Record):
    """Where the table is in its photo, and how large it is."""

    corners: tuple[Px, Px, Px, Px]
    length: Typed = ""
    width: Typed = ""
    snap: bool = True
    turned: bool = False


class CloseView(Record):
    """A measured piece, to draw its sizes over."""

    picture: PictureName
    centre: Point
    angle_deg: float


class Draft(Record):
    game: str | None = None
    unit: Unit = "mm"
    photo: PictureName | None = None
    placing: Placing | None = None
    surface: PictureName | None = None
    was_turned: bool = False
    warnings: tuple[str, ...] = ()
    board: Json | None = None
    selected: str | None = None
    piece_photo: PictureName | None = None
    piece_camera: Camera | None = None
    close_views: dict[str, CloseView] = {}
    folder: Path | None = None
    """Where it was opened from or last saved, and may be written again."""
    saved: bool = False

    @property
    def pictures(self) -> set[str]:
        names = (self.photo, self.surface, self.piece_photo, *(view.picture for view in self.close_views.values()))
        return {name for name in names if name}


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Shelf:
    """One draft's folder. Pictures are named by their content, so each is written once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pictures: dict[str, bytes] = {}

    def add(self, picture: bytes) -> str:
        self.pictures[name := fingerprint(picture)] = picture
        return name

    def load(self) -> Draft | None:
        """None if there is none, or it is damaged."""
        try:
            draft = Draft.model_validate_json((self.folder / DRAFT_FILE).read_bytes())
            if draft.board is not None:
                read_board(draft.board, self.folder)
            whole = draft.game in (None, *BOARD_TYPES) and all(
                self.add((self.folder / name).read_bytes()) == name for name in draft.pictures
            )
        except (OSError, ValueError):
            return None
        return draft if whole else None

    def keep(self, draft: Draft) -> None:
        """The work goes on in memory if the disk refuses it."""
        if draft.saved or not draft.pictures:
            shutil.rmtree(self.folder, ignore_errors=True)
            return
        with contextlib.suppress(InputError, OSError):
            for name in draft.pictures:
                if not (self.folder / name).exists():
                    write_whole(self.folder / name, self.pictures[name])
            write_whole(self.folder / DRAFT_FILE, draft.model_dump_json().encode())
            for path in self.folder.iterdir():
                if path.name not in (DRAFT_FILE, *draft.pictures):
                    path.unlink()

    def forget_all_but(self, names: set[str]) -> None:
        self.pictures = {name: picture for name, picture in self.pictures.items() if name in names}
