"""Whether the striking arm keeps between the arrows' extended lines, which only the hand may cross (Laws 32, 33)."""

import cv2
import numpy as np

from common.arrays import Image
from common.shapes import Point
from vision.puckpool.drivelines import Seat
from vision.scene.top_view import to_mm

FINGERS_MM = 70.0
"""The striking hand comes at least this near to the striker's centre."""


def arm_crosses_arrow(seat: Seat, striker: Point, hands: Image) -> bool:
    """Whether the whole arm comes into view beyond a diagonal. Any part on the player's own side may be the arm, and
    the rest its shadow."""
    _, labels = cv2.connectedComponents(hands)
    rows, columns = np.nonzero(labels)
    gaps = np.hypot(to_mm(columns) - striker[0], to_mm(rows) - striker[1])
    if gaps.min(initial=np.inf) > FINGERS_MM:
        return False
    arm = labels == labels[rows[gaps.argmin()], columns[gaps.argmin()]]
    arm[1:-1, 1:-1] = False
    entries = [(x, y) for y, x in to_mm(np.argwhere(arm)).tolist()]
    return bool(entries) and all(seat.depth(at) > min(seat.along(at), seat.width - seat.along(at)) for at in entries)
