"""Cuts training samples from scenes, each turned, stretched and recoloured afresh."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.dice.scenes import SCENE_PX, WORDS, Scene, TrueDie, paste
from vision.pocket_afl import inputs
from vision.pocket_afl.inputs import FINDER_SIDE_PX, FINDER_STRIDE_PX, NO_DIE, PATCH_PX, PATCH_SIDES, PIP_MAP_PX
from vision.pocket_afl.layouts import LAYOUTS

FINDER_CROP_PX = 72
SURE_SIZE, DOUBTFUL_SIZE = 0.42, 0.7
"""In log size: within the first a die must be found, beyond the second it must not, and between nothing is taught."""
ON_DIE_SIDES = 0.38
"""A patch this near a die's centre, in sides, is a patch of that die."""


@dataclass(frozen=True)
class Spot:
    """A place in a scene, and the size of die to look for there."""

    scene: Scene
    centre: Floats
    side_px: float

    def holds_a_die(self) -> bool:
        return any(
            np.hypot(*(die.centre - self.centre)) < ON_DIE_SIDES * die.side_px
            and abs(np.log(die.side_px / self.side_px)) < DOUBTFUL_SIZE
            for die in self.scene.dice
        )


def _any_turn(rng: Generator, scene: Scene) -> Floats:
    turn = inputs.turn(rng.normal(0, 0.08) if scene.upright else rng.uniform(0, 2 * np.pi))
    return turn * [[-1], [1]] if rng.random() < 0.5 else turn


def _any_stretch(rng: Generator) -> Floats:
    """Some cameras' pixels are not square, and some pictures have been squeezed to fit."""
    stretch = np.exp(rng.uniform(-0.26, 0.26) if rng.random() < 0.3 else rng.normal(0, 0.02))
    return np.diag([stretch, 1 / stretch])


def _recolour(rng: Generator, picture: Image) -> Image:
    chance = rng.random()
    if chance < 0.1:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    elif chance < 0.45:
        picture = cv2.transform(picture, np.eye(3)[rng.permutation(3)])
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.25))
    return cv2.LUT(picture, curve.astype(np.uint8))


def finder_sample(rng: Generator, scene: Scene) -> tuple[Image, Image]:
    """A picture, and for each cell: its heat, the offset and log size of its die, and whether it counts."""
    side_px = min(scene.dice[0].side_px if scene.dice else 30, 45)
    scale = FINDER_SIDE_PX / side_px * np.exp(rng.uniform(-0.38, 0.38))
    linear = _any_stretch(rng) @ _any_turn(rng, scene) * scale
    view = inputs.view_of(SCENE_PX / 2 + rng.uniform(-20, 20, 2), linear, FINDER_CROP_PX)
    cells = FINDER_CROP_PX // FINDER_STRIDE_PX
    grid, target = np.indices((cells, cells))[::-1], np.zeros((5, cells, cells), np.float32)
    target[4] = 1
    for die in scene.dice:
        offsets = ((view @ (*die.centre, 1) + 0.5) / FINDER_STRIDE_PX - 0.5)[:, None, None] - grid
        heat = np.exp(-(offsets**2).sum(axis=0) / 1.3)
        size, near = np.log(die.side_px * scale / FINDER_SIDE_PX), heat > np.maximum(target[0], 0.02)
        if abs(size) < SURE_SIZE and die.face != inputs.UNREADABLE:
            target[0, near], target[1:3, near], target[3, near] = heat[near], offsets[:, near], size
        elif abs(size) < DOUBTFUL_SIZE:
            target[4, near] = 0
    return inputs.finder_input(_recolour(rng, inputs.cut(scene.picture, view, FINDER_CROP_PX))), target


def _patch(rng: Generator, spot: Spot, turn: Floats) -> tuple[Image, Floats]:
    linear = _any_stretch(rng) @ turn * (PATCH_PX / PATCH_SIDES / spot.side_px)
    view = inputs.view_of(spot.centre, linear, PATCH_PX)
    patch = _recolour(rng, inputs.cut(spot.scene.picture, view, PATCH_PX))
    if rng.random() < 0.3:  # A large die shrinks to a crisper patch than the small ones that were rendered.
        amount = rng.uniform(0.4, 1.6)
        patch = cv2.addWeighted(patch, 1 + amount, cv2.GaussianBlur(patch, (5, 5), 1), -amount, 0)
    return patch, view


def die_sample(rng: Generator, scene: Scene, die: TrueDie) -> tuple[Image, Floats]:
    """A patch, and its row of truth: class, offset, log size, lean and pip map."""
    size, turn = rng.normal(0, 0.12), _any_turn(rng, scene)
    spot = Spot(scene, die.centre + rng.normal(0, 0.07, 2) * die.side_px, die.side_px / np.exp(size))
    patch, view = _patch(rng, spot, turn)
    offset = view[:, :2] @ (die.centre - spot.centre) * PATCH_SIDES / PATCH_PX
    pips = (die.pips @ view[:, :2].T + view[:, 2] + 0.5) * PIP_MAP_PX / PATCH_PX - 0.5
    bumps = np.exp(-((pips[..., None] - np.arange(PIP_MAP_PX)) ** 2) / 0.9)
    cut_off = (np.abs(die.pips - (SCENE_PX - 1) / 2) > SCENE_PX / 2 + 1).any()
    face = inputs.UNREADABLE if cut_off or die.face == WORDS else die.face
    return patch, np.concatenate([[face, *offset, size], turn @ die.lean, (bumps[:, 1].T @ bumps[:, 0]).ravel()])


def decoy_sample(rng: Generator, spot: Spot) -> tuple[Image, Floats]:
    moved = Spot(spot.scene, spot.centre + rng.normal(0, 0.04, 2) * spot.side_px, spot.side_px * rng.uniform(0.85, 1.2))
    truth = np.zeros(6 + PIP_MAP_PX**2)
    truth[0] = NO_DIE
    return _patch(rng, moved, _any_turn(rng, spot.scene))[0], truth


def spotted_sample(rng: Generator, scenes: list[Scene]) -> tuple[Image, Floats]:
    """Specks, or dice seen from afar, that happen to lie like pips with no die under them."""
    patch, truth = decoy_sample(rng, any_decoy(rng, scenes))
    flatten = rng.uniform(0.02, 0.3) if rng.random() < 0.6 else 1.0
    table = cv2.resize(patch * flatten + (1 - flatten) * patch.mean(axis=(0, 1)), None, fx=2, fy=2).astype(np.float32)
    layout = np.array(LAYOUTS[int(rng.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 6]))])
    places = (layout * rng.uniform(8, 15) + rng.normal(0, 1.2, layout.shape)) @ inputs.turn(rng.uniform(0, 7))
    radius, ink = rng.uniform(1, 5.5), np.full(3, rng.choice([10, 245]), np.float32)
    cover = np.clip(radius - np.hypot(*(np.indices((15, 15)) - 7)) + 0.5, 0, 1) * rng.uniform(0.15, 1)
    scene = scenes[rng.integers(len(scenes))]
    if scene.dice and rng.random() < 0.3:
        view = inputs.view_of(scene.dice[0].centre, np.eye(2) * 2 * radius / scene.dice[0].side_px, 15)
        ink, cover = inputs.cut(scene.picture, view, 15), np.minimum(cover * 6, 1)
    for place in places:
        paste(table, ink * cover[..., None], cover, place + PATCH_PX)
    return cv2.convertScaleAbs(cv2.resize(table, patch.shape[:2], interpolation=cv2.INTER_AREA)), truth


def any_decoy(rng: Generator, scenes: list[Scene]) -> Spot:
    """Bare table, one pip enlarged, the edge of a die, or several dice from afar."""
    while True:
        scene = scenes[rng.integers(len(scenes))]
        spot = Spot(scene, rng.uniform(0, SCENE_PX, 2), rng.uniform(14, 60))
        if scene.dice and rng.random() < 0.5:
            die = scene.dice[0]
            spot = Spot(scene, die.centre + rng.normal(0, 0.45, 2) * die.side_px, die.side_px * rng.uniform(0.25, 1.5))
        elif rng.random() < 0.15:
            spot = Spot(scene, rng.normal(SCENE_PX / 2, 20, 2), rng.uniform(60, 130))
        if not spot.holds_a_die():
            return spot
