"""Finding discs in motion. A smear is the board's colour mixed with the disc's, in proportion to the time it stayed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Floats, Image
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.scene import CHANNEL_WEIGHTS, Glance
from vision.puckpool.shots.cushions import point
from vision.puckpool.sketch import PIXEL_MM, patch, share, to_mm

TINT_LEVELS = 4.0
TINT_SHARE = 0.3
"""A pixel may miss its mixture by so many levels, and this share of its difference from the board."""
BLUR = (3, 3)
"""Averages a striker's printed rings into one colour."""
FAINTEST = 0.2
"""The least by which a disc stands out from its surroundings: a smear three times its length still does."""
LEAST_MASS = 0.4
"""The share of a whole disc that a smear must add up to."""
MASS_BY_HAND = 0.6
FAR_MM = 400.0
"""A patch this far from where the striker is expected loses a whole disc's worth of credit."""
MOST_PUCKS = 9
MOST_STRIKERS = 4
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


def sight(glance: Glance, plate: Image, looks: Mapping[Kind, Look], striker_near: complex | None) -> list[Sighting]:
    """The discs that are not where they last rested. Pucks are not sought near hands, which can have any colour."""
    pixels = np.flatnonzero(glance.new)
    if not pixels.size or not looks:
        return []
    seen, board = (cv2.blur(image, BLUR).reshape(-1, 3)[pixels].astype(np.float32) for image in (glance.sketch, plate))
    places = to_mm(np.stack(np.divmod(pixels, plate.shape[1])[::-1], -1)) @ (1, 1j)
    free = glance.cover.ravel()[pixels] == 0
    sightings = []
    if look := looks.get("striker"):
        blobs = _blobs(pixels, places, _mixture(seen, board, look.colour)[0], plate.shape, look.radius, MOST_STRIKERS)
        if at := _likeliest_striker(blobs, glance, striker_near):
            sightings.append(Sighting(glance.t, "striker", at))
            free &= np.abs(places - at) > look.radius + PIXEL_MM
    kinds = [kind for kind in looks if kind != "striker"]
    if kinds and free.any():
        pixels, places = pixels[free], places[free]
        amounts, misfits = zip(*(_mixture(seen[free], board[free], looks[kind].colour) for kind in kinds), strict=True)
        likeliest = np.argmin(misfits, 0)
        for number, kind in enumerate(kinds):
            own = likeliest == number
            blobs = _blobs(pixels[own], places[own], amounts[number][own], plate.shape, looks[kind].radius, MOST_PUCKS)
            sightings += [Sighting(glance.t, kind, at) for at, _ in blobs]
    return sightings


def _likeliest_striker(blobs: list[tuple[complex, float]], glance: Glance, near: complex | None) -> complex | None:
    """An ivory striker looks like a white puck but for its size, and a red one like a patch of skin."""
    blobs = [(at, mass) for at, mass in blobs if mass >= MASS_BY_HAND or not share(glance.cover, point(at), PIXEL_MM)]
    scores = [min(mass, 1) - (0 if near is None else abs(at - near) / FAR_MM) for at, mass in blobs]
    return blobs[int(np.argmax(scores))][0] if blobs else None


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


def _blobs(
    pixels: Image, places: Image, amounts: Image, shape: tuple[int, ...], radius: float, most: int
) -> list[tuple[complex, float]]:
    """The patches that are about a disc's size, strongest first: each one's centre, and how much of a disc it holds."""
    masses = amounts * (PIXEL_MM**2 / (math.pi * radius**2))
    if masses.sum() < LEAST_MASS:
        return []
    picture = np.zeros(shape[:2], np.uint8)
    picture.ravel()[pixels] = amounts * 255
    width = 2 * round(0.8 * radius / PIXEL_MM) + 1
    inner, outer = (cv2.blur(picture, (side, side)) for side in (width, 2 * width + 1))
    standing_out = cv2.subtract(inner, outer).ravel()[pixels]
    blobs: list[tuple[complex, float]] = []
    while len(blobs) < most and standing_out[peak := standing_out.argmax()] >= FAINTEST * 255:
        centre, mass = _centre(places, masses, places[peak], radius + WINDOW_MM)
        standing_out[np.abs(places - places[peak]) < 1.5 * radius] = 0
        masses[np.abs(places - centre) < radius] = 0
        if mass >= LEAST_MASS:
            blobs.append((centre, mass))
    return blobs


def _centre(places: Image, masses: Image, near: complex, reach: float) -> tuple[complex, float]:
    mass = 0.0
    for _ in range(2):
        weights = masses * (np.abs(places - near) < reach)
        if (mass := float(weights.sum())) > 0:
            near = complex(weights @ places / mass)
    return near, mass
