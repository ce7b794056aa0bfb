"""Measuring a puck's window and crosshair, from a close view."""

import math

import numpy as np

from common.arrays import Floats
from common.shapes import Circle
from vision.teaching.outlines import circle_near
from vision.teaching.profiles import changes
from vision.teaching.regions import circle
from vision.teaching.surface import Surface

TURNS = np.exp(1j * np.radians(np.arange(0, 360, 2)))
SPOKE_PITCH_MM = 0.1
WINDOW_SHARES = (0.25, 0.75)
CLEAR_WINDOW = 4.0
"""In levels a millimetre."""
BESIDE_ARM_MM = 1.8
SAME_ARM_MM = 1.2
SHORTEST_ARM = 0.4
"""Of the window's radius."""
TIP_SHARE = 0.4
"""Of an arm's contrast, where it ends."""
CLEAR_ARM = 6.0
"""In levels."""


def find_window(surface: Surface, rim: Circle) -> Circle | None:
    """The clearest circle well within the rim: a window's edge, or that of a paper insert."""
    radii = np.arange(WINDOW_SHARES[0] * rim.radius, WINDOW_SHARES[1] * rim.radius, SPOKE_PITCH_MM)
    spokes = _around(surface, rim, TURNS[:, None] * radii)
    steepness = np.linalg.norm(np.median(changes(spokes, radii, 0.6), 0), axis=-1)
    if steepness.max() < CLEAR_WINDOW:
        return None
    return circle_near(surface, circle(rim.centre, radii[steepness.argmax()]), 1.5)


def find_crosshair(surface: Surface, within: Circle) -> tuple[float, float] | None:
    """Its length from tip to tip, and its angle. It may lie a little off the middle, seen through a window."""
    radii = np.arange(1.5, within.radius - 0.5, 2 * SPOKE_PITCH_MM)
    shifts = (np.mgrid[-2:2:9j, -2:2:9j].T @ (1, 1j)).ravel()
    turns = TURNS[: len(TURNS) // 4 : 2, None] * 1j ** np.arange(4)
    if len(radii) < 10:
        return None

    def contrasts(shift: complex, headings: Floats, along: Floats) -> Floats:
        """How each point of each arm differs from its left side, and from its right."""
        across = np.array([0, 1j, -1j])[:, None, None, None] * BESIDE_ARM_MM
        on, *sides = _around(surface, within, shift + headings[..., None] * (along + across))
        return np.asarray(on - sides)

    def ink(shift: complex) -> Floats:
        return np.asarray(np.sqrt(np.maximum(contrasts(shift, turns, radii[2:12:3]).prod(0).sum(-1), 0)))

    scores = np.array([ink(shift).mean(-1).min(-1) for shift in shifts])
    shift, turn = np.unravel_index(scores.argmax(), scores.shape)
    if scores.max() < CLEAR_ARM:
        return None
    arms = contrasts(shifts[shift], turns[turn : turn + 1], radii)[:, 0]
    colour = np.median(arms[:, :, :15], (1, 2)).mean(0)
    inked = (arms @ colour / (colour @ colour)).min(0).clip(-0.2, 1)
    tips = radii[np.cumsum(inked - TIP_SHARE * np.median(inked[:, :15]), 1).argmax(1)]
    # One arm may be lost against lettering under the window.
    _, low, high, _ = np.sort(tips)
    if high - low > SAME_ARM_MM or low < SHORTEST_ARM * within.radius:
        return None
    return float(low + high + 2 * SPOKE_PITCH_MM), math.degrees(np.angle(turns[turn, 0]))


def _around(surface: Surface, middle: Circle, offsets: Floats) -> Floats:
    """The colours at complex offsets from a circle's centre."""
    rows = offsets.reshape(-1, offsets.shape[-1])
    return surface.colours(np.stack([rows.real, rows.imag], -1) + middle.centre).reshape(*offsets.shape, 3)
