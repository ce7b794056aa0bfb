"""Where round things of a known size may lie: a vote of the edges' directions, blind to colour and to light."""

import cv2
import numpy as np

from common.arrays import Floats, Image
from common.shapes import Box
from vision.pieces.circles import circle_votes
from vision.puck_football.planes import Plane, PlaneArtwork
from vision.scene.masks import dilated, peaks

PX_PER_MM = 0.5
LEAST_RADIUS_PX = 8
"""The scale of the search: enough to tell a window from a rim, and raised for a small piece."""
RIM_RING = 0.97
"""A bevel makes a piece look a little smaller than it is."""
EVERY_RING = (0.3, 0.42, 0.54, 0.66, 0.78, 0.9)
LEAST_VOTE, FAINT_VOTE, ROUND_VOTE = 0.16, 0.28, 0.35
"""A straight edge alone can earn the second. Under the third, one look is all that a place is usually worth."""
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
        self._view = plane.view(box, 2 * radius_px / radius_mm)
        self._printed = PRINTED_WEIGHT * dilated(np.maximum(self._votes(artwork.render(plane, self._view)), 0))

    def candidates(self, bgr: Image, most: int, within: Box | None = None) -> list[tuple[float, Floats]]:
        """Votes and centres, the likeliest first. A smaller box is as much quicker to search."""
        near, far = np.zeros(2, int), np.array(self._printed.shape[::-1])
        if within:
            near, far = np.rint(self._view.to_px([within[:2], within[2:]]) / 2).astype(int).clip(near, far)
        if min(far - near) <= 2 * self._radius_px:
            return []
        x, y = (source[2 * near[1] : 2 * far[1], 2 * near[0] : 2 * far[0]] for source in self._view.source_px)
        view = cv2.remap(bgr, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        votes = self._votes(view) - self._printed[near[1] : far[1], near[0] : far[0]]
        # Nearer the view's border than this a circle is half mirrored, and any line there seems to close it.
        whole = np.s_[self._radius_px : -self._radius_px, self._radius_px : -self._radius_px]
        rows, columns = np.add(np.nonzero(peaks(votes, LEAST_VOTE, self._radius_px | 1)[whole]), self._radius_px)
        places = self._view.to_mm(2 * (np.column_stack([columns, rows]) + near))
        return [(float(votes[rows[i], columns[i]]), places[i]) for i in np.argsort(-votes[rows, columns])[:most]]

    def _votes(self, view: Image) -> Image:
        return circle_votes(cv2.pyrDown(view), self._radius_px, self._rings)


def roundest_px(patch: Image, radius_px: int) -> Floats:
    """The point near the middle of a patch around which circles of any size are drawn."""
    votes = circle_votes(cv2.pyrDown(patch), radius_px // 2, EVERY_RING)
    skip = (len(votes) - radius_px // 2) // 2
    return np.asarray(2.0 * np.add(cv2.minMaxLoc(votes[skip:-skip, skip:-skip])[3], skip))
