"""Discs on boards with no picture, where neither the print nor the sizes are known."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.carrom import MIDDLE, CarromBoard, DiscSet
from tests.support.puckpool_stills import errors_mm, find_discs
from tests.support.render import circle, disc, mark
from vision.puckpool.discs.finder import DiscFinder

BOARD = CarromBoard()
STAGE = BOARD.stage(fill=0.9, tilt_deg=6)
TABLE = BOARD.table(STAGE.camera)
SET = DiscSet()
SOME = [("black", (200, 380)), ("black", (520, 330)), ("white", (330, 560)), ("white", (430, 200))]


def found(layout, pieces=SET):
    return find_discs(STAGE.render(pieces.solids(layout)), TABLE)


@pytest.mark.parametrize("board", [BOARD, CarromBoard(wood=(110, 230, 120)), CarromBoard(fade=0.7, netted=True)])
def test_base_circles_arrows_star_and_pockets_are_not_discs(board):
    stage = board.stage(fill=0.9)
    assert find_discs(stage.render(), board.table(stage.camera)) == ()


@pytest.mark.parametrize("pieces", [SET, replace(SET, turned=False), replace(SET, white=(100, 140, 185))])
def test_the_tight_carrom_rack_is_counted(pieces):
    assert errors_mm(found(pieces.rack(), pieces), pieces.rack()).max() < 2.6


@pytest.mark.parametrize(("puck", "striker"), [(27, 36), (36, 46), (34, 66)])
def test_the_sizes_of_the_set_are_measured(puck, striker):
    pieces, layout = DiscSet(puck_diameter=puck, striker_diameter=striker), [*SOME, ("striker", (400, 660))]
    discs = found(layout, pieces)
    assert errors_mm(discs, layout).max() < 1.5
    radii = {each.kind: each.radius for each in discs}
    assert (radii["white"], radii["striker"]) == pytest.approx((puck / 2, striker / 2), abs=1)


@pytest.mark.parametrize("kind", ["black", "white", "coloured", "striker"])
def test_a_disc_alone_on_the_board_is_known_for_what_it_is(kind):
    assert errors_mm(found([(kind, (450, 560))]), [(kind, (450, 560))]).max() < 1


@pytest.mark.parametrize("kind", ["black", "white", "striker"])
def test_a_disc_that_covers_a_base_circle_is_found(kind):
    layout = [*SOME, (kind, BOARD.base_circle)]
    assert errors_mm(found(layout), layout).max() < 1.5


def test_black_pucks_on_several_base_circles_are_not_taken_for_the_print():
    along, inward = BOARD.base_circle
    layout = [*SOME, *(("black", xy) for xy in ((along, inward), (740 - along, inward), (inward, 740 - along)))]
    assert errors_mm(found(layout), layout).max() < 1.5


def test_a_base_circle_half_under_a_puck_is_no_piggy_back():
    layout = [*SOME, ("white", np.add(BOARD.base_circle, (13, 2)))]
    assert errors_mm(found(layout), layout).max() < 1.5


def test_a_puck_a_little_larger_than_its_fellows_is_not_the_striker():
    odd = ("white", (560, 480))
    solids = [*SET.solids([*SOME, ("white", (200, 480))]), replace(SET, puck_diameter=35).solid(*odd)]
    assert "striker" not in {each.kind for each in find_discs(STAGE.render(solids), TABLE)}


def test_a_puck_sized_ring_on_the_strikers_face_is_not_a_puck():
    at = (400, 640)
    rings = [mark(circle(np.add(at, (2.5, 0)), 31), 8, (95, 100, 45)), mark(circle(at, 14), 8, (170, 170, 170))]
    discs = find_discs(STAGE.render([*SET.solids(SOME), disc(at, 44, 8, (55, 60, 20), 0, rings)]), TABLE)
    assert errors_mm(discs, [*SOME, ("striker", at)]).max() < 2


def test_the_queen_on_the_centre_circle_is_found_and_the_circle_alone_is_not():
    assert errors_mm(found([*SOME, ("coloured", MIDDLE)]), [*SOME, ("coloured", MIDDLE)]).max() < 1
    assert errors_mm(found(SOME), SOME).max() < 1


def test_a_first_search_of_one_region_still_knows_the_base_circles():
    bgr = STAGE.render(SET.solids([*SOME, ("striker", (220, 118))]))
    discs = DiscFinder(TABLE).find(bgr, [(100, 80, 260, 160)])
    assert errors_mm(discs, [("striker", (220, 118))]).max() < 1


def test_a_finder_that_first_saw_an_empty_board_learns_the_set_later():
    finder, pieces = DiscFinder(TABLE), DiscSet(puck_diameter=37, striker_diameter=50)
    assert finder.find(STAGE.render()) == ()
    discs = finder.find(STAGE.render(pieces.solids(SOME)))
    assert errors_mm(discs, SOME).max() < 1
    assert np.allclose([each.radius for each in discs], 18.5, atol=0.7)
