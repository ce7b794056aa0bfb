"""The opening rack, and pucks put back on the star."""

import cmath

import numpy as np
import pytest

from tests.support.puckpool import SPREAD, design, rack, seen
from vision.puckpool.rack import is_on_star, rack_of

BOARD = design().board
CENTRE = complex(*BOARD.size) / 2
RACK = rack(BOARD)


def faults(pucks, name="puckpool"):
    return " ".join(rack_of([seen(*puck) for puck in pucks], design(name)).faults)


def test_a_rack_set_a_little_loosely_is_right():
    rng = np.random.default_rng(0)
    for _ in range(20):
        assert faults([(kind, at + complex(*rng.uniform(-3, 3, 2))) for kind, at in RACK]) == ""


def test_swapping_any_two_pucks_of_different_kinds_is_noticed():
    for one, (kind, at) in enumerate(RACK):
        for other, (other_kind, other_at) in enumerate(RACK[:one]):
            swapped = list(RACK)
            swapped[one], swapped[other] = (other_kind, at), (kind, other_at)
            assert bool(faults(swapped)) == (kind != other_kind)


def test_a_missing_puck_is_counted():
    assert faults(RACK[:-1]) == "it has 8 black and 7 white pucks"


def test_only_a_board_without_a_star_takes_the_rack_at_any_angle():
    turned = [(kind, CENTRE + (at - CENTRE) * cmath.rect(1, 0.5)) for kind, at in RACK]
    assert (bool(faults(turned)), faults(turned, "carrom")) == (True, "")


def test_pucks_in_play_are_no_rack():
    assert rack_of([seen(*puck) for puck in (*RACK, SPREAD[1])], design()) is None


@pytest.mark.parametrize(("others", "on_star"), [([], False), ([seen("white", CENTRE + 5)], True)])
def test_a_returned_puck_goes_as_near_to_the_centre_as_the_others_allow(others, on_star):
    puck = seen("black", CENTRE + 37)
    assert is_on_star(puck, [puck, *others], BOARD) == on_star
