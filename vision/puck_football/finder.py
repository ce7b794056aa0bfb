"""All the pieces on one table."""

from collections.abc import Sequence

import numpy as np

from calibration.boards.models import PuckFootballBoard
from calibration.table import Table
from common.arrays import Image
from vision.puck_football.defenders import DefenderFinder
from vision.puck_football.observations import Defender, Puck
from vision.puck_football.planes import PlaneArtwork
from vision.puck_football.pucks import PuckFinder


class PieceFinder:
    """Keep one for as long as the camera stays put: it remembers the views that it searches."""

    def __init__(self, table: Table[PuckFootballBoard]) -> None:
        artwork = PlaneArtwork(table.design)
        self.table = table
        self.pucks = PuckFinder(table, artwork)
        self.defenders = DefenderFinder(table, artwork)

    def pieces(self, pictures: Sequence[Image]) -> tuple[Puck | Defender, ...]:
        """Everything in pictures of one rest, which are averaged against their noise."""
        bgr = pictures[0] if len(pictures) == 1 else _mean(pictures)
        return self._with_defenders(bgr, self.pucks.find(bgr))

    def find_quickly(self, bgr: Image) -> tuple[Puck | Defender, ...]:
        """Enough to draw over a live picture, but not to call by."""
        return self._with_defenders(bgr, self.pucks.find_quickly(bgr))

    def _with_defenders(self, bgr: Image, puck: Puck | None) -> tuple[Puck | Defender, ...]:
        if puck:
            return puck, *self.defenders.find(bgr, (puck.x, puck.y))
        return self.defenders.find(bgr, None)


def _mean(pictures: Sequence[Image]) -> Image:
    total = np.zeros(pictures[0].shape, np.float32)
    for picture in pictures:
        total += picture
    return np.rint(total / len(pictures)).astype(np.uint8)
