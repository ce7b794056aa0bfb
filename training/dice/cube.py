"""Ray-casts one die: a rounded cube with dimpled pips or printed words, seen from far away.

The cube spans -1 to 1. The camera's axes are x right, y down and z toward the viewer. Colours are BGR, 0 to 1.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from common.arrays import Floats, Image
from vision.pocket_afl.layouts import LAYOUTS

SUPERSAMPLED_SIDE_PX = 48
MARCH_STEPS = 6
HIT_DISTANCE = 0.03
PANEL_RADIUS = 0.8
ACROSS, DOWN = np.array([1, 0, 0]), np.array([2, 2, 1])
"""For the faces on each axis, the two axes that lie in them."""


@dataclass(frozen=True)
class DieModel:
    """What a die is like, however it lies."""

    body: Floats
    ink: Floats
    """The colour of the pips of each face, indexed by its number."""
    pip_radius: float = 0.19
    ace_radius: float = 0.19
    spread: float = 0.52
    six_spread: tuple[float, float] = (0.5, 0.55)
    edge_radius: float = 0.15
    ball_radius: float = 1.6
    """Many dice have their corners turned off on a ball."""
    dimple: float = 0.5
    gloss: float = 0.3
    shininess: float = 40.0
    clarity: float = 0.0
    """How far the pips of the far faces show through."""
    marbling: float = 0.0
    panel: Floats | None = None
    """The colour of a disc under each face's pips, or of a square sticker under its words."""
    words: Image | None = None
    """In place of pips: a square picture of the ink on each face, from 0 to 1, indexed by its number."""

    def pips(self, face: int) -> Floats:
        spread = self.six_spread if face == 6 else (self.spread, self.spread)
        return np.asarray(np.multiply(LAYOUTS[face], spread), float)


@dataclass(frozen=True)
class Light:
    direction: Floats
    """A unit vector toward the lamp."""
    ambient: float = 0.5


@dataclass(frozen=True)
class Sprite:
    """A square picture centred on the middle of the cube."""

    colour: Image
    """Already multiplied by `cover`."""
    cover: Image


def pose(lean: Floats, spin: float) -> Floats:
    """From the cube's axes to the camera's. `lean` is the x and y of the top face's normal."""
    sine = float(np.hypot(*lean))
    axis = np.array([-lean[1], lean[0], 0.0]) * (np.arcsin(sine) / max(sine, 1e-9))
    return np.asarray(cv2.Rodrigues(axis)[0] @ cv2.Rodrigues(np.array([0.0, 0.0, spin]))[0], float)


def numbering(top: int, choice: int = 0) -> Image:
    """The numbers on -x, +x, -y, +y, -z and +z. Opposite faces add up to seven; `choice` picks among the 8 ways."""
    others = [face for face in range(1, 7) if face not in (top, 7 - top)]
    first = others[choice % 4]
    second = [face for face in others if face not in (first, 7 - first)][choice // 4 % 2]
    return np.array([7 - first, first, 7 - second, second, 7 - top, top])


def draw(make: DieModel, numbers: Image, rotation: Floats, side_px: float, light: Light) -> Sprite:
    fine = 2 if side_px < SUPERSAMPLED_SIDE_PX or make.words is not None else 1
    reach = min(np.abs(rotation[:2]).sum(axis=1).max(), make.ball_radius)
    size = 2 * int(reach * side_px / 2 + 1) + 1
    steps = ((np.arange(size * fine) + 0.5) / fine - size / 2).astype(np.float32) * np.float32(2 / side_px)
    axes = rotation.astype(np.float32)
    origins = (axes[0][:, None, None] * steps + axes[1][:, None, None] * steps[:, None]).reshape(3, -1)
    hit, points = _cast(make, origins, -axes[2][:, None])
    picture = np.zeros((steps.size**2, 4), np.float32)
    picture[hit, :3] = _shade(make, numbers, points, axes, light).T
    picture[hit, 3] = 1
    small = cv2.resize(picture.reshape(steps.size, -1, 4), (size, size), interpolation=cv2.INTER_AREA)
    return Sprite(small[..., :3], small[..., 3])


def _length(vectors: Image) -> Image:
    lengths: Image = np.sqrt((vectors * vectors).sum(axis=0)) + 1e-6
    return lengths


def _slabs(origins: Image, ray: Image) -> tuple[Image, Image]:
    """How far along each ray it enters and leaves the sharp cube."""
    inverse = 1 / np.where(np.abs(ray) < 1e-4, np.float32(1e-4), ray)
    middle = -origins * inverse
    return (middle - np.abs(inverse)).max(axis=0), (middle + np.abs(inverse)).min(axis=0)


def _cast(make: DieModel, origins: Image, ray: Image) -> tuple[Image, Image]:
    """Which rays hit the die, and where."""
    enters, leaves = _slabs(origins, ray)
    inside_ball = make.ball_radius**2 - (origins * origins).sum(axis=0)
    half_chord = np.sqrt(np.maximum(inside_ball, 0))
    enters, leaves = np.maximum(enters, -half_chord), np.minimum(leaves, half_chord)
    near = np.flatnonzero(enters < leaves)
    points = origins.take(near, axis=1) + ray * enters[near]
    for _ in range(MARCH_STEPS):
        gap = _length(np.maximum(np.abs(points) - (1 - make.edge_radius), 0)) - make.edge_radius
        points += ray * np.maximum(gap, 0) * 1.3
    hit = np.flatnonzero(gap < HIT_DISTANCE)
    return near[hit], points.take(hit, axis=1)


def _pips_at(make: DieModel, numbers: Image, points: Image) -> tuple[Image, Image, Image]:
    """For points on the cube: how much each is inked, its offset from the nearest pip in radii, and its face."""
    axis, each = np.abs(points).argmax(axis=0), np.arange(points.shape[1])
    face = numbers[2 * axis + (points[axis, each] > 0)]
    if make.words is not None:
        size = make.words.shape[1]
        column, row = (((points[lying[axis], each] + 1) / 2 * size).clip(0, size - 1) for lying in (ACROSS, DOWN))
        return make.words[face, row.astype(int), column.astype(int)], np.zeros_like(points), face
    present = np.zeros((7, 3, 3), np.float32)
    for number, layout in LAYOUTS.items():
        for column, row in layout:
            present[number, column + 1, row + 1] = 1
    offsets = np.zeros_like(points)
    cells: list[Image] = []
    for lying, six_spread in zip((ACROSS[axis], DOWN[axis]), make.six_spread, strict=True):
        spread = np.where(face == 6, np.float32(six_spread), np.float32(make.spread))
        along = points[lying, each]
        cell = np.clip(np.rint(along / spread), -1, 1) * (face != 1)
        if not cells:  # A six has no middle column, so its two may stand close.
            cell = np.where(face == 6, np.copysign(1, along), cell)
        offsets[lying, each] = along - cell * spread
        cells.append(cell.astype(int) + 1)
    offsets /= np.where(face == 1, np.float32(make.ace_radius), np.float32(make.pip_radius))
    inked = np.clip((1 - _length(offsets)) * 8 + 0.5, 0, 1) * present[face, cells[0], cells[1]]
    return inked, offsets, face


def _normals(make: DieModel, points: Image) -> Image:
    flat = points - np.clip(points, make.edge_radius - 1, 1 - make.edge_radius)
    radius = _length(points)
    on_ball = np.clip((radius - make.ball_radius) * 15 + 1, 0, 1)
    normals: Image = flat / _length(flat) * (1 - on_ball) + points / radius * (on_ball + 0.06)
    return normals


def _body(make: DieModel, numbers: Image, points: Image, axes: Image) -> Image:
    veins = np.sin(4 * axes[0] @ points + 2 * np.sin(5 * axes[1] @ points))
    body: Image = make.body.astype(np.float32)[:, None] * (1 + make.marbling * veins)
    if make.panel is not None:
        on_panel = np.clip((1 + PANEL_RADIUS**2 - (points * points).sum(axis=0)) * 12, 0, 1)
        if make.words is not None:
            on_panel = np.clip((PANEL_RADIUS - np.median(np.abs(points), axis=0)) * 20 + 1, 0, 1)
        body += (make.panel.astype(np.float32)[:, None] - body) * on_panel
    if not make.clarity:
        return body
    refracted = -(axes[2][:, None] + 0.6 * _normals(make, points))
    ghosts = _pips_at(make, numbers, points + refracted * _slabs(points, refracted)[1])[0]
    rim = np.clip(_length(points) - 1.15, 0, 1)
    seen_through: Image = body * (1 - 0.4 * make.clarity + make.clarity * (ghosts * 0.7 + rim))
    return seen_through


def _shade(make: DieModel, numbers: Image, points: Image, axes: Image, light: Light) -> Image:
    inked, offsets, face = _pips_at(make, numbers, points)
    normals = _normals(make, points) - offsets * (inked * make.dimple)
    normals = axes @ (normals / _length(normals))
    colour = _body(make, numbers, points, axes) * (1 - inked) + make.ink.astype(np.float32).T[:, face] * inked
    lamp = light.direction.astype(np.float32)
    halfway = lamp + np.array([0, 0, 1], np.float32)
    sky = 0.7 + 0.3 * axes[:, 2] @ normals
    lit = light.ambient * sky + (1 - light.ambient) * np.maximum(lamp @ normals, 0) / max(float(lamp[2]), 0.6)
    glint = make.gloss * np.exp(make.shininess * (halfway / np.linalg.norm(halfway) @ normals - 1).clip(-0.3, 0))
    shaded: Image = colour * lit + glint
    return shaded
