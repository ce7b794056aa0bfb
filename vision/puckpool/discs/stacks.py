"""Piggy-backs: finding the disc that shows as a crescent from under another."""

from collections.abc import Sequence

import numpy as np

from calibration.arrays import Floats
from vision.puckpool.discs.candidates import EDGE, LOOK_REACHES, Candidate, tone_gap
from vision.puckpool.discs.kinds import DYED_TINT, SAME_COLOUR, Palette, dye
from vision.puckpool.discs.light import UNLIKE_WOOD, Light, relit
from vision.puckpool.discs.spokes import read_spokes

LEAST_SHOWING = 0.22
"""The share of the lower disc's face, at its edge, that must be in view."""
CLEAR_CRESCENT = 0.62
"""How clear its rim must be there."""
EVEN_CRESCENT = 0.08


def crescent_colour(lower: Candidate, discs: Sequence[Candidate], light: Light, palette: Palette) -> Floats | None:
    """The tones in even light of a candidate that others overlap, or None if it is no disc but a shadow or a wall."""
    showing = lower.spokes_clear_of(discs, LOOK_REACHES[EDGE], 2.5)
    if showing.mean() < LEAST_SHOWING or lower.seen[showing].mean() < CLEAR_CRESCENT:
        return None
    tones = lower.tones[showing, EDGE]
    middle = np.median(tones, 0)
    colour = relit(middle, light.gain_at(lower.circle, discs))
    if np.median(tone_gap(tones, middle)) > EVEN_CRESCENT or tone_gap(colour, light.wood) < UNLIKE_WOOD:
        return None
    known = any(tone_gap(colour, tones) < SAME_COLOUR for tones in palette.values())
    if not (known or dye(colour) > DYED_TINT or colour.mean() > light.wood.mean()):
        return None
    return None if _every_disc_has_one(lower, showing, middle, discs, light) else colour


def _every_disc_has_one(
    lower: Candidate, showing: Floats, tones: Floats, discs: Sequence[Candidate], light: Light
) -> bool:
    """Whether the same crescent lies beside the neighbours too, as a shadow does."""
    upper, *others = sorted(discs, key=lower.gap_mm)[:6]
    if not others:
        return False
    circles = np.array([(*(other.xy + lower.xy - upper.xy), other.radius) for other in others])
    theirs = read_spokes(light.picture, circles, lower.level.rim_mm, LOOK_REACHES[[EDGE]])[:, showing, 0]
    return bool(np.mean(tone_gap(np.median(theirs, 1), tones) < 1.5 * SAME_COLOUR) >= 0.3)
