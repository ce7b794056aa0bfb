"""Sets of pucks, laid out and lit at random."""

import cmath
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.discs.boards import PaintedBoard
from training.discs.canvas import CANVAS_PX, SCALE, any_way, anywhere, vivid

REACHES = np.linspace(0, 1, 48)


@dataclass(frozen=True)
class Face:
    """A disc's top, from its middle to its rim."""

    radius: float
    colours: Floats
    slopes: Floats
    opacity: float = 1.0


@dataclass
class Piece:
    at: complex
    face: Face
    underneath: bool = False


@dataclass(frozen=True)
class Lamps:
    shadows: tuple[tuple[complex, float, float], ...]
    """Each one's offset, softness and depth."""
    wall: complex
    """How far a disc's foot appears from its top."""
    wall_shade: float
    relief: float
    sheen: float


def draw_pieces(rng: Generator, board: PaintedBoard) -> list[Piece]:
    """Paints them on the board's picture."""
    pieces = _lay_out(rng, board)
    shadows: list[Any] = [
        (any_way(rng, rng.uniform(1, 6) if rng.random() < 0.7 else rng.uniform(5, 14)), *rng.uniform((0.6, 0.1), most))
        for most in ((4, 0.55), (5, 0.25))[: rng.integers(1, 3)]
    ]
    relief = rng.uniform(0.1, 0.5) * (rng.random() < 0.8)
    wall, sheen = any_way(rng, min(rng.exponential(1.5), 6)), rng.exponential(12) * (relief > 0)
    lamps = Lamps((*shadows, (0j, 3.0, rng.uniform(0, 0.25))), wall, rng.uniform(0.5, 0.9), relief, sheen)
    picture = board.picture.astype(np.float32)
    for layer in ([piece for piece in pieces if piece.underneath], [piece for piece in pieces if not piece.underneath]):
        for paint in (_shadow, _wall, _top):
            for piece in layer:
                paint(picture, piece, lamps)
    board.picture = picture.clip(0, 255).astype(np.uint8)
    return pieces


def _faces(rng: Generator, wood: Floats) -> list[Face]:
    """Black, white, coloured and the striker."""
    radius = rng.uniform(14, 17) if rng.random() < 0.7 else rng.uniform(11.5, 20)
    black = rng.uniform(15, 95) * (1 + rng.uniform(-0.12, 0.25) * np.array([-1, 0, 1]))
    white = (
        rng.uniform(215, 255) * (1 - rng.uniform(0, 0.25) * np.array([1, 0.3, 0]))
        if rng.random() < 0.5
        else wood * rng.uniform(0.7, 1.2) * rng.uniform(0.94, 1.06, 3)
    )
    turned = rng.uniform(0.3, 1.5) * (rng.random() < 0.65)
    pucks = [_turned(rng, radius, colour, turned) for colour in (black, white, vivid(rng, 0.65))]
    body = (vivid(rng, 0.1), vivid(rng, 0) * 0.4 + 150, white, black)[rng.integers(4)]
    striker = _turned(rng, min(radius * (1.2 + rng.exponential(0.2)), 36), body, turned / 2)
    for _ in range(rng.integers(4)):
        inner = rng.uniform(-0.1, 0.75)
        band = (inner < REACHES) & (inner + rng.uniform(0.06, 0.25) > REACHES)
        striker.colours[band] = vivid(rng, 0.2) if rng.random() < 0.6 else rng.uniform(20, 255)
    return [*pucks, Face(striker.radius, striker.colours, striker.slopes, 1 if rng.random() < 0.9 else 0.65)]


def _turned(rng: Generator, radius: float, colour: Floats, depth: float) -> Face:
    grooves = np.sin(REACHES * rng.uniform(9, 26) + rng.uniform(0, math.tau))
    bevel = np.clip((REACHES - 1) / rng.uniform(0.1, 0.3) + 1, 0, 1)
    stain = 1 + depth * rng.uniform(0, 0.16) * grooves - rng.uniform(0, 0.2) * bevel
    slopes = 0.4 * depth * np.roll(grooves, 2) + bevel + rng.normal(0, 0.15) * REACHES
    return Face(radius, stain[:, None] * colour, slopes)


def _lay_out(rng: Generator, board: PaintedBoard) -> list[Piece]:
    faces, pieces = _faces(rng, board.wood), list[Piece]()
    packed, step = rng.random() < 0.3, any_way(rng)
    for _ in range(rng.integers(8, 26) if packed else rng.integers(0, 11)):
        face, way = faces[rng.choice(4, p=(0.3, 0.42, 0.13, 0.15))], rng.random()
        at, other = anywhere(rng), pieces[rng.integers(len(pieces))] if pieces else None
        if other and way < (0.9 if packed else 0.2):
            heading = step * cmath.rect(1, rng.integers(6) * math.pi / 3) if packed else any_way(rng)
            at = other.at + heading * (face.radius + other.face.radius + rng.exponential(0.3))
        elif other and way > 0.88 and not any(piece.underneath for piece in pieces):
            at = other.at + any_way(rng, rng.uniform(9, 23))
            other.underneath = _is_free(at, face, board, [piece for piece in pieces if piece is not other])
        elif board.dots and way < 0.45:
            at = board.dots[rng.integers(len(board.dots))] + any_way(rng, rng.choice([0.5, rng.uniform(0, 22)]))
        elif way < 0.7 and board.edge.imag > 0:
            at = complex(at.real, board.edge.imag + face.radius * rng.uniform(0.75, 1.2))
        if _is_free(at, face, board, [piece for piece in pieces if not (piece is other and piece.underneath)]):
            pieces.append(Piece(at, face))
    return pieces


def _is_free(at: complex, face: Face, board: PaintedBoard, others: list[Piece]) -> bool:
    inside = min((at - board.edge).real, (at - board.edge).imag) > 0.7 * face.radius
    sunk = board.pocket is not None and abs(at - board.pocket[0]) < board.pocket[1]
    return inside and not sunk and all(abs(at - each.at) > face.radius + each.face.radius - 0.1 for each in others)


def _window(picture: Image, at: complex, reach: float) -> tuple[Image, Image]:
    """The part of the picture about a place, and the offset of each of its pixels from there."""
    spans = [np.clip(np.rint(np.add(centre, (-reach, reach)) * SCALE), 0, CANVAS_PX) for centre in (at.imag, at.real)]
    (top, bottom), (left, right) = np.array(spans, int).tolist()
    down, across = ((np.arange(*ends, dtype=np.float32) + 0.5) / SCALE for ends in ((top, bottom), (left, right)))
    return picture[top:bottom, left:right], across + 1j * down[:, None] - at


def _inside(offsets: Image, radius: float, softness: float = 0.5) -> Image:
    return np.asarray(np.clip((radius - np.abs(offsets)) / (2 * float(softness)) + 0.5, 0, 1))


def _shadow(picture: Image, piece: Piece, lamps: Lamps) -> None:
    radius = piece.face.radius
    part, offsets = _window(picture, piece.at + lamps.wall, radius + abs(lamps.shadows[0][0]) + 6)
    light = math.prod(1 - float(depth) * _inside(offsets - by, radius, soft) for by, soft, depth in lamps.shadows)
    part *= np.asarray(light)[..., None]


def _wall(picture: Image, piece: Piece, lamps: Lamps) -> None:
    part, offsets = _window(picture, piece.at + lamps.wall, piece.face.radius + 1)
    colour = (piece.face.colours[-4] * lamps.wall_shade).astype(np.float32)
    part += (_inside(offsets, piece.face.radius) * piece.face.opacity**4)[..., None] * (colour - part)


def _top(picture: Image, piece: Piece, lamps: Lamps) -> None:
    face, away = piece.face, lamps.shadows[0][0]
    part, offsets = _window(picture, piece.at, face.radius + 1)
    distance = np.abs(offsets) + 1e-3
    ring = np.minimum(distance * (len(REACHES) / face.radius), len(REACHES) - 1).astype(np.intp)
    lit = -(offsets * (abs(away) / away)).real / distance * face.slopes.astype(np.float32)[ring]
    paint = face.colours.astype(np.float32)[ring] * (1 + lamps.relief * lit)[..., None]
    paint += (lamps.sheen * np.maximum(lit, 0))[..., None]
    part += (_inside(offsets, face.radius) * face.opacity)[..., None] * (paint - part)
