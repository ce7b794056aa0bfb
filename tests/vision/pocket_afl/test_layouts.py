"""The geometric check on the pips."""

import numpy as np
import pytest

from vision.pocket_afl.inputs import turn
from vision.pocket_afl.layouts import LAYOUTS, forms_a_face


@pytest.mark.parametrize("face", LAYOUTS)
def test_a_layout_is_known_from_any_angle_in_any_order(face):
    rng = np.random.default_rng(face)
    for _ in range(50):
        slant = turn(rng.uniform(0, 7)) @ np.diag([1, rng.uniform(0.55, 1)]) @ turn(rng.uniform(0, 7))
        pips = np.array(LAYOUTS[face]) * rng.uniform(0.22, 0.3) @ slant + rng.normal(0, 0.008, (face, 2))
        assert forms_a_face(rng.permutation(pips))


@pytest.mark.parametrize(
    "grid",
    [
        pytest.param([], id="no pips"),
        pytest.param([(1, 1)], id="half of a two"),
        pytest.param([(0, 0), (1, 1)], id="a three with an end hidden"),
        pytest.param([(-1, -1), (1, -1), (1, 1)], id="a four with a corner hidden"),
        pytest.param([(-1, -1), (1, -1), (1, 1), (0, 0)], id="a five with a corner hidden"),
        pytest.param(LAYOUTS[6][1:], id="a six with a corner hidden"),
        pytest.param([*LAYOUTS[4], (1, 0)], id="a six with a middle pip hidden"),
        pytest.param([(-1.5, 0), (-0.5, 0), (0.5, 0), (1.5, 0)], id="four in a row"),
        pytest.param([(np.cos(k * np.pi / 3), np.sin(k * np.pi / 3)) for k in range(6)], id="a ring of six"),
        pytest.param([*LAYOUTS[6], (0, 0)], id="seven"),
    ],
)
def test_other_patterns_are_not_faces(grid):
    assert not forms_a_face(np.reshape(grid, (-1, 2)) * 0.28)
