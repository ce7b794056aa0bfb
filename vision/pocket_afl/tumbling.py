"""Reads a die in the frames before it stopped. One that was thrown turned over; one that was carried or pushed did not.

This needs no outline of the hand, so it serves where a hand or its shadow was close by.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from common.arrays import Image
from common.shapes import Point
from vision.pocket_afl.crops import Planes, box_around
from vision.pocket_afl.inputs import UNREADABLE
from vision.pocket_afl.level import COCKED_LEAN
from vision.pocket_afl.observations import Die
from vision.pocket_afl.reader import DiceReader
from vision.sources.frame import Frame

KEPT_PIXELS = 45_000_000
"""A second and a half of 1080p, at the rate at which frames are looked at."""
SETTLING_S = 0.5
SEARCH_SIDES = 2.5


@dataclass(frozen=True)
class Pose:
    t: float
    px: Point
    turned: bool
    """Whether another face was up, or this one was tilted."""


class RecentFrames:
    def __init__(self, first: Frame) -> None:
        self._frames = deque[tuple[float, Planes]](maxlen=min(30, KEPT_PIXELS // math.prod(first.size) + 1))

    def add(self, frame: Frame) -> None:
        self._frames.append((frame.t, Planes.of(frame)))

    def poses(self, reader: DiceReader, die: Die, stopped_t: float, others: Sequence[Die]) -> list[Pose]:
        """The die as it was seen on its way, earliest first, leaving out the `others`."""
        poses: list[Pose] = []
        px, reach = die.px, SEARCH_SIDES * die.side_px
        for t, planes in reversed(self._frames):
            if not stopped_t - SETTLING_S <= t < stopped_t:
                continue
            bgr, corner = planes.crop(box_around(px, reach))
            seen = [(_point(each.corrected.centre + corner), each) for each in reader.glance(bgr, die.side_px)]
            seen = [
                (at, each)
                for at, each in seen
                if each.presence > 0.5 and not any(other.sides_from(at) < 0.4 for other in others)
            ]
            if seen:
                px, reading = min(seen, key=lambda each: math.dist(each[0], px))
                other_face = (
                    reading.chances[1:UNREADABLE].sum() - reading.chances[die.face] if die.face and die.pips else 0
                )
                poses.append(Pose(t, px, other_face > 0.5 or math.dist(reading.lean, die.lean) > COCKED_LEAN))
        return poses[::-1]


def turned_over(poses: Sequence[Pose], die: Die) -> bool:
    """Fingers and shadows mislead the reader too, but at one spot: so it must be seen turned at two, well apart."""
    turned = [pose.px for pose in poses if pose.turned]
    return any(math.dist(*pair) > die.side_px / 3 for pair in combinations(turned, 2))


def _point(xy: Image) -> Point:
    return round(float(xy[0]), 1), round(float(xy[1]), 1)
