"""Batches for the two networks, cut from rendered patches."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.bases.scenes import PATCH_PX, Patch
from vision.mini_football import network_inputs as inputs
from vision.mini_football.network_inputs import CROP_PX, FINDER_STRIDE_PX, Finder, Gauge

CELLS = PATCH_PX // FINDER_STRIDE_PX
PEAK_CELLS = 0.6
START_ERRORS = ((0.9, 0.07), (1.6, 0.13), (2.8, 0.3))
"""How far off the gauge may start, in millimetres and radians: on a second look, when tracking, after the finder."""
DECOY_SHARE = 0.25
DECOY_CLEAR_WIDTHS = 0.55
"""A crop shows no base if every base's middle is this many widths from its own; twice as many for a fallen figure."""
CROSSWISE_SINE = 0.8
"""Nor does one that lies this far across him."""
BACKWARD_SHARE = 0.15
FALLEN_BIAS = 0.15
"""Makes a fallen figure about twice as likely to be chosen."""


def _recolourings(rng: Generator, count: int) -> Floats:
    """Mostly a slight change of balance and saturation, so that green stays the usual turf."""
    orders = np.where(rng.random((count, 1)) < 0.12, rng.random((count, 3)).argsort(1), np.arange(3))
    saturation = rng.uniform(0.7, 1.15, (count, 1, 1))
    return np.asarray((np.eye(3)[orders] * saturation + (1 - saturation) / 3) * rng.uniform(0.85, 1.1, (count, 3, 1)))


def _views(patches: Sequence[Patch], middles_mm: Floats, axes_mm: Floats, recolourings: Floats, side_px: int) -> Image:
    px_per_mm = np.array([len(patch.picture) / patch.side_mm for patch in patches])
    warps = np.dstack([axes_mm, middles_mm - axes_mm.sum(2) * (side_px - 1) / 2]) * px_per_mm[:, None, None]
    warps[..., 2] -= 0.5
    size, flags = (side_px, side_px), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    views = (
        cv2.warpAffine(patch.picture, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
        for patch, warp in zip(patches, warps, strict=True)
    )
    return np.array(list(map(cv2.transform, views, recolourings)))


def _both_views(
    patches: Sequence[Patch], middles_mm: Floats, axes_mm: Floats, recolourings: Floats, side_px: int
) -> tuple[Image, Image]:
    """At the bases and at the shoulders."""
    shoulders_mm = middles_mm + inputs.SHOULDER_SHARE * np.array([patch.lean_mm for patch in patches])
    low, high = (_views(patches, at, axes_mm, recolourings, side_px) for at in (middles_mm, shoulders_mm))
    return low, high


def finder_batch(rng: Generator, patches: Sequence[Patch], count: int) -> tuple[Image, Image, Image]:
    """Inputs, targets, and how much each cell's offset and facing count."""
    samples = [_finder_sample(rng, patches[index]) for index in rng.integers(len(patches), size=count)]
    planes, targets, weights = (np.array(column, np.float32) for column in zip(*samples, strict=True))
    return planes, targets, weights


def _finder_sample(rng: Generator, patch: Patch) -> tuple[Image, Image, Image]:
    flips = np.eye(2)[rng.permutation(2)] * rng.choice([-1, 1], 2)
    axes = flips * patch.side_mm / PATCH_PX * rng.uniform(0.95, 1.05)
    middle, to_px = patch.side_mm / 2 + rng.uniform(-3, 3, 2), np.linalg.inv(axes).T
    (low,), (high,) = _both_views([patch], middle[None], axes[None], _recolourings(rng, 1), PATCH_PX)
    planes = inputs.finder_input(low, high, patch.lean_mm @ to_px)
    planes[:6] = (planes[:6] + 1.5) * math.exp(rng.normal(0, 0.2)) - 1.5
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
    starts = _gauge_starts(rng, chosen)
    figures = [(p, np.hypot(*(p.poses[:, :2] - at[:2]).T).argmin()) for p, at in zip(chosen, starts, strict=True)]
    rows = ((p.poses[i], p.fallen[i], p.colours[i], p.lean_mm, p.length_mm, p.width_mm) for p, i in figures)
    poses, fallen, colours, leans_mm, lengths_mm, widths_mm = map(np.array, zip(*rows, strict=True))
    mirrors, recolourings = rng.choice([-1, 1], count), _recolourings(rng, count)
    stretch = np.stack([lengths_mm, widths_mm * mirrors], -1) * rng.uniform(0.98, 1.02, (count, 1))
    axes = inputs.crop_axes(starts[:, 2], 1, 1) * stretch[:, None]
    to_px, shifts, turns = np.linalg.inv(axes), (poses - starts)[:, :2], (poses - starts)[:, 2]
    crops = _both_views(chosen, starts[:, :2], axes, recolourings, CROP_PX)
    planes, mean, contrast = inputs.gauge_input(*crops, np.einsum("nij,nj->ni", to_px, leans_mm))
    targets = np.zeros((count, Gauge.COUNT), np.float32)
    shifts_px, axis_turns = np.einsum("nij,nj->ni", to_px, shifts), (turns + math.pi / 2) % math.pi - math.pi / 2
    targets[:, Gauge.MOVE] = np.column_stack(
        [shifts_px / inputs.SHIFT_UNIT_PX, mirrors * axis_turns / inputs.TURN_UNIT]
    )
    aligned = fallen | (np.abs(np.sin(turns)) < CROSSWISE_SINE)
    targets[:, Gauge.PRESENT] = aligned & (np.hypot(*shifts.T) < DECOY_CLEAR_WIDTHS * widths_mm * (1 + fallen))
    targets[:, Gauge.BACKWARD], targets[:, Gauge.FALLEN] = np.cos(turns) < 0, fallen
    seen = colours @ recolourings.transpose(0, 2, 1)
    targets[:, Gauge.COLOURS] = (seen - mean[:, None]).reshape(count, -1) / contrast[:, None]
    return planes, targets


def _gauge_starts(rng: Generator, patches: Sequence[Patch]) -> Floats:
    """Where a crop is taken from each patch: mostly near a figure."""
    count = len(patches)
    figures = [
        (p, ((0.05 + p.inner) * (1 + FALLEN_BIAS * p.fallen) * rng.random(len(p.poses))).argmax()) for p in patches
    ]
    starts, fallen = map(np.array, zip(*((p.poses[i], p.fallen[i]) for p, i in figures), strict=True))
    (shifts, turns), kinds = rng.choice(START_ERRORS, count).T, rng.random(count)
    decoys = kinds < DECOY_SHARE
    turns[~decoys & (fallen | (rng.random(count) < 0.02))] = 1
    # A decoy is turned as figures are, or its angle to the yard lines would give it away.
    starts[:, 2] += decoys * rng.integers(2, size=count) * math.pi / 2 + math.pi * (rng.random(count) < BACKWARD_SHARE)
    shifts[fallen] *= 3
    shifts[decoys] = 9
    for index in np.flatnonzero(kinds < DECOY_SHARE * 0.7):
        patch = patches[index]
        shadow = starts[index, :2] + patch.shadow_mm * rng.uniform(0.4, 1)
        places = shadow, rng.choice(patch.decoys_mm), rng.uniform(0.1, 0.9, 2) * patch.side_mm
        starts[index, :2], shifts[index] = places[rng.integers(len(places))], 2
    return np.asarray(starts + rng.standard_normal((count, 3)) * np.column_stack([shifts, shifts, turns]))
