"""The gauge against a fitted 3D model, from the same rough guesses on the same stills.

The model is the base's prism, legs, a torso and a head, each of one unknown colour, over the board's own picture in
any depth of shadow. All figures are drawn together, so each hides its neighbours as it should.
"""

import math
import time
from collections.abc import Callable

import cv2
import numpy as np

from calibration.topdown import TopDown
from common.arrays import Floats, Image
from training.bases.stills import Still, load_still, still_names
from vision.mini_football.bases import BaseReader
from vision.mini_football.outlines import BaseShape

GUESS_ERROR = (1.3, 1.3, 0.12)
PX_PER_MM, REACH_MM, SUBPIXEL_BITS = 2.0, 26.0, 4
BODY = ((0.0, 0.14, 0.0, 0.48, 3.2), (0.0, 0.55, 0.7, 0.72, 4.2), (1.0, 0.9, 1.0, 0.9, 3.0))
"""Legs, torso and head: each end's share of the stoop and of the figure's height, then the radius in millimetres."""
STOOP_MM = 4.0
STEPS = np.diag([1.0, 1.0, 0.1, 2.0])
"""In x, y, facing and stoop."""
DEEPEST_SHADOW = 0.4
OUTLIER_LEVELS = 25.0


class _Fitting:
    """One figure's surroundings, on the plane of the bases' tops."""

    def __init__(self, still: Still, figure: Floats, others: Floats) -> None:
        self.board, camera = board, camera = still.table.board, still.table.camera
        self.shape = BaseShape.of(board.base.outline)
        self.view = view = TopDown.around(camera, figure[:2], REACH_MM, PX_PER_MM, board.base.height)
        self.lean = (figure[:2] - camera.position_mm[:2]) / (camera.position_mm[2] - board.figure.height / 2)
        self.seen = view.render(still.bgr).astype(np.float32).reshape(-1, 3)
        self.near = others[np.hypot(*(others[:, :2] - figure[:2]).T) < REACH_MM + self.shape.reach]
        self.field_costs = self._field_costs(np.asarray(still.table.design.picture), self._parts(figure) == 0)

    def _field_costs(self, picture: Image, bare: Image) -> Image:
        ground_mm = self.view.to_mm(np.indices(self.view.size_px).T) + self.lean * self.board.base.height
        x, y = (ground_mm * picture.shape[1::-1] / self.board.size - 0.5).astype(np.float32).transpose(2, 0, 1)
        printed = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        field = cv2.GaussianBlur(printed, (0, 0), 0.8).reshape(-1, 3) + np.float32(1)
        field *= np.median(self.seen[bare] / field[bare], 0)
        light = ((self.seen * field).sum(1) / (field * field).sum(1)).clip(DEEPEST_SHADOW, 1.15)
        return np.asarray(_robust(self.seen - light[:, None] * field) + 0.5 * np.abs(1 - light))

    def _px(self, xy_mm: Floats, height_mm: float) -> Image:
        px = self.view.to_px(xy_mm + self.lean * (height_mm - self.board.base.height))
        return np.asarray(np.rint(px * 2**SUBPIXEL_BITS).astype(np.int32))

    def _parts(self, figure: Floats) -> Image:
        """A number for each part of each figure at each pixel; 0 for the field."""
        parts, figures = np.zeros(self.view.size_px, np.uint8), [*self.near, figure]
        for number, (part, height) in enumerate((pose, z) for z in (0, self.board.base.height) for pose in figures):
            cv2.fillConvexPoly(parts, self._px(self.shape.at(part), height), [1 + number], shift=SUBPIXEL_BITS)
        limbs = ((limb, pose) for limb in BODY for pose in figures)
        for number, ((*ends, radius), (x, y, angle, stoop)) in enumerate(limbs, 1 + 2 * len(figures)):
            forward = stoop * np.array([math.cos(angle), math.sin(angle)])
            start, end = (self._px((x, y) + forward * a, self.board.figure.height * b) for a, b in (ends[:2], ends[2:]))
            cv2.line(parts, start.tolist(), end.tolist(), [number], round(2 * radius * PX_PER_MM), shift=SUBPIXEL_BITS)
        return parts.ravel()

    def cost(self, figure: Floats) -> float:
        parts = self._parts(figure)
        covered, seen = parts[parts > 0], self.seen[parts > 0]
        sums = np.column_stack([np.bincount(covered, channel) for channel in seen.T])
        colours = sums / np.maximum(np.bincount(covered), 1)[:, None]
        return float(_robust(seen - colours[covered]).sum() + self.field_costs[parts == 0].sum())


def _robust(differences: Image) -> Image:
    return np.asarray(np.log1p(np.einsum("ij,ij->i", differences, differences) / OUTLIER_LEVELS**2))


def _descended(cost: Callable[[Floats], float], start: Floats, steps: Floats) -> Floats:
    best, least = start, cost(start)
    for step in (sign * scale * step for scale in (1, 0.5, 0.25) for step in steps for sign in (1, -1)):
        while (tried := cost(best + step)) < least:
            best, least = best + step, tried
    return best


def by_model(still: Still, guesses: Floats) -> Floats:
    figures = np.insert(guesses, 3, STOOP_MM, axis=1)
    for scale in (1, 0.5):
        for place, figure in enumerate(figures):
            fitting = _Fitting(still, figure, np.delete(figures, place, 0))
            figures[place] = _descended(fitting.cost, figure, scale * STEPS)
    return np.asarray(figures[:, :3])


def by_gauge(still: Still, guesses: Floats) -> Floats:
    reader = BaseReader(still.table)
    for _ in range(2):
        guesses = np.array([base.pose for base in reader.measure(still.bgr, list(guesses))])
    return guesses


def main() -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    for name in still_names():
        still = load_still(name)
        if not len(truth := still.poses[~still.fallen]):
            continue
        guesses = truth + rng.normal(0, GUESS_ERROR, truth.shape)
        for method in (by_model, by_gauge):
            began = time.process_time()
            errors = np.hypot(*(method(still, guesses) - truth)[:, :2].T)
            each_ms = 1000 * (time.process_time() - began) / len(truth)
            print(f"{name}, {method.__name__}: median {np.median(errors):.2f} mm, worst {errors.max():.2f} mm,", end="")
            print(f" {each_ms:.1f} ms a base")


if __name__ == "__main__":
    main()
