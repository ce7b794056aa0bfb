"""Finding discs in motion. A smear is the board's colour mixed with the disc's, in proportion to the time it stayed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from common.arrays import Floats, Image
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.shots.cushions import point
from vision.scene.foreground import CHANNEL_WEIGHTS, Foreground
from vision.scene.lighting import SAMPLE
from vision.scene.masks import over
from vision.scene.top_view import INSIDE, PIXEL_MM, patch, to_mm

TINT_LEVELS = 4.0
TINT_SHARE = 0.3
"""A pixel may miss its mixture by so many levels, and this share of its difference from the board."""
BOLDEST = 2.5
"""A disc whose colour was learnt in glare or shade can stand out so many times more elsewhere."""
ONES = np.ones(3, np.float32)
FAINTEST = 0.15
"""The least by which a disc stands out from its surroundings: a smear three times its length still does."""
LEAST_MASS = 0.4
"""The share of a whole disc that a smear must add up to."""
CLEAR_OF_HAND = 0.4
"""On a hand or a head it must stand out by this much, as the edge of a wider patch of its colour does not."""
BY_HAND_MM = 80.0
"""Skin can pass for a striker, so among hands it is sought only this near to where it is expected."""
FAR_MM = 400.0
"""A patch this far from where the striker is expected loses a whole disc's worth of credit."""
CAMOUFLAGE = 2.5
"""A puck within so many thresholds of the average wood matches the lightest of it."""
SHOWING_SHARE = 0.8
MOST_PUCKS = 9
MOST_STRIKERS = 4
WINDOW_MM = 8.0
"""The centre is taken over a circle this much wider than the disc."""


@dataclass(frozen=True)
class DiscColour:
    """A kind of disc as it appears on this table."""

    colour: Floats
    radius: float


@dataclass(frozen=True)
class SmearDetection:
    t: float
    kind: Kind
    at: complex


def looks_of(discs: Sequence[Disc], view: Image) -> dict[Kind, DiscColour]:
    looks = {}
    for kind in {disc.kind for disc in discs}:
        alike = [disc for disc in discs if disc.kind == kind]
        faces = [view[patch(view.shape, (disc.x, disc.y), disc.radius - PIXEL_MM)].mean(0) for disc in alike]
        looks[kind] = DiscColour(np.median(faces, 0), alike[0].radius)
    return looks


@dataclass(frozen=True)
class _Pixels:
    """Some of a view's pixels, with their places and with their colours now and on the bare board."""

    index: Image
    places: Image
    seen: Image
    board: Image

    @classmethod
    def of(cls, foreground: Foreground, mask: Image) -> "_Pixels":
        index = np.flatnonzero(mask > 0)
        rows, columns = np.divmod(index, mask.shape[1])
        seen, board = (image.reshape(-1, 3).take(index, 0) for image in foreground.softened)
        return cls(index, to_mm(columns) + 1j * to_mm(rows), seen.astype(np.float32), board.astype(np.float32))

    def __getitem__(self, mask: Image) -> "_Pixels":
        rows = np.flatnonzero(mask)
        return _Pixels(self.index[rows], self.places[rows], self.seen.take(rows, 0), self.board.take(rows, 0))

    def away_from(self, sightings: Sequence[SmearDetection], reach: float) -> "_Pixels":
        return self[(np.abs(self.places[:, None] - [sighting.at for sighting in sightings]) > reach).all(1)]


def sight(
    foreground: Foreground, looks: Mapping[Kind, DiscColour], striker_near: complex | None, within: Image
) -> list[SmearDetection]:
    """The discs in a mask that are not where they last rested. Pucks are not sought on hands, which have any colour."""
    mask, sightings = within & foreground.new & ~over(foreground.cover, 0), []
    if striker_near is not None:
        near = patch(mask.shape, point(striker_near), BY_HAND_MM)
        # All of a hand or head counts, still or not, or a part of one might pass for a disc.
        mask[near] = np.where(foreground.cover[near] > 0, 255, within[near]) & foreground.new[near]
    pixels = _Pixels.of(foreground, within & foreground.new if striker_near is None else mask)
    if look := looks.get("striker"):
        at = _striker(pixels, foreground, look, striker_near)
        if at is None and striker_near is not None:
            faint = _Pixels.of(foreground, foreground.faintly_new & ~foreground.halo & (within | ~foreground.new))
            at = _striker(faint, foreground, look, striker_near)
        if at is not None:
            sightings.append(SmearDetection(foreground.t, "striker", at))
            pixels = pixels.away_from(sightings, look.radius + PIXEL_MM)
    pixels = pixels[foreground.cover.ravel()[pixels.index] == 0]
    pucks: dict[Kind, DiscColour] = {kind: look for kind, look in looks.items() if kind != "striker"}
    if pucks and pixels.index.size:
        sightings += _pucks(pixels, foreground, pucks)
        sightings += _camouflaged(pixels, foreground, pucks, sightings)
    return sightings


def _pucks(pixels: _Pixels, foreground: Foreground, looks: Mapping[Kind, DiscColour]) -> list[SmearDetection]:
    amounts, misfits = zip(*(_mixture(pixels, look) for look in looks.values()), strict=True)
    likeliest = np.argmin(misfits, 0)
    return [
        SmearDetection(foreground.t, kind, at)
        for number, (kind, look) in enumerate(looks.items())
        for at, _ in _blobs(pixels, amounts[number] * (likeliest == number), foreground, look.radius, MOST_PUCKS)
    ]


def _camouflaged(
    pixels: _Pixels, foreground: Foreground, looks: Mapping[Kind, DiscColour], found: list[SmearDetection]
) -> list[SmearDetection]:
    """A puck that matches the wood shows only by its side and its shadow, as a patch that nothing else explains."""
    wood = np.array(cv2.mean(foreground.plate[INSIDE][SAMPLE])[:3])
    contrast, kind = min((np.abs(look.colour - wood) @ CHANNEL_WEIGHTS, kind) for kind, look in looks.items())
    if contrast > CAMOUFLAGE * foreground.threshold:
        return []
    radius = looks[kind].radius
    pixels = pixels[foreground.unseen.ravel()[pixels.index] == 0].away_from(found, radius + 2 * WINDOW_MM)
    blobs = _blobs(pixels, np.ones(pixels.index.size), foreground, SHOWING_SHARE * radius, MOST_PUCKS)
    return [SmearDetection(foreground.t, kind, at) for at, _ in blobs]


def _striker(pixels: _Pixels, foreground: Foreground, look: DiscColour, near: complex | None) -> complex | None:
    """An ivory striker looks like a white puck but for its size, and a red one like a patch of skin."""
    blobs = _blobs(pixels, _mixture(pixels, look)[0], foreground, look.radius, MOST_STRIKERS)
    scores = [min(mass, 1) - (0 if near is None else abs(at - near) / FAR_MM) for at, mass in blobs]
    return blobs[int(np.argmax(scores))][0] if blobs else None


def _mixture(pixels: _Pixels, look: DiscColour) -> tuple[Image, Image]:
    """How much of the colour each pixel holds, and how badly any such mixture fits it."""
    weights = CHANNEL_WEIGHTS.astype(np.float32)
    change, full = (pixels.seen - pixels.board) * weights, (look.colour.astype(np.float32) - pixels.board) * weights
    amount = np.clip(_dot(change, full) / (_dot(full, full) + TINT_LEVELS**2), 0, BOLDEST)
    miss = change - amount[:, None] * full
    misfit = _dot(miss, miss) / (TINT_LEVELS + TINT_SHARE * np.sqrt(_dot(change, change))) ** 2
    return np.minimum(amount, 1) * np.exp(-(misfit**2) / 2), misfit


def _dot(one: Image, other: Image) -> Image:
    return np.asarray((one * other) @ ONES)


def _blobs(
    pixels: _Pixels, amounts: Image, foreground: Foreground, radius: float, most: int
) -> list[tuple[complex, float]]:
    """The patches that are about a disc's size, strongest first: each one's centre, and how much of a disc it holds."""
    masses = amounts * (PIXEL_MM**2 / (math.pi * radius**2))
    if masses.sum() < LEAST_MASS:
        return []
    rows, columns = np.divmod(pixels.index, foreground.new.shape[1])
    rows, columns, places = rows - rows[0], columns - columns.min(), pixels.places
    picture = np.zeros((rows[-1] + 1, columns.max() + 1), np.uint8)
    picture[rows, columns] = amounts * 255
    width = 2 * round(0.8 * radius / PIXEL_MM) + 1
    inner, outer = (cv2.blur(picture, (side, side), borderType=cv2.BORDER_CONSTANT) for side in (width, 2 * width + 1))
    standing_out = cv2.subtract(inner, outer)[rows, columns]
    blobs: list[tuple[complex, float]] = []
    while len(blobs) < most and standing_out[peak := standing_out.argmax()] >= FAINTEST * 255:
        centre, mass = _centre(places, masses, places[peak], radius + WINDOW_MM)
        distinct = standing_out[peak] >= CLEAR_OF_HAND * 255 or not foreground.cover.ravel()[pixels.index[peak]]
        standing_out[np.abs(places - places[peak]) < 1.5 * radius] = 0
        masses[np.abs(places - centre) < radius] = 0
        if distinct and mass >= LEAST_MASS:
            blobs.append((centre, mass))
    return blobs


def _centre(places: Image, masses: Image, near: complex, reach: float) -> tuple[complex, float]:
    mass = 0.0
    for _ in range(2):
        weights = masses * (np.abs(places - near) < reach)
        if (mass := float(weights.sum())) > 0:
            near = complex(weights @ places / mass)
    return near, mass
