"""Measures in the picture itself whether supposed pips are paint on a plain face, and not dust, print or noise."""

import numpy as np

from common.arrays import Floats, Image
from vision.pocket_afl.inputs import PATCH_PX, PATCH_SIDES
from vision.pocket_afl.layouts import forms_a_face

PLACES_SIDES = (np.indices((PATCH_PX, PATCH_PX))[::-1].transpose(1, 2, 0) - (PATCH_PX - 1) / 2) * PATCH_SIDES / PATCH_PX
"""The x and y of each pixel of a patch, from its middle."""
BODY_RADIUS_SIDES = 0.4
PIP_RADIUS_SIDES = 0.13
CLEAR_SIDES = 0.18
"""Beyond a large pip and its blur. On a crowded face, the parts farthest from any pip must do."""
FAINTEST_LEVELS = 12
"""Pips that differ less from their face could not be counted by eye."""
PIP_ROUGHNESSES = 3.0
"""Pips stand out from a face by several times its own unevenness; a pattern's spots do not."""
OUTLINE_SIDES, OUTLINE_SHARE, OUTLINE_ROUGHNESSES = (0.5, 0.9), 0.15, 2.0
"""Even a die that is the colour of the table has a side or a shadow: this much of a ring round it must differ."""
UNPAINTED_ODDS = 0.03
BOLD_LEVELS, BOLD_ROUGHNESSES = 30, 6.0
BOLD_PIP_ODDS = 2.0
"""For each pip after the first, if all are solid, alike and in a layout. Many things have one spot."""


def pips_and_body(pips_sides: Floats) -> tuple[Image, Image]:
    """Masks of a patch: the middles of the pips, and the rest of the top face."""
    from_pips = np.linalg.norm(PLACES_SIDES[:, :, None] - pips_sides, axis=3).min(axis=2, initial=1.0)
    face = np.linalg.norm(PLACES_SIDES, axis=2) < BODY_RADIUS_SIDES
    return from_pips < PIP_RADIUS_SIDES / 2, face & (from_pips >= min(CLEAR_SIDES, np.quantile(from_pips[face], 0.7)))


def paint_odds(patch: Image, pips_sides: Floats) -> float:
    """The factor by which the picture raises or lowers the odds that these are a die's pips."""
    inked, body = pips_and_body(pips_sides)
    unlike = np.sqrt(np.square(patch - np.median(patch[body], axis=0)).mean(axis=2))
    roughness, radius = np.median(unlike[body]) + 1, np.linalg.norm(PLACES_SIDES, axis=2)
    outline = np.quantile(unlike[(radius > OUTLINE_SIDES[0]) & (radius < OUTLINE_SIDES[1])], 1 - OUTLINE_SHARE)
    if outline < OUTLINE_ROUGHNESSES * roughness:
        return UNPAINTED_ODDS
    if not inked.any():
        return 1.0
    if unlike[inked].mean() < max(FAINTEST_LEVELS, PIP_ROUGHNESSES * roughness):
        return UNPAINTED_ODDS
    palest, strongest = np.quantile(unlike[inked], [0.15, 0.85])
    bold = palest >= max(BOLD_LEVELS, BOLD_ROUGHNESSES * roughness, strongest / 2)
    return BOLD_PIP_ODDS ** (len(pips_sides) - 1) if bold and forms_a_face(pips_sides) else 1.0
