from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.locate.calibrate import calibrate
from common.errors import CalibrationError
from tests.calibration.scenes import corners_px, design_of, errors_mm, places, recorded, stage_of, with_picture
from tests.support.render import Stage, arm, disc, knocked

WIDE, DIM = "wide-lens-arm-checked-cloth", "dim-720p-with-pucks"


def warned(table, words):
    return any(words in warning for warning in table.warnings)


@pytest.mark.parametrize("name", [WIDE, DIM])
def test_a_recorded_frame_with_pieces_on_it_calibrates_to_a_tenth_of_a_millimetre(name):
    image, design, height, camera = recorded(name)
    table = calibrate(image, design, height)
    assert np.median(errors_mm(table, camera)) < 0.1
    assert table.warnings == ()


@pytest.mark.parametrize("name", [WIDE, DIM])
@pytest.mark.parametrize("taped", [True, False])
def test_sigma_covers_the_error_at_a_pucks_height(name, taped):
    image, design, height, camera = recorded(name)
    table = calibrate(image, design, height if taped else None)
    sigmas = table.sigmas_mm(places(table), 10)
    assert (errors_mm(table, camera, 10) < 3 * sigmas).all()
    assert np.median(sigmas) < (0.2 if taped else 0.7)
    assert warned(table, "tape measure") != taped


@pytest.mark.parametrize(
    ("board", "turn", "tilt", "k1"),
    [
        ("puck-football", 180, 30, 0),
        ("puck-football-b", 25, 0, -0.1),
        ("mini-football", 163, 28, 0.05),
        ("mini-football-b", 270, 12, 0),
        ("puckpool", 20, 30, -0.08),
    ],
)
def test_the_board_is_found_from_any_rotation_and_tilt(board, turn, tilt, k1):
    stage = stage_of(board, size_px=(1920, 1080), turn_deg=turn, tilt_deg=tilt, k1=k1)
    table = calibrate(stage.render(), design_of(board), stage.camera.position_mm[2])
    assert errors_mm(table, stage.camera, 10).max() < 0.5


@pytest.mark.parametrize("turn", [0, 180])
def test_with_the_only_lettering_under_an_arm_colour_tells_the_ends_apart(turn):
    stage = stage_of("puck-football", turn_deg=turn)
    table = calibrate(stage.render(arm((610, 90), np.array((610, 900)))), design_of("puck-football"))
    assert errors_mm(table, stage.camera).max() < 0.3


def test_lettering_outvotes_colours_that_differ_from_the_table():
    stage, design = stage_of("mini-football", turn_deg=180), design_of("mini-football")
    table = calibrate(stage.render(), with_picture(design, design.picture[..., ::-1]))
    assert errors_mm(table, stage.camera).max() < 0.3


def test_a_photo_with_other_grain_and_tone_serves_as_the_picture():
    stage, design = stage_of("puckpool"), design_of("puckpool")
    grain = cv2.resize(np.random.default_rng(0).normal(1, 0.06, (12, 300)), design.picture.shape[1::-1])
    photo = (255 * (design.picture / 255) ** 1.5 * grain[..., None]).clip(0, 255).astype(np.uint8)
    assert errors_mm(calibrate(stage.render(), with_picture(design, photo)), stage.camera).max() < 0.4


def test_a_home_made_table_with_a_few_lines_and_numbers_is_found():
    picture = np.full((820, 2440, 3), (130, 180, 215), np.uint8)
    for number, x in enumerate((200, 420, 640, 1800, 2020, 2240)):
        cv2.line(picture, (x, 0), (x, 820), (30, 30, 30), 6)
        cv2.putText(picture, str(number + 1), (x - 150, 450), cv2.FONT_HERSHEY_SIMPLEX, 4, (30, 30, 140), 10)
    design = with_picture(design_of("puck-football"), picture)
    stage = Stage.of(design, stage_of("puck-football", turn_deg=185, tilt_deg=15).camera)
    assert np.median(errors_mm(calibrate(stage.render(), design), stage.camera)) < 0.3


def test_ends_that_nothing_tells_apart_are_warned_of():
    design = design_of("puck-football")
    half = design.picture[:, :1220]
    design = with_picture(design, np.hstack([half, half[::-1, ::-1]]))
    assert warned(calibrate(Stage.of(design).render(), design), "ends look alike")


def test_two_arms_across_a_sparse_board_do_not_hide_it():
    stage = stage_of("puckpool")
    arms = arm((300, 380), np.array((150, 1200))) + arm((450, 330), np.array((700, -400)))
    table = calibrate(stage.render([*arms, disc((200, 200), 31, 8, (20, 20, 20))]), design_of("puckpool"))
    assert np.median(errors_mm(table, stage.camera)) < 0.15


@pytest.mark.parametrize("turn", [10, 100, 170, 275])
def test_south_is_nearest_the_bottom_of_the_picture(turn):
    table = calibrate(stage_of("puckpool", turn_deg=turn).render(), design_of("puckpool"))
    north, south = table.camera.project([(370, 0), (370, 740)])
    assert south[1] - north[1] > 3 * abs(south[0] - north[0])


def test_a_pool_board_with_a_logo_on_one_side_has_its_picture_turned_with_it():
    picture = design_of("puckpool").picture.copy()
    cv2.putText(picture, "ACE 47", (500, 420), cv2.FONT_HERSHEY_SIMPLEX, 4, (20, 20, 20), 12)
    design = with_picture(design_of("puckpool"), picture)
    stage = Stage.of(design, stage_of("puckpool", turn_deg=90).camera)
    table = calibrate(stage.render(), design)
    assert table.design.quarter_turns % 2 == 1
    again = Stage.of(table.design, table.camera).empty
    assert (cv2.absdiff(again, stage.empty)[150:570, 430:850].max(2) > 100).mean() < 0.002


def test_a_mirrored_camera_is_corrected_and_named():
    stage = stage_of("puck-football", tilt_deg=12, turn_deg=5)
    table = calibrate(cv2.flip(stage.render(), 1), design_of("puck-football"), stage.camera.position_mm[2])
    x, y = stage.camera.project((1000, 100), 10)
    assert table.camera.unproject((1279 - x, y), 10) == pytest.approx((1000, 100), abs=0.3)
    assert warned(table, "mirrored")


def test_a_board_partly_out_of_view_works_with_a_warning_and_doubts_the_rest():
    stage = stage_of("puck-football", fill=0.95)
    stage = replace(stage, camera=knocked(stage.camera, (-430, 0)))
    table = calibrate(stage.render(), design_of("puck-football"), stage.camera.position_mm[2])
    assert warned(table, "out of view")
    assert errors_mm(table, stage.camera).max() < 0.3
    assert table.sigma_mm((1200, 20)) > 5 * table.sigma_mm((400, 200))


def test_an_unevenly_cropped_picture_keeps_an_honest_sigma():
    stage = stage_of("mini-football", fill=0.7)
    table = calibrate(stage.render()[:, :1070], design_of("mini-football"), stage.camera.position_mm[2])
    assert (errors_mm(table, stage.camera, 10) < 3 * table.sigmas_mm(places(table), 10)).all()


@pytest.mark.parametrize(
    ("shown", "named"),
    [("puckpool", "puck-football"), ("puckpool", "puckpool-b"), ("mini-football", "mini-football-b")],
)
def test_another_board_is_refused_by_name(shown, named):
    with pytest.raises(CalibrationError, match=f"{named}: this board is not in the picture"):
        calibrate(stage_of(shown, tilt_deg=5).render(), design_of(named))


@pytest.mark.parametrize(("level", "cause"), [(6, "black"), (120, "blank")])
def test_a_dark_room_and_a_covered_lens_are_named(level, cause):
    image = np.random.default_rng(0).normal(level, 3, (360, 640, 3)).clip(0, 255).astype(np.uint8)
    with pytest.raises(CalibrationError, match=f"the picture is {cause}"):
        calibrate(image, design_of("puckpool"))


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (40, 40)])
def test_a_tiny_picture_is_refused(shape):
    with pytest.raises(CalibrationError):
        calibrate(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8), design_of("puckpool"))


def test_rough_clicks_are_refined_on_the_artwork():
    image, design, height, camera = recorded(WIDE)
    clicks = corners_px(camera, design.board.size) + np.random.default_rng(0).normal(0, 3, (4, 2))
    assert np.median(errors_mm(calibrate(image, design, height, clicks), camera)) < 0.1


@pytest.mark.parametrize("picture", [None, np.full((100, 300, 3), 150, np.uint8)])
def test_four_corners_alone_fit_exactly_but_do_not_claim_to(picture):
    image, design, height, camera = recorded(WIDE)
    design = replace(design, picture_bytes=None) if picture is None else with_picture(design, picture)
    table = calibrate(image, design, height, corners_px(camera, design.board.size))
    assert errors_mm(table, camera).max() > 5
    assert (errors_mm(table, camera) < 3 * table.sigmas_mm(places(table))).all()
    assert warned(table, "four corners")


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (0, 700), (1200, 700), (1200, 0)],
        [(0, 0), (1200, 700), (1200, 0), (0, 700)],
        [(5, 5)] * 4,
        [(0, 0), (1200, 0), (1200, 700)],
        [(0, 0), (1200, 0), (1200, 700), (0, float("nan"))],
    ],
)
def test_corners_that_do_not_go_round_the_board_are_refused(corners):
    with pytest.raises(CalibrationError, match="corners"):
        calibrate(*recorded(DIM)[:2], corners_px=corners)


@pytest.mark.parametrize("height", [1.2, 47, -900, float("nan"), 1e9])
def test_a_height_in_another_unit_is_refused(height):
    with pytest.raises(CalibrationError, match="millimetres"):
        calibrate(*recorded(DIM)[:2], height)


def test_a_tape_that_the_picture_contradicts_is_warned_of():
    image, design, height, _ = recorded(WIDE)
    assert warned(calibrate(image, design, 1.5 * height), "measure it again")


def test_a_fit_that_contradicts_the_given_corners_is_refused_with_the_reason():
    image, design, height, camera = recorded(DIM)
    shifted = camera.project(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * design.board.size + (50, 0))
    with pytest.raises(CalibrationError, match=r"fits (4|5)\d mm away from a corner that you gave"):
        calibrate(image, design, height, shifted)
