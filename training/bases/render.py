"""A quick renderer of figures on a field, as they appear once the plane of the bases' tops is rectified.

Across a small patch every ray is parallel, so a point appears moved by `lean` times its height above that plane.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from common.arrays import Floats, Image
from training.bases.figures import Model, Part

SUBPIXEL_BITS = 4
SHEEN = 0.2
"""The share of its gloss with which plastic mirrors the room."""
SELF_SHADOW_MM = 5.0
"""A body is shadowed only by what is this much above it: the shadow map holds one height for a whole limb."""


@dataclass(frozen=True, eq=False)
class Lamp:
    toward: Floats
    """Millimetres across for each millimetre up, on the way to the lamp."""
    strength: float
    softness_mm: float


@dataclass(frozen=True, eq=False)
class Stage:
    px_per_mm: float
    plane_mm: float
    lean: Floats
    lamps: tuple[Lamp, ...]
    ambient: float
    gloss: float = 0.2
    occlusion: float = 1.0
    """How dark nooks are, from 0 to 1. Light that bounces off the field can leave a base with no dark rim at all."""

    def to_px(self, points: Floats, slant: Floats) -> Floats:
        """Where points meet the plane along parallel rays."""
        return (points[..., :2] + slant * (points[..., 2:] - self.plane_mm)) * self.px_per_mm - 0.5


@dataclass(frozen=True, eq=False)
class _Surfaces:
    """What each pixel shows."""

    paint: Image
    normal: Image
    height: Image


@dataclass(frozen=True, eq=False)
class Shading:
    """A scene before it is coloured, so that one rendering serves many kits and fields."""

    paint: Image
    """Which part of which figure each pixel shows; -1 for the field."""
    light: Image
    shine: Image

    def coloured(self, floor: Image, kits: Floats) -> Image:
        """Linear light, given the field's albedo and a kit for each figure."""
        albedo, figures = floor.copy(), self.paint >= 0
        albedo[figures] = kits.reshape(-1, 3)[self.paint[figures]]
        return np.asarray(albedo * cv2.merge([self.light] * 3) + cv2.merge([self.shine] * 3))


def render(shape_px: tuple[int, int], models: Sequence[Model], stage: Stage) -> Shading:
    """Rows by columns of the plane, from its origin."""
    flat = np.zeros(shape_px, np.float32)
    seen = _Surfaces(np.full(shape_px, -1, np.int32), cv2.merge([flat, flat, flat + 1]), flat)
    _draw_bases(seen, models, stage)
    for number, model in enumerate(models):
        for ends, radius, part in zip(model.ends, model.radii, model.parts, strict=True):
            _draw_capsule(seen, ends, float(radius), number * len(Part) + part, stage)
    return _lit(seen, models, stage)


def _draw_bases(seen: _Surfaces, models: Sequence[Model], stage: Stage) -> None:
    eye = np.append(-stage.lean, 1)
    faces = []
    prisms = [(low, high, n * len(Part) + part) for n, model in enumerate(models) for low, high, part in model.prisms]
    for low, high, paint in prisms:
        up = (high[0] - low[0]) / np.linalg.norm(high[0] - low[0])
        walls = np.stack([low, np.roll(low, -1, 0), np.roll(high, -1, 0), high], 1)
        outward = np.cross(walls[:, 1] - low, up)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        for corners, normal in [*zip(walls, outward, strict=True), (high, up), (low, -up)]:
            if normal @ eye > 0:
                faces.append((float(corners[:, 2].mean()), stage.to_px(corners, stage.lean), normal, paint))
    for height, px, normal, paint in sorted(faces, key=lambda face: face[0]):
        corners = np.rint(px * 2**SUBPIXEL_BITS).astype(np.int32)
        for picture, value in ((seen.paint, [paint]), (seen.normal, normal.tolist()), (seen.height, [height])):
            cv2.fillConvexPoly(picture, corners, value, cv2.LINE_8, SUBPIXEL_BITS)


def _draw_capsule(seen: _Surfaces, ends: Floats, radius: float, paint: int, stage: Stage) -> None:
    lean_x, lean_y = stage.lean.tolist()
    slant = math.sqrt(1 + lean_x**2 + lean_y**2)
    px, reach = stage.to_px(ends, stage.lean), radius * slant * stage.px_per_mm + 1
    left, top = np.maximum(px.min(0) - reach, 0).astype(int).tolist()
    right, bottom = np.minimum(px.max(0) + reach + 1, seen.height.shape[::-1]).astype(int).tolist()
    if right <= left or bottom <= top:
        return
    eye = np.array([-lean_x, -lean_y, 1]) / slant
    rise = float((ends[1] - ends[0]) @ eye)
    flat = ends[1] - ends[0] - rise * eye + 1e-6
    span = math.hypot(*flat)
    along_x, along_y, along_z = (flat / span).tolist()
    across = (
        eye[1] * along_z - eye[2] * along_y,
        eye[2] * along_x - eye[0] * along_z,
        eye[0] * along_y - eye[1] * along_x,
    )
    axes = np.array([flat / span, across, eye], np.float32)
    start = (np.array([0.5 / stage.px_per_mm] * 2 + [stage.plane_mm]) - ends[0]).astype(np.float32)
    x = np.arange(left, right, dtype=np.float32) / stage.px_per_mm + start[0]
    y = np.arange(top, bottom, dtype=np.float32)[:, None] / stage.px_per_mm + start[1]
    along, aside, depth = ((x * a + start[2] * c) + y * b for a, b, c in axes)
    # A capsule is a swept sphere: find the sphere whose surface comes nearest the eye on each ray.
    chord = radius**2 - aside * aside
    share = ((along + np.sqrt(np.maximum(chord, 0)) * (rise / math.hypot(span, rise))) / span).clip(0, 1)
    along -= share * span
    inside = chord - along * along
    bulge = np.sqrt(np.maximum(inside, 0))
    height = (share * rise + bulge - depth) / slant + stage.plane_mm
    window = np.s_[top:bottom, left:right]
    shown = (inside > 0) & (height > seen.height[window])
    seen.height[window][shown] = height[shown]
    seen.paint[window][shown] = paint
    seen.normal[window][shown] = np.array([along[shown], aside[shown], bulge[shown]]).T @ (axes / radius)


def _casters(models: Sequence[Model], stage: Stage, slant: Floats, shape: tuple[int, ...]) -> Image:
    """The height of the highest thing on each ray of that slant, where the ray meets the plane."""
    heights = np.zeros(shape, np.float32)
    limbs = []
    for model in models:
        for low, high, _ in model.prisms[:1]:
            px = stage.to_px(np.concatenate([low, high]), slant).astype(np.float32)
            cv2.fillConvexPoly(heights, np.rint(cv2.convexHull(px)).astype(np.int32), [float(high[:, 2].max())])
        ends = np.rint(stage.to_px(model.ends, slant)).astype(int).tolist()
        limbs += zip(model.ends[..., 2].mean(1).tolist(), ends, model.radii.tolist(), strict=True)
    for height, (start, end), radius in sorted(limbs):
        cv2.line(heights, start, end, [height + radius], max(1, round(2 * radius * stage.px_per_mm)))
    return heights


def _blurred(mask: Image, sigma_px: float) -> Image:
    side = 2 * round(sigma_px * 1.2) + 1
    return cv2.blur(cv2.blur(mask, (side, side)), (side, side))


def _shade(seen: _Surfaces, models: Sequence[Model], stage: Stage, lamp: Lamp) -> Image:
    """How much of a lamp is hidden from each pixel."""
    casters = _casters(models, stage, -lamp.toward, seen.height.shape)
    rows, columns = np.indices(seen.height.shape, np.float32, sparse=True)
    step_x, step_y = (-(lamp.toward + stage.lean) * stage.px_per_mm).tolist()
    above = seen.height - np.float32(stage.plane_mm)
    x, y = columns + above * step_x, rows + above * step_y
    sigma_px = lamp.softness_mm * stage.px_per_mm
    bodies = _blurred((casters > stage.plane_mm + 1.5).astype(np.float32), sigma_px)
    bases = _blurred(((casters > 0) & (casters <= stage.plane_mm + 1.5)).astype(np.float32), sigma_px * 0.35)
    on_body = (cv2.remap(casters, x, y, cv2.INTER_NEAREST) > seen.height + SELF_SHADOW_MM).astype(np.float32)
    low = cv2.remap(bodies, x, y, cv2.INTER_LINEAR) + cv2.remap(bases, x, y, cv2.INTER_LINEAR) * (above < -1)
    return np.where(above > 2, _blurred(on_body, sigma_px * 0.4) * np.float32(0.6), np.minimum(low, 1))


def _lit(seen: _Surfaces, models: Sequence[Model], stage: Stage) -> Shading:
    def facing(direction: Floats) -> Image:
        return np.maximum(cv2.transform(seen.normal, (direction / np.linalg.norm(direction))[None]), 0)

    sky = _shade(seen, models, stage, Lamp(np.zeros(2), 1, 4.0))
    hollow = (_blurred(np.minimum(seen.height, 12), 1.5 * stage.px_per_mm) - seen.height).clip(0, 4)
    openness = (0.62 + 0.38 * seen.normal[..., 2]) * (1 - 0.55 * sky) * (1 - 0.13 * hollow)
    light = stage.ambient * (1 - stage.occlusion * (1 - openness))
    shine = light * (seen.height > 0) * np.float32(SHEEN)
    eye = np.append(-stage.lean, 1) / math.hypot(*stage.lean, 1)
    for lamp in stage.lamps:
        toward = np.append(lamp.toward, 1) / math.hypot(*lamp.toward, 1)
        reaching = lamp.strength * (1 - _shade(seen, models, stage, lamp))
        light += reaching * facing(toward)
        shine += reaching * cv2.pow(np.maximum(facing(toward + eye), 0.3), 32)
    shine *= stage.gloss * (np.float32(0.25) + (seen.height > 0) * np.float32(0.75))
    return Shading(seen.paint, light, shine)
