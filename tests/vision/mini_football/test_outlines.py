import math

import numpy as np
import pytest
from shapely import Polygon

from tests.support.mini_football import GRID, SHAPE, YARD
from vision.mini_football.gridiron import Man
from vision.mini_football.outlines import BaseShape, gap_mm


def test_the_gap_between_any_two_bases_agrees_with_shapely():
    rng = np.random.default_rng(0)
    for _ in range(200):
        one, other = (SHAPE.at(rng.uniform((0, 0, -4), (40, 40, 4))) for _ in range(2))
        assert max(gap_mm(one, other), 0) == pytest.approx(Polygon(one).distance(Polygon(other)), abs=1e-6)
        assert (gap_mm(one, other) < 0) == Polygon(one).intersects(Polygon(other))


def test_an_outline_may_run_either_way_round_any_origin():
    shape = BaseShape.of([(0, 0), (0, 10), (20, 10), (20, 0)])
    assert shape.origin.tolist() == [-10, -5]
    assert gap_mm(shape.at((0, 0, 0)), shape.at((23, 0, 0))) == pytest.approx(3)


@pytest.mark.parametrize(("degrees", "reach_mm"), [(0, 11), (90, 7), (180, 11), (135, 18 / math.sqrt(2))])
def test_the_forward_point_is_the_nose_the_side_or_a_rear_corner(degrees, reach_mm):
    man = Man(0, True, (GRID.x_mm(40), 200, math.radians(degrees)))
    assert GRID.front(man) == pytest.approx(40 + reach_mm / YARD)
