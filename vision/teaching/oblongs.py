"""Measuring an oblong piece, such as a figure's base, from a close view."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.pixels import slopes
from common.arrays import Floats, Image
from common.errors import InputError
from common.shapes import Point
from vision.scene.exposure import FAINT_EDGE, log_levels
from vision.teaching.piece_views import PieceView

PX_PER_MM = 2.0
HALF_LENGTHS_PX, HALF_WIDTHS_PX = np.arange(12, 41), np.arange(6, 29)
"""How far an end, and a side, may lie from the tap."""
REACH_PX = 44
ANGLES_DEG = range(0, 180, 4)
USUAL_SPAN_PX = 72
"""Length and width together. Of two boxes that are about as clear, the smaller is the figure on the base."""
LEAST_EDGE = 0.4
OBLONG = 1.15


@dataclass(frozen=True)
class Oblong:
    clarity: float
    centre: Point
    length_mm: float
    width_mm: float
    angle_deg: float


def find_oblong(view: PieceView) -> Oblong:
    """The box round the tap whose sides best follow edges that the empty surface lacks."""
    seen, empty = (log_levels(each.at_scale(PX_PER_MM)) for each in (view.seen, view.empty))
    difference = cv2.GaussianBlur(seen - empty, (0, 0), 0.8)
    best = max((_best_box(difference, angle) for angle in ANGLES_DEG), key=lambda box: box.clarity)
    if best.clarity < LEAST_EDGE:
        raise InputError("No base shows there. Tap its middle, or take the figure off it.")
    return best


def _best_box(difference: Image, angle_deg: float) -> Oblong:
    middle = (len(difference) - 1) / 2
    turn = np.asarray(cv2.getRotationMatrix2D((middle, middle), angle_deg, 1), np.float64)
    turn[:, 2] += REACH_PX - middle
    upright = cv2.warpAffine(difference, turn, (2 * REACH_PX + 1,) * 2)
    across, down = (np.square(slope).mean(-1) for slope in slopes(upright))
    level = (down - across) / (down + across + FAINT_EDGE**2)
    xs, ys = ((REACH_PX - each, REACH_PX + each) for each in (HALF_LENGTHS_PX, HALF_WIDTHS_PX))
    sides = _weaker(level * _crests(down), ys, xs)
    ends = _weaker(-level.T * _crests(across.T), xs, ys).transpose(2, 3, 0, 1)
    lengths, widths = np.add.outer(*[HALF_LENGTHS_PX] * 2), np.add.outer(*[HALF_WIDTHS_PX] * 2)
    clarity = np.where(
        lengths > OBLONG * widths[..., None, None],
        (2 * sides + ends) / 3 * np.sqrt((lengths + widths[..., None, None]) / USUAL_SPAN_PX),
        0,
    )
    top, bottom, left, right = np.unravel_index(clarity.argmax(), clarity.shape)
    centre_px = cv2.invertAffineTransform(turn) @ (
        (xs[0][left] + xs[1][right]) / 2,
        (ys[0][top] + ys[1][bottom]) / 2,
        1,
    )
    x, y = ((centre_px + 0.5) / PX_PER_MM).tolist()
    length_mm, width_mm = lengths[left, right] / PX_PER_MM, widths[top, bottom] / PX_PER_MM
    return Oblong(float(clarity.max()), (x, y), float(length_mm), float(width_mm), angle_deg)


def _crests(energy: Image) -> Floats:
    """1 where an edge is steepest, and less on its flanks."""
    return np.asarray(np.sqrt(energy / (cv2.dilate(energy, np.ones((5, 1), np.uint8)) + 1e-12)))


def _weaker(edges: Floats, rows: tuple[Image, Image], columns: tuple[Image, Image]) -> Floats:
    """By first row, second row, first column and last column: how well both rows are edges between those columns."""
    sums = edges.cumsum(1)
    means = (sums[:, None, columns[1]] - sums[:, columns[0], None]) / (columns[1] - columns[0][:, None]).astype(
        np.float32
    )
    first, second = means[rows[0], None], means[None, rows[1]]
    return np.asarray((first + second + 2 * np.minimum(first, second)) / 4)
