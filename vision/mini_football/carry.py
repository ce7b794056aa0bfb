"""How a carry ends: the first of a tackle, a line, a turn and a fall."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

import numpy as np

from common.doubt import CLOSE_SIGMAS
from vision.mini_football.bursts import Burst, BurstSample, FigureTrail
from vision.mini_football.gridiron import NEAR_REACHES, TOUCH_MM, Gridiron, Man
from vision.mini_football.observations import GOAL_LINE, CarryEnd
from vision.mini_football.outlines import nearest_points, separation, turned

BROKEN_TACKLE_S = 0.5
"""A tackler who falls this soon after the touch fell in making it."""
SAME_TOUCH_S = 0.4
DOUBT_SIGMAS = 1.5
"""A gap is the least of many readings, so it needs less room for doubt than one reading would."""
TURN_MM = 3.0
"""A carrier has turned once he has run this far back, which jitter and a nudge do not take him."""
FLOOR_SHARE = 0.7
"""So much of the least gap between touching bases is a steady error of reading."""
BUMP_MM_S, BUMP_S, BUMP_SIGMAS = 15.0, 0.15, 2.0
"""Bases that lose this much closing speed in this time have met, if their gap is within its doubt of none.

A shadow can make a base seem a little off for a whole run, but it cannot make it seem to stop.
"""
COVERAGE_SACK_YARDS = 20

Run = Sequence[tuple[BurstSample, Man]]


@dataclass(frozen=True)
class Stop:
    """Something that ends the carry, or that may have."""

    end: CarryEnd
    moment: BurstSample
    carrier: Man
    called: bool = True
    """Whether it more likely happened than not."""
    sure: bool = True
    tackler: Man | None = None
    gap_mm: float | None = None
    between: tuple[float, Man] | None = None
    """The time and the carrier at the very touch, which falls between frames."""
    slack_mm: float = 0.0
    """How far along the field he ran before it while the gap was already within its doubt."""
    slack_s: float = 0.0

    @property
    def exact(self) -> tuple[float, Man]:
        return self.between or (self.moment.t, self.carrier)


@dataclass(frozen=True)
class CarryJudge:
    stop: Stop
    alternative: Stop | None
    run: Run

    @property
    def dead(self) -> bool:
        return self.stop.end != CarryEnd.STOPPED

    def ended_sooner(self) -> "CarryJudge":
        """The carry as it is if an earlier touch, which was in doubt, did happen."""
        if self.alternative is None or self.alternative.called:
            return self
        return CarryJudge(self.alternative, self.stop, [it for it in self.run if it[0].t <= self.alternative.moment.t])


def follow_carry(
    bursts: Sequence[Burst], number: int, grid: Gridiron, passing_from: float | None = None
) -> CarryJudge | None:
    """The carry of one figure through those bursts; None if he is not in the first.

    `passing_from` is the line of scrimmage if he means to pass: he may then drop back, but not too far.
    """
    if not bursts or not next(bursts[0].following(number), None):
        return None
    stops: list[Stop] = []
    whole: list[tuple[BurstSample, Man]] = []
    for burst in bursts:
        run, found = _in_burst(burst, number, grid, passing_from)
        whole += run or list(burst.following(number))[:1]
        stops += found
        if len(run) < len(burst.moments):
            fell = number in burst.trails and _falls_next(burst.trails[number], whole[-1][0])
            stops.append(Stop(CarryEnd.FALLEN if fell else CarryEnd.LOST, *whole[-1]))
            break
    return _first([*sorted(stops, key=lambda stop: stop.exact[0]), Stop(CarryEnd.STOPPED, *whole[-1])], whole)


@lru_cache(maxsize=64)
def _in_burst(burst: Burst, number: int, grid: Gridiron, passing_from: float | None) -> tuple[Run, Sequence[Stop]]:
    """His run while upright, and all that might end it. Many histories of a down ask for the same one."""
    run = [(moment, man) for moment, man in burst.following(number) if not man.fallen]
    return run, list(_stops(burst, run, grid, passing_from))


def _falls_next(trail: FigureTrail, last: BurstSample) -> bool:
    return trail.fell_at <= last.t + BROKEN_TACKLE_S


def _first(stops: Sequence[Stop], run: Run) -> CarryJudge:
    """The first stop that is called, and what would end the carry if the first doubt went the other way."""
    place = next(i for i, stop in enumerate(stops) if stop.called)
    stop = stops[place]
    alternative = stops[0] if place else None
    if alternative is None and not stop.sure:
        alternative = next(later for later in stops[1:] if later.called)
    return CarryJudge(stop, alternative, [(moment, man) for moment, man in run if moment.t <= stop.moment.t])


def _stops(burst: Burst, run: Run, grid: Gridiron, passing_from: float | None) -> Iterator[Stop]:
    if not run:
        return
    yield from _crossings(CarryEnd.TOUCHDOWN, run, [(GOAL_LINE - grid.front(man)) * grid.yard_mm for _, man in run])
    yield from _crossings(CarryEnd.OUT_OF_BOUNDS, run, [grid.in_bounds_mm(man) for _, man in run])
    for trail in burst.trails.values():
        if trail.men[0].dark != run[0][1].dark:
            yield from touches(run, trail, grid, burst.switched_off_t)
            yield from _unseen_touch(run, trail, grid)
    if passing_from is None:
        yield from _turn(run, grid)
    else:
        deepest = passing_from - COVERAGE_SACK_YARDS
        yield from _crossings(
            CarryEnd.COVERAGE_SACK, run, [(grid.front(man) - deepest) * grid.yard_mm for _, man in run]
        )


def _spells(gaps_mm: Sequence[float], within_mm: Sequence[float]) -> Iterator[list[int]]:
    """Each unbroken stretch of moments in which the gap is that small."""
    for near, places in groupby(range(len(gaps_mm)), lambda i: gaps_mm[i] <= within_mm[i]):
        if near:
            yield list(places)


def _closing(run: Run, gaps_mm: Sequence[float], near: Sequence[int], level_mm: float) -> tuple[float, Man] | None:
    """When, between frames, the gap came down to that level in those moments."""
    met = next((i for i in near if gaps_mm[i] <= level_mm), None)
    if not met or not math.inf > gaps_mm[met - 1] > level_mm:
        return None
    times = [moment.t for moment, _ in run]
    t = float(np.interp(level_mm, (gaps_mm[met], gaps_mm[met - 1]), (times[met], times[met - 1])))
    man = FigureTrail(times, [man for _, man in run]).at(t)
    return (t, man) if man else None


def _crossings(end: CarryEnd, run: Run, gaps_mm: Sequence[float]) -> Iterator[Stop]:
    doubts = [DOUBT_SIGMAS * man.sigma_mm for _, man in run]
    for spell in _spells(gaps_mm, doubts):
        closest = min(spell, key=gaps_mm.__getitem__)
        first = next((i for i in spell if gaps_mm[i] <= 0), closest)
        called = gaps_mm[closest] <= 0
        yield Stop(
            end,
            *run[first],
            called,
            gaps_mm[closest] <= -doubts[closest],
            gap_mm=gaps_mm[first],
            between=_closing(run, gaps_mm, spell, 0),
        )


def touches(run: Run, trail: FigureTrail, grid: Gridiron, switched_off_t: float) -> Iterator[Stop]:
    """Each time that a figure's base met the runner's, or all but did, and he stayed on his feet.

    The switch stops two bases as a bump would, so there only their gap counts.
    """
    apart_mm = trail.distances_mm([moment.t for moment, _ in run], [man.xy for _, man in run])
    near = apart_mm < NEAR_REACHES * grid.shape.reach
    if not near.any():
        return
    others = [trail.at(moment.t) if close else None for (moment, _), close in zip(run, near, strict=True)]
    pairs = [(man, other) if other and not other.fallen else None for (_, man), other in zip(run, others, strict=True)]
    gaps_mm = [grid.gap_mm(*pair) if pair else math.inf for pair in pairs]
    sigmas = [math.hypot(*(man.sigma_mm for man in pair)) if pair else 0 for pair in pairs]
    runner = FigureTrail([moment.t for moment, _ in run], [man for _, man in run])
    within = [CLOSE_SIGMAS * sigma + TOUCH_MM / 2 for sigma in sigmas]
    running = (i for spell in _spells(gaps_mm, within) for i in spell if run[i][0].t + BUMP_S <= switched_off_t)
    checks = {i: _check_mm_s(runner, trail, run[i][0].t, grid) for i in running}
    bump = next((i for i, check in checks.items() if check > checks.get(i + 1, 0)), None)
    stops = []
    for spell in _spells(gaps_mm, [TOUCH_MM + DOUBT_SIGMAS * sigma for sigma in sigmas]):
        first = next((i for i in spell if gaps_mm[i] <= TOUCH_MM + sigmas[i]), min(spell, key=gaps_mm.__getitem__))
        least, between = min(gaps_mm[i] for i in spell), _meeting(run, gaps_mm, first)
        called, sure = least <= TOUCH_MM + sigmas[first] / 2, least <= TOUCH_MM / 2
        if called and bump is not None and abs(run[first][0].t - run[bump][0].t) <= BUMP_S:
            bump, sure = None, True
        since = max((i + 1 for i in range(first) if gaps_mm[i] > CLOSE_SIGMAS * sigmas[i]), default=0)
        met = next(i for i in spell if gaps_mm[i] <= max(least, 0) + TOUCH_MM / 2)
        slack = abs(run[met][1].pose[0] - run[since][1].pose[0]), run[met][0].t - run[since][0].t
        stops.append(Stop(CarryEnd.TACKLE, *run[first], called, sure, others[first], gaps_mm[first], between, *slack))
    if bump is not None:
        stops = [stop for stop in stops if stop.called or abs(stop.exact[0] - run[bump][0].t) > BUMP_S]
        least = min(gaps_mm[i] for i in checks if 0 <= run[i][0].t - run[bump][0].t <= BUMP_S)
        called, between = least <= TOUCH_MM + BUMP_SIGMAS * sigmas[bump], _meeting(run, gaps_mm, bump)
        stops.append(Stop(CarryEnd.TACKLE, *run[bump], called, False, others[bump], least, between))
    yield from _joined([stop for stop in stops if trail.fell_at > stop.moment.t + BROKEN_TACKLE_S])


def _joined(stops: Sequence[Stop]) -> list[Stop]:
    """A doubtful touch just before a sure one by the same man leaves no doubt of the tackle, but only of its spot."""
    stops = sorted(stops, key=lambda stop: stop.exact[0])
    sure = next((stop for stop in stops if stop.sure), None)
    sooner = [stop for stop in stops if sure and 0 < sure.exact[0] - stop.exact[0] <= SAME_TOUCH_S]
    if not (sure and sooner):
        return stops
    joined = replace(
        next((stop for stop in sooner if stop.called), sure),
        sure=True,
        slack_mm=sure.slack_mm + abs(sure.exact[1].pose[0] - sooner[0].exact[1].pose[0]),
        slack_s=sure.slack_s + sure.exact[0] - sooner[0].exact[0],
    )
    return [*(stop for stop in stops if stop not in sooner and stop is not sure), joined]


def _meeting(run: Run, gaps_mm: Sequence[float], first: int) -> tuple[float, Man] | None:
    """When bases that seem to meet about that moment come to the least gap that they are about to reach."""
    about = [i for i, (moment, _) in enumerate(run) if abs(moment.t - run[first][0].t) <= BUMP_S]
    floor = min(gaps_mm[i] for i in about)
    return _closing(run, gaps_mm, about, max(floor + FLOOR_SHARE * TOUCH_MM, FLOOR_SHARE * floor + TOUCH_MM))


def _unseen_touch(run: Run, trail: FigureTrail, grid: Gridiron) -> Iterator[Stop]:
    """An opponent who is hidden may have touched the runner, if he would be within reach by keeping his course."""
    for moment, man in () if trail.unbroken(run[0][0].t, run[-1][0].t) else run:
        if trail.at(moment.t) is None and trail.fell_at > moment.t:
            other, drift_mm = trail.guess(moment.t)
            if grid.gap_mm(man, other) <= min(drift_mm, grid.shape.length) + TOUCH_MM:
                yield Stop(CarryEnd.TACKLE, moment, man, called=False, sure=False, tackler=other)
                return


def _check_mm_s(one: FigureTrail, other: FigureTrail, t: float, grid: Gridiron) -> float:
    """How much closing speed two bases lost about then, if they lost most of it. Brushing past loses none.

    It is taken at their nearest points, since a glancing blow turns a base more than it slows it.
    """
    times = t - BUMP_S, t, t + BUMP_S
    ones, others = ([man.pose for when in times if (man := trail.at(when))] for trail in (one, other))
    if min(len(ones), len(others)) < len(times) or times[-1] > min(one.times[-1], other.times[-1]):
        return 0
    outlines = grid.shape.at(ones[1]), grid.shape.at(others[1])
    first, second = (
        np.array([pose[:2] + turned(point - poses[1][:2], pose[2] - poses[1][2]) for pose in poses])
        for point, poses in zip(nearest_points(*outlines), (ones, others), strict=True)
    )
    apart = (second - first) @ separation(*outlines)[1]
    before, after = (-np.diff(apart) / BUMP_S).tolist()
    return before - after if before - after > max(BUMP_MM_S, before / 2) and before > BUMP_MM_S else 0


def _turn(run: Run, grid: Gridiron) -> Iterator[Stop]:
    """He turned at his furthest point before he ran back. Being pushed back while he faces forward is no turn."""
    furthest = run[0]
    for moment, man in run:
        facing_back = math.cos(man.pose[2]) * grid.toward < 0
        if not facing_back or grid.front(man) > grid.front(furthest[1]):
            furthest = moment, man
        elif (furthest[1].pose[0] - man.pose[0]) * grid.toward >= TURN_MM:
            yield Stop(CarryEnd.TURNED_AROUND, *furthest)
            return
