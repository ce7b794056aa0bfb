"""How candidates lie with respect to one another."""

from collections.abc import Iterable, Sequence

import numpy as np

from vision.puckpool.discs.candidates import Candidate

OVERLAP = 0.85
"""Two discs whose centres are nearer than this share of their radii cannot both lie flat."""
TOUCHING = 1.15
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
    return any(candidate.gap_mm(disc) < OVERLAP * (candidate.radius + disc.radius) for disc in discs)


def is_ring_on(inner: Candidate, outer: Candidate) -> bool:
    """Whether one circle is only a ring turned or painted on the face of another."""
    return inner.gap_mm(outer) < 1.5 and outer.radius > 1.1 * inner.radius and outer.quality > 0.75 * inner.quality


def is_halo(outer: Candidate, inner: Candidate) -> bool:
    """Whether a circle is only the soft shadow about a puck: it has less of a rim, and little more width."""
    return outer.gap_mm(inner) < 3 and outer.radius < 1.28 * inner.radius and outer.seen.mean() < HALO_RIM


def shadowed_alike(candidate: Candidate, discs: Sequence[Candidate]) -> bool:
    """Whether it has a shadow on the side where the nearest discs have theirs."""
    if len(discs) < 2:
        return False
    usual = np.median([disc.shadow for disc in sorted(discs, key=candidate.gap_mm)[:7]], 0)
    depth, own = float(np.linalg.norm(usual)), float(np.linalg.norm(candidate.shadow))
    return depth > CLEAR_SHADOW and float(candidate.shadow @ usual) > depth * max(0.5 * depth, 0.75 * own)
