"""Straightening, outlines and pieces, on rendered footage and on drawn scenes."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
import shapely

from calibration.table import Table
from common.errors import InputError
from tableref.editor.board_editor import TOO_PLAIN, BoardEditor
from tableref.games.editor import changed
from tableref.games.puck_football.editor.outcomes import as_typed
from tableref.games.registry import editor_class, load_vision
from tests.calibration.scenes import design_of
from tests.support.render import Solid, Stage, bar, circle, disc, mark, overhead_camera, placed
from tests.support.teaching import TEACHING, TRUTH, area, inside, line_miss_mm, rough_corners, straightened, true_board
from vision.sources.frame import Frame
from vision.sources.pictures import read_picture
from vision.teaching.lines import lines_across
from vision.teaching.outlines import outline_at
from vision.teaching.piece_views import piece_view
from vision.teaching.regions import area_of
from vision.teaching.straighten import straighten
from vision.teaching.surface import Surface

WITHIN_MM = 1.5
RED, WHITE = (30, 30, 210), (235, 235, 235)


def photo_of(name):
    return read_picture(TEACHING / f"{name}.jpg")


def miss_mm(figure, true):
    return area_of(figure).boundary.hausdorff_distance(true.boundary)


@pytest.mark.parametrize("photo", ["puckpool-dim", "mini-football-dim"])
def test_the_marks_are_proposed_in_dim_light_at_720p(tmp_path, photo):
    board_editor = straightened(tmp_path, photo)
    assert line_miss_mm(board_editor.design.board, true_board(photo)) < WITHIN_MM
    assert board_editor.editor.problems() == []


def test_targets_are_outlined_in_dim_light_and_none_is_misread_in_silence(tmp_path):
    editor, true = straightened(tmp_path, "puck-football-dim").editor, true_board("puck-football-dim")
    assert line_miss_mm(editor.board, true) < WITHIN_MM
    lettered = [zone for zone in true.zones if zone.result in ("penalty", "fumble", "ring")]
    assert max(miss_mm(outline_at(editor.surface, inside(zone)), area(zone)) for zone in lettered[::3]) < WITHIN_MM
    assert len(editor.board.zones) == len(true.zones)
    for zone in true.zones:
        found = min(editor.board.zones, key=lambda each: area(each).hausdorff_distance(area(zone)))
        assert area(found).hausdorff_distance(area(zone)) < WITHIN_MM
        assert as_typed(found) in (as_typed(zone), "") or editor.hints[found.id].doubt


def test_square_targets_are_outlined_as_polygons():
    design = design_of("puck-football")
    surface = Surface(design.picture, design.board.size)
    for zone in design.board.zones[:10:2]:
        figure = outline_at(surface, inside(zone))
        assert len(figure.points) == 4
        assert miss_mm(figure, area(zone)) < 0.7


def test_a_scuffed_corner_does_not_become_a_side():
    picture = np.full((600, 600, 3), (140, 60, 30), np.uint8)
    cv2.rectangle(picture, (200, 200), (349, 399), WHITE, cv2.FILLED)
    cv2.rectangle(picture, (206, 206), (343, 393), (40, 40, 40), cv2.FILLED)
    cv2.fillPoly(picture, [np.array([(206, 206), (236, 206), (206, 236)])], (75, 75, 75))
    figure = outline_at(Surface(cv2.GaussianBlur(picture, (0, 0), 1), (200, 200)), (90, 100))
    assert miss_mm(figure, shapely.box(200 / 3, 200 / 3, 350 / 3, 400 / 3)) < 1


def test_a_hollow_sided_target_keeps_its_shape_and_bare_board_has_none():
    corners = np.array([(60, 60), (160, 60), (160, 100), (100, 100), (100, 160), (60, 160)])
    picture = np.full((900, 900, 3), (90, 140, 190), np.uint8)
    cv2.fillPoly(picture, [corners * 3], (140, 60, 30))
    surface = Surface(cv2.GaussianBlur(picture, (0, 0), 1), (300, 300))
    assert miss_mm(outline_at(surface, (80, 80)), shapely.Polygon(corners)) < 1
    assert outline_at(surface, (230, 230)) is None


@pytest.mark.parametrize("photo", ["puck-football-dim", "mini-football-wide"])
def test_the_first_guess_is_near_the_corners(photo):
    picture = photo_of(photo)
    misses = np.linalg.norm(
        editor_class(true_board(photo).game).corners(picture)[:, None] - TRUTH["empty"][photo]["corners"], axis=-1
    ).min(0)
    assert misses.max() < 0.003 * picture.shape[1]


def test_corners_may_come_in_any_order_and_a_mistyped_width_is_noticed():
    corners = [rough_corners("mini-football-dim")[index] for index in (2, 0, 3, 1)]
    flat = straighten(photo_of("mini-football-dim"), corners, 1188, 650)
    assert flat.camera.project((0, 0)) == pytest.approx(TRUTH["empty"]["mini-football-dim"]["corners"][0], abs=2)
    assert flat.size_mm == pytest.approx((1188, 568), abs=1.5)
    assert flat.camera.project(flat.size_mm) == pytest.approx(TRUTH["empty"]["mini-football-dim"]["corners"][2], abs=2)
    assert "not 650, so that is used" in flat.warnings[0]


def test_a_slip_of_the_tape_still_gives_a_board_that_is_found(tmp_path):
    board_editor = straightened(tmp_path, "mini-football-dim", size=(1188, 580))
    assert len(board_editor.draft.warnings) == 1
    board_editor.take_piece_photo(photo_of("mini-football-wide"))


def test_a_table_with_nothing_on_it_is_said_to_be_too_plain(tmp_path):
    board_editor = BoardEditor(tmp_path)
    board_editor.choose_game("mini-football")
    board_editor.take_photo(np.pad(np.full((300, 600, 3), (60, 150, 70), np.uint8), ((40, 40), (40, 40), (0, 0))))
    board_editor.place(board_editor.draft.placing.model_copy(update={"length": "600", "width": "300"}))
    assert "drag each one" in board_editor.straighten()
    assert TOO_PLAIN in board_editor.draft.warnings


@pytest.mark.parametrize(
    "corners", [[(5, 5)] * 4, [(0, 0), (400, 0), (100, 100), (0, 400)], [(0, 0), (9, 0), (9, 9), (0, 9)]]
)
def test_points_that_go_round_no_table_are_refused(corners):
    with pytest.raises(InputError, match="do not go round a table"):
        straighten(np.zeros((500, 500, 3), np.uint8), corners, 700)


def test_a_corner_left_far_from_its_place_is_noticed():
    corners = np.add(rough_corners("mini-football-dim"), [(0, 0), (0, 0), (0, 0), (20, 0)])
    *_, warning = straighten(photo_of("mini-football-dim"), corners, 1188, 568).warnings
    assert warning.startswith("a corner is not where the edges meet")


def ruled_wood():
    """Like a shuffleboard: grain, and two thin lines right across at either end."""
    grain = cv2.resize(np.random.default_rng(2).normal(0, 9, (60, 25)), (2400, 800), interpolation=cv2.INTER_CUBIC)
    picture = (grain[..., None] + (110, 160, 205)).astype(np.uint8)
    for x in (150, 300, 900, 1050):
        picture[:, 2 * x - 2 : 2 * x + 2] = 40
    return Surface(picture, (1200, 400))


def test_on_ruled_wood_a_target_is_the_lane_between_two_lines_and_grain_is_none():
    kind, surface = editor_class("puck-football"), ruled_wood()
    board = changed(design_of("puck-football").board, {"size": surface.size_mm})
    board = changed(board, kind(board, surface).proposal().changes)
    assert sorted(end.goal for end in board.ends) == pytest.approx([301, 899], abs=0.5)
    [zone] = changed(board, kind(board, surface).sheets()[1].tap((1000, 60)).changes).zones
    assert area(zone).bounds == pytest.approx((899, 0, 1050, 400 / 3), abs=1)
    found = filter(None, (outline_at(surface, (x, 200)) for x in (450, 600, 750)))
    assert all(miss_mm(figure, shapely.box(299, 0, 901, 400)) < 1 for figure in found)


@cache
def stage_for(name):
    design = design_of(name)
    return Stage.of(design, overhead_camera(design.board.size, (1920, 1080), fill=0.9))


def test_a_flaw_within_a_broad_line_does_not_part_its_edges():
    picture = np.full((300, 300, 3), 60, np.uint8)
    picture[:, 90:102], picture[:, 102:114] = 230, 222
    [line] = lines_across(Surface(picture, (100, 100)), 0, (0, 100))
    assert (line.low, line.high) == pytest.approx((30, 38), abs=0.2)


def sized(name, key, solids, xy, height_mm):
    """The board once the piece among those solids is measured."""
    design, stage = design_of(name), stage_for(name)
    editor = editor_class(design.board.game)(design.board, Surface(design.picture, design.board.size))
    piece = next(piece for piece in editor.pieces() if piece.key == key)
    tap = stage.camera.project(np.add(xy, (2, -1)), height_mm)
    view = piece_view(stage.render(solids), stage.camera, editor.surface, tap, height_mm)
    return changed(design.board, piece.size(view).changes)


def test_a_solid_puck_with_a_paper_crosshair_is_measured_and_then_found():
    xy = (500, 250)
    marks = [mark(circle(xy, 30), 12, WHITE), *(mark(bar(xy, 20, 1.2, turn), 12, RED) for turn in (25, 115))]
    solid = disc(xy, 56, 12, (50, 50, 50), marks=marks)
    puck = sized("puck-football", "puck", [solid], xy, 12).puck
    assert (puck.diameter, puck.window, puck.crosshair) == pytest.approx((56, 30, 20), abs=WITHIN_MM)

    design = design_of("puck-football")
    for window in (puck.window, 0):
        board = changed(
            design.board, {"puck": puck.model_dump() | {"height": 12, "crosshair_height": 12, "window": window}}
        )
        stage = stage_for("puck-football")
        table = Table(replace(design, board=board), stage.camera)
        [seen] = load_vision(board.game, table, {}).look([Frame(stage.render([solid]))]).pieces
        assert (seen.x, seen.y) == pytest.approx(xy, abs=0.5)


def test_a_bare_base_is_measured():
    xy = (400, 200)
    outline = np.multiply(design_of("mini-football").board.base.outline, (28 / 22, 16 / 14))
    base = sized("mini-football", "base", [Solid(placed(outline, xy, 33), 0, 4.5, RED)], xy, 4.5).base
    assert np.ptp(base.outline, axis=0) == pytest.approx((28, 16), abs=WITHIN_MM)


@pytest.mark.parametrize(
    ("name", "key", "xy"), [("puck-football", "puck", (610, 205)), ("mini-football", "base", (400, 200))]
)
def test_what_is_printed_on_the_surface_is_no_piece(name, key, xy):
    with pytest.raises(InputError, match="shows there"):
        sized(name, key, [], xy, 8)
