"""Made-up tables, cloths and prints, and things on them that a careless eye would take for dice."""

import colorsys
import string
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image


def any_colour(rng: Generator) -> Floats:
    """BGR from 0 to 1, with greys and browns as common as they are on real tables."""
    hue = rng.uniform(0.02, 0.13) if rng.random() < 0.35 else rng.random()
    saturation = rng.uniform(0, 0.15) if rng.random() < 0.35 else rng.uniform(0.15, 0.95)
    return np.array(colorsys.hsv_to_rgb(hue, saturation, rng.uniform(0.06, 0.95))[::-1])


def noise(rng: Generator, size: int, grain_px: float, stretch: float = 1.0) -> Image:
    """Smooth noise with a deviation of about 1."""
    shape = (int(size / grain_px) + 2, int(size / grain_px / stretch) + 2)
    return cv2.resize(rng.standard_normal(shape, np.float32), (size, size), interpolation=cv2.INTER_CUBIC)


def turned(rng: Generator, picture: Image) -> Image:
    size = len(picture)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(picture, turn, (size, size), borderMode=cv2.BORDER_REFLECT)


def _waves(rng: Generator, size: int, period_px: float) -> tuple[Image, Image]:
    """Two sine waves at right angles, rumpled like cloth."""
    y, x = np.indices((size, size), np.float32) * np.float32(2 * np.pi / period_px)
    angle, rumple = rng.uniform(0, np.pi), noise(rng, size, 50) * (rng.random() ** 2 * 2)
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    return np.sin(x * cos + y * sin + rumple), np.sin((y * cos - x * sin) * rng.choice([1, 1, 0.6]).item() + rumple.T)


def _plain(rng: Generator, size: int) -> Image:
    return 0.04 * noise(rng, size, rng.uniform(10, 80))


def _carpet(rng: Generator, size: int) -> Image:
    return 0.5 + rng.uniform(0.1, 0.5) * turned(rng, noise(rng, size, rng.uniform(1.5, 7), rng.uniform(1, 2)))


def _wood(rng: Generator, size: int) -> Image:
    grain = noise(rng, size, rng.uniform(1.5, 4), 15) + noise(rng, size, rng.uniform(5, 20), 8)
    return 0.4 + rng.uniform(0.05, 0.3) * turned(rng, grain)


def _stripes(rng: Generator, size: int) -> Image:
    return (_waves(rng, size, rng.uniform(4, 35))[0] - rng.uniform(-0.7, 0.7)) * rng.uniform(1, 5)


def _weave(rng: Generator, size: int) -> Image:
    warp, weft = _waves(rng, size, rng.uniform(4, 16))
    return np.asarray((warp + weft) * 0.4 + 0.3 + noise(rng, size, rng.uniform(2, 6)) * rng.uniform(0, 0.6))


def _checks(rng: Generator, size: int) -> Image:
    warp, weft = _waves(rng, size, rng.uniform(10, 70))
    return warp * weft * 8 if rng.random() < 0.4 else (np.maximum(warp, weft) - 0.9) * 10


def _polka(rng: Generator, size: int) -> Image:
    warp, weft = _waves(rng, size, rng.uniform(7, 40))
    return np.asarray((warp + weft - rng.uniform(0.7, 1.7)) * 5)


def _blotches(rng: Generator, size: int) -> Image:
    return (turned(rng, noise(rng, size, rng.uniform(4, 25), rng.uniform(1, 3))) - rng.uniform(0, 1.5)) * 6


def _print(rng: Generator, size: int) -> Image:
    page, scale = np.zeros((size, size), np.uint8), rng.uniform(0.3, 1.4)
    for y in range(0, size + 20, int(scale * 30)):
        words = "".join(rng.choice(list(string.ascii_letters + "0689 .:.:%oO"), 36))
        cv2.putText(page, words, (0, y), cv2.FONT_HERSHEY_SIMPLEX, scale, 255, int(rng.integers(1, 3)), cv2.LINE_AA)
    return turned(rng, page).astype(np.float32) / 255


PATTERNS: tuple[Callable[[Generator, int], Image], ...] = (
    *(_plain, _plain, _plain, _carpet, _carpet, _wood, _wood),
    *(_stripes, _weave, _checks, _polka, _blotches, _blotches, _print),
)


def cloth(rng: Generator, size: int) -> Image:
    pattern = np.clip(PATTERNS[rng.integers(len(PATTERNS))](rng, size), 0, 1).astype(np.float32)
    ground = any_colour(rng)
    figure = any_colour(rng) if rng.random() < 0.4 else ground * rng.uniform(0.05, 0.8)
    if rng.random() < 0.25:
        ground, figure = figure, ground
    return cv2.transform(cv2.merge([pattern, 1 - pattern]), np.column_stack([figure, ground]))


def surface(rng: Generator, size: int, side_px: float) -> Image:
    """A square of table, with clutter about as large as a die of `side_px`."""
    picture = cloth(rng, size)
    if rng.random() < 0.35:
        other = noise(rng, size, rng.uniform(40, 250)) > 0.4
        picture[other] = cloth(rng, size)[other]
    drawn = cv2.convertScaleAbs(picture, alpha=255)
    for _ in range(rng.choice([0, 0, 2, 5, 10, 30])):
        drop_clutter(rng, drawn, side_px * rng.uniform(0.4, 1.6))
    if rng.random() < 0.3:
        _soil(rng, drawn)
    grain = 1 + noise(rng, size, rng.uniform(1, 3)) * (rng.random() ** 2 * 0.12)
    return drawn.astype(np.float32) * (grain / 255)[..., None]


def _soil(rng: Generator, picture: Image) -> None:
    """Dust, scratches and stains."""
    marks = np.zeros(picture.shape[:2], np.uint8)
    for spot in rng.integers(0, len(picture), (rng.choice([3, 10, 40]), 2)):
        end = spot + (rng.normal(size=2) * rng.choice([0.5, 0.5, 2, 8])).astype(int)
        cv2.line(marks, spot.tolist(), end.tolist(), int(rng.integers(30, 220)), int(rng.integers(1, 4)), cv2.LINE_AA)
    cover = marks[..., None] / np.float32(255)
    picture[:] = picture * (1 - cover) + cover * (20 if picture.mean() > rng.uniform(60, 160) else 240)


def drop_clutter(rng: Generator, picture: Image, size_px: float) -> None:
    """A coin, ring, lettered tile, leaf, stick, scatter of crumbs or scrap."""
    x, y = rng.integers(0, len(picture), 2).tolist()
    colour, other = (any_colour(rng) * 255).tolist(), [int(rng.choice([15, 235]))] * 3
    radius, angle, kind = int(size_px / 2) + 1, rng.uniform(0, 360), rng.integers(7)
    if kind == 0:
        cv2.circle(picture, (x + 2, y + 2), radius, (25, 25, 25), -1, cv2.LINE_AA)
        cv2.circle(picture, (x, y), radius, colour, -1, cv2.LINE_AA)
        cv2.circle(picture, (x, y), int(radius * rng.uniform(0.5, 0.9)), other, int(rng.choice([-1, 1])), cv2.LINE_AA)
    elif kind == 1:
        cv2.circle(picture, (x, y), int(radius * rng.uniform(0.3, 4)), colour, int(rng.integers(1, 7)), cv2.LINE_AA)
    elif kind == 2:
        corners = cv2.boxPoints(((x, y), (size_px, size_px * rng.uniform(0.8, 1.3)), angle)).astype(np.int32)
        cv2.fillConvexPoly(picture, corners, colour, cv2.LINE_AA)
        letter = str(rng.choice(list(string.ascii_uppercase + "2345789     ")))
        cv2.putText(picture, letter, (x - radius // 2, y + radius // 2), 0, size_px / 45, other, 2, cv2.LINE_AA)
    elif kind == 3:
        axes = (int(radius * rng.uniform(0.5, 3)), int(radius * rng.uniform(0.2, 1)))
        cv2.ellipse(picture, (x, y), axes, angle, 0, 360, colour, -1, cv2.LINE_AA)
    elif kind == 4:
        end = rng.integers(0, len(picture), 2).tolist()
        cv2.line(picture, (x, y), end, colour, 1 + int(rng.random() ** 3 * size_px), cv2.LINE_AA)
    elif kind == 5:
        for spot in rng.normal((x, y), size_px * 0.6, (rng.integers(1, 12), 2)).astype(int).tolist():
            cv2.circle(picture, spot, int(size_px * rng.uniform(0.05, 0.15)) + 1, other, -1, cv2.LINE_AA)
    else:
        cv2.fillPoly(picture, [rng.normal((x, y), size_px, (4, 2)).astype(np.int32)], colour, cv2.LINE_AA)
