"""A board as one file to send to a friend: a zip of its board.toml and its picture, and nothing else."""

import io
import zipfile
import zlib
from pathlib import PurePosixPath

from calibration.boards.files import BOARD_FILE, MAX_BOARD_BYTES, Design, board_text, playable, read_board
from calibration.boards.mistakes import Severity
from calibration.boards.models import Board
from calibration.boards.pictures import MAX_PICTURE_BYTES, PNG, decode_picture
from calibration.boards.typed_files import as_text, parse_toml
from common.errors import BoardError

SUFFIX = ".board.zip"
MAX_ARCHIVE_BYTES = MAX_PICTURE_BYTES + MAX_BOARD_BYTES
MAX_MEMBERS = 50
"""Room for what a file manager adds to a folder that is zipped by hand."""
CENTRAL_ENTRY = b"PK\x01\x02"


def packed(design: Design[Board]) -> bytes:
    data, picture = io.BytesIO(), design.picture_bytes
    name = picture and ("surface.png" if picture.startswith(PNG) else "surface.jpg")
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{design.name}/{BOARD_FILE}", board_text(design.board.model_copy(update={"picture": name})))
        if picture:
            archive.writestr(f"{design.name}/{name!s}", picture, zipfile.ZIP_STORED)
    return data.getvalue()


def unpacked(data: bytes, where: object) -> Design[Board]:
    """Checked as a new board is. No name within it is ever used as a path."""
    if len(data) > MAX_ARCHIVE_BYTES:
        raise BoardError(f"{where}: over the limit of {MAX_ARCHIVE_BYTES / 10**6:g} MB")
    # Counted first, since listing a hundred thousand members would take seconds.
    if data.count(CENTRAL_ENTRY) > MAX_MEMBERS:
        raise BoardError(f"{where}: it holds over {MAX_MEMBERS} files, so it is not one board")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _design(archive, where)
    except BoardError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise BoardError(f"{where}: not an exported board, or damaged on its way here") from None


def _design(archive: zipfile.ZipFile, where: object) -> Design[Board]:
    members = {PurePosixPath(each.filename.replace("\\", "/").lower()): each for each in archive.infolist()}
    files = [path for path in members if path.name == BOARD_FILE]
    if len(files) != 1:
        raise BoardError(f"{where}: it must hold one {BOARD_FILE}, not {len(files)}")

    def read(path: PurePosixPath, limit: int) -> bytes:
        if (member := members.get(path)) is None:
            raise BoardError(f"{where}: its picture is missing")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BoardError(f"{where}: it is compressed in an unusual way; export it again")
        if member.file_size > limit:
            raise BoardError(f"{where}: a file in it is over the limit of {limit / 10**6:g} MB")
        with archive.open(member) as stream:
            return stream.read(limit)

    keys = parse_toml(as_text(read(files[0], MAX_BOARD_BYTES), where), where)
    board, picture = playable(read_board(keys, where), where, Severity.ERROR), None
    if board.picture:
        decode_picture(picture := read(files[0].parent / board.picture.lower(), MAX_PICTURE_BYTES), where)
    return Design(files[0].parent.name or "board", board.model_copy(update={"picture": None}), picture)
