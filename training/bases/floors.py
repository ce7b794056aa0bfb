"""Made-up patches of field: turf, lines, numbers, logos, end zones, walls and wear."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.bases.figures import hsv, random_green, random_paint

FONT = cv2.FontFace("sans")
CAMOUFLAGE_SHARE = 0.7
"""Of green bases, those that stand on turf of nearly their own colour."""


def random_floor(rng: Generator, side_px: int, px_per_mm: float, paints: list[Floats]) -> Image:
    """Linear albedo. It often borrows from `paints`: the colours of the figures to stand on it, a base's first."""

    def paint() -> Floats:
        return paints[rng.integers(len(paints))] * rng.uniform(0.6, 1.1) if rng.random() < 0.3 else random_paint(rng)

    turf = random_green(rng, 0.33, 0.75) if rng.random() < 0.9 else random_paint(rng)
    if paints[0].argmax() == 1 and rng.random() < CAMOUFLAGE_SHARE:
        turf = paints[0] * rng.uniform(1, 2.2) * np.exp(rng.normal(0, 0.12, 3))
    white = hsv(rng.random(), rng.uniform(0, 0.08), rng.uniform(0.85, 1))
    floor = np.empty((side_px, side_px, 3), np.uint8)
    cv2.rectangle(floor, (0, 0), (side_px, side_px), _ink(turf), -1)
    yard = rng.uniform(5, 12) * px_per_mm
    _stripes(rng, floor, turf, yard)
    for _ in range(rng.choice([0, 0, 0, 0, 1, 1, 2, 4])):
        _logo(rng, floor, px_per_mm, paint())
    _markings(rng, floor, white, yard, px_per_mm)
    if rng.random() < 0.25:
        _band(rng, floor, paint() * rng.choice([0.15, 1, 1]), rng.uniform(30, 90) * px_per_mm)
    for _ in range(rng.integers(4)):
        _lettering(rng, floor, white if rng.random() < 0.75 else paint(), px_per_mm)
    if rng.random() < 0.3:
        for colour in (white, paint(), paint())[: rng.integers(1, 4)]:
            _band(rng, floor, colour, rng.uniform(3, 20) * px_per_mm)
    return _worn(rng, np.ascontiguousarray(np.rot90(floor, rng.integers(4))))


def _ink(albedo: Floats) -> list[float]:
    return list(255 * np.sqrt(albedo.clip(0, 1)))


def _box(floor: Image, x: float, y: float, width: float, height: float, colour: Floats) -> None:
    cv2.rectangle(floor, (round(x), round(y)), (round(x + width), round(y + height)), _ink(colour), -1)


def _stripes(rng: Generator, floor: Image, turf: Floats, yard: float) -> None:
    width, shade = yard * rng.choice([2.5, 5]), turf * rng.uniform(0.8, 1)
    for x in np.arange(-rng.uniform(0, 2 * width), len(floor), 2 * width):
        _box(floor, x, 0, width, len(floor), shade)


def _markings(rng: Generator, floor: Image, white: Floats, yard: float, px_per_mm: float) -> None:
    start, thick = -rng.uniform(0, 5 * yard), rng.uniform(0.6, 2.4) * px_per_mm
    for x in np.arange(start, len(floor), 5 * yard):
        _box(floor, x, 0, thick, len(floor), white)
    for y in rng.uniform(0, len(floor), rng.integers(3)):
        length = rng.uniform(4, 9) * px_per_mm
        for x in np.arange(start, len(floor), yard):
            _box(floor, x, y, thick * 0.6, length, white)


def _band(rng: Generator, floor: Image, colour: Floats, width: float) -> None:
    at = rng.uniform(-width, len(floor))
    if rng.random() < 0.5:
        _box(floor, at, 0, width, len(floor), colour)
    else:
        _box(floor, 0, at, len(floor), width, colour)


def _logo(rng: Generator, floor: Image, px_per_mm: float, colour: Floats) -> None:
    middle, reach = rng.uniform(0, len(floor), 2), np.exp(rng.uniform(1.5, 4.2)) * px_per_mm
    if rng.random() < 0.6:
        size = (2 * reach, 2 * reach * rng.uniform(0.5, 1))
        cv2.ellipse(floor, (middle.tolist(), size, rng.uniform(0, 180)), _ink(colour), -1, cv2.LINE_AA)
    else:
        corners = middle + rng.normal(0, reach, (rng.integers(3, 8), 2))
        cv2.fillPoly(floor, [corners.astype(np.int32)], _ink(colour), cv2.LINE_AA)


def _lettering(rng: Generator, floor: Image, colour: Floats, px_per_mm: float) -> None:
    text = "".join(rng.choice(list(string.ascii_uppercase + "1234500000 "), rng.integers(1, 4)))
    x, y = rng.integers(-30, len(floor), 2).tolist()
    size = round(rng.triangular(12, 22, 65) * px_per_mm)
    cv2.putText(floor, text, (x, y + size // 2), _ink(colour), FONT, size, int(rng.integers(400, 900)))


def _worn(rng: Generator, floor: Image) -> Image:
    side = len(floor)
    wear = np.ones((side, side), np.float32)
    for cells in (5, 30, side // 3):
        noise = rng.standard_normal((cells, cells), np.float32) * np.float32(rng.uniform(0, 0.035))
        wear += cv2.resize(noise, (side, side))
    for _ in range(rng.integers(4)):
        start = rng.integers(0, side, 2)
        cv2.line(wear, start.tolist(), (start + rng.integers(-90, 90, 2)).tolist(), rng.uniform(1, 1.3), 1)
    shade = cv2.multiply(floor, cv2.merge([wear] * 3), scale=1 / 255, dtype=cv2.CV_32F)
    return np.asarray(shade * shade)
