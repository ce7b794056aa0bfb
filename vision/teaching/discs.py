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
SAME_HAIR_MM = 1.5
"""If the two hairs differ by more, lettering under the window has been taken for one, or has hidden it."""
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

    def ink(shift: complex, headings: Floats, along: Floats) -> Floats:
        """How much each point of each arm stands out from both of its sides."""
        across = np.array([0, 1j, -1j])[:, None, None, None] * BESIDE_ARM_MM
        on, left, right = _around(surface, within, shift + headings[..., None] * (along + across))
        return np.asarray(np.sqrt(np.maximum(((on - left) * (on - right)).sum(-1), 0)))

    scores = np.array([ink(shift, turns, radii[2:12:3]).mean(-1).min(-1) for shift in shifts])
    shift, turn = np.unravel_index(scores.argmax(), scores.shape)
    if scores.max() < CLEAR_ARM:
        return None
    arms = ink(shifts[shift], turns[turn : turn + 1], radii)[0]
    tips = radii[np.cumsum(arms - np.median(arms[:, :15]) / 2, 1).argmax(1)]
    hairs = tips[:2] + tips[2:]
    return (float(hairs.mean()), math.degrees(np.angle(turns[turn, 0]))) if np.ptp(hairs) < SAME_HAIR_MM else None


def _around(surface: Surface, middle: Circle, offsets: Floats) -> Floats:
    """The colours at complex offsets from a circle's centre."""
    rows = offsets.reshape(-1, offsets.shape[-1])
    return surface.colours(np.stack([rows.real, rows.imag], -1) + middle.centre).reshape(*offsets.shape, 3)
