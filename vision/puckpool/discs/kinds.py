"""Sorting pucks into black, white and coloured by how they compare, with no fixed colours."""

from collections.abc import Mapping

import numpy as np

from common.arrays import Floats
from vision.puckpool.discs.disc import Kind
from vision.puckpool.discs.light import tint
from vision.puckpool.discs.spokes import tone_gap

Palette = Mapping[Kind, Floats]
"""The tones in even light of each kind that has been seen."""

WARM = np.array((0.6, -0.8))
"""The tint from grey towards timber. Black, white and bare wood lie near this line under any lamp."""
WARMTH = (-0.3, 0.75)
"""How far along it: from black in daylight to varnish under a bulb."""
DYED_TINT = 0.17
"""A puck this far from that line is dyed."""
ORANGE_WARMTH, PLAIN_WOOD_WARMTH = 0.35, 0.2
"""Orange lies on that line too, but this much farther along than the board, plain wood, or any other puck."""
SAME_TINT = 0.13
PUCKS_TO_COMPARE = 5
SAME_COLOUR = 0.12
"""The tones within which two faces are of one kind."""
PALLOR = np.full(3, 1 / 3) + 0.8 * np.array((-1, 0, 1))
"""Lightness plus warmth. A brown "white" puck may be as dark as a black one in glare, but is far warmer."""
SIDES_APART = 0.35
"""In pallor, the least by which the two sides differ."""
BLACK_BELOW_WOOD = 0.55
"""In pallor, by how much a puck is below the board if it is black. Stained "white" pucks come to 0.45."""
WOOD_WARMTH = (-0.1, 0.45)
"""What warmth can add to the pallor of bare wood. Any more or less is paint, and says nothing of the lamp."""
MOST_A_SIDE = 9


def sort_pucks(colours: Floats, wood: Floats, palette: Palette) -> list[Kind]:
    """The kind of each puck, given its tones in even light. At most one is coloured."""
    odd = _coloured(colours, wood, palette)
    pallors = colours @ PALLOR
    plain = np.delete(pallors, [] if odd is None else [odd])
    wood_pallor = wood.mean() + np.clip(wood @ PALLOR - wood.mean(), *WOOD_WARMTH)
    boundary = _between_sides(plain, float(wood_pallor) - BLACK_BELOW_WOOD, palette)
    return ["coloured" if i == odd else "black" if each < boundary else "white" for i, each in enumerate(pallors)]


def dye(colours: Floats) -> Floats:
    """How far each tint is from anything that black, white or bare wood can look like."""
    tints = tint(colours)
    return np.asarray(np.linalg.norm(tints - np.clip(tints @ WARM, *WARMTH)[..., None] * WARM, axis=-1))


def _coloured(colours: Floats, wood: Floats, palette: Palette) -> int | None:
    """The puck that is dyed as no side is. One other may resemble it, as a stain or a mistake can."""
    if not len(colours):
        return None
    sides = [tones for kind, tones in palette.items() if kind in ("black", "white")]
    tints = tint(np.vstack([colours, *sides]))
    gaps = np.linalg.norm(tints[: len(colours), None] - tints, axis=-1)
    np.fill_diagonal(gaps, np.inf)
    alone = np.sort(gaps, 1)[:, :2].mean(1) / SAME_TINT
    oddness = dye(colours) / DYED_TINT
    if len(tints) >= PUCKS_TO_COMPARE:
        # Against the other pucks a pale dye shows too, whatever cast the camera gives them all.
        off_line = tints @ (WARM[1], -WARM[0])
        off_line = np.abs(off_line - np.median(off_line))
        oddness = np.maximum(oddness, off_line[: len(colours)] / max(SAME_TINT, 4 * float(np.median(off_line))))
    *_, next_warmest, _ = np.sort(np.append(tints @ WARM, max(tint(wood) @ WARM, PLAIN_WOOD_WARMTH)))
    oddness = np.maximum(oddness, (tint(colours) @ WARM - max(next_warmest, tint(wood) @ WARM)) / ORANGE_WARMTH)
    oddness[alone < 1] = 0
    if "coloured" in palette:
        oddness += tone_gap(colours, palette["coloured"]) < SAME_COLOUR
    return int(np.argmax(oddness)) if oddness.max() > 1 else None


def _between_sides(pallors: Floats, usual: float, palette: Palette) -> float:
    """The pallor that parts black from white: the best split if both are there, or else the usual one."""
    ordered = np.sort(np.append(pallors, [palette[kind] @ PALLOR for kind in ("black", "white") if kind in palette]))
    splits = [(ordered[:i], ordered[i:]) for i in range(1, len(ordered))]
    # The darker side has to be dark, or pale and stained pucks of one side would be parted.
    # And if both are dark they must differ the more, for glare greys some black pucks.
    splits = [
        (dark, pale)
        for dark, pale in splits
        if pale.mean() - dark.mean() > SIDES_APART + max(usual - pale.mean(), 0)
        and dark.mean() < usual + SIDES_APART / 4
    ]
    if not splits:
        return usual

    def merit(split: tuple[Floats, Floats]) -> float:
        dark, pale = split
        scatter = np.sqrt((dark.var() * len(dark) + pale.var() * len(pale)) / len(ordered))
        blacks = int((pallors <= dark[-1]).sum())
        too_many = max(blacks - MOST_A_SIDE, len(pallors) - blacks - MOST_A_SIDE, 0)
        return float(pale[0] - dark[-1] - 3 * scatter - 0.1 * too_many)

    dark, pale = max(splits, key=merit)
    return float(dark[-1] + pale[0]) / 2
