"""Finding the moments of a video at which nothing moves, and the frames that show one."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import takewhile

import cv2
import numpy as np

from common.arrays import Image
from vision.scene.masks import square
from vision.scene.motion import MOVING_PIXELS, Stillness, changed
from vision.sources.frame import Frame
from vision.sources.videos import Video

MIN_REST_S = 0.25
POOL_REACH_S = 0.2
POOL_FRAMES = 7
"""Compressed video repeats its noise, so more frames than this gain nothing."""
NEAR_SHARE = 0.05
"""Of the picture's long side: a few pieces' widths. A hand that moves farther off does not spoil a rest."""
LAST_RESTS = 12
TREMBLE_LEVELS = 30


def last_rests(frames: Iterable[Frame]) -> list[float]:
    """The middle of each of the last few rests, latest first; then of those in which only the camera trembled."""
    watches = (Stillness(), _TremblingStillness())
    found = [deque[tuple[float, float]](maxlen=LAST_RESTS) for _ in watches]
    for frame in frames:
        for stillness, rests in zip(watches, found, strict=True):
            if stillness.update(frame) >= MIN_REST_S:
                if rests and rests[-1][0] == stillness.since:
                    rests.pop()
                rests.append((stillness.since, frame.t))
    return [(began + ended) / 2 for rests in found for began, ended in reversed(rests)]


class _TremblingStillness(Stillness):
    """A phone held still shifts every edge a little. That changes thin lines; a hand changes a patch."""

    def moved(self, now: Image, before: Image) -> Image:
        return cv2.erode(changed(now, before, TREMBLE_LEVELS), square(3), borderValue=(0,))


def frames_around(video: Video, t: float) -> list[Frame]:
    """The frame on show at `t`, then its neighbours, nearest first."""
    with closing(video.frames(max(0.0, t - POOL_REACH_S))) as frames:
        index = video.index_at(t)
        around = takewhile(lambda frame: frame.index <= index + POOL_FRAMES // 2, frames)
        near = [frame for frame in around if abs(frame.index - index) <= POOL_FRAMES // 2]
    return nearest_first(near or [video.frame_at(t)], index)


def nearest_first(frames: Iterable[Frame], index: int) -> list[Frame]:
    return sorted(frames, key=lambda frame: abs(frame.index - index))


def same_rest(frames: Sequence[Frame], pieces_px: Iterable[tuple[float, float]]) -> list[Frame]:
    """The first frame, then those of the others in which nothing near a piece has moved from it."""
    first, *others = frames
    near = np.zeros_like(first.small)
    for x, y in pieces_px:
        cv2.circle(
            near, (round(x / first.shrink), round(y / first.shrink)), round(NEAR_SHARE * max(near.shape)), 255, -1
        )
    moved = (cv2.countNonZero(cv2.bitwise_and(changed(frame.small, first.small), near)) for frame in others)
    return [first, *(frame for frame, pixels in zip(others, moved, strict=True) if pixels < MOVING_PIXELS)]
