import math
from dataclasses import replace

import numpy as np
import pytest

from calibration.table import Table
from tests.support.puck_football import BLACK, BOARD, BROWN, DESIGN, STEEL, WHITE, defender, puck, stage
from tests.support.render import arm, disc, overhead_camera
from vision.puck_football.finder import PieceFinder

TILTED = overhead_camera(BOARD.size, (1600, 640), height_mm=1000, tilt_deg=20, k1=-0.08, fill=0.82)


def finder_for(window_mm):
    board = BOARD.model_copy(update={"puck": BOARD.puck.model_copy(update={"window": window_mm})})
    return PieceFinder(Table(replace(DESIGN, board=board), TILTED))


@pytest.fixture(scope="module")
def finder():
    return finder_for(BOARD.puck.window)


@pytest.mark.parametrize(
    ("stated_window", "windowed"), [(24, True), (0, False), (24, False)], ids=["windowed", "solid", "solid-unstated"]
)
def test_a_puck_of_any_colour_is_measured_anywhere_within_its_sigma(stated_window, windowed):
    finder, chance = finder_for(stated_window), np.random.default_rng(stated_window + windowed)
    for cap, rim in ((BROWN, STEEL), (WHITE, WHITE), (BLACK, STEEL), ((40, 200, 230), STEEL), ((160, 70, 30),) * 2):
        x, y, angle = chance.uniform((5, 20, 0), (290, 390, 90))
        x += 925 * chance.integers(2)
        found = finder.pucks.find(stage(TILTED).render([puck((x, y), angle, cap, rim, windowed)]))
        assert found.on_surface
        assert math.dist((found.x, found.y), (x, y)) < min(0.9, 3 * found.sigma)
        assert abs((found.angle - angle + 45) % 90 - 45) < 6


def test_printed_rings_a_hand_and_a_coin_are_not_pieces(finder):
    things = [*arm((1100, 100), np.array([1900, 150])), disc((700, 300), 20, 2, STEEL)]
    assert finder.pieces([stage(TILTED).render(things)]) == ()


def test_a_puck_lying_on_the_printed_rings_is_found(finder):
    [found] = finder.pieces([stage(TILTED).render([puck((1129, 205))])])
    assert (found.x, found.y) == pytest.approx((1129, 205), abs=0.6)


def test_plain_defenders_are_found_between_white_lines_and_touching_but_not_in_the_trough(finder):
    places = [(878.5, 120), (908, 120), (900, 250), (900, 280.5)]
    solids = [*map(defender, places), defender((600, 437), WHITE), puck((863, 250))]
    first, *others = finder.pieces([stage(TILTED).render(solids)])
    assert first.kind == "puck"
    assert len(others) == len(places)
    assert all(min(math.dist(place, (found.x, found.y)) for found in others) < 1.2 for place in places)
