"""What may be a disc, weighed by two witnesses: the network, and how clean a circle fits there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.boards.models import PuckPoolBoard
from calibration.locate.carrom.picture import CalibratedPicture
from vision.puckpool.discs.disc import OVERLAP
from vision.puckpool.discs.fits import DiscFit, fit_discs
from vision.puckpool.discs.network import DiscDetection
from vision.puckpool.discs.rims import GUESSED_SIZE, Level, settle
from vision.puckpool.discs.spokes import DIRECTIONS

EVEN_QUALITY = 0.45
"""A fit this good speaks neither for a disc nor against. Half a printed ring, or a fingertip, reaches about 0.4."""
LOG_ODDS_A_QUALITY, LOG_ODDS_A_GROOVE = 9.0, 8.0
"""Turned grooves count for much, since a worn puck has little else to show, and a shadow or a knuckle has none."""
SIZE_DOUBT = 0.1
"""The share by which the network may mistake a radius."""
NETWORK_SIGMA_MM = 1.5
STRIKER_RATIO = 1.18
"""The least by which a striker is wider than a puck."""


@dataclass(frozen=True, eq=False)
class Candidate:
    fit: DiscFit
    log_odds: float
    large: bool
    """Whether it has the striker's size."""
    underneath: bool

    def overlap(self, other: "Candidate") -> float:
        """From 1 for the same centre down to 0 for two that can both lie flat."""
        return max(1 - math.dist(self.fit.xy, other.fit.xy) / (OVERLAP * (self.fit.radius + other.fit.radius)), 0)

    def rides(self, others: Sequence["Candidate"]) -> bool:
        return not self.underneath and any(other.underneath and self.overlap(other) for other in others)


def measure(
    picture: CalibratedPicture,
    detections: Sequence[DiscDetection],
    level: Level,
    puck_mm: float,
    striker_mm: float | None,
) -> list[Candidate]:
    """Each detection fitted as a puck, as the striker, or as both if its size leaves room for doubt."""
    trials = [(each, *size) for each in detections for size in _sizes(each.radius, puck_mm, striker_mm)]
    if not trials:
        return []
    circles = np.array([(*each.xy, radius) for each, radius, _ in trials])
    settled = settle(picture, circles, level)
    # A neighbour's rim can draw a circle off, so one that has gone far is tried where the network put it too.
    rows = np.flatnonzero(np.linalg.norm(settled - circles, axis=1) > NETWORK_SIGMA_MM)
    fits = fit_discs(picture, np.vstack([settled, circles[rows]]), level, GUESSED_SIZE)
    candidates = []
    for (each, radius, misfit), fit in zip([*trials, *(trials[row] for row in rows)], fits, strict=True):
        quality, grooves = (fit.seen.mean(), 0) if each.underneath else (fit.quality, fit.grooves)
        geometry = LOG_ODDS_A_QUALITY * (quality - EVEN_QUALITY) + LOG_ODDS_A_GROOVE * grooves
        large, strayed = radius > puck_mm, math.dist(fit.xy, each.xy) / radius
        if not large or striker_mm or fit.radius > STRIKER_RATIO * puck_mm:
            log_odds = each.log_odds + geometry - (misfit**2 + (strayed / SIZE_DOUBT / 2) ** 2) / 2
            candidates.append(Candidate(fit, log_odds, large, each.underneath))
    return candidates


def _sizes(radius: float, puck_mm: float, striker_mm: float | None) -> list[tuple[float, float]]:
    """The radii worth trying, each with how many times `SIZE_DOUBT` it is from the network's."""
    # The network reads a striker small where rings are printed on it, so larger sizes are tried too.
    unknown = [radius * (1 + SIZE_DOUBT * step) for step in range(3)] if radius > (1 + SIZE_DOUBT) * puck_mm else []
    strikers = [striker_mm] if striker_mm else unknown
    sizes = [(each, abs(math.log(radius / each)) / SIZE_DOUBT) for each in (puck_mm, *strikers)]
    return [(each, misfit) for each, misfit in sizes if misfit < 2.5]


def is_in_play(fit: DiscFit, board: PuckPoolBoard) -> bool:
    """Whether a disc could rest there: in the frame, and neither behind a pocket nor down it."""
    to_frame, mouth = np.minimum(fit.xy, board.size - fit.xy), board.pockets.diameter / 2
    if to_frame.min() < 0.4 * fit.radius or to_frame.max() < np.min(board.pockets.centres):
        return False
    pocket = min(board.pockets.centres, key=lambda centre: math.dist(centre, fit.xy))
    if math.dist(pocket, fit.xy) > mouth + 0.6 * fit.radius:
        return True
    # One that overhangs a pocket shows its rim on the surface too. One that is down is seen only through the hole.
    beyond = np.linalg.norm(fit.xy + fit.radius * DIRECTIONS - pocket, axis=1) > mouth + 2
    balanced = math.dist(pocket, fit.xy) ** 2 > max(mouth**2 - fit.radius**2, fit.radius**2)
    return bool(balanced and fit.seen[beyond].sum() > EVEN_QUALITY * beyond.sum())


def apart(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Non-maximum suppression, with one striker at most. Two may overlap only if one is underneath, and shows."""
    kept: list[Candidate] = []
    for each in sorted(candidates, key=lambda candidate: -candidate.log_odds):
        clear = all(each.overlap(other) <= OVERLAP * (each.underneath != other.underneath) for other in kept)
        if clear and not (each.large and any(other.large for other in kept)):
            kept.append(each)
    return [each for each in kept if not each.underneath or any(other.rides([each]) for other in kept)]
