"""Made-up figures: base shapes, kits and poses. Colours are linear BGR albedos; z is height in millimetres."""

import colorsys
import math
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.random import Generator

from common.arrays import Floats
from vision.mini_football.outlines import BaseShape

BODY_MM = 28.5
"""The height above its base at which a body's proportions are given here."""


class Part(IntEnum):
    """The rows of a kit, which gives each part its colour."""

    JERSEY = 0
    HELMET = 1
    BASE = 2
    PLATE = 3
    PANTS = 4
    SOCKS = 5
    SKIN = 6


@dataclass(frozen=True, eq=False)
class Mould:
    """What all the figures of one set share."""

    shape: BaseShape
    base_height: float
    body_height: float
    lift: float = 1.0
    """How far the prongs hold the base off the field."""
    plate: tuple[float, float, float] | None = None
    """The plate that the figure stands on: its share of the base's length and width, and its thickness."""


@dataclass(frozen=True, eq=False)
class Model:
    """One figure as solids: capsules for the body, and prisms for the base."""

    ends: Floats
    radii: Floats
    parts: tuple[Part, ...]
    prisms: tuple[tuple[Floats, Floats, Part], ...]
    """Each as its lower ring, its upper ring and its part."""

    def moved(self, turn: Floats, shift: Floats) -> "Model":
        prisms = tuple((low @ turn.T + shift, high @ turn.T + shift, part) for low, high, part in self.prisms)
        return replace(self, ends=self.ends @ turn.T + shift, prisms=prisms)

    def placed(self, x: float, y: float, angle: float) -> "Model":
        return self.moved(_rotation(0, 1, angle), np.array([x, y, 0.0]))

    def tipped(self, rng: Generator) -> "Model":
        """Lying on its side, or less often on its face or back."""
        angle = rng.choice([-1, 1]) * math.radians(rng.uniform(72, 100))
        lying = self.moved(_rotation(1 if rng.random() < 0.8 else 0, 2, angle), np.zeros(3))
        base = np.concatenate(lying.prisms[0][:2])
        return lying.moved(np.eye(3), -np.array([*base[:, :2].mean(0), base[:, 2].min()]))


def _rotation(first: int, second: int, angle: float) -> Floats:
    turn = np.eye(3)
    turn[first, first] = turn[second, second] = math.cos(angle)
    turn[second, first], turn[first, second] = math.sin(angle), -math.sin(angle)
    return turn


def hsv(hue: float, saturation: float, value: float) -> Floats:
    return np.array(colorsys.hsv_to_rgb(hue, saturation, value)[::-1]) ** 2.2 * 0.85 + 0.008


def random_paint(rng: Generator) -> Floats:
    kind = rng.random()
    if kind < 0.24:
        return hsv(rng.random(), rng.uniform(0, 0.1), rng.uniform(0.75, 1))
    if kind < 0.36:
        return hsv(rng.random(), rng.uniform(0, 0.5), rng.uniform(0.12, 0.3))
    hue = rng.random() if kind < 0.7 else rng.choice([0.0, 0.07, 0.13, 0.62]) + rng.normal(0, 0.02)
    return hsv(hue % 1, rng.uniform(0.3, 0.9), rng.triangular(0.3, 1, 1))


def random_green(rng: Generator, darkest: float, lightest: float) -> Floats:
    return hsv(rng.uniform(0.24, 0.44), rng.uniform(0.35, 0.72), rng.uniform(darkest, lightest))


def random_skin(rng: Generator) -> Floats:
    return hsv(rng.uniform(0.04, 0.09), rng.uniform(0.28, 0.6), rng.uniform(0.3, 0.95))


def random_kit(rng: Generator, base: Floats) -> Floats:
    """Real kits repeat their colours, which is what makes their parts hard to tell apart."""
    matching = rng.random() < (0.04 if base.argmax() == 1 else 0.3)
    jersey = base * rng.uniform(0.5, 1) if matching else random_paint(rng)
    helmet = jersey * rng.uniform(0.6, 1) if rng.random() < 0.15 else random_paint(rng)
    pants = [helmet, helmet, jersey, random_paint(rng)][rng.integers(4)]
    socks = pants if rng.random() < 0.75 else random_paint(rng)
    plate = base if rng.random() < 0.9 else random_green(rng, 0.2, 0.7)
    return np.array([jersey, helmet, base, plate, pants, socks, random_skin(rng)])


def random_mould(rng: Generator) -> Mould:
    length = rng.uniform(19, 30)
    width = length / rng.uniform(1.35, 1.95)
    nose = 1.0 if rng.random() < 0.75 else rng.uniform(0.05, 1)
    tail = 0.02 if rng.random() < 0.8 else rng.uniform(0.05, nose)
    corners = []
    for quarter, share in enumerate((nose, tail, tail, nose)):
        radius = share * width / 2 * 0.999
        arc = (quarter + np.linspace(0, 1, 4 if share > 0.1 else 2)) * math.pi / 2
        middle = np.sign([math.cos(arc.mean()), math.sin(arc.mean())]) * (length / 2 - radius, width / 2 - radius)
        corners.append(middle + radius * np.stack([np.cos(arc), np.sin(arc)], -1))
    plate = (rng.uniform(0.6, 0.9), rng.uniform(0.5, 0.85), rng.uniform(0.2, 1)) if rng.random() < 0.5 else None
    body = BODY_MM * math.sqrt(length * width / 320) * rng.triangular(0.88, 1.03, 1.2)
    return Mould(BaseShape.of(np.concatenate(corners)), rng.uniform(3, 6), body, rng.uniform(0, 1.6), plate)


def random_model(rng: Generator, mould: Mould) -> Model:
    """A figure at the origin, facing +x."""
    limbs = _body(rng)
    scale = mould.body_height / BODY_MM * rng.uniform(0.92, 1.06)
    mount = np.array([rng.normal(0.2, 0.4), rng.normal(0, 0.2), mould.base_height])
    ends = np.array([limb[:2] for limb in limbs]) @ _rotation(0, 1, rng.normal(0, 0.05)).T * scale + mount
    radii = np.array([limb[2] for limb in limbs]) * scale * rng.uniform(0.85, 1.12)
    return Model(ends, radii, tuple(limb[3] for limb in limbs), _base(mould))


def _base(mould: Mould) -> tuple[tuple[Floats, Floats, Part], ...]:
    def prism(outline: Floats, low: float, high: float, part: Part) -> tuple[Floats, Floats, Part]:
        return np.insert(outline, 2, low, axis=1), np.insert(outline, 2, high, axis=1), part

    shape, top = mould.shape, mould.base_height
    if mould.plate is None:
        return (prism(shape.points, mould.lift, top, Part.BASE),)
    along, across, thickness = mould.plate
    plate = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (along * shape.length / 2, across * shape.width / 2)
    return prism(shape.points, mould.lift, top, Part.BASE), prism(plate, top, top + thickness, Part.PLATE)


def _body(rng: Generator) -> list[tuple[Floats, Floats, float, Part]]:
    stoop = rng.triangular(0, 0.4, 1.15)
    spine = np.array([math.sin(stoop), rng.normal(0, 0.05), math.cos(stoop)])
    hip = np.array([rng.normal(0, 0.6), 0, rng.uniform(10.5, 13.5) - 2 * stoop])
    chest = hip + spine * rng.uniform(7.5, 10)
    head = chest + np.add(spine, (0, 0, 0.6)) * rng.uniform(2.6, 3.4)
    across = np.array([rng.normal(0, 0.12), 1, 0]) * rng.uniform(2.6, 4.4)
    limbs = [
        (hip + spine * 1.5, chest - spine, rng.uniform(2.8, 3.7), Part.JERSEY),
        (chest - across, chest + across, rng.uniform(1.9, 2.7), Part.JERSEY),
        (head, np.add(head, (rng.uniform(0.01, 0.6), 0, 0)), rng.uniform(2.6, 3.3), Part.HELMET),
    ]
    stride, stance = rng.choice([-1, 1]) * rng.triangular(1, 5.5, 7), rng.uniform(1.2, 3.2)
    style, bent = rng.integers(4), rng.random() < 0.25
    for side in (-1, 1):
        top, foot = np.add(hip, (0, side * 1.6, 0)), np.array([side * stride - 0.5, side * stance, 1.0])
        knee = (top + foot) / 2 + (rng.uniform(0, 3) * bent, 0, 0)
        thick = rng.uniform(1.7, 2.2)
        limbs += [(top, knee, thick, Part.PANTS), (knee, foot, thick * (0.8 if bent else 1), Part.SOCKS)]
        reach = np.array([(1, -0.1 * side, -0.4), (0.1, side, -0.4), (0.6 * side, 0.2 * side, -0.7), (0.4, 0, -0.6)])
        arm = reach[style] + rng.normal(0, 0.5 if style == 3 else 0.2, 3)
        shoulder = chest + side * across
        hand = shoulder + arm / np.linalg.norm(arm) * rng.uniform(6, 11)
        limbs.append((shoulder, hand, rng.uniform(1.2, 1.7), Part.SKIN if rng.random() < 0.9 else Part.JERSEY))
    return limbs
