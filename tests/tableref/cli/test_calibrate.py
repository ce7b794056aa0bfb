import cv2
import numpy as np
import pytest

from calibration.overlay import TRACE, traced
from calibration.table import Table
from calibration.table_files import load_table
from tableref.cli import run
from tests.calibration.scenes import ROOT, errors_mm, folder_of, recorded

NAME = "dim-720p-with-pucks"
BOARD = folder_of("puckpool-b")
PICTURE = ROOT / "fixtures" / "calibration" / f"{NAME}.jpg"


def calibrate(output, *more, board=BOARD):
    return run([str(word) for word in ("calibrate", PICTURE, "--board", board, "-o", output, *more)])


def test_it_saves_the_table_and_a_picture_of_the_fit_and_says_what_to_expect(tmp_path, capsys):
    _, _, height, camera = recorded(NAME)
    assert calibrate(tmp_path / "my table.json", "--camera-height", height) == 0
    assert np.median(errors_mm(load_table(tmp_path / "my table.json"), camera)) < 0.1
    assert (tmp_path / "my table-fit.jpg").read_bytes().startswith(b"\xff\xd8")
    assert "Expect pieces to be placed to about 0." in capsys.readouterr().out


def test_a_new_calibration_replaces_the_old_and_keeps_the_chosen_south(tmp_path, capsys):
    assert calibrate(tmp_path / "table.json") == calibrate(tmp_path / "table.json", "--south", "Left") == 0
    north, south = load_table(tmp_path / "table.json").camera.project([(330, 0), (330, 660)])
    assert north[0] - south[0] > 500
    assert "tape measure" in capsys.readouterr().err


def test_a_file_that_is_not_a_table_is_never_overwritten(tmp_path, capsys):
    (tmp_path / "game.jsonl").write_text('{"game": "puckpool"}\n')
    assert calibrate(tmp_path / "game.jsonl") == 2
    assert (tmp_path / "game.jsonl").read_text() == '{"game": "puckpool"}\n'
    assert "not a table file" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("board", "words"), [("mini-football", "not in the picture"), ("pocket-afl", "no calibration")]
)
def test_the_wrong_board_gives_one_line_and_no_file(tmp_path, capsys, board, words):
    assert calibrate(tmp_path / "table.json", board=board) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert board in line
    assert words in line
    assert not list(tmp_path.iterdir())


def test_the_traced_artwork_lies_on_the_pictures_own_edges():
    image, design, _, camera = recorded(NAME)
    trace = (traced(image, Table(design, camera)) == TRACE).all(2)
    slopes = cv2.morphologyEx(image[..., 1], cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    assert slopes[trace].mean() > 2 * slopes[np.roll(trace, (7, 5), (0, 1))].mean()
