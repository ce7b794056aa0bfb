"""Bare boards: timber or paint, whatever is printed on them, the frame and its pockets."""

import cmath
import math
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.discs import canvas
from training.discs.canvas import SCALE, SIDE_MM, any_way, anywhere, circle, clouds, line, polygon, vivid

FAR_MM = 3 * SIDE_MM


@dataclass
class PaintedBoard:
    wood: Floats
    picture: Image
    reference: Image
    """The board as its picture or its symmetry would have it: without the grain, and without some of the print."""
    dots: list[complex] = field(default_factory=list)
    """Printed circles, on which discs should often lie."""
    edge: complex = 0j
    """The corner of the surface, which lies to the right of it and below."""
    pocket: tuple[complex, float] | None = None


def draw_board(rng: Generator) -> PaintedBoard:
    wood = rng.uniform(150, 235) * np.array([1 - 0.5 * (warmth := rng.uniform(0, 1)), 1 - 0.22 * warmth, 1])
    if rng.random() < 0.1:
        wood = 0.7 * vivid(rng, 0) + 50
    board = PaintedBoard(wood, canvas.flat(wood), canvas.flat(wood), edge=-FAR_MM * (1 + 1j))
    fade = rng.uniform(0.2, 0.85) if rng.random() < 0.25 else rng.uniform(0, 0.15)
    dark, red = (ink + fade * (wood - ink) for ink in (rng.uniform(15, 60) + rng.uniform(-8, 8, 3), vivid(rng, 0.75)))
    for motif, chance in ((_base_lines, 0.6), (_star, 0.35), (_arrow, 0.35), (_artwork, 0.35), (_lettering, 0.3)):
        if rng.random() < chance:
            motif(rng, board, dark, red)
    if rng.random() < 0.4:
        _frame(rng, board)
    board.picture = canvas.shaded(board.picture, _grain(rng))
    return board


def _both(rng: Generator, board: PaintedBoard, known: float) -> list[Image]:
    return [board.picture, board.reference] if rng.random() < known else [board.picture]


def _base_lines(rng: Generator, board: PaintedBoard, dark: Floats, red: Floats) -> None:
    corner, half = anywhere(rng, 20), rng.uniform(12, 18)
    radius, inset = half * rng.uniform(0.6, 1.0), half * rng.uniform(1.4, 2.1)
    ringed, bold, second = rng.random() < 0.7, rng.uniform(1, 6), vivid(rng, 0.2) if rng.random() < 0.3 else None
    for image in _both(rng, board, 0.93):
        for along, outward in ((1, -1j), (1j, -1)):
            dot = corner + along * inset
            line(image, [dot + outward * half, dot + outward * half + along * FAR_MM], dark, bold)
            line(image, [dot - outward * half, dot - outward * half + along * FAR_MM], dark, 1)
            circle(image, dot, half if ringed else radius, dark if ringed else red, 1)
            circle(image, dot, radius, red)
            if second is not None:
                circle(image, dot + along * 2.2 * half, radius, second)
        line(image, [corner - 60 - 60j, corner + 130 + 130j], dark, 1)
    board.dots += [corner + inset, corner + inset * 1j]


def _star(rng: Generator, board: PaintedBoard, dark: Floats, red: Floats) -> None:
    centre, reach, arms = anywhere(rng, 25), rng.uniform(50, 100), rng.choice([0, 4, 6, 8, 8, 16])
    spot, waist, petals = rng.uniform(10, 18), rng.uniform(14, 30), rng.random() < 0.15
    rings = [(reach * rng.uniform(0.35, 1.1), rng.choice([1, 1, 2, 9]), (dark, red)[rng.integers(2)]) for _ in range(2)]
    pale, outlined = board.wood * rng.choice([1, 1.2]), rng.random() < 0.5
    for image in _both(rng, board, 0.55):
        for radius, width, colour in [(reach, 1, dark), *rings]:
            circle(image, centre, radius, colour, width)
        for arm in range(arms):
            way, half = cmath.rect(1, math.tau * arm / arms), cmath.rect(waist, math.pi / arms)
            if petals:
                circle(image, centre + way * reach / 3, reach / 3, dark, 1.5)
                continue
            polygon(image, [centre, centre + way * half, centre + way * reach], (red, dark)[arm % 2])
            other_half = [centre, centre + way * half.conjugate(), centre + way * reach]
            polygon(image, other_half, pale)
            line(image, other_half, dark, 1)
        circle(image, centre, spot, red if arms or outlined else board.wood)
        circle(image, centre, spot, dark if outlined or not arms else red, 1)
    board.dots.append(centre)


def _arrow(rng: Generator, board: PaintedBoard, dark: Floats, red: Floats) -> None:
    centre, radius, way, span = anywhere(rng), rng.uniform(12, 36), any_way(rng), rng.choice([2.2, 2.6, math.pi])
    curl = (centre + way * radius * np.exp(1j * np.linspace(-span, span, 30))).tolist()
    for image in _both(rng, board, 0.7):
        line(image, curl, dark, 1)
        line(image, [centre + way * radius, centre - way * 200], dark, 1)
        for end in (curl[0], curl[-1]):
            circle(image, end, 2.5, red)


def _artwork(rng: Generator, board: PaintedBoard, dark: Floats, red: Floats) -> None:
    """A maker's own design: dots, targets and patches of any size and colour."""
    for _ in range(rng.integers(1, 6)):
        at, size = anywhere(rng), rng.uniform(6, 26)
        ink, inner = ((dark, red, vivid(rng, 0), board.wood * 1.25)[index] for index in rng.integers(4, size=2))
        if rng.random() < 0.6:
            share = rng.choice([0, rng.uniform(0.3, 0.85)])
            for image in (board.picture, board.reference):
                circle(image, at, size, ink)
                circle(image, at, size * share, inner if share else ink)
            board.dots.append(at)
        else:
            corners = [at + any_way(rng, 2.5 * size) for _ in range(rng.integers(3, 5))]
            for image in _both(rng, board, 0.5):
                polygon(image, corners, ink)


def _lettering(rng: Generator, board: PaintedBoard, dark: Floats, red: Floats) -> None:
    text, at = "".join(rng.choice(list("OOCSDGQeoa8PRINM "), 8)), anywhere(rng) * SCALE
    font, size, weight = int(rng.integers(8)), rng.uniform(0.4, 1.6), int(rng.integers(1, 4))
    ink = (dark, red)[rng.integers(2)].tolist()
    for image in _both(rng, board, 0.5):
        cv2.putText(image, text, (round(at.real) - 60, round(at.imag)), font, size, ink, weight, cv2.LINE_AA)


def _frame(rng: Generator, board: PaintedBoard) -> None:
    left, top = rng.uniform(10, 60, 2)
    board.edge = edge = complex(left if rng.random() < 0.55 else -FAR_MM, top)
    timber = (
        rng.uniform(12, 60) * np.ones(3) if rng.random() < 0.5 else board.wood * rng.uniform(0.4, 0.9) * (0.7, 0.8, 1)
    )
    radius, hole, net = rng.uniform(20, 34), canvas.blank(), canvas.flat(rng.uniform(5, 50) + rng.uniform(0, 8, 3))
    board.pocket = centre, _ = edge + (radius + rng.uniform(0, 5)) * (1 + 1j), radius
    circle(hole, centre, radius, 255)
    circle(board.reference, centre, radius, (20, 20, 20))
    if rng.random() < 0.45:
        net = canvas.shaded(canvas.flat(vivid(rng) * 0.3 + rng.uniform(10, 130)), 1 + 0.35 * clouds(rng, 80, 80))
    for _ in range(rng.integers(3)):
        sunk = (board.wood * 1.1, vivid(rng), np.full(3, 60))[rng.integers(3)] * rng.uniform(0.4, 0.9)
        circle(net, centre + any_way(rng, rng.uniform(0, 0.55 * radius)), 15, sunk)
    board.picture = canvas.pasted(board.picture, net, hole)
    outline = [edge + 2 * FAR_MM, edge, edge + FAR_MM * 1j]
    for image in _both(rng, board, 0.5):
        polygon(image, [*outline, -FAR_MM + FAR_MM * 1j, -FAR_MM * (1 + 1j), FAR_MM - FAR_MM * 1j], timber)
    line(board.picture, outline, timber * rng.uniform(0.4, 1.3), rng.uniform(1, 9))


def _grain(rng: Generator) -> Image:
    """Streaks, the rings about a knot, stains and powder."""
    streaks = clouds(rng, int(rng.integers(20, 130)), int(rng.integers(3, 12)))
    knots = np.sin(clouds(rng, 5, 3) * np.float32(rng.uniform(5, 25)))
    stains = clouds(rng, side := int(rng.integers(6, 50)), side)
    amounts = rng.exponential((0.02, 0.012, 0.015)).tolist()
    return np.asarray(1 + amounts[0] * streaks + amounts[1] * knots + amounts[2] * stains)
