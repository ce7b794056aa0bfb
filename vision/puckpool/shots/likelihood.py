"""How well a route of the striker fits what was seen. Any one smear may be false."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from common.arrays import Floats, Image
from vision.pieces.sliding import CRAWL_MM_S, FASTEST_MM_S, LONGEST_UNSEEN_S
from vision.puckpool.discs.disc import Disc
from vision.puckpool.shots.cushions import SLOWING_MM_S2, beside, place
from vision.puckpool.shots.flight import REBOUND_SIGMA, SMEAR_SIGMA_MM, Flight
from vision.puckpool.shots.play import FLIGHT_MM_S
from vision.puckpool.shots.routes import LEGS, Routes
from vision.puckpool.shots.smears import SmearDetection
from vision.puckpool.shots.tracks import SLACK_MM
from vision.puckpool.spots import SAME_PLACE_MM

Frames = Sequence[Sequence[SmearDetection]]
"""For each frame, the places where the striker may be."""

SPEEDS = 40
FALSE_SMEAR, AFTER_CONTACT = 0.08, 0.3
"""The chance that a frame's smears are off the true route; and that they are after a contact, when more may follow."""
SCATTER_MM = 40.0
"""How far a false smear lies from the route."""
SHUTTER_S = 0.015
"""By so much a smear's time may differ from its frame's."""
UNLIKELY = 0.01
"""The weight left to a route that one piece of evidence speaks against."""
LATE = 0.1
"""A puck that was only brushed can take a frame longer to show that it has moved."""
WEDGED, HIDDEN = 0.4, 0.4
"""The chance that a struck puck is not seen to move: if it passes the blow on, and if a hand is over it."""


@dataclass(frozen=True)
class ContactEvidence:
    """The pucks as they lay, when each was last in place and first gone, and every smear of the shot."""

    pucks: Sequence[Disc]
    last_seen: Floats
    gone_by: Floats
    nudged: Image
    """Which pucks ended up moved too slightly for the frames between to show."""
    smears: Sequence[SmearDetection]
    streaks: Sequence[SmearDetection]


def _fit(off: Floats, run: Floats, leg: Image, hit_leg: Image, blur: Floats | float = 0.0) -> Floats:
    """How much likelier a smear so far to one side is if it is true than if it is false."""
    sigma = SMEAR_SIGMA_MM + blur + (leg > 0) * (SMEAR_SIGMA_MM + REBOUND_SIGMA * run * np.where(leg > hit_leg, 1, 0.4))
    return np.asarray(SCATTER_MM / sigma * tailed(off / sigma))


def by_place(routes: Routes, frames: Frames) -> Floats:
    weights, legs = np.ones(routes.hit.size), np.arange(LEGS)[:, None]
    for frame in frames:
        runs = (beside(each.at, routes.origin, routes.heading, routes.length) for each in frame)
        weights *= AFTER_CONTACT + np.max([_fit(off, run, legs, routes.hit_leg).max(0) for run, off in runs], 0)
    return weights


def by_puck(routes: Routes, first_t: float, evidence: ContactEvidence) -> Floats:
    """Whether each route's puck moved, or may have moved unseen."""
    hidden = evidence.last_seen < evidence.last_seen.max(initial=0)
    moved = np.isfinite(evidence.gone_by) | evidence.nudged
    late = (evidence.last_seen >= first_t) & ~evidence.nudged
    each = np.select([moved, hidden & math.isfinite(first_t)], [1, HIDDEN], UNLIKELY**2) * np.where(late, LATE, 1)
    return np.asarray(np.maximum(np.append(each, _untouched(first_t, evidence))[routes.hit], WEDGED * routes.wedged))


def _untouched(first_t: float, evidence: ContactEvidence) -> float:
    """Once a puck has left, any route that touches one is likelier than a route that touches none."""
    return UNLIKELY**4 if math.isfinite(first_t) else UNLIKELY if evidence.nudged.any() else 1


def by_time(
    routes: Routes, sure: Flight, frames: Frames, first_t: float, evidence: ContactEvidence, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """By speed and route, the weight and the time of the contact, which is infinite if the striker stops short."""
    shape, column = (SPEEDS, routes.hit.size), np.arange(routes.hit.size)
    speed = np.exp(rng.uniform(math.log(FLIGHT_MM_S), math.log(FASTEST_MM_S), shape))
    launch_t = np.full(shape, sure.last.t)
    if sure.speed:
        speed = max(sure.speed, CRAWL_MM_S) * np.exp(rng.normal(0, 0.2, shape))
    elif frames:
        seen_t = np.minimum(rng.choice([frame[0].t for frame in (frames[0], *frames[:3])], shape), first_t)
        launch_t = rng.uniform(np.maximum(sure.last.t - SHUTTER_S, seen_t - 2 * LONGEST_UNSEEN_S), seen_t)
    times, speeds = routes.schedule(speed)
    times += launch_t
    weights = np.ones(shape)
    for frame in frames:
        t = frame[0].t
        leg = (times[1:LEGS] <= t).sum(0)
        since, leg_speed = t - np.choose(leg, times[:LEGS]), np.choose(leg, speeds[:LEGS])
        since = np.clip(since, 0, leg_speed / SLOWING_MM_S2)
        run, heading = (leg_speed - SLOWING_MM_S2 * since / 2) * since, routes.heading[leg, column]
        # A smear that bends at a corner has its centre inside the bend.
        to_corner = np.minimum(np.where(leg > 0, run, np.inf), np.abs(routes.length[leg, column] - run))
        blur = np.maximum(leg_speed * SHUTTER_S - to_corner, 0) / 4
        slack = SLACK_MM + leg_speed * (SHUTTER_S + (t - launch_t) / 8)
        offsets = ((each.at - routes.origin[leg, column]) * heading.conj() - run for each in frame)
        fits = [_fit(at.imag, run, leg, routes.hit_leg, blur) * tailed(at.real / slack) for at in offsets]
        weights *= np.where(leg > routes.hit_leg, AFTER_CONTACT, FALSE_SMEAR) + np.max(fits, 0)
    contact_t = np.where(routes.hit < 0, np.inf, np.choose(np.minimum(routes.hit_leg, LEGS - 1), times[1:]))
    touched = by_puck(routes, first_t, evidence) * _by_departure(routes, contact_t, speeds, first_t, evidence)
    return weights * np.where(np.isfinite(contact_t), touched, _untouched(first_t, evidence)), contact_t


def _by_departure(
    routes: Routes, contact_t: Floats, speeds: Floats, first_t: float, evidence: ContactEvidence
) -> Floats:
    """The puck leaves when it is struck, along the line of centres, and no other leaves before it."""
    if not evidence.pucks:
        return np.ones_like(contact_t)
    puck_speed = np.choose(np.minimum(routes.hit_leg, LEGS - 1), speeds[:LEGS]) * np.abs(routes.push)
    shows_t = contact_t + 2 * SAME_PLACE_MM / np.maximum(puck_speed, 1)
    last_seen = np.where(routes.wedged | evidence.nudged[routes.hit], -np.inf, evidence.last_seen[routes.hit])
    early = np.maximum(last_seen - np.minimum(shows_t, 1e9), 0)
    late = np.maximum(np.minimum(contact_t, 1e9) - first_t, 0)
    weights = (UNLIKELY + tailed(early / SHUTTER_S)) * (UNLIKELY + tailed(late / SHUTTER_S))
    centres = np.array([place(puck) for puck in evidence.pucks])[routes.hit]
    kinds, normal = np.array([puck.kind for puck in evidence.pucks])[routes.hit], np.exp(1j * np.angle(routes.push))
    flown = [each for each in evidence.smears if first_t <= each.t <= first_t + LONGEST_UNSEEN_S / 2]
    along, off = beside(np.array([each.at for each in flown], np.complex128)[:, None], centres, normal)
    went = bell(off, 2 * SMEAR_SIGMA_MM + REBOUND_SIGMA * along) * (
        np.array([s.kind for s in flown], str)[:, None] == kinds
    )
    return np.asarray(weights * (LATE + np.maximum(went.max(0, initial=0), WEDGED * routes.wedged)))


def bell(off: Floats, sigma: Floats | float) -> Floats:
    return np.asarray(np.exp(-((off / sigma) ** 2) / 2))


def tailed(sigmas: Floats) -> Floats:
    """A bell with heavy tails: Student's, of five degrees of freedom."""
    spread = 1 + sigmas * sigmas / 5
    return np.asarray(1 / (spread * spread * spread))
