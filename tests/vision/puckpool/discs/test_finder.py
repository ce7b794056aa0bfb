"""Discs on boards that have a picture: rendered stills and synthetic frames."""

import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.boards.files import load_design
from calibration.table import Table
from tests.support.carrom import DiscSet
from tests.support.puckpool_stills import BOARDS, STILLS, errors_mm, find_discs, still
from tests.support.render import Stage, arm, knocked, overhead_camera
from vision.puckpool.discs.finder import DiscFinder

SET = DiscSet()
CENTRE = (370, 370)
SOME = [("black", (200, 250)), ("black", (520, 300)), ("white", (300, 520)), ("white", (480, 200))]


@cache
def scene(tilt_deg=8):
    design = load_design(BOARDS["puckpool-a"])
    camera = overhead_camera(design.board.size, (900, 800), 1100, tilt_deg, fill=0.88)
    return Stage.of(design, camera), Table(design, camera)


def shown(layout, pieces=SET, extra=(), **how):
    return scene()[0].render([*pieces.solids(layout), *extra], **how)


def found(layout, **how):
    return find_discs(shown(layout, **how), scene()[1])


@pytest.mark.parametrize("name", STILLS)
def test_every_disc_in_a_rendered_still_is_found_to_a_fraction_of_a_millimetre(name):
    picture = still(name)
    errors = errors_mm(find_discs(picture.bgr, picture.table), picture.layout)
    assert np.median(errors) < 0.8
    assert errors.max() < 2.5


def test_sigma_covers_the_error_without_being_timid():
    ratios, sigmas = [], []
    for picture in map(still, STILLS):
        for disc in find_discs(picture.bgr, picture.table):
            ratios.append(min(math.dist((disc.x, disc.y), xy) for _, xy in picture.layout) / disc.sigma)
            sigmas.append(disc.sigma)
    assert np.mean(np.array(ratios) < 3) > 0.88
    assert np.median(sigmas) < 0.5


@pytest.mark.parametrize(
    "change", [lambda bgr: bgr * 0.45, lambda bgr: 255 * (bgr / 255) ** 0.7, lambda bgr: bgr * (1.1, 0.95, 0.8)]
)
def test_another_light_changes_no_kind(change):
    picture = still("wide-lens-overhanging-a-pocket")
    bgr = np.clip(change(picture.bgr), 0, 255).astype(np.uint8)
    assert errors_mm(find_discs(bgr, picture.table), picture.layout).max() < 2


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_has_no_discs(level):
    assert find_discs(np.full((800, 900, 3), level, np.uint8), scene()[1]) == ()


def test_printed_dots_and_the_centre_spot_are_not_discs():
    assert found([]) == ()
    assert errors_mm(found(SOME), SOME).max() < 1


@pytest.mark.parametrize("kind", ["black", "white", "coloured", "striker"])
def test_a_disc_exactly_on_the_centre_spot_is_found(kind):
    layout = [*SOME, (kind, CENTRE)]
    assert errors_mm(found(layout), layout).max() < 1


def test_a_plain_red_puck_put_back_on_the_red_spot_is_told_from_the_spot_seen_bare():
    plain, finder = replace(SET, turned=False, coloured=(30, 25, 215)), DiscFinder(scene()[1])
    finder.find(shown([*SOME, ("coloured", (250, 400))], plain))
    assert errors_mm(finder.find(shown(SOME, plain)), SOME).max() < 1
    back = [*SOME, ("coloured", CENTRE)]
    assert errors_mm(finder.find(shown(back, plain)), back).max() < 1


def test_discs_on_dots_and_against_the_frame_are_found():
    layout = [("coloured", (143, 116)), ("black", (565.5, 624)), ("striker", (174.5, 624)), ("white", (15.6, 300))]
    assert errors_mm(found(layout), layout).max() < 1


def test_discs_in_a_pocket_or_on_the_frame_are_not_in_play():
    out = [SET.solid("white", (30, 30), -8), SET.solid("black", (400, -20), 15), SET.solid("striker", (711, 711), -8)]
    assert errors_mm(found(SOME, extra=out), SOME).max() < 1


@pytest.mark.parametrize(
    ("upper", "lower", "offset"),
    [
        ("black", "white", 18),
        ("white", "black", 14),
        ("white", "white", 20),
        ("black", "striker", 12),
        ("white", "coloured", 12),
    ],
)
def test_a_piggy_back_counts_as_two_with_the_upper_one_marked(upper, lower, offset):
    layout = [*SOME, (lower, (560, 500)), (upper, (560 + offset, 500), 8)]
    discs = found(layout)
    assert errors_mm(discs, layout).max() < 1.5
    (rider,) = (disc for disc in discs if disc.piggy_back)
    assert math.dist((rider.x, rider.y), layout[-1][1]) < 1.5


def test_a_shadow_on_dark_print_is_not_a_black_puck_lying_underneath():
    stage, table = scene()
    layout = [*SOME, *(("white", np.add(CENTRE, offset)) for offset in ((-8, -42), (-48, 4), (36, -6), (0, 44)))]
    bgr = replace(stage, shadow_per_mm=(1.1, 0.3)).render(SET.solids(layout))
    assert errors_mm(find_discs(bgr, table), layout).max() < 1.5


def test_print_washed_out_by_glare_is_still_print():
    glared = cv2.convertScaleAbs(shown(SOME), alpha=0.65, beta=80)
    assert errors_mm(find_discs(glared, scene()[1]), SOME).max() < 1


def test_long_shadows_are_not_pucks_lying_underneath():
    stage, table = scene()
    bgr = replace(stage, shadow_per_mm=(1.4, 0.4)).render(SET.solids(SOME))
    assert errors_mm(find_discs(bgr, table), SOME).max() < 1


@pytest.mark.parametrize("skin", [(130, 160, 215), (45, 60, 95)])
def test_fingers_are_not_discs_and_the_striker_is_found_under_them(skin):
    layout = [*SOME, ("striker", (400, 624))]
    hand = arm((400, 642), np.array((420, 1300)), height=9, skin=skin)
    assert errors_mm(found(layout, extra=hand), layout).max() < 1.5


def test_a_white_puck_in_deep_shade_stays_white():
    stage, table = scene()
    bgr = shown(SOME)
    x, y = stage.camera.project((300, 520)).astype(int)
    bgr[y - 45 :, x - 45 : x + 60] //= 3
    assert errors_mm(find_discs(bgr, table), SOME).max() < 1


@pytest.mark.parametrize("seed", range(5))
def test_any_set_scattered_anywhere_is_found(seed):
    rng = np.random.default_rng(seed)
    pieces = DiscSet(
        white=[(240, 240, 240), (130, 175, 215), (95, 130, 175)][seed % 3],
        coloured=[(60, 150, 40), (190, 80, 30), (30, 210, 235), (150, 50, 170), (20, 110, 240)][seed],
        striker=tuple(rng.uniform(30, 250, 3)),
        turned=seed % 2 == 0,
    )
    layout = pieces.scatter(rng, ["black"] * 6 + ["white"] * 6 + ["coloured", "striker"])
    stage, table = scene(tilt_deg=25)
    assert errors_mm(find_discs(stage.render(pieces.solids(layout)), table), layout).max() < 1.5


def test_only_the_discs_in_a_region_are_found():
    finder = DiscFinder(scene()[1])
    finder.find(shown(SOME))
    discs = finder.find(shown(SOME), [(170, 220, 270, 300)])
    assert errors_mm(discs, SOME[:1]).max() < 1


def test_after_a_knock_the_discs_are_where_they_were():
    stage, table = scene()
    finder, moved = DiscFinder(table), replace(stage, camera=knocked(stage.camera))
    finder.find(shown(SOME))
    finder.move_camera(moved.camera)
    assert errors_mm(finder.find(moved.render(SET.solids(SOME))), SOME).max() < 1
