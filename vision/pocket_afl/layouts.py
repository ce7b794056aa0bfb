"""The six pip layouts, and whether some pips form one of them from any angle."""

import numpy as np

from common.arrays import Floats

LAYOUTS: dict[int, tuple[tuple[int, int], ...]] = {
    1: ((0, 0),),
    2: ((-1, -1), (1, 1)),
    3: ((-1, -1), (0, 0), (1, 1)),
    4: ((-1, -1), (1, -1), (-1, 1), (1, 1)),
    5: ((-1, -1), (1, -1), (0, 0), (-1, 1), (1, 1)),
    6: ((-1, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (1, 1)),
}
"""Each face's pips on a three by three grid."""

OFF_CENTRE_SIDES = 0.16
"""A layout with a pip missing from one end has its middle further than this from the face's."""
MISPLACED_SIDES = 0.07
"""Less than a pip's radius."""
GRID_STEP_SIDES = (0.1, 0.42)
"""Makers space their pips 0.2 to 0.3 of a side apart; a low camera or a squeezed picture widens the range."""


def forms_a_face(pips: Floats) -> bool:
    """Whether pips, in sides from the middle of the face, are a slanted view of the layout with that many."""
    if len(pips) not in LAYOUTS or np.hypot(*pips.mean(axis=0)) > OFF_CENTRE_SIDES:
        return False
    if len(pips) == 1:
        return True
    seen, layout = pips - pips.mean(axis=0), np.array(LAYOUTS[len(pips)], float)
    if len(pips) % 2 and np.hypot(*seen.T).min() > MISPLACED_SIDES:
        return False
    ring, ideal = _outer_ring(seen), _outer_ring(layout)
    return any(_is_a_view_of(np.roll(ideal, turn, axis=0), ring) for turn in range(len(ring) // 2))


def _outer_ring(pips: Floats) -> Floats:
    """All but the middle pip, in order round it: an order that no slant changes."""
    outer = pips[np.argsort(np.hypot(*pips.T))[len(pips) % 2 :]]
    return outer[np.argsort(np.arctan2(outer[:, 1], outer[:, 0]))]


def _is_a_view_of(ideal: Floats, seen: Floats) -> bool:
    slant, _, rank, _ = np.linalg.lstsq(ideal, seen)
    steps = np.linalg.svd(slant, compute_uv=False)[:rank]
    fits = np.hypot(*(ideal @ slant - seen).T).max() <= MISPLACED_SIDES
    return bool(fits and GRID_STEP_SIDES[0] <= steps.min() and steps.max() <= GRID_STEP_SIDES[1])
