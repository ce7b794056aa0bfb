import re
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.camera.fitting import surface_grid
from calibration.locate.calibrate import calibrate
from tableref.editor.printing.pdf import board_pdf
from tableref.editor.printing.tiles import MARGIN_MM, PAPERS_MM, tiling
from tests.calibration.scenes import design_of, with_picture
from tests.support.render import Stage

pdfium = pytest.importorskip("pypdfium2")

TRUE_TO_MM = 0.2


def raster(page, px_per_mm):
    return page.render(scale=px_per_mm * 25.4 / 72).to_numpy()[..., :3].copy()


def words(page):
    return " ".join(page.get_textpage().get_text_range().split())


def blackened(design):
    return with_picture(design, np.zeros((64, 64, 3), np.uint8))


def extent_mm(page):
    """Of the black rectangle on a page, from how much ink lies along two lines through it."""
    scale = 12
    ink = 1 - raster(page, scale)[..., 0] / 255
    solid = cv2.dilate(cv2.erode(ink, np.ones((9, 9))), np.ones((11, 11))) > 0.5
    at = round((MARGIN_MM + 25) * scale)
    return (ink * solid)[at].sum() / scale, (ink * solid)[:, at].sum() / scale


@pytest.mark.parametrize("name", ["puck-football", "mini-football-b"])
def test_a_whole_print_has_the_boards_size_and_calibrates(name):
    design = design_of(name)
    page = pdfium.PdfDocument(board_pdf(design, "whole"))[0]
    assert np.multiply(page.get_size(), 25.4 / 72) == pytest.approx(design.board.size, abs=0.01)

    printed = raster(page, 1.9999)
    stage = replace(Stage.of(design), picture=printed)
    found = calibrate(stage.empty, design, stage.camera.position_mm[2]).camera
    grid = surface_grid(design.board.size)
    assert np.abs(found.unproject(stage.camera.project(grid)) - grid).max() < 0.5


def test_a_whole_print_is_inked_from_edge_to_edge_and_no_further():
    design, px_per_mm = blackened(design_of("mini-football")), 12
    page = pdfium.PdfDocument(board_pdf(design, "whole"))[0]
    width, height = page.get_size()
    strips = (
        page.render(scale=px_per_mm * 25.4 / 72, crop=crop) for crop in ((0, height - 5, 0, 0), (0, 0, width - 5, 0))
    )
    inked = [(strip.to_numpy()[..., 0] < 128).sum(1 - axis)[3] / px_per_mm for axis, strip in enumerate(strips)]
    assert inked == pytest.approx(design.board.size, abs=TRUE_TO_MM)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_rasterised_tiles_add_up_to_the_boards_size(paper):
    design = blackened(design_of("puck-football"))
    document, tiles = pdfium.PdfDocument(board_pdf(design, paper)), tiling(design.board.size, paper).tiles
    assert len(document) == len(tiles) + 1
    assert sorted(np.multiply(document[0].get_size(), 25.4 / 72)) == pytest.approx(PAPERS_MM[paper], abs=0.01)
    for axis, edge in enumerate(("row", "column")):
        strip = [(index, tile) for index, tile in enumerate(tiles) if getattr(tile, edge) == 0]
        misses = [extent_mm(document[index])[axis] - tile.size[axis] - tile.flaps[axis] for index, tile in strip]
        assert np.abs(misses).max() < TRUE_TO_MM
        assert sum(tile.size[axis] for _, tile in strip) == pytest.approx(design.board.size[axis])


def test_tiles_glued_at_their_marks_make_the_boards_picture():
    design, scale = design_of("puckpool"), 1.0
    document, glued = pdfium.PdfDocument(board_pdf(design, "a4")), np.zeros((740, 740, 3), np.uint8)
    for index, tile in enumerate(tiling(design.board.size, "a4").tiles):
        shift = np.column_stack([np.eye(2), np.subtract(tile.corner, MARGIN_MM)])
        laid = cv2.warpAffine(raster(document[index], scale), shift, (740, 740))
        x, y = np.ceil(tile.corner).astype(int)
        glued[y:, x:] = laid[y:, x:]
        assert tile.name in words(document[index])
    wanted = cv2.resize(design.picture, (740, 740), interpolation=cv2.INTER_AREA)
    assert np.quantile(cv2.absdiff(*(cv2.blur(each, (5, 5)) for each in (glued, wanted))), 0.999) < 30


def test_the_last_page_has_a_true_ruler_and_crosshairs_of_the_pucks_size():
    design, scale = design_of("puck-football-b"), 6
    page = pdfium.PdfDocument(board_pdf(blackened(design), "whole"))[1]
    picture = raster(page, scale).astype(int)
    red, dark = picture[..., 2] - picture[..., 0] > 100, picture.max(-1) < 200
    crosses, marks = (
        cv2.connectedComponentsWithStats(each.astype(np.uint8))[2][1:, 2:4] / scale for each in (red, dark)
    )
    assert len(crosses) >= 4
    assert crosses == pytest.approx(design.board.puck.crosshair, abs=TRUE_TO_MM)
    assert marks[marks[:, 1] < 4][:, 0].max() == pytest.approx(100, abs=0.4)
    assert re.search(r"1370 by 460 mm.*100 %.*16 mm from tip to tip", words(page))


def test_a_board_with_no_picture_is_printed_as_its_outlines():
    design = replace(design_of("puck-football"), picture_bytes=None, name="\u684c\u5b50 (ours)")
    page = pdfium.PdfDocument(board_pdf(design, "whole"))[0]
    grey = raster(page, 1)[..., 0]
    goal = round(design.board.ends[0].goal)
    assert grey[20, goal - 1 : goal + 2].min() < 150 < grey[20, goal - 10]
    assert "FUM" in words(page)


@pytest.mark.parametrize("size", [(100, 100), (180, 267), (181, 268), (1220, 410), (10_000, 9_000)])
def test_every_tile_fits_its_paper_and_has_its_own_name(size):
    sheets = tiling(size, "a4")
    assert all(
        (np.add(tile.size, tile.flaps) + 2 * MARGIN_MM <= np.add(sheets.page, 1e-6)).all() for tile in sheets.tiles
    )
    assert np.add(sheets.tiles[-1].corner, sheets.tiles[-1].size) == pytest.approx(size)
    assert len({tile.name for tile in sheets.tiles}) == len(sheets.tiles)
