"""Batches for the two networks, cut from rendered patches."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from calibration.arrays import Floats, Image
from training.bases.scenes import PATCH_PX, Patch
from vision.mini_football import network_inputs as inputs
from vision.mini_football.network_inputs import CROP_PX, FINDER_STRIDE_PX, Finder, Gauge

CELLS = PATCH_PX // FINDER_STRIDE_PX
PEAK_CELLS = 0.6
START_ERRORS = ((0.6, 0.05), (1.3, 0.12), (2.8, 0.3))
"""How far off the gauge may start, in millimetres and radians: on a second look, when tracking, after the finder."""
DECOY_SHARE = 0.2
DECOY_CLEAR_WIDTHS = 0.55
"""A crop shows no base if every base's middle is this many widths from its own."""
CROSSWISE_SINE = 0.8
"""Nor does one that lies this far across him."""
BACKWARD_SHARE = 0.15


def _recolouring(rng: Generator) -> Floats:
    """Mostly a slight change of balance and saturation, so that green stays the usual turf."""
    mix = np.eye(3)[rng.permutation(3)] if rng.random() < 0.12 else np.eye(3)
    saturation = rng.uniform(0.7, 1.15)
    return np.asarray((mix * saturation + (1 - saturation) / 3) * rng.uniform(0.85, 1.1, (3, 1)))


def _view(patch: Patch, middle_mm: Floats, axes_mm: Floats, side_px: int) -> Image:
    px_per_mm = len(patch.picture) / patch.side_mm
    corner = (middle_mm - axes_mm.sum(1) * (side_px - 1) / 2) * px_per_mm - 0.5
    warp, flags = np.column_stack([axes_mm * px_per_mm, corner]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(patch.picture, warp, (side_px, side_px), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def finder_batch(rng: Generator, patches: Sequence[Patch], count: int) -> tuple[Image, Image, Image]:
    """Inputs, targets, and how much each cell's offset and facing count."""
    samples = [_finder_sample(rng, patches[index]) for index in rng.integers(len(patches), size=count)]
    planes, targets, weights = (np.array(column, np.float32) for column in zip(*samples, strict=True))
    return planes, targets, weights


def _finder_sample(rng: Generator, patch: Patch) -> tuple[Image, Image, Image]:
    flips = np.eye(2)[rng.permutation(2)] * rng.choice([-1, 1], 2)
    axes = flips * patch.side_mm / PATCH_PX * rng.uniform(0.95, 1.05)
    middle, to_px = patch.side_mm / 2 + rng.uniform(-3, 3, 2), np.linalg.inv(axes).T
    view = cv2.transform(_view(patch, middle, axes, PATCH_PX), _recolouring(rng))
    planes = inputs.finder_input(view, patch.lean_mm @ to_px)
    planes[:3] = (planes[:3] + 1.5) * math.exp(rng.normal(0, 0.2)) - 1.5
    cells = np.stack(np.meshgrid(*[np.arange(CELLS) + 0.5] * 2), -1)
    spots = np.vstack([(patch.poses[:, :2] - middle) @ to_px / FINDER_STRIDE_PX + CELLS / 2, (-99, -99)])
    offsets = spots[:, None, None] - cells
    distances = np.einsum("nijk,nijk->nij", offsets, offsets)
    nearest = distances.argmin(0)
    angles = np.append(patch.poses[:, 2], 0)
    facing = (np.stack([np.cos(angles), np.sin(angles)], -1) @ flips)[nearest]
    target = np.empty((CELLS, CELLS, Finder.COUNT))
    target[..., Finder.BASE] = (1.35 * np.exp(-distances.min(0) / (2 * PEAK_CELLS**2))).clip(0, 1)
    target[..., Finder.OFFSET] = spots[nearest] - cells
    target[..., Finder.FACING] = facing
    target[..., Finder.AXIS] = np.stack([facing[..., 0] ** 2 - facing[..., 1] ** 2, 2 * facing.prod(-1)], -1)
    return planes, target.transpose(2, 0, 1), target[..., Finder.BASE] * (1 - 0.7 * np.append(patch.fallen, 0)[nearest])


def gauge_batch(rng: Generator, patches: Sequence[Patch], count: int) -> tuple[Image, Image]:
    """Inputs and targets."""
    chosen = [patches[index] for index in rng.integers(len(patches), size=count)]
    crops, leans, targets = (np.array(c) for c in zip(*(_gauge_sample(rng, patch) for patch in chosen), strict=True))
    planes, mean, contrast = inputs.gauge_input(crops, leans)
    targets[:, Gauge.COLOURS] = (targets[:, Gauge.COLOURS] - np.tile(mean, 3)) / contrast[:, None]
    return planes, targets.astype(np.float32)


def _gauge_start(rng: Generator, patch: Patch) -> tuple[Floats, int, bool]:
    """Where a crop is taken, the figure nearest to it, and whether he is near enough to be the one it shows."""
    inner = np.abs(patch.poses[:, :2] / patch.side_mm - 0.5).max(1) < 0.43
    figure = int(((0.05 + inner) * rng.random(len(inner)) * (1 + 0.1 * patch.fallen)).argmax())
    shift, turn = START_ERRORS[rng.integers(len(START_ERRORS))]
    start, kind = patch.poses[figure], rng.random()
    if kind < DECOY_SHARE:
        # A decoy is turned as figures are, or its angle to the yard lines would give it away.
        start, shift = np.append(start[:2], start[2] + rng.integers(2) * math.pi / 2), rng.choice([9, 9, 25])
        if kind < DECOY_SHARE * 0.4:
            start[:2], shift = patch.decoys_mm[rng.integers(len(patch.decoys_mm))], 2
    elif patch.fallen[figure] or rng.random() < 0.02:
        turn = 1
    start = start + rng.standard_normal(3) * (shift, shift, turn)
    start[2] += math.pi * (rng.random() < BACKWARD_SHARE)
    distances = np.hypot(*(patch.poses[:, :2] - start[:2]).T)
    nearest = int(distances.argmin())
    aligned = patch.fallen[nearest] or abs(math.sin(patch.poses[nearest, 2] - start[2])) < CROSSWISE_SINE
    return start, nearest, aligned and distances.min() < DECOY_CLEAR_WIDTHS * patch.width_mm


def _gauge_sample(rng: Generator, patch: Patch) -> tuple[Image, Floats, Floats]:
    start, figure, present = _gauge_start(rng, patch)
    mirror, recolouring = 1 if rng.random() < 0.5 else -1, _recolouring(rng)
    axes = inputs.crop_axes(start[2], patch.length_mm, patch.width_mm) * (1, mirror) * rng.uniform(0.98, 1.02)
    to_px = np.linalg.inv(axes)
    turn = patch.poses[figure, 2] - start[2]
    target = np.zeros(Gauge.COUNT)
    shift = to_px @ (patch.poses[figure, :2] - start[:2]) / inputs.SHIFT_UNIT_PX
    target[Gauge.MOVE] = *shift, mirror * ((turn + math.pi / 2) % math.pi - math.pi / 2) / inputs.TURN_UNIT
    target[[Gauge.PRESENT, Gauge.BACKWARD, Gauge.FALLEN]] = present, math.cos(turn) < 0, patch.fallen[figure]
    target[Gauge.COLOURS] = (patch.colours[figure] @ recolouring.T).ravel()
    return cv2.transform(_view(patch, start[:2], axes, CROP_PX), recolouring), to_px @ patch.lean_mm, target
