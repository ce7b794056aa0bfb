"""The striker against the base lines, base circles and arrows that are printed on the board (Law 130)."""

import math

import numpy as np

from calibration.boards.models import PuckPoolBoard
from calibration.table import Table
from calibration.topdown import TopDown
from common.arrays import Image
from vision.carrom.observations import BasePlacement, BoardMark
from vision.puckpool.drivelines import Seat
from vision.puckpool.observations import Margin, Placement

ARROW_WIDTH_MM = 1.5
"""As the Laws have it. A camera cannot measure so fine a line's width."""
ARROW_CONTRAST = 0.04
"""The share by which a printed arrow is darker than the wood beside it, however blurred."""
ARROW_REACH_MM = 4
"""How far to each side of the diagonal its wood is sampled. The base circles begin at about 6."""
MEASURED_PRINT_SIGMA_MM = 0.4
"""Of a line or circle that was measured from the camera's own picture, with no board file."""


def has_arrows(table: Table[PuckPoolBoard], bgr: Image) -> bool:
    """Whether a line runs along the diagonals, between the base circles. A hand may hide one corner or two."""
    (width, height), lines = table.board.size, table.board.drivelines
    out = (lines.blue_dot + (lines.back + lines.front) / 2) / 2
    reach = 30
    along, across = np.arange(-20, 21)[:, None], np.arange(-ARROW_REACH_MM, ARROW_REACH_MM + 1)
    contrasts = []
    for x, y, slope in ((out, out, 1), (width - out, out, -1), (out, height - out, -1), (width - out, height - out, 1)):
        view = TopDown.around(table.camera, (x, y), reach, px_per_mm=2)
        points = np.stack([x + (along - across) / math.sqrt(2), y + slope * (along + across) / math.sqrt(2)], -1)
        columns, rows = np.moveaxis(np.rint(view.to_px(points)).astype(int), -1, 0)
        profile = np.median(view.render(bgr).mean(-1)[rows, columns], 0)
        contrasts.append(1 - profile[2:-2].min() / max(min(profile[0], profile[-1]), 1))
    return bool(sorted(contrasts)[-2] > ARROW_CONTRAST)


def base_placement(table: Table[PuckPoolBoard], placement: Placement, arrows: bool) -> BasePlacement:
    """The striker touches both lines, covers a base circle wholly or not at all, and touches no arrow."""
    seat, lines, radius = Seat(table.board, placement.side), table.board.drivelines, placement.radius
    depth, along = seat.depth(placement.at), seat.along(placement.at)
    along = min(along, seat.width - along)
    from_circle = math.hypot(along - lines.blue_dot, depth - seat.middle_depth)
    covering = radius - lines.dot_diameter / 2 - from_circle
    clear = math.copysign(from_circle, along - lines.blue_dot) - radius - lines.dot_diameter / 2
    margins = {
        BoardMark.BACK_LINE: radius + lines.back_width / 2 - abs(depth - lines.back),
        BoardMark.FRONT_LINE: radius + lines.front_width / 2 - abs(depth - lines.front),
        BoardMark.CIRCLE: max(covering, clear),
    }
    if arrows:
        margins[BoardMark.ARROW] = (along - depth) / math.sqrt(2) - radius - ARROW_WIDTH_MM / 2
    mark = min(margins, key=margins.__getitem__)
    sigma = math.hypot(placement.margin.sigma, MEASURED_PRINT_SIGMA_MM if table.design.picture_bytes is None else 0)
    return BasePlacement(mark, Margin(round(margins[mark], 2), round(sigma, 2)))
