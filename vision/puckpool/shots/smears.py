"""Finding discs in motion. A smear is the board's colour mixed with the disc's, in proportion to the time it stayed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Image
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.scene import CHANNEL_WEIGHTS, Glance
from vision.puckpool.sketch import PIXEL_MM, patch, to_mm

TINT_LEVELS = 4.0
TINT_SHARE = 0.3
"""A pixel may miss its mixture by so many levels, and this share of its difference from the board."""
BLUR = (3, 3)
"""Averages a striker's printed rings into one colour."""
FAINTEST = 0.2
"""The least by which a disc stands out from its surroundings: a smear three times its length still does."""
LEAST_MASS = 0.4
"""The share of a whole disc that a smear must add up to."""
MOST_PUCKS = 9
WINDOW_MM = 8.0
"""The centre is taken over a circle this much wider than the disc."""


@dataclass(frozen=True)
class Look:
    """A kind of disc as it appears on this table."""

    colour: Floats
    radius: float


@dataclass(frozen=True)
class Sighting:
    t: float
    kind: Kind
    at: complex


def looks_of(discs: Sequence[Disc], sketch: Image) -> dict[Kind, Look]:
    looks = {}
    for kind in {disc.kind for disc in discs}:
        alike = [disc for disc in discs if disc.kind == kind]
        faces = [sketch[patch(sketch.shape, (disc.x, disc.y), disc.radius - PIXEL_MM)].mean(0) for disc in alike]
        looks[kind] = Look(np.median(faces, 0), alike[0].radius)
    return looks


def sight(glance: Glance, plate: Image, looks: Mapping[Kind, Look]) -> list[Sighting]:
    """The discs that are not where they last rested. Pucks are not sought near hands, which can have any colour."""
    pixels = np.flatnonzero(glance.new)
    if not pixels.size or not looks:
        return []
    seen, board = (cv2.blur(image, BLUR).reshape(-1, 3)[pixels].astype(np.float32) for image in (glance.sketch, plate))
    mixtures = {kind: _mixture(seen, board, look.colour) for kind, look in looks.items()}
    sightings: list[Sighting] = []
    open_board = glance.cover == 0
    if (striker := mixtures.pop("striker", None)) is not None:
        for at in _peaks(_spread(pixels, striker[0], open_board.shape), looks["striker"].radius, 1):
            sightings.append(Sighting(glance.t, "striker", at))
            open_board[patch(open_board.shape, (at.real, at.imag), looks["striker"].radius + PIXEL_MM)] = False
    if mixtures:
        likeliest = np.argmin([misfit for _, misfit in mixtures.values()], 0)
        for number, (kind, (amount, _)) in enumerate(mixtures.items()):
            own = (likeliest == number) & open_board.ravel()[pixels]
            if amount[own].sum() * PIXEL_MM**2 >= LEAST_MASS * math.pi * looks[kind].radius ** 2:
                peaks = _peaks(_spread(pixels[own], amount[own], open_board.shape), looks[kind].radius, MOST_PUCKS)
                sightings += [Sighting(glance.t, kind, at) for at in peaks]
    return sightings


def _mixture(seen: Image, board: Image, colour: Floats) -> tuple[Image, Image]:
    """How much of the colour each pixel holds, and how badly any such mixture fits it."""
    weights = CHANNEL_WEIGHTS.astype(np.float32)
    change, full = (seen - board) * weights, (colour.astype(np.float32) - board) * weights
    amount = np.clip(_dot(change, full) / (_dot(full, full) + TINT_LEVELS**2), 0, 1.3)
    miss = change - amount[:, None] * full
    misfit = _dot(miss, miss) / (TINT_LEVELS + TINT_SHARE * np.sqrt(_dot(change, change))) ** 2
    return np.minimum(amount, 1) * np.exp(-(misfit**2) / 2), misfit


def _dot(one: Image, other: Image) -> Image:
    return np.asarray(np.einsum("ij,ij->i", one, other))


def _spread(pixels: Image, values: Image, shape: tuple[int, ...]) -> Image:
    picture = np.zeros(shape, np.float32)
    picture.ravel()[pixels] = values
    return picture


def _peaks(amounts: Image, radius: float, most: int) -> list[complex]:
    """The centres of the patches that are about a disc's size, strongest first."""
    width = 2 * round(0.8 * radius / PIXEL_MM) + 1
    standing_out = cv2.blur(amounts, (width, width)) - cv2.blur(amounts, (2 * width + 1,) * 2)
    centres: list[complex] = []
    for _ in range(most):
        _, height, _, peak = cv2.minMaxLoc(standing_out)
        if height < FAINTEST:
            break
        centre, mass = _centre(amounts, to_mm(peak), radius + WINDOW_MM)
        standing_out[patch(amounts.shape, to_mm(peak), 1.5 * radius)] = 0
        amounts[patch(amounts.shape, centre, radius)] = 0
        if mass * PIXEL_MM**2 >= LEAST_MASS * math.pi * radius**2:
            centres.append(complex(*centre))
    return centres


def _centre(amounts: Image, near: Floats, reach: float) -> tuple[Floats, float]:
    mass = 0.0
    for _ in range(2):
        rows, columns = patch(amounts.shape, near, reach)
        weights = amounts[rows, columns]
        if (mass := float(weights.sum())) > 0:
            near = to_mm((weights @ columns / mass, weights @ rows / mass))
    return near, mass
