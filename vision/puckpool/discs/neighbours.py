"""How candidates lie with respect to one another."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from common.arrays import Floats
from vision.puckpool.discs.candidates import Candidate

OVERLAP = 0.85
"""Two discs whose centres are nearer than this share of their radii cannot both lie flat."""
TOUCHING = 1.15
EASING_ROUNDS = 8
HALO_RIM = 0.55
CLEAR_SHADOW = 0.04
"""In tones. Under a lamp straight overhead there is less, and shadows tell nothing."""


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.quality)


def touching(candidate: Candidate, discs: Sequence[Candidate]) -> int:
    return sum(candidate.gap_mm(disc) < TOUCHING * (candidate.radius + disc.radius) for disc in discs)


def distinct(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Without the second fits of one circle."""
    kept: list[Candidate] = []
    for candidate in ranked:
        if not any(candidate.gap_mm(other) + abs(candidate.radius - other.radius) < 2.0 for other in kept):
            kept.append(candidate)
    return kept


def apart(ranked: Sequence[Candidate]) -> list[Candidate]:
    """The clearest circles that can all lie flat."""
    discs: list[Candidate] = []
    for candidate in ranked:
        if not overlaps(candidate, discs) and not any(is_ring_on(candidate, other) for other in ranked):
            discs.append(candidate)
    return discs


def overlaps(candidate: Candidate, discs: Sequence[Candidate]) -> bool:
    place, radius = candidate.place, candidate.radius
    return any(math.dist(place, disc.place) < OVERLAP * (radius + disc.radius) for disc in discs)


def eased_apart(pucks: Sequence[Candidate], diameter_mm: float) -> list[Candidate]:
    """Pucks that touch cannot overlap, so fits that do give way, the least sure the most."""
    xy = np.reshape([puck.xy for puck in pucks], (-1, 2))
    gaps = np.linalg.norm(xy[:, None] - xy, axis=-1)
    ones, others = np.nonzero((gaps > OVERLAP * diameter_mm) & (gaps < TOUCHING * diameter_mm))
    if not len(ones):
        return list(pucks)
    # Real pucks may be smaller than their board's file says, and then the pack shows it.
    least_mm = min(diameter_mm, float(np.median(gaps[ones, others])))
    doubts = np.array([puck.scatter_mm for puck in pucks]) ** 2 + 1e-3
    shares = 0.7 * doubts[ones] / (doubts[ones] + doubts[others])
    for _ in range(EASING_ROUNDS):
        away = xy[ones] - xy[others]
        np.add.at(xy, ones, away * (shares * np.maximum(least_mm / np.linalg.norm(away, axis=1) - 1, 0))[:, None])
    return [replace(puck, xy=place) for puck, place in zip(pucks, xy, strict=True)]


def is_ring_on(inner: Candidate, outer: Candidate) -> bool:
    """Whether one circle is only a ring turned or painted on the face of another."""
    margin, gap = outer.radius - inner.radius, inner.gap_mm(outer)
    if margin < 0.1 * inner.radius or gap > margin or outer.quality < 0.75 * inner.quality:
        return False
    concentric = gap < max(1.5, 0.35 * margin) and outer.seen.mean() > 0.75 * inner.seen.mean()
    return bool(concentric or (margin > 0.25 * inner.radius and outer.contrast > 2 * inner.contrast))


def is_halo(outer: Candidate, inner: Candidate) -> bool:
    """Whether a circle is only the soft shadow about a puck: it has less of a rim, and little more width."""
    return outer.gap_mm(inner) < 3 and outer.radius < 1.28 * inner.radius and outer.seen.mean() < HALO_RIM


def usual_shadow(candidate: Candidate, discs: Sequence[Candidate]) -> Floats:
    """The shadow that the discs nearest to it have, or none if they are too few to tell."""
    if len(discs) < 2:
        return np.zeros(2)
    return np.asarray(np.median([disc.shadow for disc in sorted(discs, key=candidate.gap_mm)[:7]], 0))


def shadowed_alike(candidate: Candidate, discs: Sequence[Candidate]) -> bool:
    """Whether it has a shadow on the side where the nearest discs have theirs."""
    usual = usual_shadow(candidate, discs)
    depth, own = float(np.linalg.norm(usual)), float(np.linalg.norm(candidate.shadow))
    return depth > CLEAR_SHADOW and float(candidate.shadow @ usual) > depth * max(0.5 * depth, 0.75 * own)
