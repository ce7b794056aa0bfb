"""Table files: a calibration with its board and the board's picture inside, so that it needs nothing else."""

import base64
import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationError

from calibration.boards.files import Design, playable, read_board
from calibration.boards.models import Board, StrictModel
from calibration.boards.pictures import checked_picture
from calibration.boards.typed_files import Keys, complaints, parse_json, read_text, tidy
from calibration.camera.adjustment import COUNT
from calibration.camera.model import Camera
from calibration.table import Table
from common.errors import BoardError
from common.files import write_whole

FORMAT = 1
MAX_TABLE_BYTES = 30_000_000

Pixels = Annotated[int, Field(ge=16, le=50_000)]
Number = Annotated[float, Field(ge=-1e6, le=1e6)]
Slight = Annotated[float, Field(ge=-100, le=100)]
Positive = Annotated[float, Field(ge=1, le=1e6)]


class StoredCamera(StrictModel):
    size_px: tuple[Pixels, Pixels]
    focal_px: Positive
    centre_px: tuple[Number, Number]
    distortion: tuple[Slight, Slight, Slight, Slight]
    rotation: tuple[Slight, Slight, Slight]
    position_mm: tuple[Number, Number, Positive]
    stretch: Annotated[float, Field(gt=-0.5, lt=0.5)] = 0.0
    skew: Annotated[float, Field(gt=-0.5, lt=0.5)] = 0.0
    mirrored: bool = False


class StoredTable(StrictModel):
    format: Literal[1]
    name: Annotated[str, Field(max_length=255)]
    camera: StoredCamera
    covariance: tuple[tuple[Annotated[float, Field(ge=-1e12, le=1e12)], ...], ...] | None = None
    warnings: tuple[str, ...] = ()
    board: dict[str, Any]
    quarter_turns: Literal[0, 1, 2, 3] = 0
    picture: str | None = None
    snapshot: str | None = None


def table_to_json(table: Table[Board]) -> Keys:
    stored = StoredTable.model_construct(
        format=1,
        name=table.design.name,
        camera=StoredCamera.model_construct(**asdict(table.camera)),
        covariance=table.covariance,
        warnings=table.warnings,
        board={"format": table.board.format, **table.board.model_dump(mode="json", exclude_defaults=True)},
        quarter_turns=table.design.quarter_turns,
        picture=_encoded(table.design.picture_bytes),
        snapshot=_encoded(table.snapshot),
    )
    return stored.model_dump(mode="json", exclude_none=True)


def table_from_json(keys: object, where: object = "the table") -> Table[Board]:
    """`where` names the file in any complaint."""
    stored = _stored(tidy(keys, where, frozenset()), where)
    board = playable(read_board(stored.board, where), where)
    design = Design(stored.name, board, _decoded(stored.picture, where), stored.quarter_turns)
    camera = Camera(**stored.camera.model_dump())
    if camera.seen(np.divide(board.size, 2))[2] <= 0 or camera.tilt_degrees >= 90:
        raise BoardError(f"{where}: its camera faces away from the board; calibrate again")
    return Table(design, camera, stored.warnings, stored.covariance, _decoded(stored.snapshot, where))


def load_table(path: Path) -> Table[Board]:
    return table_from_json(parse_json(read_text(path, MAX_TABLE_BYTES), path), path)


def save_table(table: Table[Board], path: Path) -> None:
    """One key to a line, so that the camera can be read above the long lines that hold the pictures."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in table_to_json(table).items())
    write_whole(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def check_replaceable(path: Path) -> None:
    """A new calibration may replace an old one, but a slip of the keyboard must not cost a recording or a log."""
    if path.is_dir():
        raise BoardError(f"{path}: a folder; name the table file to write, such as {path / 'table.json'}")
    if path.exists() and path.stat().st_size:
        try:
            keys = parse_json(read_text(path, MAX_TABLE_BYTES), path)
        except BoardError:
            keys = {}
        if not isinstance(keys, dict) or "camera" not in keys or "type" in keys:
            raise BoardError(f"{path}: it exists and is not a table file; choose another name, or delete it first")


def _stored(keys: object, where: object) -> StoredTable:
    if not isinstance(keys, dict) or not {"camera", "board"} & keys.keys():
        raise BoardError(f"{where}: not a table file; `tableref calibrate` makes one")
    if isinstance(keys.get("format"), int) and keys["format"] > FORMAT:
        raise BoardError(f"{where}: made by a newer tableref; upgrade, or calibrate again")
    try:
        stored = StoredTable.model_validate(keys)
    except ValidationError as error:
        raise BoardError(f"{where}: {complaints(error, StoredTable)[0]}") from None
    rows = stored.covariance
    if rows is not None and ([len(row) for row in rows] != [COUNT] * COUNT or min(np.diag(rows)) < 0):
        raise BoardError(f"{where}: its covariance is damaged; calibrate again")
    return stored


def _encoded(data: bytes | None) -> str | None:
    return None if data is None else base64.b64encode(data).decode()


def _decoded(text: str | None, where: object) -> bytes | None:
    try:
        data = None if text is None else base64.b64decode(text, validate=True)
    except ValueError:
        raise BoardError(f"{where}: the picture inside it is damaged; calibrate again") from None
    return None if data is None else checked_picture(data, where)
