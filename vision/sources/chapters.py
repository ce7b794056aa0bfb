"""A long recording that the camera cut into several files, read as one video."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cached_property
from itertools import accumulate, islice, pairwise
from pathlib import Path

import cv2
import numpy as np

from common.arrays import Image
from vision.sources.frame import SourceError
from vision.sources.videos import TIME_SLACK_S, Frames, Video

CHANGE_LEVELS = 16
STILL_PIXELS = 6
"""Of `Frame.small`: a fraction of one piece."""
SEAM_FRAMES = 4
SEAM_MOTION = 2.0
"""The picture may change this much more across a cut than between the frames on either side of it."""
STEP_PX = 49
"""And only within a square of this side round what was moving: a fast piece's step, either way."""
CLOCK_SLACK_S = 3.0


class ChapteredVideo(Video):
    """`path` is the first chapter's. Times and frame numbers run on through the rest."""

    def __init__(self, paths: Sequence[Path], slowdown: float | None = None) -> None:
        super().__init__(paths[0], slowdown)
        self.chapters = tuple(paths[1:])
        self._parts = [Video(path, slowdown) for path in paths]
        self._starts = [0.0, *accumulate(part.seconds for part in self._parts[:-1])]
        self._firsts = [0, *accumulate(len(part.times) for part in self._parts[:-1])]
        self.stated_seconds = self._starts[-1] + self._parts[-1].seconds

    @cached_property
    def times(self) -> list[float]:
        return [round(start + t, 6) for start, part in zip(self._starts, self._parts, strict=True) for t in part.times]

    def frames(self, start_t: float = 0.0, thinned: bool = False) -> Frames:
        self.damaged_frames = 0
        for number in range(max(0, bisect_right(self._starts, start_t + TIME_SLACK_S) - 1), len(self._parts)):
            part, start = self._parts[number], self._starts[number]
            with closing(part.frames(start_t - start, thinned)) as frames:
                for frame in frames:
                    frame.t, frame.index = round(start + frame.t, 6), self._firsts[number] + frame.index
                    yield frame
            self.damaged_frames += part.damaged_frames


def group_chapters(paths: Sequence[Path]) -> list[tuple[Path, ...]]:
    """The recordings that these files make up, in the order given. Names say nothing: each camera has its own."""
    groups: list[list[_Ends]] = []
    for ends in map(_Ends, paths):
        before = next((group for group in reversed(groups) if ends.follows(group[-1])), None)
        if before:
            before.append(ends)
        else:
            groups.append([ends])
    return [tuple(ends.path for ends in group) for group in groups]


class _Ends:
    """How a file begins and ends. One that cannot be read stands alone, and is reported when it is refereed."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def follows(self, earlier: "_Ends") -> bool:
        if self.path.parent != earlier.path.parent or self.path == earlier.path:
            return False
        if self._facts is None or earlier._facts is None or self._facts[0] != earlier._facts[0]:
            return False
        (_, began, _), (_, earlier_began, seconds) = self._facts, earlier._facts
        # Cameras date a chapter by its start, by its end, or by the start of the whole recording.
        lengths = (0, seconds, self._facts[2])
        if began and earlier_began and min(abs(began - earlier_began - each) for each in lengths) > CLOCK_SLACK_S:
            return False
        head, tail = self._head, earlier._tail
        if len(head) < 2 or len(tail) < 2 or not cv2.norm(head[0], earlier._head[0]):  # The last is a copy.
            return False
        steps = [_changed(*pair) for side in (head, tail) for pair in pairwise(side)]
        seam, moving = (
            _changed(tail[-1], head[0]),
            cv2.dilate(np.max(steps, axis=0), np.ones((STEP_PX, STEP_PX), np.uint8)),
        )
        gentle = seam.sum() <= STILL_PIXELS + SEAM_MOTION * max(step.sum() for step in steps)
        return bool(gentle and (seam > moving).sum() <= STILL_PIXELS)

    @cached_property
    def _facts(self) -> tuple[object, float | None, float] | None:
        """Its format, its date and its length."""
        with suppress(SourceError):
            video = Video(self.path)
            return (video.look, video.codec, video.slowdown), video.created, video.stated_seconds or 0.0
        return None

    @cached_property
    def _head(self) -> list[Image]:
        return self._pictures(last=False)

    @cached_property
    def _tail(self) -> list[Image]:
        return self._pictures(last=True)

    def _pictures(self, last: bool) -> list[Image]:
        with suppress(SourceError):
            video = Video(self.path)
            with closing(video.frames(video.times[-SEAM_FRAMES:][0] if last and video.times else 0.0)) as frames:
                return [frame.small for frame in islice(frames, SEAM_FRAMES)]
        return []


def _changed(one: Image, other: Image) -> Image:
    return cv2.threshold(cv2.absdiff(one, other), CHANGE_LEVELS, 1, cv2.THRESH_BINARY)[1]
