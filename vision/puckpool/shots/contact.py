"""What the striker touched first, by importance sampling.

Thousands of routes are weighed by how near they pass to the striker's smears, and by whether their puck moved. The best
are then run at many speeds, and weighed by when the striker was where, and when the puck left.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from common.arrays import Floats, Image
from common.doubt import CLOSE_SIGMAS
from vision.pieces.sliding import FASTEST_MM_S, LONGEST_UNSEEN_S
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.shots.cushions import Cushions, Places, place
from vision.puckpool.shots.flight import SMEAR_SIGMA_MM, SOLID_HIT_MM, Flight, free_flight
from vision.puckpool.shots.likelihood import UNLIKELY, ContactEvidence, Frames, bell, by_place, by_puck, by_time, tailed
from vision.puckpool.shots.routes import TOUCHING_MM, Routes, trace
from vision.puckpool.shots.smears import SmearDetection
from vision.puckpool.shots.tracks import SLACK_MM
from vision.puckpool.spots import SAME_PLACE_MM

ROUTES, TIMED_ROUTES = 2000, 160
AIM_RADIANS = 0.04
"""Half of the routes set off about this near to the line through one of the first smears."""
MOST_FRAMES, FRAMES_AFTER_CONTACT = 7, 3
BACKWARDS = 0.02
PLACE_SIGMA_MM = 0.5
LEAST_CHANCE = 0.01
SPREAD_SHARE = 0.95


@dataclass(frozen=True)
class Account:
    puck: Disc | None
    on_the_full: bool
    chance: float
    striker_at: complex | None

    @property
    def call(self) -> tuple[Kind | None, bool]:
        return self.puck.kind if self.puck else None, self.on_the_full


@dataclass(frozen=True)
class Opening:
    """The shot up to its first contact."""

    corners: tuple[complex, ...]
    """The striker's place, each rebound, and the contact or else the last smear."""
    untouched_t: float
    """The last frame before the contact in which the striker was seen."""
    accounts: tuple[Account, ...]
    heading: float
    heading_sigma: float


def opening(
    start: SmearDetection,
    ahead: complex,
    striker: Sequence[SmearDetection],
    cushions: Cushions,
    evidence: ContactEvidence,
) -> Opening:
    """`ahead` is the way that the player faces."""
    first_t, rng = _first_departure(start, striker, evidence), np.random.default_rng(0)
    sure = _sure_flight(start, striker, first_t, cushions, evidence)
    frames = _frames(sure.last, striker, evidence, first_t)
    heading, weights = _headings(sure, frames, ahead, rng)
    shake = (rng.normal(size=ROUTES) + 1j * rng.normal(size=ROUTES)) * (SMEAR_SIGMA_MM if sure.seen else PLACE_SIGMA_MM)
    routes = trace(np.asarray(sure.last.at + shake, np.complex128), heading, cushions, evidence.pucks, rng)
    promise = np.sqrt(weights * by_place(routes, frames) * (UNLIKELY + by_puck(routes, first_t, evidence)))
    chosen = np.searchsorted(np.cumsum(promise), (np.arange(TIMED_ROUTES) + 0.5) / TIMED_ROUTES * promise.sum())
    routes = routes[chosen]
    timed, contact_t = by_time(routes, sure, frames, first_t, evidence, rng)
    timed *= (weights / promise)[chosen]
    accounts = _accounts(routes, timed, np.isfinite(contact_t), len(sure.corners) - 1, evidence.pucks)
    best = np.unravel_index(timed.argmax(), timed.shape)
    seen = [smear for smear in striker if smear.t < contact_t[best]]
    if math.isfinite(contact_t[best]):
        last = max(sure.last, *seen, start, key=lambda smear: smear.t)
        way = (*routes.origin[1 : routes.hit_leg[best[1]] + 1, best[1]], routes.contact[best[1]])
    else:
        last, way = sure.last, (sure.last.at,)
    launch = (sure.launch_heading, sure.launch_sigma) if sure.seen else _launch(routes, timed.sum(0), ahead)
    return Opening((*sure.corners, *map(complex, way)), last.t, accounts, float(np.angle(launch[0])), launch[1])


def _first_departure(start: SmearDetection, striker: Sequence[SmearDetection], evidence: ContactEvidence) -> float:
    """When a puck within the striker's reach was first seen to have moved."""
    for index in np.argsort(evidence.gone_by):
        t = float(evidence.gone_by[index])
        last = max((smear for smear in striker if smear.t < t), key=lambda smear: smear.t, default=start)
        reach = FASTEST_MM_S * (t - last.t) + 4 * evidence.pucks[index].radius
        if t > start.t and abs(place(evidence.pucks[index]) - last.at) <= reach:
            return t
    return math.inf


def _sure_flight(
    start: SmearDetection,
    striker: Sequence[SmearDetection],
    first_t: float,
    cushions: Cushions,
    evidence: ContactEvidence,
) -> Flight:
    """The free flight but for its last smears, which may lie past a contact. A first smear alone may be a fingertip."""
    # A graze hardly turns the striker, so its flight is not followed past a puck that then moved.
    grazed = evidence.nudged | (evidence.last_seen < first_t) & np.isfinite(evidence.gone_by)
    pucks = [
        replace(puck, radius=puck.radius + (SOLID_HIT_MM + TOUCHING_MM) * hit)
        for puck, hit in zip(evidence.pucks, grazed, strict=True)
    ]
    flights = free_flight(start, [smear for smear in striker if smear.t < first_t], cushions, pucks)
    return flights[-3] if flights[-1].seen > 3 else flights[0]


def _frames(
    since: SmearDetection, striker: Sequence[SmearDetection], evidence: ContactEvidence, first_t: float
) -> Frames:
    """Those that follow. Once a puck moves, a streak may be that puck."""
    seen_t = next((each.t for each in striker if abs(each.at - since.at) > SLACK_MM and each.t > since.t), since.t)
    streaks = [each for each in evidence.streaks if min(seen_t, first_t) - 2 * LONGEST_UNSEEN_S < each.t < first_t]
    smears = [each for each in (*striker, *streaks) if each.t > since.t]
    smears = sorted((each for each in smears if abs(each.at - since.at) > SAME_PLACE_MM), key=lambda each: each.t)
    frames = [list(frame) for _, frame in groupby(smears, key=lambda each: each.t)]
    return frames[: min(MOST_FRAMES, sum(frame[0].t < first_t for frame in frames) + FRAMES_AFTER_CONTACT)]


def _headings(sure: Flight, frames: Frames, ahead: complex, rng: np.random.Generator) -> tuple[Places, Floats]:
    """Directions to try, each with its prior chance over its chance of being tried."""
    aims = np.angle([each.at - sure.last.at for frame in frames[:3] for each in frame] or [ahead])
    aimed = rng.choice(aims, ROUTES // 2) + rng.normal(0, AIM_RADIANS, ROUTES // 2)
    heading = np.exp(1j * np.append(aimed, np.linspace(0, 2 * math.pi, ROUTES // 2, endpoint=False)))
    near = bell(np.angle(heading * np.exp(-1j * aims[:, None])), AIM_RADIANS).mean(0)
    tried = 1 + near * math.sqrt(2 * math.pi) / AIM_RADIANS
    if sure.seen:
        turn, sigma = np.angle(heading / sure.heading), max(sure.heading_sigma, AIM_RADIANS / 4)
        return heading, (UNLIKELY + tailed(turn / sigma) / sigma) / tried
    return heading, np.where((heading / ahead).real > 0, 1, BACKWARDS) / tried


def _launch(routes: Routes, weights: Floats, ahead: complex) -> tuple[complex, float]:
    """With a sigma in radians such that a flick is close to going backwards only if a fair share of the routes do."""
    mean = complex(np.average(routes.heading[0], weights=weights))
    turns = np.abs(np.angle(routes.heading[0] / ahead))
    widest = np.quantile(turns, SPREAD_SHARE, weights=weights, method="inverted_cdf")
    return mean, abs(float(widest - abs(np.angle(mean / ahead)))) / CLOSE_SIGMAS


def _accounts(
    routes: Routes, weights: Floats, touched: Image, rebounds: int, pucks: Sequence[Disc]
) -> tuple[Account, ...]:
    stories = np.where(touched, 2 * (routes.hit + 1) + (routes.hit_leg + rebounds == 0), 0)
    chances = np.bincount(stories.ravel(), weights.ravel()) / weights.sum()
    accounts = []
    for story in np.argsort(-chances)[: np.count_nonzero(chances >= LEAST_CHANCE)]:
        puck = pucks[story // 2 - 1] if story else None
        at = complex(np.average(routes.contact, weights=(weights * (stories == story)).sum(0))) if story else None
        accounts.append(Account(puck, bool(story % 2), round(float(chances[story]), 3), at))
    calls = Counter[tuple[Kind | None, bool]]()
    for each in accounts:
        calls[each.call] += round(1000 * each.chance)
    return tuple(sorted(accounts, key=lambda each: -calls[each.call]))
