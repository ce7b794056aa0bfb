"""Random labelled patches of a game: formations, scrums and strays, under any light and through any camera."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.bases.figures import (
    Model,
    Mould,
    Part,
    random_green,
    random_kit,
    random_model,
    random_mould,
    random_paint,
    random_skin,
)
from training.bases.floors import random_floor
from training.bases.render import Lamp, Stage, render
from vision.mini_football.network_inputs import finder_px_per_mm
from vision.mini_football.outlines import BaseShape, normals, separation

PATCH_PX = 96
"""A patch's side in the finder's view."""
RENDER_PX = 320
FALLEN_SHARE = 0.05
HAND_SHARE = 0.14
SMEARED_SHARE = 0.3
"""A slow shutter smears a running figure over a millimetre or two."""
BARE_BULB_SHARE = 0.45
"""One low lamp casts shadows as sharp, as large and as dark as a green base."""


@dataclass(frozen=True, eq=False)
class Patch:
    jpeg: Image
    side_mm: float
    length_mm: float
    width_mm: float
    lean_mm: Floats
    """How far the top of a head appears from the feet."""
    shadow_mm: Floats
    """The same of its shadow, by the strongest lamp."""
    poses: Floats
    fallen: Image
    colours: Floats
    """Each figure's jersey, helmet and base as they appear."""

    @cached_property
    def picture(self) -> Image:
        return np.asarray(cv2.imdecode(self.jpeg, cv2.IMREAD_COLOR))

    @cached_property
    def inner(self) -> Image:
        """Which figures are clear of the patch's edge, from head to foot."""
        ends = np.hstack([self.poses[:, :2], self.poses[:, :2] + self.lean_mm])
        return np.asarray(np.abs(ends / self.side_mm - 0.5).max(1) < 0.43)

    @cached_property
    def decoys_mm(self) -> Floats:
        """The busiest places that have no base: lettering, logos, shadows and overhanging bodies."""
        grey = cv2.resize(self.picture, (PATCH_PX, PATCH_PX)).mean(-1, np.float32)
        busy = cv2.blur(cv2.cornerMinEigenVal(grey, 5), (7, 7))
        peaks = busy >= cv2.dilate(busy, np.ones((7, 7)))
        places = (np.argwhere(peaks)[:, ::-1] + 0.5) * self.side_mm / PATCH_PX
        clear = np.linalg.norm(places[:, None] - self.poses[:, :2], axis=-1).min(1) > 0.8 * self.width_mm
        return np.asarray(places[np.argsort(-busy[peaks] * clear)[:6]])


def random_patches(rng: Generator, count: int) -> list[Patch]:
    """One arrangement of figures, in several kits, on several fields and through several cameras."""
    mould = random_mould(rng)
    side_mm = PATCH_PX / finder_px_per_mm(mould.shape.length, mould.shape.width)
    stage = _random_stage(rng, RENDER_PX / side_mm, mould)
    hands = [_random_hand(rng, side_mm)] if rng.random() < HAND_SHARE else []
    poses = _random_poses(rng, mould.shape, side_mm)
    fallen = rng.random(len(poses)) < FALLEN_SHARE
    models = [random_model(rng, mould) for _ in poses]
    models = [(m.tipped(rng) if down else m).placed(*pose) for m, down, pose in zip(models, fallen, poses, strict=True)]
    kept = fallen | [not _under_fallen(pose, models, fallen) for pose in poses]
    kept &= [not any(_hides(hand, pose, stage) for hand in hands) for pose in poses]
    shading = render((RENDER_PX, RENDER_PX), [*compress(models, kept), *hands], stage)
    shadow_mm = -max(stage.lamps, key=lambda lamp: lamp.strength).toward * mould.body_height
    sizes = side_mm, mould.shape.length, mould.shape.width, stage.lean * mould.body_height, shadow_mm
    patches = []
    for _ in range(count):
        teams = _random_kits(rng)
        kits = teams[rng.integers(2, size=kept.sum() + 1)]
        kits[:, Part.SKIN] = [random_skin(rng) for _ in kits]
        floor = random_floor(rng, RENDER_PX, stage.px_per_mm, [*teams[:, Part.BASE], *teams[:, Part.JERSEY]])
        jpeg, colours = _filmed(rng, shading.coloured(floor, kits), kits[:-1, : Part.BASE + 1] * 0.8)
        patches.append(Patch(jpeg, *sizes, poses[kept], fallen[kept], colours))
    return patches


def _random_kits(rng: Generator) -> Floats:
    first, second = (random_green(rng, 0.25, 0.6) if rng.random() < 0.6 else random_paint(rng) for _ in range(2))
    return np.array([random_kit(rng, first), random_kit(rng, first if rng.random() < 0.6 else second)])


def _heading(rng: Generator, length: float) -> Floats:
    angle = rng.uniform(0, math.tau)
    return length * np.array([math.cos(angle), math.sin(angle)])


def _random_stage(rng: Generator, px_per_mm: float, mould: Mould) -> Stage:
    ambient = rng.uniform(0.2, 0.7)
    lamps = []
    for share in rng.dirichlet(np.ones(rng.integers(1, 3))):
        toward = _heading(rng, rng.uniform(0.1, 1.5))
        softness = rng.uniform(0.1, 0.7) if rng.random() < 0.4 else rng.uniform(0.7, 5)
        lamps.append(Lamp(toward, float((1 - ambient) * share * math.hypot(*toward, 1)), softness))
    if rng.random() < BARE_BULB_SHARE:
        ambient, toward = rng.uniform(0.15, 0.5), _heading(rng, rng.uniform(0.3, 1.6))
        lamps = [Lamp(toward, (1 - ambient) * math.hypot(*toward, 1), rng.uniform(0.1, 0.5))]
    lean = _heading(rng, rng.triangular(0, 0.25, 0.95))
    gloss, occlusion = rng.uniform(0.1, 0.5) ** 2, rng.triangular(0, 0.25, 1)
    return Stage(px_per_mm, mould.base_height, lean, tuple(lamps), ambient, gloss, occlusion)


def _random_poses(rng: Generator, shape: BaseShape, side_mm: float) -> Floats:
    """Most figures are slid up against one already placed, and many stand square to the others."""
    poses: list[Floats] = []
    crowding, square = rng.uniform(0.4, 0.97), rng.random() < 0.6
    for _ in range(rng.integers(12, 60)):
        angle = rng.integers(2) * math.pi + rng.normal(0, 0.25) if square else rng.uniform(0, math.tau)
        pose = np.append(rng.uniform(0, side_mm, 2), angle)
        if poses and rng.random() < crowding:
            pose[:2] = _beside(rng, shape, poses[rng.integers(len(poses))], angle)
        near = (other for other in poses if math.dist(other[:2], pose[:2]) < 2 * shape.reach)
        inside = pose[:2].min() > 0 and pose[:2].max() < side_mm
        if inside and all(separation(shape.at(pose), shape.at(other))[0] > -0.5 for other in near):
            poses.append(pose)
    return np.array(poses)


def _beside(rng: Generator, shape: BaseShape, other: Floats, angle: float) -> Floats:
    way = _heading(rng, 1)
    fixed, moving = shape.at(other), shape.at((other[0], other[1], angle))
    axes = np.concatenate([normals(fixed), -normals(moving)])
    axes = axes[axes @ way > 1e-6]
    touching = (((fixed @ axes.T).max(0) - (moving @ axes.T).min(0)) / (axes @ way)).min()
    return np.asarray(other[:2] + way * (touching + rng.exponential(3) * (rng.random() < 0.5)))


def _under_fallen(pose: Floats, models: list[Model], fallen: Image) -> bool:
    limbs = [model.ends[..., :2].reshape(-1, 2) for model, down in zip(models, fallen, strict=True) if down]
    return any(np.linalg.norm(ends - pose[:2], axis=1).min() < 10 for ends in limbs)


def _random_hand(rng: Generator, side_mm: float) -> Model:
    fingers = [[(0, 17 * n, 45), (rng.uniform(40, 75), 22 * n + rng.normal(0, 4), 25)] for n in range(-2, 2)]
    ends = np.array([*fingers, [(-20, -8, 45), (-150, -8, 60)]], np.float64)
    arm = Part.SKIN if rng.random() < 0.7 else Part.JERSEY
    hand = Model(ends, np.array([8.0, 8, 8, 8, 34]), (*(Part.SKIN,) * 4, arm), ())
    return hand.placed(rng.uniform(0, side_mm), rng.uniform(0, side_mm), rng.uniform(0, math.tau))


def _hides(hand: Model, pose: Floats, stage: Stage) -> bool:
    ends = stage.to_px(hand.ends, stage.lean) / stage.px_per_mm
    along = np.linspace(ends[:, 0], ends[:, 1], 12)
    return bool((np.linalg.norm(along - pose[:2], axis=-1) < hand.radii + 4).any())


def _filmed(rng: Generator, light: Image, paints: Floats) -> tuple[Image, Floats]:
    """The patch through glare, a lens, a sensor and a codec; and how those paints come out."""
    gain = np.exp(rng.normal(0, 0.07, 3) + rng.triangular(-0.5, 0.15, 0.4))
    glare = rng.uniform(0, 0.4) ** 2 * (rng.random() < 0.15) + rng.uniform(0, 0.02)
    gamma = rng.uniform(0.4, 0.55)
    side = round(RENDER_PX * rng.triangular(0.3, 0.42, 0.85))
    light = cv2.GaussianBlur(light, (0, 0), rng.uniform(0.3, 0.75) * RENDER_PX / side)
    if rng.random() < SMEARED_SHARE:
        light = cv2.blur(light, [(3, 1), (5, 1), (1, 3), (1, 5)][rng.integers(4)])
    light = cv2.transform(cv2.resize(light, (side, side)), np.column_stack([np.diag(gain), glare * gain]))
    # A sensor's noise is added to the light, so that it shows most in the dark.
    grain = cv2.sqrt(np.maximum(light, 0) + np.float32(0.1)) * np.float32(0.05 * rng.uniform(0.25, 1) ** 2)
    light += rng.standard_normal(light.shape, np.float32) * grain
    picture = 255 * cv2.pow(light.clip(1e-3, 1), gamma)
    picture += np.float32(rng.triangular(0, 0, 0.9)) * (picture - cv2.GaussianBlur(picture, (0, 0), 1.2))
    encoded = cv2.imencode(
        ".jpg", picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 96))]
    )
    return encoded[1], 255 * ((paints + glare) * gain).clip(0, 1) ** gamma
