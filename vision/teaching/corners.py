"""Where the playing surface's corners lie in a photo: the innermost rectangle that one material surrounds."""

from contextlib import suppress
from itertools import product

import cv2
import numpy as np

from calibration.camera.model import Camera
from calibration.pixels import slopes
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from common.errors import InputError
from common.shapes import Point
from vision.scene.exposure import FAINT_EDGE, log_levels
from vision.scene.masks import closed, opened
from vision.teaching.border import INWARD_CLICKS
from vision.teaching.straighten import CLICK_SHARE, UNIT_CORNERS, lens_and_size, to_the_borders

PATCH_PX, LENS_PX = 480, 960
"""The long sides of the copies in which the middle patch, and then the lens, are found."""
SAME_TINT = 0.2
"""In log levels. Tint, unlike brightness, is the same in a shadow."""
BRIDGE_PX = 7
"""Wider than a painted line in the smaller copy."""
SMALLEST_SHARE, LARGEST_SHARE = 0.04, 0.97
UNSURE = np.array([(0.15, 0.2), (0.85, 0.2), (0.85, 0.8), (0.15, 0.8)])
NOMINAL_MM = 1000.0
PATCH_SLIP = 0.01
"""How far a patch's corner may lie from a true one, as a share of the photo's long side."""
PLAN_PX = 800
SHADE_WORTH = 0.2
CANDIDATES = 12
BESIDE_PX = np.arange(3, 7)
"""Where the tint is sampled on either hand of a side."""
SHADOW_MERIT = 0.5
SAME_MATERIAL = 0.15
ONWARD_PX = (20, 50)
"""Where, beyond a corner, a side must have ended: the field's go on, a frame's joints only a little way."""
PATCH_SLACK_PX = 6
LEAST_MERIT, NEARLY_BEST = 0.1, 0.7


def guess_corners(bgr: Image, least_aspect: float = 1.0) -> Floats:
    """The patch of colour in the middle gives the view; the edges in that view give the rectangle."""
    shrink = min(1.0, LENS_PX / max(bgr.shape))
    small = cv2.resize(bgr, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    patch = _middle_patch(small)
    corners = UNSURE * small.shape[1::-1] if patch is None else patch
    held = corners.mean(0) + (corners - corners.mean(0)) * (0.3 if patch is None else 1)
    for _ in range(2):
        try:
            camera, size_mm = lens_and_size(small, corners, NOMINAL_MM, None, PATCH_SLIP * max(small.shape))
        except InputError:
            break
        if (found := _rectangle(small, camera, size_mm, held, least_aspect)) is None:
            break
        corners = found
    corners = (corners + 0.5) / shrink - 0.5
    with suppress(InputError):
        click_px = CLICK_SHARE * max(bgr.shape)
        camera, size_mm = lens_and_size(bgr, corners, NOMINAL_MM, None, click_px)
        # The rectangle is the innermost already, and a shadow draws it in.
        corners = to_the_borders(bgr, camera, size_mm, click_px, -INWARD_CLICKS)[0].project(UNIT_CORNERS * size_mm)
    return np.asarray(corners)


def _middle_patch(bgr: Image) -> Floats | None:
    size_px = np.array(bgr.shape[1::-1])
    width, height = np.maximum(size_px * PATCH_PX // size_px.max(), 1).tolist()
    tones = log_levels(cv2.medianBlur(cv2.resize(bgr, (width, height), interpolation=cv2.INTER_AREA), 5))
    tints = tones - tones.mean(-1, keepdims=True)
    middle = np.s_[round(0.35 * height) : round(0.65 * height), round(0.35 * width) : round(0.65 * width)]
    alike = (np.linalg.norm(tints - np.median(tints[middle], (0, 1)), axis=-1) < SAME_TINT).astype(np.uint8)
    labels = cv2.connectedComponents(opened(closed(alike, BRIDGE_PX)))[1]
    votes = np.bincount(labels[middle].ravel(), minlength=2)[1:]
    corners = _quadrilateral(np.asarray(labels == 1 + votes.argmax(), np.uint8))
    return None if corners is None else (corners + 0.5) * size_px / (width, height) - 0.5


def _quadrilateral(mask: Image) -> Floats | None:
    """The four points of the hull that stand out most."""
    if not mask.any():
        return None
    hull = cv2.convexHull(cv2.findNonZero(mask)).reshape(-1, 2).astype(np.float64) @ (1, 1j)
    while len(hull) > 4:
        ears = np.abs(((np.roll(hull, 1) - hull).conj() * (np.roll(hull, -1) - hull)).imag)
        hull = np.delete(hull, ears.argmin())
    corners = np.column_stack([hull.real, hull.imag])
    share = cv2.contourArea(corners.astype(np.float32)) / mask.size
    return corners if len(corners) == 4 and SMALLEST_SHARE < share < LARGEST_SHARE else None


def _rectangle(bgr: Image, camera: Camera, size_mm: Point, held_px: Floats, least_aspect: float) -> Floats | None:
    """The corners, in the photo, of the smallest clear rectangle that holds those four points."""
    grid = np.stack(np.meshgrid(*[np.linspace(-1.5, 2.5, 81)] * 2), -1).reshape(-1, 2) * size_mm
    in_view = np.vstack([grid[camera.sees(grid)], UNIT_CORNERS * size_mm])
    low, span = in_view.min(0) - np.divide(size_mm, 20), np.ptp(in_view, axis=0) + np.divide(size_mm, 10)
    plan = TopDown(camera, tuple(low), tuple(span), PLAN_PX / span.max())
    tones = log_levels(cv2.medianBlur(plan.render(bgr), 3))
    upright, level = _edge_maps(tones)
    held = np.sort(plan.to_px(camera.unproject(held_px)), 0)[1:3].clip(0, PLAN_PX)
    (left, top), (right, bottom) = np.rint(held).astype(int).tolist()
    if min(right - left, bottom - top) < 4 * PATCH_SLACK_PX:
        return None
    xs, ys = _spans(upright[top:bottom], left, right), _spans(level[left:right], top, bottom)
    if not (len(xs) and len(ys)):
        return None
    tints = tones - tones.mean(-1, keepdims=True)
    (shown, outside), (shown_too, outside_too) = (
        _sides(upright, tints, xs, ys),
        _sides(level, tints.swapaxes(0, 1), ys, xs),
    )
    around = np.concatenate([outside, outside_too.swapaxes(0, 1)], 2)
    unlike = np.linalg.norm(around - around.mean(2, keepdims=True), axis=-1).max(-1)
    widths, heights = np.diff(xs), np.diff(ys).T
    long_enough = np.maximum(widths / heights, heights / widths) >= least_aspect
    merit = np.minimum(shown, shown_too.T) * np.exp(-((unlike / SAME_MATERIAL) ** 2)) * np.where(long_enough, 1, 0.4)
    if merit.max() < LEAST_MERIT:
        return None
    areas = np.where(merit > NEARLY_BEST * merit.max(), widths * heights, np.inf)
    across, down = np.unravel_index(areas.argmin(), areas.shape)
    return camera.project(plan.to_mm(np.column_stack([xs[across][[0, 1, 1, 0]], ys[down][[0, 0, 1, 1]]])))


def _edge_maps(tones: Image) -> tuple[Image, Image]:
    """From 0 to 1, how clearly an edge runs down each column; and the same of the picture transposed."""
    across, down = (np.hypot(slope.std(-1), SHADE_WORTH * slope.mean(-1)) for slope in slopes(tones))
    upright, level = (
        np.maximum(own - other / 2, 0) / (own + FAINT_EDGE) for own, other in ((across, down), (down.T, across.T))
    )
    return upright, level


def _spans(edges: Image, low: int, high: int) -> Image:
    """Pairs of columns with a clear edge, one on either side of those between `low` and `high`."""
    profile = edges.mean(0)
    crests = np.flatnonzero((profile > np.roll(profile, 1)) & (profile >= np.roll(profile, -1)))
    crests = crests[np.argsort(-profile[crests])]
    before, after = crests[crests < low + PATCH_SLACK_PX], crests[crests > high - PATCH_SLACK_PX]
    return np.array(list(product(before[:CANDIDATES], after[:CANDIDATES])), np.intp).reshape(-1, 2)


def _sides(edges: Image, tints: Image, columns: Image, rows: Image) -> tuple[Floats, Floats]:
    """By pair of columns and pair of rows: how well the weaker of the two sides shows, and the tint beyond each."""

    def along(values: Image, first: Image, last: Image) -> Floats:
        sums = values.cumsum(0)
        first, last = (row.clip(0, len(values) - 1) for row in (first, last))
        return np.asarray(((sums[last] - sums[first]).T / (last - first).clip(1)).T.swapaxes(0, 1))

    beyond, within = (
        along(tints[:, (columns[..., None] + np.outer(way, BESIDE_PX)).clip(0, tints.shape[1] - 1)].mean(-2), *rows.T)
        for way in ((-1, 1), (1, -1))
    )
    # The frame's shadow has an edge too, but the same tint on either hand.
    parting = np.interp(np.linalg.norm(beyond - within, axis=-1), (0, SAME_TINT), (SHADOW_MERIT, 1))
    lines = cv2.dilate(np.ascontiguousarray(edges), np.ones((1, 3), np.uint8))[:, columns]
    (top, bottom), (near, far) = rows.T, ONWARD_PX
    onward = np.maximum(along(lines, top - far, top - near).min(-1), along(lines, bottom + near, bottom + far).min(-1))
    return (along(lines, top, bottom) * parting).min(-1) * (1 - onward), beyond
