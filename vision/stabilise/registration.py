"""Laying one frame of a moving camera onto another."""

from functools import cached_property
from itertools import chain

import cv2
import numpy as np

from calibration.boards.models import Board
from calibration.locate.landmarks import Landmarks
from calibration.locate.search import evenly_lit, homographies
from calibration.table import Table
from common.arrays import Floats, Image
from vision.sources.frame import Frame

CORNERS, LANDMARKS = 200, 110
FEWEST_TRACKED, FEWEST_FOR_PERSPECTIVE = 12, 25
FAINTEST_TEXTURE = 1e-6
"""Far below OpenCV's own floor, since dice are rolled on plain wood and cloth."""
TRACKED_WITHIN_PX = 0.4
"""In pixels of `Frame.small`."""
FITTED_WITHIN_PX = 0.7
SETTLED_PX = 0.25
"""Patches measure a shift this small at one go; a larger one is measured again from nearer."""
MOST_ROUNDS = 4
SOFTENING_PX = 0.7


class Reference:
    """The frame onto which others are laid. Given its table, the surface decides, and not the room behind it."""

    def __init__(self, frame: Frame, table: Table[Board] | None = None) -> None:
        self.frame, self._table = frame, table
        step = frame.shrink
        self._from_small = np.array([[step, 0, (step - 1) / 2], [0, step, (step - 1) / 2], [0, 0, 1]], np.float64)

    def homography(self, frame: Frame, near: Floats | None = None) -> Floats | None:
        """What takes the reference's pixels to that frame's, or None if it shows something else.

        `near` is the answer for a neighbouring frame, which saves a search, and lets a blurred frame be placed roughly.
        """
        if near is not None:
            tracked = self._tracked(frame, near)
            polished = None if tracked is None else self._polished(frame, tracked)
            return tracked if polished is None else polished
        for rough in chain([np.eye(3)], homographies(self.frame.grey, frame.grey)):
            tracked = self._tracked(frame, rough)
            if tracked is not None and (polished := self._polished(frame, tracked)) is not None:
                return polished
        return None

    def shift_px(self, frame: Frame) -> float | None:
        """As `Landmarks.shift_px`: the cheap test of whether anything need be done."""
        return self._few_landmarks.shift_px(frame.grey)

    @cached_property
    def _even(self) -> Image:
        return evenly_lit(self.frame.small)

    @cached_property
    def _corners(self) -> Image:
        """In pixels of `Frame.small`."""
        mask = None
        if self._table is not None:
            outline = self._table.camera.project(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self._table.board.size)
            mask = np.zeros_like(self._even)
            cv2.fillConvexPoly(mask, np.round(outline / self.frame.shrink).astype(np.int32), 255)
        corners = cv2.goodFeaturesToTrack(self._even, CORNERS, 0.01, 8, mask=mask)
        return np.zeros((0, 2), np.float32) if corners is None else corners.reshape(-1, 2)

    @cached_property
    def _landmarks(self) -> Landmarks:
        return Landmarks(self.frame.grey, (self._corners + 0.5) * self.frame.shrink, LANDMARKS)

    @cached_property
    def _few_landmarks(self) -> Landmarks:
        return Landmarks(self.frame.grey, (self._corners + 0.5) * self.frame.shrink, LANDMARKS // 3)

    def _tracked(self, frame: Frame, start: Floats) -> Floats | None:
        """To about a pixel, by optical flow between the small pictures once `start` is taken out."""
        if len(self._corners) < FEWEST_TRACKED:
            return None
        to_small = np.linalg.inv(self._from_small)
        laid = _laid(evenly_lit(frame.small), to_small @ start @ self._from_small, self._even.copy())
        ends, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._even, laid, self._corners, self._corners.copy(), winSize=(13, 13), minEigThreshold=FAINTEST_TEXTURE
        )
        kept = tracked.ravel() > 0
        if kept.sum() < FEWEST_TRACKED:
            return None
        rest, inliers = cv2.estimateAffine2D(
            self._corners[kept], ends.reshape(-1, 2)[kept], ransacReprojThreshold=TRACKED_WITHIN_PX
        )
        if rest is None or inliers.sum() < max(FEWEST_TRACKED, len(self._corners) / 3):
            return None
        return np.asarray(start @ self._from_small @ np.vstack([rest, (0, 0, 1)]) @ to_small, np.float64)

    def _polished(self, frame: Frame, homography: Floats) -> Floats | None:
        for _ in range(MOST_ROUNDS):
            pairs = self._landmarks.pairs(frame.grey, homography)
            better = None if pairs is None else _fitted(*pairs)
            if better is None:
                return None
            before, homography = homography, better
            if gap_px(before, homography, frame.size) < SETTLED_PX:
                break
        return homography


class LaidFrame(Frame):
    """A frame as the reference's camera would have seen it. What it does not cover is `behind`, in grey."""

    def __init__(self, filmed: Frame, homography: Floats, behind: Image) -> None:
        self.filmed, self.homography = filmed, homography
        """From this frame's pixels to those of the frame as filmed."""
        self.t, self.index = filmed.t, filmed.index
        self.grey = _laid(filmed.grey, homography, behind.copy())

    @cached_property
    def small(self) -> Image:
        """Softened, since thin lines flicker as the shake blurs them more and less, which would pass for motion."""
        return cv2.GaussianBlur(super().small, (3, 3), SOFTENING_PX)

    @cached_property
    def bgr(self) -> Image:
        return _laid(self.filmed.bgr, self.homography, cv2.cvtColor(self.grey, cv2.COLOR_GRAY2BGR))


def gap_px(one: Floats, other: Floats, size_px: tuple[int, int]) -> float:
    """How far apart two homographies put the middle part of a picture, at the most."""
    places = np.array([[(0.2, 0.2), (0.8, 0.2), (0.8, 0.8), (0.2, 0.8)]]) * size_px
    return float(
        np.linalg.norm(cv2.perspectiveTransform(places, one) - cv2.perspectiveTransform(places, other), axis=2).max()
    )


def _fitted(own: Floats, seen: Floats) -> Floats | None:
    """With few points perspective is mostly noise, so then they may only turn, shift and scale."""
    if len(own) >= FEWEST_FOR_PERSPECTIVE:
        homography = cv2.findHomography(own, seen, cv2.RANSAC, FITTED_WITHIN_PX)[0]
        return None if homography is None else np.asarray(homography, np.float64)
    similarity = cv2.estimateAffinePartial2D(own, seen, ransacReprojThreshold=FITTED_WITHIN_PX)[0]
    return None if similarity is None else np.vstack([similarity, (0, 0, 1)])


def _laid(image: Image, homography: Floats, behind: Image) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, homography, behind.shape[1::-1], behind, flags, cv2.BORDER_TRANSPARENT)
