"""Finding the four pockets in a square, top-down view that is about centred on a board."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.locate.carrom.rings import find_rings
from calibration.pixels import sampled, unit_vectors
from common.arrays import Floats, Image

CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
"""Clockwise from the top left."""
LEAST_ARC_SCORE = 0.25
ARCS_A_CORNER = 150
HOLE_TONES = 0.12
"""A pocket that differs by this much from the surface beside it counts half, be it dark, netted or pale."""
SURFACE_TONES = 0.16
"""How far the surface beside a pocket may be from the board's own tint, and several times that from its shade."""
SAME_RADIUS = 0.3
NET_PX = 7
"""Wider than a net's threads and than its mesh, in a picture where the board is some 700 pixels across."""


@dataclass(frozen=True)
class Holes:
    """In the view's pixels, clockwise from the top left."""

    centres: Floats
    radius: float
    scores: Floats
    """From 0 to 1. A pocket that was not seen has 0, and lies where the others imply."""

    @property
    def share(self) -> float:
        """The radius over the distance between neighbours."""
        return self.radius / float(np.linalg.norm(self.centres - np.roll(self.centres, 1, 0), axis=1).mean())


def with_texture(bgr: Image) -> Image:
    """The picture with a fourth channel that is high on netting, for a pale net has no rim to speak of."""
    grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    window = np.ones((NET_PX, NET_PX), np.uint8)
    mesh = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, window)
    patches = cv2.morphologyEx(cv2.dilate(mesh, window), cv2.MORPH_OPEN, np.ones((2 * NET_PX + 1,) * 2, np.uint8))
    texture = cv2.divide(cv2.erode(patches, window), cv2.add(cv2.blur(grey, (31, 31)), 30), scale=300)
    return np.dstack([bgr, cv2.add(cv2.min(texture, 100), 100)])


def corner_arcs(view: Image, reach_px: int, radii_px: Sequence[float], arc_degrees: float) -> list[Floats]:
    """For each corner, folded on to the top left, what looks like a hole in the surface: x, y, radius and score."""
    side = len(view)
    surface = np.log(np.median(view[side // 3 : -side // 3 : 3, side // 3 : -side // 3 : 3, :3].reshape(-1, 3), 0) + 20)
    folded = [view[::-down, ::-across][:reach_px, :reach_px] for across, down in CORNERS]
    row = np.hstack(folded)
    arcs = find_rings(row, radii_px, LEAST_ARC_SCORE, arc_degrees)
    corners, arcs[:, 0] = np.divmod(arcs[:, 0], reach_px)
    found = [arcs[corners == corner][:ARCS_A_CORNER] for corner in range(4)]
    for crop, rows in zip(folded, found, strict=True):
        if len(rows):
            rows[:, 3] *= _hollowness(np.log(crop + np.float32(20)), rows, surface)
    return found


def matching_holes(arcs: Sequence[Floats], side_px: int, slack_px: float) -> list[Holes]:
    """Sets of one arc a corner that lie alike on the diagonals, to within the slack: the best first."""
    anchors = np.concatenate(arcs)
    anchors = anchors[np.abs(anchors[:, 0] - anchors[:, 1]) < 2 * slack_px]
    anchors = anchors[np.argsort(-anchors[:, 3])[:40]]
    found = []
    for x, y, radius, _ in anchors:
        unseen = np.array([(x + y) / 2, (x + y) / 2, radius, 0])
        picks = np.array([_best_near(rows, unseen, slack_px) for rows in arcs])
        centres = (side_px - 1) / 2 + CORNERS * ((side_px - 1) / 2 - picks[:, :2])
        found.append(Holes(centres, float(np.median(picks[:, 2])), picks[:, 3]))
    return sorted(found, key=lambda holes: -holes.scores.sum())


def _best_near(arcs: Floats, wanted: Floats, slack_px: float) -> Floats:
    off = np.linalg.norm(arcs[:, :2] - wanted[:2], axis=1) / slack_px
    unlike = np.abs(np.log(arcs[:, 2] / wanted[2])) / SAME_RADIUS
    merit = np.where((off < 1.5) & (unlike < 1), arcs[:, 3] * (1 - 0.15 * off**2 - 0.2 * unlike**2), 0)
    return np.asarray(arcs[np.argmax(merit)]) if merit.any() else wanted


def _hollowness(tones: Image, arcs: Floats, surface: Floats) -> Floats:
    """From 0 to 1: how much the inside of each arc differs from its outside, and that outside is bare surface."""
    directions = unit_vectors(np.radians(np.linspace(-5, 95, 11)))

    def along(reaches: tuple[float, ...]) -> Image:
        offsets = np.concatenate([reach * directions for reach in reaches])
        return sampled(tones, arcs[:, None, :2] + arcs[:, None, 2:3] * offsets)

    inside, outside = along((0.25, 0.5, 0.75)), along((1.3, 1.6, 1.9))
    beside = np.median(outside, 1, keepdims=True)
    hole, clutter = (np.sqrt(np.square(part - beside).mean(-1)) for part in (inside, outside))
    depth = np.quantile(hole, 0.4, 1) ** 2
    gap = beside[:, 0, :3] - surface
    foreign = np.hypot(gap.std(-1), gap.mean(-1) / 5) / SURFACE_TONES
    return np.asarray(depth / (depth + HOLE_TONES**2 / 2 + (2 * clutter.mean(1)) ** 2) / (1 + foreign**4))
