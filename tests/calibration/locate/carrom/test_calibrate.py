import cv2
import numpy as np
import pytest

from calibration.camera.fitting import surface_grid
from calibration.locate.carrom import calibrate_carrom
from calibration.table_files import load_table, save_table
from common.errors import CalibrationError
from tests.support.carrom import SIDE, CarromBoard, DiscSet
from tests.support.puckpool_stills import ROOT, errors_mm, find_discs, still
from tests.support.render import arm

BOARD = CarromBoard()
STAGE = BOARD.stage(tilt_deg=10, turn_deg=5)
POCKETS_PX = STAGE.camera.project(BOARD.pockets)


def worst_error_mm(table, camera):
    grid = surface_grid((SIDE, SIDE))
    return np.linalg.norm(table.camera.unproject(camera.project(grid)) - grid, axis=1).max()


@pytest.mark.parametrize(
    ("board", "view", "worst_mm"),
    [
        (BOARD, {"tilt_deg": 38, "turn_deg": -20}, 5),
        (CarromBoard(wood=(110, 230, 120), pocket=56, back=90, front=122), {"k1": -0.18, "turn_deg": 12}, 4),
        (CarromBoard(pocket=56, back=90, front=122), {"k1": -0.2, "height_mm": 520, "fill": 0.95}, 12),
        (CarromBoard(fade=0.75, netted=True), {"fill": 1.0}, 7),
        (CarromBoard(frame=(110, 155, 195)), {"fill": 0.6, "turn_deg": 35}, 7),
    ],
    ids=[
        "oblique",
        "green through a wide lens",
        "through a fisheye",
        "worn, netted and cropped",
        "small, in a pale frame",
    ],
)
def test_a_board_is_found_and_measured_with_pieces_on_it(board, view, worst_mm):
    stage = board.stage(**view)
    layout = DiscSet().scatter(np.random.default_rng(1), ["black", "white"] * 6)
    table = calibrate_carrom(stage.render(DiscSet().solids(layout)))
    assert worst_error_mm(table, stage.camera) < worst_mm
    assert worst_error_mm(table, stage.camera) < 3 * table.sigmas_mm(surface_grid((SIDE, SIDE))).max()
    lines = table.board.drivelines
    assert (lines.back, lines.front, lines.blue_dot) == pytest.approx(
        (board.back, board.front, board.base_circle[0]), abs=3
    )
    assert table.board.pockets.diameter == pytest.approx(board.pocket, abs=5)


def test_a_pocket_under_an_arm_is_placed_by_the_other_three():
    table = calibrate_carrom(STAGE.render(arm((130, 610), np.array((-300, 1040)))))
    assert np.abs(np.subtract(table.board.pockets.centres, BOARD.pockets)).max() < 5
    assert "a pocket is unclear" in table.warnings[0]


def test_base_circles_are_not_taken_for_pockets_that_the_picture_cuts_in_half():
    edge = round(2 * BOARD.pockets[0, 0])
    bgr = cv2.resize(BOARD.picture[edge:-edge, edge:-edge], (600, 600), interpolation=cv2.INTER_AREA)
    table = calibrate_carrom(bgr)
    corners_px = np.array([(0, 0), (600, 0), (600, 600), (0, 600)])
    assert np.abs(table.camera.project(table.board.pockets.centres) - corners_px).max() < 12


def test_careless_clicks_in_any_order_give_the_board_with_south_at_the_bottom():
    clicks = POCKETS_PX + np.random.default_rng(0).uniform(-5, 5, (4, 2))
    assert worst_error_mm(calibrate_carrom(STAGE.render(), pockets_px=clicks[[2, 0, 1, 3]]), STAGE.camera) < 3


def test_a_board_with_no_lines_left_gets_the_standard_ones_and_a_warning():
    stage = CarromBoard(fade=1).stage(tilt_deg=10, turn_deg=5)
    table = calibrate_carrom(stage.render(), pockets_px=POCKETS_PX)
    assert "base lines do not show" in table.warnings[0]
    assert worst_error_mm(table, stage.camera) < 5


def test_the_striker_may_go_just_far_enough_to_cover_a_base_circle():
    board = calibrate_carrom(STAGE.render(), pockets_px=POCKETS_PX).board
    lines, radius = board.drivelines, board.striker.diameter / 2
    furthest = lines.red_dot + lines.dot_diameter / 2 + radius
    assert furthest + radius == pytest.approx(BOARD.base_circle[0] + 16, abs=3)


@pytest.mark.parametrize("name", ["tilted-with-pucks-in-pockets", "pucks-matching-the-wood"])
def test_a_rendered_puckpool_board_serves_as_a_carrom_board(name):
    picture = still(name)
    table = calibrate_carrom(picture.bgr)
    assert (table.board.drivelines.red_dot, table.board.drivelines.blue_dot) == pytest.approx((143, 174.5), abs=2)
    assert errors_mm(find_discs(picture.bgr, table), picture.layout).max() < 3


def test_the_table_survives_its_file(tmp_path):
    table = calibrate_carrom(STAGE.render(), 820, POCKETS_PX)
    save_table(table, tmp_path / "table.json")
    loaded = load_table(tmp_path / "table.json")
    assert (loaded.board, loaded.design.picture, loaded.camera) == (table.board, None, table.camera)


@pytest.mark.parametrize(
    "picture",
    [
        lambda: cv2.imread(str(ROOT / "fixtures/boards/mini-football-b/surface.jpg")),
        lambda: cv2.imread(str(ROOT / "fixtures/boards/puck-football-b/surface.jpg")),
        lambda: np.random.default_rng(0).integers(0, 255, (300, 400, 3), np.uint8),
        lambda: cv2.resize(BOARD.picture[130:-130, 130:-130], (500, 500), interpolation=cv2.INTER_AREA),
        lambda: STAGE.render()[::12, ::12].copy(),
    ],
    ids=["a pitch", "a field", "noise", "pockets out of view", "a thumbnail"],
)
def test_with_no_four_pockets_in_view_it_asks_for_them(picture):
    with pytest.raises(CalibrationError, match="--pockets"):
        calibrate_carrom(picture())


def test_a_black_picture_is_called_dark():
    with pytest.raises(CalibrationError, match=r"dark|black"):
        calibrate_carrom(np.zeros((480, 640, 3), np.uint8))


@pytest.mark.parametrize(
    "pockets",
    [
        POCKETS_PX[:3],
        [(0, 0), (200, 0), (400, 0), (600, 1)],
        [(5, 5)] * 4,
        [(0, 0), (500, 0), (200, 150), (0, 500)],
        [(0, 0), (500, 0), (500, float("nan")), (0, 500)],
        POCKETS_PX + 1500,
    ],
)
def test_pockets_that_cannot_be_a_board_are_refused(pockets):
    with pytest.raises(CalibrationError, match="--pockets"):
        calibrate_carrom(STAGE.empty, pockets_px=pockets)
