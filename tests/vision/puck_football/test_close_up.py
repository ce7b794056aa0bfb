import math
from dataclasses import replace

import numpy as np
import pytest

from common.errors import InputError
from tableref.evidence.stills import draw_evidence
from tableref.games.puck_football.close_up import hanger_exhibit
from tests.support.puck_football import BOARD, DESIGN, STILLS, puck, recorded, recorded_still
from tests.support.render import Stage, overhead_camera
from vision.puck_football.close_up import HangerClicks, HangerOutcome, PuckSize, rule_on_hanger

SIZE = PuckSize(BOARD.puck.diameter, BOARD.puck.height, BOARD.puck.crosshair)
EDGE_X, PUCK_Y = BOARD.size[0], 330


def filmed(past_mm, tilt_deg=0.0, **look):
    """A phone's view from 30 cm of a puck whose leading tip is that far past the edge, and sloppy clicks on it."""
    camera = overhead_camera((300, 220), (640, 480), height_mm=300, tilt_deg=tilt_deg, turn_deg=15, fill=1.2)
    x, y, height = camera.position_mm
    camera = replace(camera, position_mm=(x - 150 + EDGE_X, y - 110 + PUCK_Y, height))
    centre = (EDGE_X + past_mm - SIZE.crosshair / 2, PUCK_Y)
    table = Stage.of(DESIGN, camera, gutter_mm=55, frame_colour=(150, 200, 250))
    points = [(EDGE_X + 1, PUCK_Y - 70), (EDGE_X - 2, PUCK_Y + 60), np.add(centre, 4), (EDGE_X - 80, PUCK_Y)]
    first, second, on_puck, surface = map(tuple, camera.project(points).tolist())
    return table.render([puck(centre, angle=0, **look)]), HangerClicks((first, second), on_puck, surface)


@pytest.mark.parametrize(
    ("past_mm", "windowed", "outcome"),
    [
        (3, True, HangerOutcome.HANGER),
        (-4.5, True, HangerOutcome.NO_HANGER),
        (3, False, HangerOutcome.HANGER),
        (0.1, True, HangerOutcome.CANNOT_TELL),
    ],
)
def test_from_straight_above_a_hanger_is_ruled_with_its_margin(past_mm, windowed, outcome):
    picture, marks = filmed(past_mm, windowed=windowed)
    ruling = rule_on_hanger(picture, marks, SIZE)
    assert (ruling.outcome, ruling.margin_mm) == (outcome, pytest.approx(past_mm, abs=0.8))
    assert draw_evidence(picture, None, hanger_exhibit(ruling)).shape[1] > picture.shape[1]


def test_a_low_angle_gives_advice_and_no_verdict():
    ruling = rule_on_hanger(*filmed(3, tilt_deg=58), SIZE)
    assert (ruling.outcome, ruling.margin_mm) == (HangerOutcome.CANNOT_TELL, None)
    assert ruling.advice.startswith("Film from")


def test_a_click_on_no_puck_gives_no_verdict():
    picture, marks = filmed(3)
    ruling = rule_on_hanger(picture, replace(marks, puck_px=(600, 40)), SIZE)
    assert (ruling.outcome, hanger_exhibit(ruling).title) == (HangerOutcome.CANNOT_TELL, "Cannot tell")


@pytest.mark.parametrize("name", [name for name in STILLS if "line" not in name])
def test_a_crop_of_the_whole_tables_picture_is_never_sure_and_wrong(name):
    moment, [truth, *_] = recorded_still(name), recorded(name)[0]["objects"]
    board, centre = moment.table.board, np.array(truth["px"])
    edge_x, turn = board.size[0] * (truth["x"] > board.size[0] / 2), math.radians(truth["angle"])
    past_mm = board.puck.crosshair / 2 * max(math.cos(turn), math.sin(turn)) - abs(truth["x"] - edge_x)
    (left, top), (right, bottom) = np.maximum(centre - 150, 0).astype(int), (centre + 150).astype(int)
    clicks = moment.camera.project([(edge_x, truth["y"] + along) for along in (-60, 60)]) - (left, top) + 2
    marks = HangerClicks(tuple(map(tuple, clicks)), tuple(centre - (left, top) + 3))
    size = PuckSize(board.puck.diameter, board.puck.height, board.puck.crosshair)
    ruling = rule_on_hanger(moment.frames[0].bgr[top:bottom, left:right], marks, size)
    assert ruling.outcome is not (
        HangerOutcome.NO_HANGER if truth["on_surface"] and past_mm > 0 else HangerOutcome.HANGER
    )
    if truth["on_surface"] and ruling.margin_mm is not None:
        assert (ruling.margin_mm - past_mm) * np.sign(ruling.margin_mm) < 3 * ruling.sigma_mm


@pytest.mark.parametrize(
    ("marks", "size", "cause"),
    [
        (HangerClicks(((5, 5), (5, 90)), (50, 50)), PuckSize(0, 10, 14), "above 0 mm"),
        (HangerClicks(((5, 5), (5, 90)), (50, 50)), PuckSize(44, math.nan, 14), "above 0 mm"),
        (HangerClicks(((5, 5), (5, 90)), (50, 50)), PuckSize(14, 5, 44), "smaller than the puck"),
        (HangerClicks(((5, 5), (5, 90)), (150, 50)), SIZE, "outside the picture"),
        (HangerClicks(((5, 5), (6, 6)), (50, 50)), SIZE, "too close together"),
    ],
)
def test_bad_clicks_and_sizes_are_refused_with_the_cause(marks, size, cause):
    with pytest.raises(InputError, match=cause):
        rule_on_hanger(np.zeros((100, 100, 3), np.uint8), marks, size)


@pytest.mark.parametrize("side_px", [12, 200])
def test_a_blank_picture_of_any_size_gives_no_verdict(side_px):
    marks = HangerClicks(((0, 0), (0, side_px - 1)), (6, 6))
    assert rule_on_hanger(np.zeros((side_px, side_px, 3), np.uint8), marks, SIZE).outcome is HangerOutcome.CANNOT_TELL
