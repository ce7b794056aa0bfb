"""The record of one run of the board, from switching on to switching off."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from common.arrays import Floats
from common.shapes import Point
from vision.mini_football.gridiron import Man

SMOOTHING_S = 0.05
"""Evens out the board's jitter and the readings' own, and is short enough to keep the moment of a collision."""
LONGEST_GAP_S = 0.4
"""A figure who is unseen for longer might have touched anyone meanwhile."""
FALL_READINGS = 3
"""A figure has fallen when this many readings in a row say so, since a scrum can fool one or two."""
ARRIVED_MM = 1.5
CROWD = 8
"""Fewer figures than this may all have stopped each other, with the board still on."""


@dataclass(frozen=True)
class BurstSample:
    t: float
    frame: int


@dataclass(frozen=True)
class FigureTrail:
    """Where one figure went."""

    times: Sequence[float]
    men: Sequence[Man]

    @classmethod
    def smoothed(cls, times: Sequence[float], men: Sequence[Man]) -> "FigureTrail":
        """Each upright pose is moved onto a line through its neighbours in time. Once down, a figure stays down."""
        down = (i for i in range(len(men)) if all(man.fallen for man in men[i : i + FALL_READINGS]))
        fell = next(down, len(men))
        if fell == len(men) - 1 > 0:
            fell = len(men)
        poses = _smooth(times[:fell], men[:fell]) if fell else []
        upright = [replace(man, pose=pose, fallen=False) for man, pose in zip(men, poses, strict=False)]
        return cls(times, upright + [replace(man, fallen=True) for man in men[fell:]])

    @cached_property
    def fell_at(self) -> float:
        """When he was last seen upright before he was seen down."""
        fell = next((i for i, man in enumerate(self.men) if man.fallen), None)
        return math.inf if fell is None else -math.inf if fell == 0 else self.times[fell - 1]

    @cached_property
    def _places(self) -> Floats:
        return np.array([man.xy for man in self.men])

    @property
    def arrived_t(self) -> float:
        """When he came to the place where he was last seen."""
        away = np.flatnonzero(np.hypot(*(self._places - self._places[-1]).T) > ARRIVED_MM)
        return self.times[away[-1] + 1 if len(away) else 0]

    def unbroken(self, began: float, ended: float) -> bool:
        """Whether he was never lost between those times."""
        waits = np.diff([*self.times, ended + LONGEST_GAP_S / 2])
        return self.times[0] <= began and bool(waits.max() <= LONGEST_GAP_S)

    def distances_mm(self, times: Sequence[float], places_mm: Sequence[Point]) -> Floats:
        """How far he was from each place at its time, whether or not he was seen then."""
        path = [np.interp(times, self.times, axis) for axis in self._places.T]
        return np.asarray(np.hypot(*(path - np.reshape(places_mm, (-1, 2)).T)))

    def guess(self, t: float) -> tuple[Man, float]:
        """Where he would be while unseen, and how far off that may be, in millimetres."""
        times, places = np.array(self.times), self._places
        nearest = int(np.abs(times - t).argmin())
        other = int(np.abs(times - times[nearest] + math.copysign(LONGEST_GAP_S, t - times[nearest])).argmin())
        velocity = (places[nearest] - places[other]) / (times[nearest] - times[other] or math.inf)
        step = velocity * (t - times[nearest])
        x, y = (places[nearest] + step / 2).tolist()
        return replace(self.men[nearest], pose=(x, y, self.men[nearest].pose[2])), float(np.hypot(*step)) / 2

    def at(self, t: float) -> Man | None:
        """None while he is lost."""
        after = bisect_left(self.times, t)
        if after == len(self.times):
            return self.men[-1] if t - self.times[-1] <= LONGEST_GAP_S / 2 else None
        if self.times[after] == t:
            return self.men[after]
        if after == 0 or self.times[after] - self.times[after - 1] > LONGEST_GAP_S:
            return None
        before, then = self.men[after - 1], self.men[after]
        if then.fallen:
            return then
        share = (t - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        x, y, angle = (a + share * (b - a) for a, b in zip(before.pose, then.pose, strict=True))
        return Man(before.number, before.dark, (x, y, angle), max(before.sigma_mm, then.sigma_mm))


def _smooth(times: Sequence[float], men: Sequence[Man]) -> list[tuple[float, float, float]]:
    poses = np.array([man.pose for man in men])
    poses[:, 2] = np.unwrap(poses[:, 2])
    near = np.arange(len(men))[:, None] + np.arange(-5, 6)
    inside = (near >= 0) & (near < len(men))
    near = near.clip(0, len(men) - 1)
    lag = np.array(times)[near] - np.array(times)[:, None]
    weights = inside * np.exp(-0.5 * (lag / SMOOTHING_S) ** 2) / np.array([man.sigma_mm for man in men])[near] ** 2
    first, second = ((weights * lag**power).sum(1, keepdims=True) for power in (1, 2))
    weights *= second + 1e-9 - lag * first
    smooth = (weights[..., None] * poses[near]).sum(1) / weights.sum(1, keepdims=True)
    return [(x, y, angle) for x, y, angle in smooth.tolist()]


@dataclass(frozen=True, eq=False)
class Burst:
    moments: Sequence[BurstSample]
    """The first is the last one at rest."""
    trails: dict[int, FigureTrail] = field(default_factory=dict)
    knocked: bool = False
    """Whether the camera or the table moved while it ran."""

    def men_at(self, t: float) -> list[Man]:
        return [man for trail in self.trails.values() if (man := trail.at(t))]

    @cached_property
    def start(self) -> list[Man]:
        return self.men_at(self.moments[0].t)

    @cached_property
    def stop(self) -> list[Man]:
        return self.men_at(self.moments[-1].t)

    @cached_property
    def switched_off_t(self) -> float:
        """When most figures had come to where they stopped. The record runs on a little after that."""
        arrivals = [trail.arrived_t for trail in self.trails.values()]
        return float(np.quantile(arrivals, 0.75)) if len(arrivals) >= CROWD else self.moments[-1].t

    def following(self, number: int) -> Iterator[tuple[BurstSample, Man]]:
        """One figure at each moment, until he is lost."""
        trail = self.trails.get(number)
        for before, moment in zip([self.moments[0], *self.moments], self.moments, strict=False):
            man = trail.at(moment.t) if trail and moment.t - before.t <= LONGEST_GAP_S else None
            if man is None:
                return
            yield moment, man
