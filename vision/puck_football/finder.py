"""All the pieces on one table."""

from collections.abc import Sequence

import numpy as np

from calibration.boards.models import PuckFootballBoard
from calibration.table import Table
from common.arrays import Image
from common.shapes import Point
from vision.pieces.likeness import looks_like, patch_at
from vision.puck_football.defenders import DefenderFinder
from vision.puck_football.observations import Defender, Puck
from vision.puck_football.planes import PlaneArtwork
from vision.puck_football.pucks import PuckFinder
from vision.sources.frame import Frame


class PieceFinder:
    """Keep one for as long as the camera stays put: it remembers the views that it searches."""

    def __init__(self, table: Table[PuckFootballBoard]) -> None:
        artwork = PlaneArtwork(table.design)
        self.table = table
        self.pucks = PuckFinder(table, artwork)
        self.defenders = DefenderFinder(table, artwork)

    def pieces(self, pictures: Sequence[Image]) -> tuple[Puck | Defender, ...]:
        """Everything in pictures of one rest, which are averaged against their noise."""
        bgr = pictures[0] if len(pictures) == 1 else np.rint(np.mean(pictures, 0, np.float32)).astype(np.uint8)
        return self._with_defenders(bgr, self.pucks.find(bgr))

    def find_quickly(self, bgr: Image) -> tuple[Puck | Defender, ...]:
        """Enough to draw over a live picture, but not to call by."""
        return self._with_defenders(bgr, self.pucks.find_flat(bgr))

    def patch(self, frame: Frame, xy: Point) -> Image:
        """What a puck there would cover, short of its rim."""
        reach_mm = 0.4 * self.table.board.puck.diameter
        return patch_at(frame.grey, self._px(xy), reach_mm / self.table.camera.mm_per_px(xy))

    def shows(self, patch: Image, frame: Frame, xy: Point) -> bool:
        return looks_like(patch, frame.grey, self._px(xy))

    def unchanged(self, since: Frame, frame: Frame, xy: Point) -> bool:
        return self.shows(self.patch(since, xy), frame, xy)

    def _px(self, xy: Point) -> Point:
        x, y = self.table.camera.project(xy, self.table.board.puck.height).tolist()
        return x, y

    def _with_defenders(self, bgr: Image, puck: Puck | None) -> tuple[Puck | Defender, ...]:
        if puck:
            return puck, *self.defenders.find(bgr, puck.xy)
        return self.defenders.find(bgr, None)
