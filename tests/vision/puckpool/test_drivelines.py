"""The drivelines from each side."""

import math

import numpy as np
import pytest

from tests.support.puckpool import design, seen
from vision.observation import SIDES
from vision.puckpool.drivelines import FORWARD, Seat, placement_of
from vision.puckpool.observations import Limit

BOARD = design().board
RADIUS = BOARD.striker.diameter / 2
SEATS = [Seat(BOARD, side) for side in SIDES]


@pytest.mark.parametrize("seat", SEATS, ids=SIDES)
@pytest.mark.parametrize(
    ("along", "depth", "limit", "margin"),
    [
        (370, 123, Limit.BACK_LINE, 1),
        (370, 125, Limit.BACK_LINE, -1),
        (370, 108.7, Limit.FRONT_LINE, -1),
        (175.5, 116, Limit.END, 1),
        (740 - 173.5, 116, Limit.END, -1),
    ],
)
def test_the_striker_must_touch_both_lines_and_no_red_dot(seat, along, depth, limit, margin):
    placement = placement_of(BOARD, SIDES, seat.point(along, depth), RADIUS, 0.3)
    assert (placement.side, placement.limit, placement.margin.value) == (seat.side, limit, pytest.approx(margin))


def test_a_striker_far_from_any_drivelines_is_not_placed():
    assert placement_of(BOARD, SIDES, (370, 400), RADIUS, 0.3) is None


def test_in_a_corner_the_striker_belongs_to_the_side_that_has_a_player():
    sides = [placement_of(BOARD, seats, (150, 590), RADIUS, 0.3).side for seats in (["south"], ["west"])]
    assert sides == ["south", "west"]


@pytest.mark.parametrize("seat", SEATS, ids=SIDES)
def test_each_seat_has_its_own_forward_and_its_own_off_side(seat):
    ahead = math.atan2(*FORWARD[seat.side][::-1])
    assert [seat.forward_degrees(ahead + math.radians(turn)) for turn in (30, -100)] == pytest.approx([60, -10])
    pucks = [seen("black", complex(*seat.point(30, depth))) for depth in (146, 149)]
    assert [seat.on_side(puck).foul for puck in pucks] == [True, False]


@pytest.mark.parametrize("seat", SEATS, ids=SIDES)
def test_a_seats_coordinates_go_there_and_back(seat):
    for xy in np.random.default_rng(0).uniform(0, 740, (20, 2)).tolist():
        assert seat.point(seat.along(xy), seat.depth(xy)) == pytest.approx(xy)
