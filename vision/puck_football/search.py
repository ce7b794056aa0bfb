"""Where round things of a known size may lie: a vote of the edges' directions, blind to colour and to light."""

import cv2
import numpy as np

from common.arrays import Floats, Image
from vision.pieces.circles import circle_votes
from vision.puck_football.planes import Box, Plane, PlaneArtwork

PX_PER_MM = 0.5
LEAST_RADIUS_PX = 8
"""The scale of the search: enough to tell a window from a rim, and raised for a small piece."""
RIM_RING = 0.97
"""A bevel makes a piece look a little smaller than it is."""
EVERY_RING = (0.3, 0.42, 0.54, 0.66, 0.78, 0.9)
LEAST_VOTE = 0.16
PRINTED_WEIGHT = 0.8
"""How much of the artwork's own vote is taken off. Less than all, since a piece may lie on a printed circle."""


class CircleSearch:
    """Looks for one kind of piece in one box of one plane. Keep it to search many frames."""

    def __init__(
        self, plane: Plane, box: Box, artwork: PlaneArtwork, radius_mm: float, rings: tuple[float, ...]
    ) -> None:
        """`rings` are the radii at which the piece has edges, as shares of its own."""
        self.plane = plane
        radius_px = max(LEAST_RADIUS_PX, round(PX_PER_MM * radius_mm))
        self._radius_px, self._rings = radius_px, rings
        self._neighbourhood = np.ones((radius_px | 1,) * 2, np.uint8)
        self._view = plane.view(box, 2 * radius_px / radius_mm)
        printed = self._votes(artwork.render(plane, self._view))
        self._printed = PRINTED_WEIGHT * cv2.dilate(np.maximum(printed, 0), np.ones((3, 3), np.uint8))

    def candidates(self, bgr: Image, most: int) -> list[tuple[float, Floats]]:
        """Votes and centres, the likeliest first."""
        votes = self._votes(self._view.render(bgr)) - self._printed
        tallest = cv2.dilate(votes, self._neighbourhood)
        # Nearer the view's border than this a circle is half mirrored, and any line there seems to close it.
        whole = np.s_[self._radius_px : -self._radius_px, self._radius_px : -self._radius_px]
        rows, columns = np.add(np.nonzero(((votes == tallest) & (votes > LEAST_VOTE))[whole]), self._radius_px)
        best = np.argsort(-votes[rows, columns])[:most]
        return [(float(votes[rows[i], columns[i]]), self._view.to_mm((2 * columns[i], 2 * rows[i]))) for i in best]

    def _votes(self, view: Image) -> Image:
        return circle_votes(cv2.pyrDown(view), self._radius_px, self._rings)


def roundest_px(patch: Image, radius_px: int) -> Floats:
    """The point near the middle of a patch around which circles of any size are drawn."""
    votes = circle_votes(cv2.pyrDown(patch), radius_px // 2, EVERY_RING)
    skip = (len(votes) - radius_px // 2) // 2
    return np.asarray(2.0 * np.add(cv2.minMaxLoc(votes[skip:-skip, skip:-skip])[3], skip))
