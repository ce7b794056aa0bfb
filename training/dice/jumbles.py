"""Heaps of things that are not dice, to teach the reader what to turn down."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Image
from training.dice.surfaces import any_colour, cloth, drop_clutter, noise, turned


def jumble(rng: Generator, size: int) -> Image:
    """The rest of the room, or another game's board: things of every size, one on another."""
    picture, things = (
        cv2.convertScaleAbs(cloth(rng, size), alpha=255),
        (drop_clutter, _counter, _keys, _board, _pebble),
    )
    odds = rng.dirichlet([1.0, 0.7, 0.3, 0.3, 0.7])
    for size_px in np.sort(8 + 70 * rng.random(rng.choice([6, 15, 40, 70])) ** 2)[::-1]:
        things[rng.choice(len(things), p=odds)](rng, picture, size_px)
    shading = np.exp(noise(rng, size, rng.uniform(5, 30)) * rng.uniform(0, 0.25)) / 255
    return np.asarray(turned(rng, picture) * shading[..., None], np.float32)


def _paint(rng: Generator) -> list[float]:
    return [float(level) for level in (any_colour(rng) * 255 if rng.random() < 0.65 else [rng.choice([20, 230])] * 3)]


def _counter(rng: Generator, picture: Image, size_px: float) -> None:
    """A draughtsman, puck, button or target: rings within rings."""
    (x, y), colour = rng.integers(0, len(picture), 2).tolist(), np.array(_paint(rng))
    squash, carved = rng.uniform(0.7, 1), rng.random() < 0.5
    cv2.circle(picture, (x + 1, y + 2), int(size_px / 2), (colour * 0.3).tolist(), -1, cv2.LINE_AA)
    for share in (1, *np.sort(rng.uniform(0.1, 0.9, rng.integers(2, 6)))[::-1]):
        axes = (int(share * size_px / 2), int(share * size_px / 2 * squash))
        paint = (colour * rng.uniform(0.55, 1.25)).tolist() if carved else _paint(rng)
        cv2.ellipse(picture, (x, y), axes, 0, 0, 360, paint, -1, cv2.LINE_AA)


def _keys(rng: Generator, picture: Image, size_px: float) -> None:
    """A keyboard, or a printed table of scores."""
    corner, step, gap = rng.integers(-20, len(picture), 2), int(min(size_px, 45)) + 4, int(rng.integers(1, 4))
    rows, columns = rng.integers(1, 5, 2)
    key, ink, letters = _paint(rng), _paint(rng), int(rng.integers(1, 4))
    far_corner = corner + step * np.array([columns, rows])
    cv2.rectangle(picture, (corner - gap).tolist(), far_corner.tolist(), _paint(rng), -1)
    for cell in np.ndindex(columns, rows):
        left, top = (corner + np.multiply(cell, step)).tolist()
        cv2.rectangle(picture, (left, top), (left + step - gap - 1, top + step - gap - 1), key, -1)
        word = "".join(rng.choice(list(string.ascii_uppercase + string.digits + "+-"), letters))
        scale = step / rng.uniform(45, 80) / letters**0.5
        cv2.putText(
            picture, word, (left + step // (2 + 2 * letters), top + step * 2 // 3), 0, scale, ink, 1, cv2.LINE_AA
        )


def _board(rng: Generator, picture: Image, size_px: float) -> None:
    """A framed square with lines on it and an ornament in the middle."""
    centre, half, ink = rng.integers(0, len(picture), 2), size_px / 2 + 5, _paint(rng)
    for share, paint, line in ((1, _paint(rng), -1), (0.88, _paint(rng), -1), (rng.uniform(0.5, 0.8), ink, 1)):
        near, far = np.array([centre - half * share, centre + half * share], int).tolist()
        cv2.rectangle(picture, near, far, paint, line)
    radius = half * rng.uniform(0.15, 0.5)
    cv2.circle(picture, centre.tolist(), int(radius), ink, 1, cv2.LINE_AA)
    for end in rng.normal(centre, radius * 0.7, (rng.integers(3, 10), 2)).astype(int):
        cv2.line(picture, centre.tolist(), end.tolist(), _paint(rng), 1, cv2.LINE_AA)


def _pebble(rng: Generator, picture: Image, size_px: float) -> None:
    """Something lumpy, lit from one side, and perhaps shiny."""
    centre, colour = rng.uniform(0, len(picture), 2), np.array(_paint(rng))
    outline = cv2.convexHull(rng.uniform(-0.55, 0.55, (rng.integers(6, 30), 2)).astype(np.float32))[:, 0] * size_px
    for share, lit in ((1.1, 0.3), (1, 0.7), (0.85, 0.85), (0.6, 1)):
        corners = (centre + outline * share - lit * size_px * 0.12).astype(np.int32)
        cv2.fillConvexPoly(picture, corners, (colour * lit).tolist(), cv2.LINE_AA)
    if rng.random() < 0.4:
        start, end = rng.normal(centre, size_px * 0.15, (2, 2)).astype(int).tolist()
        cv2.line(picture, start, end, (245, 245, 245), 1 + int(size_px / 25), cv2.LINE_AA)
