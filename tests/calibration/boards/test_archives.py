import io
import zipfile

import pytest

from calibration.boards.archives import packed, unpacked
from calibration.boards.files import load_design
from common.errors import BoardError
from tableref.setup.catalogue import BOARDS

DESIGN = load_design(BOARDS / "puckpool")
TOML = (BOARDS / "puckpool" / "board.toml").read_bytes()
FILES = {"board.toml": TOML, "surface.jpg": DESIGN.picture_bytes}


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_an_exported_board_comes_back_the_same():
    back = unpacked(packed(DESIGN), "it")
    assert (back.name, back.picture_bytes, back.board.pockets) == (
        DESIGN.name,
        DESIGN.picture_bytes,
        DESIGN.board.pockets,
    )


def test_a_folder_zipped_by_hand_is_taken_in():
    files = {f"Club table/{name.upper()}": data for name, data in FILES.items()} | {"__MACOSX/._board.toml": b"\0"}
    assert unpacked(zipped(files), "it").picture_bytes == DESIGN.picture_bytes


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": b"hello"}, "must hold one board.toml, not 0"),
        (FILES | {"other/board.toml": TOML}, "not 2"),
        ({"board.toml": TOML}, "picture is missing"),
        ({"board.toml": TOML.replace(b"surface.jpg", b"../../surface.jpg")}, "picture is missing"),
        (FILES | {"surface.jpg": b"<svg/>"}, "JPEG or a PNG"),
        (FILES | {"surface.jpg": bytes(21_000_000)}, "over the limit of 20 MB"),
        (FILES | {"board.toml": TOML.replace(b"height = 8", b"height = 80")}, "cannot be 80 mm high"),
        (FILES | {str(index): b"" for index in range(60)}, "over 50 files"),
    ],
)
def test_what_is_not_one_sound_board_is_refused(files, words):
    with pytest.raises(BoardError, match=words):
        unpacked(zipped(files), "it")


def test_a_file_that_is_cut_short_or_damaged_is_refused_in_plain_words():
    whole = packed(DESIGN)
    for data in (b"", whole[: len(whole) // 2], whole[:100] + bytes(50) + whole[150:]):
        with pytest.raises(BoardError, match="damaged"):
            unpacked(data, "it")
