"""Where discs may be: the quick search that comes before any careful fit."""

import math
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from calibration.locate.carrom.rings import find_rings
from calibration.topdown import TopDown
from common.arrays import Flags, Floats, Image
from vision.puckpool.discs.candidates import Candidate, tone_gap
from vision.puckpool.discs.light import Light
from vision.puckpool.discs.neighbours import OVERLAP, TOUCHING
from vision.puckpool.discs.spokes import DIRECTIONS, to_tones

LEAST_RING_SCORE = 0.29
FAINT_RING_SCORE = 0.42
"""A ring fainter than this is grain, lettering or a bend in a line, unless its face or its shadow stands out."""
STRONG_RING_SCORE, CRESCENT_RING_SCORE = 0.62, 0.35
STANDS_OUT = 0.08
"""In tones."""
NOOK_NEIGHBOURS = 3


def by_their_rims(light: Light, view: TopDown, radii_mm: Sequence[float]) -> Floats:
    """Rows of x, y and radius, best first."""
    from_above = view.render(light.picture.bgr)
    rings = find_rings(from_above, [radius * view.px_per_mm for radius in radii_mm], LEAST_RING_SCORE)
    echoes, crescents = _beside_strong_rings(rings)
    stand_out = _stand_out(from_above, rings, to_tones(light.wood_bgr))
    rings = rings[(rings[:, 3] > FAINT_RING_SCORE) | crescents | (stand_out & ~echoes)]
    return np.column_stack([view.to_mm(rings[:, :2]), rings[:, 2] / view.px_per_mm])


def in_nooks(pucks: Sequence[Candidate], discs: Sequence[Candidate], radius_mm: float) -> Floats:
    """Where a puck would touch several others, and so have too little rim to be found by it."""
    nooks = []
    for one, other in permutations(pucks, 2):
        if (gap := one.gap_mm(other)) < 3.6 * radius_mm:
            across = (other.xy - one.xy)[::-1] * (1, -1) / gap * math.sqrt(4 * radius_mm**2 - gap**2 / 4)
            nooks.append((*((one.xy + other.xy) / 2 + across), radius_mm))
    circles = np.reshape(nooks, (-1, 3))
    gaps = np.linalg.norm(circles[:, None, :2] - np.reshape([disc.xy for disc in discs], (-1, 2)), axis=-1)
    gaps /= 2 * radius_mm
    return np.asarray(circles[(gaps > OVERLAP).all(1) & ((gaps < TOUCHING).sum(1) >= NOOK_NEIGHBOURS)])


def _beside_strong_rings(rings: Floats) -> tuple[Flags, Flags]:
    """Which rings only echo part of a far better one that they overlap, and which may be a puck under it."""
    strong = rings[rings[:, 3] > STRONG_RING_SCORE]
    gaps = np.linalg.norm(rings[:, None, :2] - strong[:, :2], axis=-1) / (rings[:, None, 2] + strong[:, 2])
    underneath = (gaps > 0.2) & (gaps < 0.7) & (rings[:, None, 2] == strong[:, 2])
    return (gaps < 0.7).any(1), underneath.any(1) & (rings[:, 3] > CRESCENT_RING_SCORE)


def _stand_out(from_above: Image, rings: Floats, wood: Floats) -> Flags:
    def tones_at(reach: float) -> Image:
        px = np.rint(rings[:, None, :2] + reach * rings[:, 2, None, None] * DIRECTIONS[::4]).astype(np.intp)
        x, y = np.clip(px, 0, np.subtract(from_above.shape[1::-1], 1)).T
        return to_tones(from_above[y, x])

    face = tones_at(0.6)
    unlike_wood = np.sort(tone_gap(face, wood), 0)[2] > STANDS_OUT
    shaded = np.maximum(tones_at(1.12), tones_at(1.25))[..., 1] < face[..., 1].min(0) - STANDS_OUT
    return np.asarray(unlike_wood | (shaded.sum(0) >= 3))
