"""The free run of a puck, picked out of the small moving things of successive frames."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from common.shapes import Point
from vision.pieces.sliding import CRAWL_MM_S, FASTEST_MM_S
from vision.scene.movers import Blob

STEEPEST_AIM = 0.8
"""Across the board for each millimetre along it."""
LEAST_DETECTIONS = 3
LEAST_RUN_MM = 110.0
NEXT_FRAME_S, FIRST_GAP_S, LONGEST_GAP_S = 0.11, 0.14, 0.25
"""Between two sightings with no frame missed; between a trail's first two; and between any later two."""
SLACK_MM = 18.0
"""How far from its forecast a blurred, half-seen puck may be placed."""
SPEED_OVER_S = 0.09
LEAST_BRAKING_MM_S2 = 350.0
"""A waxed board with sand on it; paint alone brakes five times as hard."""
BRAKING_DETECTIONS = 10
MOST_TRAILS = 24
MOST_DETECTIONS = 300


@dataclass(frozen=True)
class Detection:
    t: float
    x: float
    y: float

    @property
    def xy(self) -> Point:
        return self.x, self.y


@dataclass
class Trail:
    detections: list[Detection] = field(default_factory=list)

    @property
    def first(self) -> Detection:
        return self.detections[0]

    @property
    def last(self) -> Detection:
        return self.detections[-1]

    @property
    def run_mm(self) -> float:
        """Along the board, with its sign."""
        return self.last.x - self.first.x

    @property
    def velocity(self) -> Point:
        last = self.last
        return _velocity(next((s for s in reversed(self.detections) if last.t - s.t >= SPEED_OVER_S), self.first), last)

    @property
    def speed(self) -> float:
        return math.hypot(*self.velocity)

    @property
    def farthest_stop(self) -> Point:
        """Where it would stop on the most slippery board."""
        return self.forecast(self.last.t + self.speed / (2 * LEAST_BRAKING_MM_S2))

    def runs_straight(self, sightings: int) -> bool:
        """Whether so many in a row go onward along one line, as scraps of an arm and its shadow do not."""
        path = [complex(*each.xy) for each in self.detections]
        for start, origin in enumerate(path):
            ends = (end for end in range(start + sightings - 1, len(path)) if abs(path[end] - origin) >= LEAST_RUN_MM)
            if (end := next(ends, None)) is None:
                return False
            heading = (path[end] - origin) / abs(path[end] - origin)
            run = [(each - origin) / heading for each in path[start : end + 1]]
            if all(abs(now.imag) < SLACK_MM / 2 and now.real >= before.real for before, now in pairwise(run)):
                return True
        return False

    def could_stop_at(self, xy: Point) -> bool:
        """Whether a puck that went on braking as it was seen to would come to rest about there."""
        recent = self.detections[-BRAKING_DETECTIONS:]
        if len(recent) <= LEAST_DETECTIONS:
            return False
        path = np.array([complex(*each.xy) for each in recent])
        heading = np.exp(1j * np.angle(path[-1] - path[0]))
        times = [each.t - self.last.t for each in recent]
        half_braking, speed, _ = np.polyfit(times, ((path - path[-1]) / heading).real, 2)
        ahead_mm = max(0.0, speed) ** 2 / (2 * max(-2 * half_braking, LEAST_BRAKING_MM_S2))
        error = (complex(*xy) - path[-1]) / heading - ahead_mm
        return bool(abs(error.real) < SLACK_MM + 0.3 * ahead_mm and abs(error.imag) < SLACK_MM / 2 + 0.05 * ahead_mm)

    def forecast(self, t: float) -> Point:
        (vx, vy), ahead = self.velocity, t - self.last.t
        return self.last.x + vx * ahead, self.last.y + vy * ahead

    def hindcast(self, t: float) -> Point:
        """Where it would have been before it was first seen."""
        vx, vy = _velocity(self.first, self.detections[LEAST_DETECTIONS - 1])
        return self.first.x + vx * (t - self.first.t), self.first.y + vy * (t - self.first.t)

    def leads_to(self, detection: Detection) -> bool:
        """Whether a puck sliding straight and free would be there next."""
        if len(self.detections) == 1:
            vx, vy = _velocity(self.last, detection)
            soon = detection.t - self.last.t <= FIRST_GAP_S
            return soon and CRAWL_MM_S < abs(vx) < FASTEST_MM_S and abs(vy) < STEEPEST_AIM * abs(vx)
        step, (x, y) = self.speed * (detection.t - self.last.t), self.forecast(detection.t)
        onward = (detection.x - self.last.x) * self.run_mm > 0
        # Friction and a camera's uneven timing change how far it gets, but not its line.
        aside = abs(detection.y - self.last.y - (detection.x - self.last.x) * (y - self.last.y) / (x - self.last.x))
        return onward and math.dist(detection.xy, (x, y)) < SLACK_MM + 0.25 * step and aside < SLACK_MM + 0.03 * step

    def follow(self, t: float, blobs: Sequence[Blob]) -> bool:
        """Take the likeliest blob, allowing for a bounce off a defender or a spell out of sight."""
        gap = t - self.last.t
        if gap > LONGEST_GAP_S or len(self.detections) >= MOST_DETECTIONS:
            return False
        reach = 1.5 * SLACK_MM + 1.2 * self.speed * gap
        near = [blob for blob in blobs if math.dist(blob.xy, self.last.xy) < reach]
        if near:
            best = min(near, key=lambda blob: math.dist(blob.xy, self.forecast(t)) - SLACK_MM * blob.solid)
            self.detections.append(Detection(t, *best.xy))
        return bool(near)


class Trails:
    """Every way of joining recent blobs into straight runs, until one is long enough to be a slide."""

    def __init__(self) -> None:
        self._open: list[Trail] = []

    def extend(self, t: float, points: Sequence[Point]) -> Trail | None:
        detections = [Detection(t, *point) for point in points]
        alive = [trail for trail in self._open if 0 < t - trail.last.t <= LONGEST_GAP_S]
        grown = [Trail([*trail.detections, s]) for trail in alive for s in detections if trail.leads_to(s)]
        grown.sort(key=lambda trail: len(trail.detections), reverse=True)
        for trail in grown:
            linked = len(trail.detections) - (trail.detections[1].t - trail.first.t > NEXT_FRAME_S)
            if linked >= LEAST_DETECTIONS and abs(trail.run_mm) >= LEAST_RUN_MM:
                self._open = []
                return trail
        others = sorted(grown + alive, key=lambda trail: (len(trail.detections), trail.last.t), reverse=True)
        self._open = [Trail([s]) for s in detections] + others[:MOST_TRAILS]
        return None


def _velocity(start: Detection, end: Detection) -> Point:
    seconds = end.t - start.t
    return (end.x - start.x) / seconds, (end.y - start.y) / seconds
