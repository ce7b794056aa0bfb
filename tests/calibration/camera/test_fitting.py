from dataclasses import replace

import numpy as np
import pytest

from calibration.camera import adjustment
from calibration.camera.fitting import Marks, fit_points, surface_grid
from calibration.table import SIDES, Table
from common.errors import CalibrationError
from tests.calibration.scenes import design_of, errors_mm, places
from tests.support.render import overhead_camera

SIZE, MIDDLE = (740, 740), (370, 370)
GRID = surface_grid(SIZE, 8)


def any_camera(seed, **changes):
    rng = np.random.default_rng(seed)
    camera = overhead_camera(SIZE, (1920, 1080), rng.uniform(1100, 1500), rng.uniform(0, 30), rng.uniform(-30, 30))
    centre = tuple(camera.centre_px + rng.normal(0, 8, 2))
    return replace(camera, centre_px=centre, distortion=tuple(rng.normal(0, (0.06, 0.02, 4e-4, 4e-4))), **changes)


def fitted(camera, height=None, noise_px=0.1, seed=0, outliers=0):
    rng = np.random.default_rng(seed)
    px = camera.project(GRID) + rng.normal(0, noise_px, GRID.shape)
    px[rng.permutation(len(px))[:outliers]] += rng.normal(0, 25, (outliers, 2))
    fit = fit_points(Marks.of_points(GRID, px, noise_px), camera.size_px, SIZE, height)
    return Table.of_fit(design_of("puckpool"), fit)


@pytest.mark.parametrize("mirrored", [False, True])
def test_unproject_undoes_project(mirrored):
    camera = any_camera(1, mirrored=mirrored, stretch=0.003, skew=-0.002)
    assert camera.unproject(camera.project(GRID, 12), 12) == pytest.approx(GRID, abs=1e-6)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_slopes_of_a_step_are_those_that_taking_it_gives(mirrored):
    camera = any_camera(2, mirrored=mirrored)
    slopes = adjustment.px_by_step(camera, GRID, MIDDLE, 10)
    of_height = adjustment.log_height_by_step(camera, MIDDLE)
    for part, step in enumerate(np.eye(adjustment.COUNT) * 1e-6):
        moved = adjustment.adjusted(camera, step, MIDDLE)
        assert (moved.project(GRID, 10) - camera.project(GRID, 10)) / 1e-6 == pytest.approx(slopes[..., part], abs=0.01)
        assert np.log(moved.position_mm[2] / camera.position_mm[2]) / 1e-6 == pytest.approx(of_height[part], abs=1e-4)


def test_a_reflected_camera_shows_the_opposite_point_at_each_pixel():
    camera = any_camera(3, skew=0.002)
    assert adjustment.reflected(camera, MIDDLE).project(GRID * (-1, 1) + (740, 0), 9) == pytest.approx(
        camera.project(GRID, 9)
    )


@pytest.mark.parametrize("taped", [True, False])
def test_over_many_cameras_sigma_is_neither_too_small_nor_padded(taped):
    ratios = []
    for seed in range(25):
        camera = any_camera(seed)
        tape = camera.position_mm[2] * np.random.default_rng(seed).normal(1, 0.007) if taped else None
        table = fitted(camera, tape, noise_px=0.4, seed=seed)
        ratios += list(errors_mm(table, camera, 10) / table.sigmas_mm(places(table), 10))
    assert np.mean(np.array(ratios) < 3) > 0.97
    assert np.median(ratios) > 0.35


@pytest.mark.parametrize("shape", [{"stretch": 0.003}, {"skew": 0.002}])
def test_a_board_that_was_measured_badly_is_not_blamed_on_the_lens(shape):
    camera = replace(overhead_camera(SIZE, k1=0.05), **shape)
    assert errors_mm(fitted(camera, camera.position_mm[2]), camera, 10).max() < 0.15


def test_a_fifth_of_the_points_may_be_wrong():
    camera = any_camera(4)
    assert errors_mm(fitted(camera, outliers=13), camera).max() < 0.15


def test_points_on_straight_edges_give_the_lens_that_four_corners_cannot():
    camera = overhead_camera(SIZE, k1=-0.2)
    corners = np.array([(0, 0), (740, 0), (740, 740), (0, 740)], float)
    sides = np.linspace(corners, np.roll(corners, -1, 0), 9)[1:-1].reshape(-1, 2)
    normals = np.tile([(0, 1), (1, 0)], (14, 1))
    slid = camera.project(sides) + 3 * normals[:, ::-1]
    marks = Marks.of_points(corners, camera.project(corners), 0.3) + Marks.of_edges(sides, slid, normals, 0.3)
    assert errors_mm(Table.of_fit(design_of("puckpool"), fit_points(marks, (1280, 720), SIZE)), camera).max() < 1


def test_a_measured_height_narrows_sigma_and_leaves_the_surface_where_it_was():
    camera = overhead_camera(SIZE, height_mm=1500)
    before = fitted(camera)
    after = before.with_height(1500, 10)
    assert errors_mm(before, camera, 10).max() > 0.3 > 3 * errors_mm(after, camera, 10).max()
    assert errors_mm(after, before.camera).max() < 0.02
    assert after.height_sigma_mm == pytest.approx(10, rel=0.1)
    assert after.sigma_mm((60, 60), 10) < before.sigma_mm((60, 60), 10) / 4


@pytest.mark.parametrize(("side", "toward"), list(zip(SIDES, [(0, 1), (-1, 0), (0, -1), (1, 0)], strict=True)))
def test_south_can_be_put_at_any_side_of_the_picture(side, toward):
    table = fitted(overhead_camera(SIZE, tilt_deg=10))
    turned = table.turned(1).with_south_at(side)
    middle, south = turned.camera.project([MIDDLE, (370, 740)])
    assert (south - middle) / np.linalg.norm(south - middle) == pytest.approx(toward, abs=0.05)
    same_place = turned.camera.unproject(table.camera.project((100, 50)))
    assert turned.sigma_mm(same_place, 8) == pytest.approx(table.sigma_mm((100, 50), 8), rel=0.01)


def test_a_board_whose_ends_differ_cannot_be_turned():
    with pytest.raises(CalibrationError, match="cannot be turned"):
        Table(design_of("puck-football"), any_camera(0)).turned(2)
