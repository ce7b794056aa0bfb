"""Proposes places where a die may lie, at every size. It errs toward too many: the reader has the last word."""

from dataclasses import dataclass

import cv2
import numpy as np

from common.arrays import Floats, Image
from vision.pieces.network import Network
from vision.pocket_afl.inputs import FINDER_SIDE_PX, FINDER_STRIDE_PX, finder_input
from vision.scene.masks import peaks

LEAST_LOGIT = -2.4
"""A heat of 8 %."""
LEVEL_REACH = 1.4
"""One level finds dice this many times larger or smaller than its own size."""


@dataclass(frozen=True)
class Proposal:
    centre: Floats
    side_px: float
    logit: float = 0.0


def propose_at(finder: Network, bgr: Image, shrink: float) -> list[Proposal]:
    """Dice of about `shrink` times the finder's own size, in the pixels of `bgr`."""
    full = np.array(bgr.shape[1::-1])
    size = np.maximum(np.rint(full / shrink / FINDER_STRIDE_PX), 2).astype(int) * FINDER_STRIDE_PX
    cells = finder(finder_input(cv2.resize(bgr, size.tolist(), interpolation=cv2.INTER_AREA))[None])[0]
    return [
        Proposal(
            (np.array([column, row]) + cells[1:3, row, column] + 0.5) * FINDER_STRIDE_PX * full / size - 0.5,
            float(FINDER_SIDE_PX * shrink * np.exp(cells[3, row, column])),
            float(cells[0, row, column]),
        )
        for row, column in np.argwhere(peaks(cells[0], LEAST_LOGIT))
    ]


def propose(finder: Network, bgr: Image, smallest_px: float, step: float) -> list[Proposal]:
    """Dice from `smallest_px` to the picture's size, likeliest first. Each level is `step` times coarser."""
    proposals: list[Proposal] = []
    shrink = smallest_px / FINDER_SIDE_PX * LEVEL_REACH
    while shrink * FINDER_SIDE_PX <= min(bgr.shape[:2]):
        proposals += propose_at(finder, bgr, shrink)
        shrink *= step
    return sorted(proposals, key=lambda proposal: -proposal.logit)
