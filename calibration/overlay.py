"""The picture of a fit: the board's own artwork traced where the camera model puts it."""

import cv2
import numpy as np

from calibration.boards.models import Board
from calibration.pixels import grey_of
from calibration.table import Table
from common.arrays import Image

TRACE = (255, 0, 255)
"""Magenta, which no table is painted."""
DIMMED = 0.8
EDGE_SLOPES = (60, 150)
"""Canny's two thresholds: painted lines pass, and wood grain does not."""


def traced(image_bgr: Image, table: Table[Board]) -> Image:
    """The camera's picture with the edges of the board's picture on it. In a good fit each lies on its paint."""
    picture, camera = table.design.picture, table.camera
    if picture is None:
        return image_bgr
    size_px = np.round(np.divide(table.board.size, camera.mm_per_px(table.middle_mm)) * 1.5).astype(int)
    grey = cv2.resize(grey_of(picture), size_px.tolist(), interpolation=cv2.INTER_AREA)
    rows, columns = np.nonzero(cv2.Canny(cv2.GaussianBlur(grey, (0, 0), 1), *EDGE_SLOPES))
    xy_mm = (np.column_stack([columns, rows]) + 0.5) / size_px * table.board.size
    x, y = np.round(camera.project(xy_mm[camera.sees(xy_mm, 0.5)])).astype(int).T
    result = cv2.convertScaleAbs(image_bgr, alpha=DIMMED)
    result[y, x] = TRACE
    return result
