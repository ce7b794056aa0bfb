"""Measuring how far small patches of one picture lie from their places in another, to a fraction of a pixel."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray

from common.arrays import Flags, Floats, Image

SIDE_PX = 20
FINE_BLUR_PX, BROAD_BLUR_PX = 0.9, 11
"""What is kept of a picture lies between these: finer is noise and focus, broader is lighting."""
ALIKE = 0.65
"""The correlation from which a patch counts as found."""
EDGE_RATIO = 0.1
"""A patch with less than this share of its slope in one direction is a straight edge, and cannot be placed along it."""
NOISE_AREA_PX = 8.0
"""How many neighbouring pixels share one sample of noise after the fine blur."""
BEST_SIGMA_PX = 0.04
BLOOM_PX = 0.3
"""How far blur carries a bright area into a dark one. It moves a lone edge, but not a line."""
FAINT = 0.2
"""Detail weaker than this share of the strong artwork's is grain, which differs from table to table."""
NEARNESS = 0.004
"""Correlation given up for each pixel of distance, so that of equal matches along a line the nearest wins."""

Indices = NDArray[np.intp]


def detail(image: Image) -> Image:
    """The picture without its noise and its lighting, in floats."""
    fine = cv2.GaussianBlur(image.astype(np.float32), (5, 5), FINE_BLUR_PX)
    return cv2.subtract(fine, cv2.blur(fine, (BROAD_BLUR_PX, BROAD_BLUR_PX)))


def cut(image: Image, corners: Indices, side: int = SIDE_PX) -> Image:
    """The squares with those top-left corners: squares x rows x columns."""
    return np.asarray(sliding_window_view(image, (side, side))[corners[:, 1], corners[:, 0]])


@dataclass(frozen=True)
class Shifts:
    """Where each patch was found, from its own place."""

    px: Floats
    likeness: Floats
    contrast: Floats
    """That of the other picture there, over the patch's own."""
    whitening: Floats
    """For each, the matrix that turns an error of `px` into sigmas."""

    @property
    def found(self) -> Flags:
        return self.likeness > ALIKE


@dataclass(frozen=True)
class Patches:
    """Squares cut from the detail of a picture."""

    corners: Indices
    pixels: Image
    """Patches x rows x columns, with a rim of one pixel from which the slopes are taken."""

    @classmethod
    def at(cls, picture_detail: Image, corners: Indices) -> "Patches":
        return cls(corners, cut(picture_detail, corners - 1, SIDE_PX + 2))

    @classmethod
    def best_of(cls, picture_detail: Image, most: int, holes_px: ArrayLike = ()) -> "Patches":
        """The patches of a grid that hold artwork and touch no hole (x, y, radius), thinned evenly to that many."""
        height, width = picture_detail.shape
        places = (np.linspace(2, n - SIDE_PX - 2, max(1, n // SIDE_PX)).astype(np.intp) for n in (width, height))
        corners = np.stack(np.meshgrid(*places), -1).reshape(-1, 2)
        corners = _centred_on_detail(picture_detail, corners)
        for *centre, radius in np.asarray(holes_px).tolist():
            nearest = np.clip(centre, corners, corners + SIDE_PX)
            corners = corners[np.linalg.norm(nearest - centre, axis=1) > radius + BROAD_BLUR_PX / 2]
        contrast = cut(picture_detail, corners).std((1, 2))
        corners = corners[contrast > max(FAINT * np.quantile(np.append(contrast, 0), 0.9), 0.5)]
        kept = np.random.default_rng(0).permutation(len(corners))[:most]
        return cls.at(picture_detail, corners[np.sort(kept)])

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, which: NDArray[Any]) -> "Patches":
        return Patches(self.corners[which], self.pixels[which])

    @property
    def centres(self) -> Floats:
        return np.asarray(self.corners + (SIDE_PX - 1) / 2, np.float64)

    @cached_property
    def _basis(self) -> Image:
        """Each patch's pixels, their slopes in x and y, and their curvature, which stands for a change of focus."""
        pixels = self.pixels
        middle = pixels[:, 1:-1, 1:-1]
        left, right, up, down = pixels[:, 1:-1, :-2], pixels[:, 1:-1, 2:], pixels[:, :-2, 1:-1], pixels[:, 2:, 1:-1]
        parts = np.stack([middle, (right - left) / 2, (down - up) / 2, left + right + up + down - 4 * middle], 1)
        return _centred(parts.reshape(len(self), 4, SIDE_PX**2))

    @cached_property
    def _gram(self) -> Floats:
        return np.asarray(self._basis @ self._basis.transpose(0, 2, 1), np.float64)

    @cached_property
    def _slopes(self) -> tuple[Floats, Floats]:
        """The strength of each patch's slopes in its two main directions, weaker first, and those directions."""
        strengths, directions = np.linalg.eigh(self._gram[:, 1:3, 1:3])
        strengths[strengths[:, 0] < EDGE_RATIO * strengths[:, 1], 0] = 0
        return strengths, directions.transpose(0, 2, 1)

    @cached_property
    def _by_bloom(self) -> Floats:
        """How far each seems to move, along its two main directions, when all that is bright swells by a pixel."""
        swelling = np.hypot(self._basis[:, 1], self._basis[:, 2])
        strengths, directions = self._slopes
        pull = (directions @ (self._basis[:, 1:3] @ swelling[..., None]))[..., 0]
        return np.asarray(pull / np.maximum(strengths, 1e-6))

    @property
    def contrast(self) -> Floats:
        return np.asarray(np.sqrt(self._gram[:, 0, 0]) / SIDE_PX)

    @property
    def cornered(self) -> Flags:
        """Which can be placed in both directions."""
        return self._slopes[0][:, 0] > 0

    def find(self, other_detail: Image, reach_px: int = 0) -> Shifts:
        """Look for each patch within that reach of its place; with no reach, within about a pixel."""
        if not reach_px:
            return self.compare(cut(other_detail, self.corners))
        padded = np.pad(other_detail, reach_px)
        steps = np.arange(-reach_px, reach_px + 1)
        far = (NEARNESS * np.hypot(*np.meshgrid(steps, steps))).astype(np.float32)
        windows = cut(padded, self.corners, SIDE_PX + 2 * reach_px)
        best = [
            cv2.minMaxLoc(cv2.matchTemplate(window, patch, cv2.TM_CCORR_NORMED) - far)[3]
            for window, patch in zip(windows, self.pixels[:, 1:-1, 1:-1], strict=True)
        ]
        offsets = np.array(best, np.intp).reshape(-1, 2)
        near = self.compare(cut(padded, self.corners + offsets))
        return Shifts(near.px + offsets - reach_px, near.likeness, near.contrast, near.whitening)

    def compare(self, squares: Image) -> Shifts:
        """The small shift of each patch that best explains its square, whatever the contrast and focus there."""
        seen = _centred(squares.reshape(len(self), SIDE_PX**2))
        overlap = (self._basis @ seen[..., None]).astype(np.float64)
        ridge = 1e-3 * self._gram[:, 1:3, 1:3].trace(axis1=1, axis2=2) + 1e-6
        amounts = np.linalg.solve(self._gram + ridge[:, None, None] * np.eye(4), overlap)[..., 0]
        energy = np.einsum("ij,ij->i", seen, seen) + 1e-3
        explained = np.minimum((amounts * overlap[..., 0]).sum(1), energy)
        plain_gain = overlap[:, 0, 0] / (self._gram[:, 0, 0] + 1e-6)
        gain = np.maximum(plain_gain, 1e-6)
        noise = NOISE_AREA_PX * (energy - explained + 1e-3) / SIDE_PX**2
        strengths, directions = self._slopes
        knowledge = strengths * (gain**2 / noise)[:, None]
        least_variance = BEST_SIGMA_PX**2 + (BLOOM_PX * self._by_bloom) ** 2
        whitening = np.sqrt(knowledge / (1 + knowledge * least_variance))[..., None] * directions
        contrast = np.sqrt(energy / (self._gram[:, 0, 0] + 1e-6))
        return Shifts(np.clip(-amounts[:, 1:3] / gain[:, None], -1.5, 1.5), plain_gain / contrast, contrast, whitening)


def _centred_on_detail(picture_detail: Image, corners: Indices) -> Indices:
    """Patches moved onto their artwork, so that they hold both edges of a line. Those that meet become one."""
    from_middle = np.arange(SIDE_PX, dtype=np.float32) - (SIDE_PX - 1) / 2
    last = np.subtract(picture_detail.shape[::-1], SIDE_PX + 2)
    for _ in range(2):
        energy = np.square(cut(picture_detail, corners))
        profiles = np.stack([energy.sum(1), energy.sum(2)], 1) + 1e-6
        corners = np.clip(corners + np.round(profiles @ from_middle / profiles.sum(-1)).astype(np.intp), 2, last)
    cells = corners // (SIDE_PX // 2)
    return corners[np.unique(cells[:, 1] * picture_detail.shape[1] + cells[:, 0], return_index=True)[1]]


def _centred(rows: Image) -> Image:
    return np.asarray(rows - rows.mean(-1, keepdims=True))
