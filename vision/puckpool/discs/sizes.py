"""The radii of the pucks and the striker, measured where no board file gives them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.boards.models import PuckPoolBoard
from vision.puckpool.discs.candidates import Candidate

ANY_RADIUS_MM = tuple((12.0 * 1.12 ** np.arange(11)).tolist())
"""From the pucks of a large board to the striker of a toy one, on a surface taken to be of the standard size."""
SAME_SIZE = 0.08
"""The share by which pucks of one set seem to differ."""
STRIKER_RATIO = 1.13
"""A striker is at least this much wider than a puck."""
CLEAR_STRIKER_RATIO = 1.22
"""Below this, a circle in the pucks' own colour is one of them with its wall or its shadow."""
ONE_DISC = 0.3
"""Circles whose centres are within this share of a radius are fits of one disc."""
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

    def may_be_either(self, candidate: Candidate) -> bool:
        unclear = self.striker_mm is None and candidate.radius < self.puck_mm * CLEAR_STRIKER_RATIO
        return unclear and self.is_striker(candidate)

    def radius_mm(self, candidate: Candidate) -> float:
        return (self.striker_mm or candidate.radius) if self.is_striker(candidate) else self.puck_mm


def measure_sizes(discs: Sequence[Candidate], circles: Sequence[Candidate], standard_mm: float) -> Sizes:
    """The puck's radius that best accounts for these discs as a set of pucks and one larger striker.

    A groove or a shadow may be a disc's clearest circle, so its other circles have their say too.
    """
    fits = [[each for each in circles if each.gap_mm(disc) < ONE_DISC * disc.radius] for disc in discs]

    def as_puck(its: Sequence[Candidate], radius: float) -> Candidate | None:
        sized = [each for each in its if abs(math.log(each.radius / radius)) < SAME_SIZE]
        return max(sized, key=lambda each: each.quality, default=None)

    def merit(radius: float) -> float:
        pucks = [puck.quality if (puck := as_puck(its, radius)) else 0.0 for its in fits]
        # A ring on the face of a larger disc is no puck.
        pucks = [
            quality / 2 if disc.radius > radius * (1 + SAME_SIZE) else quality
            for disc, quality in zip(discs, pucks, strict=True)
        ]
        gains = [
            0.9 * disc.quality - quality
            for disc, quality in zip(discs, pucks, strict=True)
            if disc.radius > radius * STRIKER_RATIO
        ]
        return sum(pucks) + max(gains, default=0.0) - (math.log(radius / standard_mm) / USUAL_SIZE) ** 2

    likeliest = max([standard_mm, *(disc.radius for disc in discs)], key=merit)
    radii = [puck.radius for its in fits if (puck := as_puck(its, likeliest))]
    return Sizes(float(np.median(radii or [standard_mm])), None, settled=len(radii) >= PUCKS_TO_BE_SURE)
