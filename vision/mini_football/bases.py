"""Finding bases in a picture, and measuring them from a guess."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.boards.models import MiniFootballBoard
from calibration.table import Table
from calibration.topdown import TopDown
from common.arrays import Flags, Floats, Image
from vision.mini_football import network_inputs as inputs
from vision.mini_football.network_inputs import CROP_PX, FINDER_STRIDE_PX, Finder, Gauge
from vision.mini_football.outlines import BaseShape, separation, turned, wrapped
from vision.mini_football.printing import Printing
from vision.pieces.network import Network, sigmoid

NETWORKS = Path(__file__).parent
PROPOSE_ABOVE = 0.2
"""Low, because the gauge judges each proposal again."""
PROPOSALS_APART_WIDTHS = 0.4
MOST_PROPOSALS = 60
PRESENT_ABOVE = 0.5
DOUBTFUL_MM, AGREEING_MM = 0.5, 1.0
RETRIES = ((0.2, 0.0), (-0.2, 0.0), (0.0, 0.5), (0.0, -0.5), (0.0, 1.25), (0.0, -1.25))
"""Other starts: along the base in lengths, and turned in radians. Shoulders can pass for a base that lies crosswise."""
POOR_MM = 0.7
"""The gauge knows a hidden or shadowed base for a hard one, but underrates how hard: by half, once it expects this."""
SURELY = 0.85
BESIDE = ((0.4, 0.0), (-0.4, 0.0), (0.0, 0.5), (0.0, -0.5))
"""In lengths and widths."""
OVERLAP_WIDTHS = 0.35
"""Bases cannot overlap: two readings that do, by more than this share of a width, are of one base."""
PRESSED_MM = 2.0
"""Good readings of two bases that touch overlap by less than this."""
SHARPEST_PX_PER_CROP_PX = 2.2
"""A sharper picture is shrunk first, or the crops would skip pixels."""
MEAN_ERROR_TO_SIGMA = 1.25


@dataclass(frozen=True, eq=False)
class Base:
    """One reading of one figure."""

    pose: Floats
    error_mm: float
    """What the gauge expects to be off by."""
    presence: float
    """The chance that there is a figure here at all."""
    fallen: float
    backward: float
    """The chance that he faces the other way."""
    colours: Floats
    """Jersey, helmet and base, as rows of BGR."""
    contrast: float
    """How much the picture varies about him, in levels."""

    @property
    def sigma_mm(self) -> float:
        return self.error_mm * (1 + min(self.error_mm / POOR_MM, 1))

    def turned_about(self) -> "Base":
        pose = np.append(self.pose[:2], wrapped(self.pose[2] + math.pi))
        return replace(self, pose=pose, backward=1 - self.backward)


class BaseReader:
    """Reads the bases of one board through one camera."""

    def __init__(self, table: Table[MiniFootballBoard]) -> None:
        self.board, self.camera = board, camera = table.board, table.camera
        self._printing = Printing(table)
        self.shape = BaseShape.of(board.base.outline)
        self._sizes_mm = self.shape.length, self.shape.width
        body_mm = board.figure.height - board.base.height
        self._heights_mm = board.base.height, board.base.height + inputs.SHOULDER_SHARE * body_mm
        self._finder, self._gauge = (Network(NETWORKS / f"{name}.onnx") for name in ("finder", "gauge"))
        crop_px_mm = self.shape.length / inputs.CROP_BASE_PX[0]
        self._shrink = math.ceil(crop_px_mm / camera.mm_per_px(np.divide(board.size, 2)) / SHARPEST_PX_PER_CROP_PX)

    def find(self, bgr: Image, known: Sequence[Floats] = (), besides: Sequence[Floats] = ()) -> list[Base]:
        """Every figure on the field, `besides` those at some poses. Others last stood at the `known` poses."""
        poses, chances = self._proposals(bgr)
        wanted = _nearest_mm(poses, besides) > PROPOSALS_APART_WIDTHS * self.shape.width
        poses, chances = poses[wanted], chances[wanted]
        missed = list(compress(known, _nearest_mm(known, poses) > 2 * AGREEING_MM))
        poses, chances = np.vstack([poses, *missed]), np.append(chances, [PRESENT_ABOVE] * len(missed))
        kept = np.flatnonzero(self._likely(bgr, poses, chances))[:MOST_PROPOSALS]
        bases = self._measured_twice(bgr, list(poses[kept]))
        likely = self._likely(bgr, np.array([base.pose for base in bases]).reshape(-1, 3), chances[kept])
        bases = [base for base in compress(bases, likely) if base.presence > PROPOSE_ABOVE]
        bases = [it if it.presence > PRESENT_ABOVE else self._lying(bgr, it) for it in self._retried(bgr, bases)]
        bases = self._apart(self._settle(bgr, self._apart(bases)))
        bases = self._apart([base if base.fallen > 0.5 else self._lying(bgr, base) for base in bases])
        unlike = self._printing.hidden(bgr, np.array([base.pose for base in bases]))
        bases = [replace(base, presence=base.presence * share) for base, share in zip(bases, unlike, strict=True)]
        return [base for base in bases if max(base.presence, base.fallen) > PRESENT_ABOVE or base.error_mm < POOR_MM]

    def measure(self, bgr: Image, guesses: Sequence[Floats], mirrored: Sequence[bool] | bool = False) -> list[Base]:
        """The base at each guess, which may be a few millimetres and 20 degrees off. None is turned about."""
        poses = np.array(guesses).reshape(-1, 3)
        mirrors = np.where(mirrored, -1, np.ones(len(poses)))
        return [_base(*answer) for answer in zip(*self._gauged(bgr, poses, mirrors), strict=True)]

    def _likely(self, bgr: Image, poses: Floats, chances: Floats) -> Flags:
        """The more a place looks like bare field, the surer the finder must be: a green kit looks much like it."""
        unexplained = chances * self._printing.hidden(bgr, poses) > PROPOSE_ABOVE
        on_field = ((poses[:, :2] > 0) & (poses[:, :2] < self.board.size)).all(1)
        return np.asarray(unexplained & on_field & ~self._printing.shows(bgr, poses[:, :2]))

    def _retried(self, bgr: Image, bases: Sequence[Base]) -> list[Base]:
        """A shadow or a neighbour can hold a reading a little off its base, so a doubtful one is begun again nearby."""
        usual_mm = np.median([base.error_mm for base in bases] or [0])
        doubtful = [base for base in bases if base.error_mm > max(DOUBTFUL_MM, 1.2 * usual_mm) and base.fallen < 0.5]
        starts = [
            base.pose + np.append(turned((along * self.shape.length, 0), base.pose[2]), turn)
            for base in doubtful
            for along, turn in RETRIES
        ]
        tries = self._measured_twice(bgr, starts)
        best = {}
        for place, base in enumerate(doubtful):
            readings = [base, *tries[place * len(RETRIES) :][: len(RETRIES)]]
            surer = [other for other in bases if _doubt(other) < _doubt(base) and other.fallen < 0.5]
            possible = [it for it in readings if not any(self._overlap(it, other, PRESSED_MM) for other in surer)]
            best[base] = _agreed([it for it in possible if it.presence > SURELY] or readings)
        return [best.get(base, base) for base in bases]

    def _lying(self, bgr: Image, base: Base) -> Base:
        """A fallen figure's legs can pass for a poor reading of an upright one. His real base is just beside them."""
        if base.error_mm < POOR_MM:
            return base
        steps = turned(np.multiply(BESIDE, self._sizes_mm), base.pose[2])
        looks = self.measure(bgr, list(base.pose + np.insert(steps, 2, 0, axis=1)))
        best = max(looks, key=lambda look: look.fallen * look.presence)
        return best if best.fallen * best.presence > SURELY else base

    def _measured_twice(self, bgr: Image, guesses: Sequence[Floats]) -> list[Base]:
        closer = [_facing_forward(base).pose for base in self.measure(bgr, guesses)]
        return [_facing_forward(base) for base in self.measure(bgr, closer)]

    def _settle(self, bgr: Image, bases: Sequence[Base]) -> list[Base]:
        """Pool four looks at each base: as it is and mirrored, from its front and from its back."""
        looks = np.array([np.add(base.pose, (0, 0, turn)) for turn in (0, 0, math.pi, math.pi) for base in bases])
        mirrors = np.repeat([1.0, -1.0, 1.0, -1.0], len(bases))
        gauged = self._gauged(bgr, looks.reshape(-1, 3), mirrors)
        poses, sigmas, contrasts, answers = (part.reshape(4, len(bases), *part.shape[1:]) for part in gauged)
        poses[2:, :, 2] -= math.pi
        answers[2:, :, Gauge.BACKWARD] *= -1
        pooled = np.average(poses, 0, np.array([1, 1, 0.4, 0.4])), sigmas[:2].mean(0), contrasts[0], answers.mean(0)
        return [_facing_forward(_base(*answer)) for answer in zip(*pooled, strict=True)]

    def _gauged(self, bgr: Image, poses: Floats, mirrors: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The corrected poses, their sigmas, the crops' contrasts, and the answers with colours as in the picture."""
        if not len(poses):
            return poses, np.empty(0), np.empty(0), np.empty((0, Gauge.COUNT))
        axes = inputs.crop_axes(poses[:, 2], *self._sizes_mm)
        axes[:, :, 1] *= mirrors[:, None]
        leans = np.linalg.solve(axes, self._lean_mm(poses[:, :2])[..., None])[..., 0]
        low, high = (self._crops(bgr, poses[:, :2], axes, height) for height in self._heights_mm)
        planes, mean, contrast = inputs.gauge_input(low, high, leans)
        answers = np.array(self._gauge(planes), np.float64)
        answers[:, Gauge.COLOURS] = answers[:, Gauge.COLOURS] * contrast[:, None] + np.tile(mean, 3)
        moves = answers[:, Gauge.MOVE]
        shifts = (axes @ moves[:, :2, None])[..., 0] * inputs.SHIFT_UNIT_PX
        errors = np.exp(answers[:, Gauge.LOG_ERROR][:, :2]) * np.linalg.norm(axes, axis=1) * inputs.SHIFT_UNIT_PX
        corrected = poses + np.column_stack([shifts, moves[:, 2] * mirrors * inputs.TURN_UNIT])
        return corrected, errors.max(1) * MEAN_ERROR_TO_SIGMA, contrast - inputs.FLAT_LEVELS, answers

    def _crops(self, bgr: Image, middles_mm: Floats, axes_mm: Floats, height_mm: float) -> Image:
        """Over one base the lens and the perspective are as good as linear."""
        steps = np.concatenate([np.zeros_like(axes_mm[:, :1]), axes_mm.transpose(0, 2, 1)], 1)
        px = self.camera.project(middles_mm[:, None] + steps, height_mm)
        axes_px = (px[:, 1:] - px[:, :1]).transpose(0, 2, 1)
        return np.array([self._crop(bgr, middle, axes) for middle, axes in zip(px[:, 0], axes_px, strict=True)])

    def _crop(self, bgr: Image, middle_px: Floats, axes_px: Floats) -> Image:
        side, axes = CROP_PX * self._shrink, axes_px / self._shrink
        warp = np.column_stack([axes, middle_px - axes.sum(1) * (side - 1) / 2])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return self._shrunk(cv2.warpAffine(bgr, warp, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE))

    def _shrunk(self, view: Image) -> Image:
        if self._shrink == 1:
            return view
        return cv2.resize(view, None, fx=1 / self._shrink, fy=1 / self._shrink, interpolation=cv2.INTER_AREA)

    def _lean_mm(self, xy_mm: Image) -> Floats:
        *under, height = self.camera.position_mm
        return (
            (xy_mm - under) * (self.board.figure.height - self.board.base.height) / (height - self.board.figure.height)
        )

    @cached_property
    def _views(self) -> list[TopDown]:
        scale = inputs.finder_px_per_mm(*self._sizes_mm)
        width, height = (math.ceil(mm * scale / FINDER_STRIDE_PX) * FINDER_STRIDE_PX / scale for mm in self.board.size)
        return [TopDown(self.camera, (0, 0), (width, height), scale * self._shrink, z) for z in self._heights_mm]

    @cached_property
    def _leans_px(self) -> Image:
        """At each pixel of the finder's view."""
        scale, (width, height) = inputs.finder_px_per_mm(*self._sizes_mm), self._views[0].size_px
        grid = np.indices((height // self._shrink, width // self._shrink), np.float32)[::-1].transpose(1, 2, 0)
        return (self._lean_mm(grid / scale) * scale).astype(np.float32)

    def _proposals(self, bgr: Image) -> tuple[Floats, Floats]:
        """Poses and their chances, the likeliest first. In a scrum the finder's peaks run together."""
        low, high = (self._shrunk(view.render(bgr)) for view in self._views)
        scale = inputs.finder_px_per_mm(*self._sizes_mm)
        answer = self._finder(inputs.finder_input(low, high, self._leans_px)[None])[0]
        chance = sigmoid(answer[Finder.BASE])
        rows, columns = np.nonzero(chance > PROPOSE_ABOVE)
        best = np.argsort(-chance[rows, columns])[: 8 * MOST_PROPOSALS]
        cells = answer[:, rows[best], columns[best]]
        xy = (np.array([columns[best], rows[best]]) + 0.5 + cells[Finder.OFFSET]) * FINDER_STRIDE_PX / scale
        axis = np.arctan2(*cells[Finder.AXIS][::-1]) / 2
        backward = (np.array([np.cos(axis), np.sin(axis)]) * cells[Finder.FACING]).sum(0) < 0
        near = np.hypot(*(xy[:, :, None] - xy[:, None])) < PROPOSALS_APART_WIDTHS * self.shape.width
        first = ~np.tril(near, -1).any(1)
        return np.column_stack([*xy, axis + math.pi * backward])[first], sigmoid(cells[Finder.BASE])[first]

    def _apart(self, bases: Sequence[Base]) -> list[Base]:
        kept: list[Base] = []
        for base in sorted(bases, key=_doubt):
            if base.presence > PRESENT_ABOVE and not any(self.same(base, other) for other in kept):
                kept.append(base)
        return kept

    def same(self, one: Base, other: Base) -> bool:
        """Whether two readings take up the same room. A fallen figure's base stands on edge, and takes up little."""
        distance = math.dist(one.pose[:2], other.pose[:2])
        width = self._sizes_mm[1]
        if max(one.fallen, other.fallen) > 0.5:
            return distance < width * (1.5 if min(one.fallen, other.fallen) > 0.5 else 0.55)
        return self._overlap(one, other, OVERLAP_WIDTHS * width)

    def _overlap(self, one: Base, other: Base, by_mm: float) -> bool:
        if math.dist(one.pose[:2], other.pose[:2]) > self.shape.length - by_mm:
            return False
        return separation(self.shape.at(one.pose), self.shape.at(other.pose))[0] < -by_mm


def _nearest_mm(poses: ArrayLike, others: ArrayLike) -> Floats:
    steps = np.reshape(poses, (-1, 1, 3)) - np.reshape(others, (-1, 3))
    return np.asarray(np.hypot(steps[..., 0], steps[..., 1]).min(1, initial=math.inf))


def _base(pose: Floats, error_mm: float, contrast: float, answer: Floats) -> Base:
    presence, fallen, backward = sigmoid(answer[[Gauge.PRESENT, Gauge.FALLEN, Gauge.BACKWARD]]).tolist()
    return Base(pose, float(error_mm), presence, fallen, backward, answer[Gauge.COLOURS].reshape(3, 3), float(contrast))


def _doubt(base: Base) -> float:
    return base.error_mm / max(base.presence, 0.01) ** 2


def _agreed(readings: Sequence[Base]) -> Base:
    """The reading that the others bear out best. The surest alone is too often a confident mistake."""

    def support(base: Base) -> float:
        apart = (math.dist(base.pose[:2], other.pose[:2]) / AGREEING_MM for other in readings)
        return sum(1 / _doubt(other) ** 2 / (1 + gap**2) for other, gap in zip(readings, apart, strict=True))

    return max(readings, key=support)


def _facing_forward(base: Base) -> Base:
    return base.turned_about() if base.backward > 0.5 else base
