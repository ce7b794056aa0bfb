"""The striker, the rack and returned pieces, measured against a board of the Laws' sizes."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.support.carrom import CarromBoard
from tests.support.carrom_pieces import CENTRE, lawful_rack, piece
from tests.support.render import overhead_camera
from vision.carrom.arms import arm_crosses_arrow
from vision.carrom.base_lines import base_placement, has_arrows
from vision.carrom.centre import check_return, rack_faults
from vision.carrom.observations import BoardMark
from vision.observation import SIDES
from vision.puckpool.drivelines import Seat
from vision.scene.top_view import to_px

TABLE = CarromBoard().table(overhead_camera((740, 740), (800, 600)))
BOARD = TABLE.board


def placed(side, along, depth, arrows=True):
    seat = Seat(BOARD, side)
    return base_placement(TABLE, seat.placement(seat.point(along, depth), 20.5, 0.3), arrows)


@pytest.mark.parametrize(
    ("along", "depth", "mark", "margin"),
    [
        (370, 118.25, BoardMark.FRONT_LINE, 6.75),
        (370, 110, BoardMark.FRONT_LINE, -1.5),
        (370, 128, BoardMark.BACK_LINE, -1),
        (188.5, 118.25, BoardMark.CIRCLE, 1),
        (186.5, 118.25, BoardMark.CIRCLE, -1),
        (157.5, 118.25, BoardMark.CIRCLE, -2),
        (154.5, 118.25, BoardMark.CIRCLE, 1),
        (151, 118.25, BoardMark.ARROW, 1.91),
        (147, 118.25, BoardMark.ARROW, -0.92),
    ],
)
def test_the_striker_is_judged_alike_at_both_ends_of_every_side(along, depth, mark, margin):
    for found in (placed(side, end, depth) for side in SIDES for end in (along, 740 - along)):
        assert (found.mark, found.margin.value) == (mark, pytest.approx(margin, abs=0.01))


def test_with_no_arrows_only_the_circle_bounds_the_striker():
    assert placed("south", 147, 118.25, arrows=False).margin.value == 0.5
    assert placed("south", 110, 118.25, arrows=False).margin.foul


def test_arrows_are_judged_only_where_they_are_printed():
    bare = np.full((600, 800, 3), (140, 185, 220), np.uint8)
    printed = bare.copy()
    for ends in (((80, 80), (660, 660)), ((80, 660), (660, 80))):
        cv2.line(printed, *np.rint(TABLE.camera.project(ends)).astype(int).tolist(), (90, 110, 130), 1, cv2.LINE_AA)
    assert (has_arrows(TABLE, bare), has_arrows(TABLE, printed)) == (False, True)


@pytest.mark.parametrize(
    ("shoulders", "across"),
    [([(500, 900)], False), ([(760, 900)], False), ([(900, 690)], True), ([(900, 690), (600, 900)], False)],
    ids=["straight", "by the corner", "from the side", "a shadow from the side"],
)
def test_only_an_arm_that_comes_wholly_from_beyond_an_arrow_crosses_it(shoulders, across):
    hands = np.zeros((221, 221), np.uint8)
    for shoulder in shoulders:
        cv2.line(hands, *np.rint(to_px([(490, 650), shoulder])).astype(int).tolist(), 1, 14)
    assert arm_crosses_arrow(Seat(BOARD, "south"), (450, 622), hands) == across
    assert not arm_crosses_arrow(Seat(BOARD, "south"), (200, 622), hands)


def swapped(rack, one, other):
    kinds = {one: rack[other].kind, other: rack[one].kind}
    return tuple(replace(each, kind=kinds.get(index, each.kind)) for index, each in enumerate(rack))


@pytest.mark.parametrize(
    ("rack", "fault"),
    [
        *((lawful_rack(turn), None) for turn in (0, 0.4, 1, 3)),
        (lawful_rack(points="black", gaps="white"), "the whites should form a Y"),
        (swapped(lawful_rack(), 1, 2), "black and white should alternate in both rings"),
        (swapped(lawful_rack(), 0, 1), "the queen is not on the centre circle"),
        (lawful_rack()[:-1], "it has 8 black and 9 white pieces"),
    ],
)
def test_the_rack_is_checked_at_any_angle(rack, fault):
    assert next(rack_faults(BOARD, rack), None) == fault


@pytest.mark.parametrize(
    ("at", "fault"),
    [
        (50, None),
        (69j, None),
        (-80, "10 mm beyond the outer circle"),
        (20j, "11 mm over the centre circle"),
        (22.2 + 22.2j, "against the queen, in line with a pocket"),
        (31.5, None),
    ],
)
def test_a_due_goes_between_the_circles(at, fault):
    assert check_return(BOARD, piece("white", CENTRE + at), [piece("coloured", CENTRE)]).due_fault == fault


def test_the_queen_covers_as_much_of_the_centre_circle_as_is_free():
    queen = piece("coloured", CENTRE + 25)
    assert not check_return(BOARD, queen, [queen]).on_centre
    assert check_return(BOARD, queen, [queen, piece("black", CENTRE - 7)]).on_centre
