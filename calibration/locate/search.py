"""Rough guesses at where a board lies in a picture, from matched keypoints."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera.fitting import Marks
from calibration.locate.artwork import Artwork, FramePyramid
from common.arrays import Flags, Floats, Image

NEIGHBOURS = 3
"""Artwork repeats, so a keypoint's true match is often not its nearest."""
MOST_PAIRS = 2000
SEEDS = 150
FEWEST_PAIRS = 7
GUESSES = 4
PAIR_SIGMA_PX = 1.5
TURN_TOLERANCE, SCALE_TOLERANCE, SKEW = math.radians(25), 0.4, 0.25
"""How far tilt and a wide lens make one part of the board differ from another: in angle, log scale and place."""


@dataclass(frozen=True)
class KeypointPass:
    """One way of looking. The quick ones come first."""

    sift: bool
    long_side_px: int
    mirrored: bool = False


PASSES = (
    KeypointPass(False, 800),
    KeypointPass(False, 800, True),
    KeypointPass(True, 960),
    KeypointPass(True, 960, True),
    KeypointPass(False, 1600),
)


@dataclass(frozen=True)
class Guess:
    marks: Marks
    mirrored: bool


@dataclass(frozen=True)
class Keypoints:
    places: Floats
    poses: Floats
    """The log of each one's size, and its angle in radians."""
    descriptors: Image


def guesses(artwork: Artwork, scene: FramePyramid, mirrored: bool | None = None) -> Iterator[Guess]:
    """Sets of points that agree on a place for the board, the likeliest and cheapest first."""
    on_board: dict[bool, Keypoints] = {}
    for way in PASSES if mirrored is None else dict.fromkeys(replace(way, mirrored=mirrored) for way in PASSES):
        if way.sift not in on_board:
            on_board[way.sift] = _keypoints(artwork.middle.grey, way.sift, 900)
        picture, shrink = _shrunk(scene, way.long_side_px)
        in_scene = _keypoints(cv2.flip(picture, 1) if way.mirrored else picture, way.sift, 2 * way.long_side_px)
        for board_px, px in _groups(on_board[way.sift], in_scene, way.sift):
            if way.mirrored:
                px[:, 0] = picture.shape[1] - 1 - px[:, 0]
            xy_mm = (board_px + 0.5) / artwork.middle.px_per_mm
            yield Guess(Marks.of_points(xy_mm, (px + 0.5) * shrink - 0.5, PAIR_SIGMA_PX * shrink), way.mirrored)


def homographies(grey: Image, other: Image) -> Iterator[Floats]:
    """What may take the pixels of one picture to those of another of the same size, the likeliest first."""
    (ours, shrink), (theirs, _) = (_shrunk(FramePyramid(each), PASSES[0].long_side_px) for each in (grey, other))
    for pair in _groups(_keypoints(ours, False, 1200), _keypoints(theirs, False, 1200), sift=False):
        source, target = ((px + 0.5) * shrink - 0.5 for px in pair)
        if (homography := cv2.findHomography(source, target)[0]) is not None:
            yield np.asarray(homography, np.float64)


def _shrunk(scene: FramePyramid, long_side_px: int) -> tuple[Image, float]:
    shrink = max(1.0, max(scene.size_px) / long_side_px)
    times = int(math.log2(shrink))
    rest = 2**times / shrink
    return cv2.resize(scene.halved(times), None, fx=rest, fy=rest, interpolation=cv2.INTER_LINEAR), shrink


def _keypoints(grey: Image, sift: bool, most: int) -> Keypoints:
    rim = 16
    even = cv2.copyMakeBorder(evenly_lit(grey), rim, rim, rim, rim, cv2.BORDER_REPLICATE)
    finder = cv2.SIFT.create(most) if sift else cv2.ORB.create(most, 1.25, 6, edgeThreshold=rim + 3, fastThreshold=14)
    points, descriptors = finder.detectAndCompute(even, None)
    rows = np.array([(*point.pt, math.log(point.size), math.radians(point.angle)) for point in points]).reshape(-1, 4)
    return Keypoints(rows[:, :2] - rim, rows[:, 2:], descriptors)


def evenly_lit(grey: Image) -> Image:
    """Divided by its surroundings, so that shade and a dim room yield as many keypoints as the bright parts."""
    around = cv2.add(cv2.blur(grey, (61, 61)), np.full_like(grey, 8))
    return cv2.divide(grey, around, scale=110)


def _groups(board: Keypoints, scene: Keypoints, sift: bool) -> Iterator[tuple[Floats, Floats]]:
    """Pairs of places that one homography relates, the largest group first."""
    if min(len(board.places), len(scene.places)) < FEWEST_PAIRS:
        return
    matcher = cv2.BFMatcher(cv2.NORM_L2 if sift else cv2.NORM_HAMMING)
    matches = [match for near in matcher.knnMatch(board.descriptors, scene.descriptors, NEIGHBOURS) for match in near]
    matches.sort(key=lambda match: match.distance)
    ours, theirs = np.array([(match.queryIdx, match.trainIdx) for match in matches[:MOST_PAIRS]]).T
    source, target = board.places[ours], scene.places[theirs]
    agree = _agreement(source, target, scene.poses[theirs] - board.poses[ours])
    for _ in range(GUESSES):
        seed = int(agree.sum(1).argmax())
        group = np.flatnonzero(agree[seed])
        if len(group) < FEWEST_PAIRS:
            return
        homography, inliers = cv2.findHomography(source[group], target[group], cv2.RANSAC, 3.0, maxIters=500)
        agree[seed] = False
        if homography is not None and inliers.sum() >= FEWEST_PAIRS:
            kept = group[inliers.ravel() > 0]
            agree[:, kept] = False
            agree[kept[kept < len(agree)]] = False
            yield source[kept], target[kept]


def _agreement(source: Floats, target: Floats, change: Floats) -> Flags:
    """For each of the best pairs, which others fit the turn and scale that it implies."""
    here, there = (np.asarray(places @ (1, 1j), np.complex64) for places in (source, target))
    similarity = np.exp(change @ (1, 1j)).astype(np.complex64)
    expected = (here - here[:SEEDS, None]) * similarity[:SEEDS, None]
    near = np.abs(there - there[:SEEDS, None] - expected) < SKEW * np.abs(expected) + 4
    ratio = similarity / similarity[:SEEDS, None]
    size = np.abs(ratio)
    alike = (ratio.real > math.cos(TURN_TOLERANCE) * size) & (np.abs(np.log(size)) < SCALE_TOLERANCE)
    return np.asarray(near & alike)
