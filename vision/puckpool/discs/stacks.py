"""Piggy-backs: finding the disc that shows as a crescent from under another."""

from collections.abc import Sequence

import numpy as np

from common.arrays import Flags, Floats
from vision.puckpool.discs.candidates import EDGE, LOOK_REACHES, Candidate, tone_gap
from vision.puckpool.discs.kinds import DYED_TINT, SAME_COLOUR, dye
from vision.puckpool.discs.light import UNLIKE_WOOD, Light, relit
from vision.puckpool.discs.neighbours import CLEAR_SHADOW, usual_shadow
from vision.puckpool.discs.spokes import read_spokes, to_tones

LEAST_SHOWING = 0.22
"""The share of the lower disc's face, at its edge, that must be in view."""
CLEAR_CRESCENT = 0.62
"""How clear its rim must be there."""
SHARP_CRESCENT = 0.85
EVEN_CRESCENT = 0.08


def crescent_colour(lower: Candidate, discs: Sequence[Candidate], light: Light, known: Floats) -> Floats | None:
    """The tones in even light of a candidate that others overlap, or None if it is no disc but a shadow or a wall."""
    showing = lower.spokes_clear_of(discs, LOOK_REACHES[EDGE], 2.5)
    if showing.mean() < LEAST_SHOWING or lower.seen[showing].mean() < CLEAR_CRESCENT:
        return None
    tones = lower.tones[showing, EDGE]
    middle = np.median(tones, 0)
    colour = relit(middle, light.gain_at(lower.circle, discs))
    if np.median(tone_gap(tones, middle)) > EVEN_CRESCENT:
        return None
    familiar = bool((tone_gap(known, colour) < SAME_COLOUR).any())
    if tone_gap(colour, light.wood) < UNLIKE_WOOD:
        # Only its rim tells it from the bare board inside a printed arc or a shadow's edge.
        like_a_puck = tone_gap(known, colour).min() < tone_gap(colour, light.wood) / 2
        if not like_a_puck or lower.seen[showing].mean() < SHARP_CRESCENT:
            return None
    if not (familiar or dye(colour) > DYED_TINT or colour.mean() > light.wood.mean()):
        return None
    shady = colour.mean() < light.wood.mean() and dye(colour) < DYED_TINT + dye(light.wood)
    if shady and _lies_in_the_lee(lower, discs):
        return None
    return None if _every_disc_has_one(lower, showing, middle, discs, light) else colour


def _lies_in_the_lee(lower: Candidate, discs: Sequence[Candidate]) -> bool:
    """Whether it is where the upper disc's shadow falls, which on dark print is as black as a puck."""
    away, shadow = lower.xy - min(discs, key=lower.gap_mm).xy, usual_shadow(lower, discs)
    depth = np.linalg.norm(shadow)
    return bool(depth > CLEAR_SHADOW and away @ shadow > 0.8 * depth * np.linalg.norm(away))


def _every_disc_has_one(
    lower: Candidate, showing: Flags, tones: Floats, discs: Sequence[Candidate], light: Light
) -> bool:
    """Whether the same crescent lies beside the neighbours too, as a shadow does."""
    upper, *others = sorted(discs, key=lower.gap_mm)[:6]
    if not others:
        return False
    circles = np.array([(*(other.xy + lower.xy - upper.xy), other.radius) for other in others])
    theirs = read_spokes(light.picture, circles, lower.level.rim_mm, LOOK_REACHES[[EDGE]])[:, showing, 0]
    alike = min(1.5 * SAME_COLOUR, float(tone_gap(tones, to_tones(light.wood_bgr))) / 2)
    return bool(np.mean(tone_gap(np.median(theirs, 1), tones) < alike) >= 0.3)
