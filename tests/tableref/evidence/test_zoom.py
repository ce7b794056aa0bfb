import cv2
import numpy as np
import pytest

from common.shapes import Circle, CloseUp, Ink
from tableref.evidence.zoom import Viewport
from tests.support.render import overhead_camera

BOARD_MM, SPOT_MM, HEIGHT_MM = (1200, 500), (1000.0, 150.0), 12.0


def centre_of(mask):
    return np.argwhere(mask).mean(0)[::-1]


@pytest.mark.parametrize("size", [(640, 280), (360, 500)])
@pytest.mark.parametrize(("tilt_deg", "turn_deg"), [(0, 0), (25, 8), (15, 183), (10, 90)])
def test_a_mark_stays_on_its_piece_all_the_way_in(size, tilt_deg, turn_deg):
    camera = overhead_camera(BOARD_MM, tilt_deg=tilt_deg, turn_deg=turn_deg, k1=-0.1)
    image = np.zeros((720, 1280, 3), np.uint8)
    cv2.circle(
        image, np.round(16 * camera.project(SPOT_MM, HEIGHT_MM)).astype(int), 80, (255, 0, 0), -1, cv2.LINE_AA, 4
    )
    whole = Viewport.whole((1280, 720), camera, BOARD_MM, size)
    close = whole.close_on(CloseUp(SPOT_MM, 60, HEIGHT_MM))
    for progress in (0, 0.3, 0.6, 1):
        view = whole.toward(close, progress).render(image, [Circle(SPOT_MM, 25, Ink.FOUL, HEIGHT_MM)])
        piece, ring = centre_of(view[..., 0] > 150), centre_of(view[..., 2] > 150)
        assert np.abs(piece - ring).max() < 1.5
    assert np.abs(piece - np.divide(size, 2)).max() < 2
