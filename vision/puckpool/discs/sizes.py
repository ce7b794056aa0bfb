"""The radii of the pucks and the striker, measured where no board file gives them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.boards import PuckPoolBoard
from vision.puckpool.discs.candidates import Candidate

ANY_RADIUS_MM = tuple((12.0 * 1.12 ** np.arange(11)).tolist())
"""From the pucks of a large board to the striker of a toy one, on a surface taken to be of the standard size."""
SAME_SIZE = 0.08
"""The share by which pucks of one set seem to differ."""
STRIKER_RATIO = 1.13
"""A striker is at least this much wider than a puck."""
USUAL_SIZE = 0.5
"""The share by which a puck must depart from the standard size to cost the evidence of one disc."""
PUCKS_TO_BE_SURE = 4


@dataclass(frozen=True)
class Sizes:
    puck_mm: float
    striker_mm: float | None
    """None until one has been seen."""
    settled: bool = True

    @classmethod
    def of(cls, board: PuckPoolBoard) -> "Sizes":
        return cls(board.puck.diameter / 2, board.striker.diameter / 2)

    @property
    def radii_mm(self) -> tuple[float, ...]:
        if self.striker_mm is not None:
            return self.puck_mm, self.striker_mm
        return self.puck_mm, *(radius for radius in ANY_RADIUS_MM if radius > self.puck_mm * STRIKER_RATIO)

    def is_striker(self, candidate: Candidate) -> bool:
        if self.striker_mm is None:
            return candidate.radius > self.puck_mm * STRIKER_RATIO
        return abs(candidate.radius - self.striker_mm) < abs(candidate.radius - self.puck_mm)

    def radius_mm(self, candidate: Candidate) -> float:
        return (self.striker_mm or candidate.radius) if self.is_striker(candidate) else self.puck_mm


def measure_sizes(discs: Sequence[Candidate], standard_mm: float) -> Sizes:
    """The puck's radius that best accounts for these discs as a set of pucks and one larger striker."""

    def pucks(radius: float) -> list[Candidate]:
        return [disc for disc in discs if abs(math.log(disc.radius / radius)) < SAME_SIZE]

    def merit(radius: float) -> float:
        striker = max((disc.quality for disc in discs if disc.radius > radius * STRIKER_RATIO), default=0.0)
        unusual = (math.log(radius / standard_mm) / USUAL_SIZE) ** 2
        return sum(disc.quality for disc in pucks(radius)) + 0.9 * striker - unusual

    best = pucks(max([standard_mm, *(disc.radius for disc in discs)], key=merit))
    radius = float(np.median([disc.radius for disc in best])) if best else standard_mm
    return Sizes(radius, None, settled=len(best) >= PUCKS_TO_BE_SURE)
