"""What the striker touched first.

Thousands of lines that the striker may have taken are traced to the first puck on each. Every line is then weighed by
what it would have caused: which pucks moved and when, where the striker turned up next, and where the puck went.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from common.arrays import Floats, Image
from common.doubt import CLOSE_SIGMAS
from vision.puckpool.discs.disc import Disc
from vision.puckpool.shots.cushions import RESTITUTION, Cushions, Places, beside, place
from vision.puckpool.shots.flight import MOST_REBOUNDS, REBOUND_SIGMA, SMEAR_SIGMA_MM, SOLID_HIT_MM, Flight, free_flight
from vision.puckpool.shots.smears import SmearDetection
from vision.puckpool.shots.tracks import FASTEST_MM_S, LONGEST_UNSEEN_S, SLACK_MM

LINES = 2400
USUAL_FLICK_MM_S = 1540.0
"""Few flicks are over twice as hard."""
STRAY_CHANCE = 0.02
"""That the smears mislead, and the striker took some other line; or that one not seen to go went backwards."""
UNLIKELY = 0.01
"""The weight left to a line that one piece of evidence speaks against."""
LATE = 0.1
"""A puck that was only brushed can take a frame longer to show that it has moved."""
WEDGED = 0.4
"""A puck that touches another, or the frame, can pass a blow on and stay where it is."""
TOUCHING_MM = 2.5
BEHIND_SHARE = 0.4
GIVE = (0.35, 0.75)
"""The share of its speed toward a puck that the striker loses; their weights decide it."""
WEDGED_GIVE = (0.35, 1.4)
PLACE_SIGMA_MM = 0.4
LEAST_CHANCE = 0.01
SPREAD_SHARE = 0.95


@dataclass(frozen=True)
class ContactEvidence:
    """The pucks as they lay, when each was last in place and first gone, and every smear of the shot."""

    pucks: Sequence[Disc]
    last_seen: Floats
    gone_by: Floats
    nudged: Image
    """Which pucks ended up moved too slightly for the frames between to show."""
    smears: Sequence[SmearDetection]


@dataclass(frozen=True)
class Account:
    puck: Disc | None
    on_the_full: bool
    chance: float
    striker_at: complex | None


@dataclass(frozen=True)
class Opening:
    """The shot up to its first contact."""

    flight: Flight
    accounts: tuple[Account, ...]
    heading: float
    heading_sigma: float


@dataclass
class _Lines:
    """Each line's last leg, which ends at the puck `hit` or, where that is -1, runs out."""

    origin: Places
    heading: Places
    launch: Places
    weight: Floats
    rebounds: Image
    room: Floats
    """How far the striker could still have gone, from the origin, in the time that it had."""
    hit: Image
    run: Floats
    earlier_legs: Floats
    """The way from the last smear to the origin; negative if the smear lies beyond it."""

    @property
    def travel(self) -> Floats:
        """From the last smear to the end."""
        return np.maximum(self.earlier_legs + self.run, 0)

    @property
    def end(self) -> Places:
        return self.origin + self.run * self.heading


def opening(
    start: SmearDetection,
    ahead: complex,
    striker: Sequence[SmearDetection],
    cushions: Cushions,
    evidence: ContactEvidence,
) -> Opening:
    """`ahead` is the way that the player faces."""
    first_t = _first_departure(start, striker, evidence)
    # A graze hardly turns the striker, so its flight is not followed past a puck that then moved.
    grazed = evidence.nudged | (np.isfinite(evidence.gone_by) & (evidence.gone_by <= first_t))
    pucks = [
        replace(p, radius=p.radius + (SOLID_HIT_MM + TOUCHING_MM) * hit)
        for p, hit in zip(evidence.pucks, grazed, strict=True)
    ]
    flight = free_flight(start, [smear for smear in striker if smear.t < first_t], cushions, pucks)
    later = [smear for smear in striker if smear.t > flight.last.t]
    rng = np.random.default_rng(0)
    lines = _fan(flight, first_t if math.isfinite(first_t) else min((s.t for s in later), default=flight.last.t), rng)
    _trace(lines, cushions, evidence.pucks, rng)
    hits = lines.hit >= 0
    if not flight.seen:
        lines.weight *= np.where((lines.launch / ahead).real > 0, 1, STRAY_CHANCE)
    if flight.speed is None and math.isfinite(first_t):
        lines.weight *= UNLIKELY + _bell(
            lines.travel / min(first_t - flight.last.t, LONGEST_UNSEEN_S), USUAL_FLICK_MM_S
        )
    # Once a puck has left, any line that touches one is likelier than a line that touches none.
    lines.weight[~hits] *= UNLIKELY**4 if math.isfinite(first_t) else UNLIKELY if evidence.nudged.any() else 1
    if hits.any():
        lines.weight[hits] *= _by_evidence(lines, flight.last.t, later, first_t, cushions, evidence, rng)[hits]
    mean = np.average(lines.launch, weights=lines.weight)
    # A fingertip can pass for the first smear. Then the lines that follow the flight explain nothing.
    misled = flight.seen == 1 and lines.weight[: LINES // 2].sum() < lines.weight.sum() / 2
    followed = flight.seen and not misled
    heading, sigma = (flight.launch_heading, flight.launch_sigma) if followed else (mean, _spread(lines, mean, ahead))
    return Opening(flight, _accounts(lines, evidence.pucks), float(np.angle(heading)), sigma)


def _spread(lines: _Lines, mean: complex, ahead: complex) -> float:
    """In radians, so that a flick is close to going backwards only if a fair share of the lines do."""
    turns = np.abs(np.angle(lines.launch / ahead))
    widest = np.quantile(turns, SPREAD_SHARE, weights=lines.weight, method="inverted_cdf")
    return abs(float(widest - abs(np.angle(mean / ahead)))) / CLOSE_SIGMAS


def _first_departure(start: SmearDetection, striker: Sequence[SmearDetection], evidence: ContactEvidence) -> float:
    """When a puck within the striker's reach was first seen to have moved."""
    for index in np.argsort(evidence.gone_by):
        t = float(evidence.gone_by[index])
        last = max((smear for smear in striker if smear.t < t), key=lambda smear: smear.t, default=start)
        reach = FASTEST_MM_S * (t - last.t) + 4 * evidence.pucks[index].radius
        if t > start.t and abs(place(evidence.pucks[index]) - last.at) <= reach:
            return t
    return math.inf


def _fan(flight: Flight, until_t: float, rng: np.random.Generator) -> _Lines:
    """Half of the lines follow the flight's last leg. The others go every way from the last place that is sure."""
    along_leg = np.arange(LINES) < (LINES // 2 if flight.seen else 0)
    rebounded = len(flight.corners) > 1
    sure = flight.last.at if flight.seen > 1 else flight.corners[0]
    noise = rng.normal(size=LINES) + 1j * rng.normal(size=LINES)
    shake = noise * (2 * SMEAR_SIGMA_MM if rebounded else PLACE_SIGMA_MM)
    leg = flight.heading * np.exp(1j * rng.normal(size=LINES) * flight.heading_sigma)
    if flight.heading_sigma < REBOUND_SIGMA:
        leg *= np.exp(-1j * (shake / flight.heading).imag / max(flight.run, SLACK_MM))
    heading = np.where(along_leg, leg, np.exp(2j * math.pi * np.cumsum(~along_leg) / (~along_leg).sum()))
    speed = FASTEST_MM_S if flight.speed is None else 1.3 * flight.speed
    behind = np.where(along_leg, flight.run, abs(flight.last.at - sure))
    return _Lines(
        origin=np.asarray(np.where(along_leg, flight.corners[-1], sure) + shake, np.complex128),
        heading=heading,
        launch=heading.copy(),
        weight=np.where(along_leg, 1.0, STRAY_CHANCE),
        rebounds=np.where(along_leg | (flight.seen > 1), len(flight.corners) - 1, 0),
        room=speed * (until_t - flight.last.t) + SLACK_MM + behind,
        hit=np.full(LINES, -1),
        run=np.zeros(LINES),
        earlier_legs=-behind,
    )


def _trace(lines: _Lines, cushions: Cushions, pucks: Sequence[Disc], rng: np.random.Generator) -> None:
    if not pucks:
        return
    places = np.array([place(puck) for puck in pucks])
    reaches = np.array([puck.radius + cushions.radius for puck in pucks])
    going = np.arange(LINES)
    for _ in range(MOST_REBOUNDS + 1):
        origin, heading = lines.origin[going], lines.heading[going]
        offsets = (places - origin[:, None]) * heading.conj()[:, None]
        depth = reaches**2 - offsets.imag**2
        runs = np.where((depth > 0) & (offsets.real > 0), offsets.real - np.sqrt(np.abs(depth)), np.inf)
        to_frame, after = cushions.meet(origin, heading, rng.normal(RESTITUTION, 0.1, going.size))
        run = runs.min(1)
        struck = run <= np.minimum(to_frame, lines.room[going])
        lines.hit[going[struck]], lines.run[going[struck]] = runs.argmin(1)[struck], run[struck]
        on = ~struck & (to_frame < lines.room[going])
        going = going[on]
        lines.origin[going] += to_frame[on] * heading[on]
        lines.heading[going] = after[on] / np.abs(after[on])
        lines.room[going] -= to_frame[on]
        lines.earlier_legs[going] += to_frame[on]
        lines.rebounds[going] += 1


def _wedged(hit: Image, normal: Places, pucks: Sequence[Disc], cushions: Cushions) -> Image:
    """For each line, whether another puck or the frame stands right behind the puck that it hits."""
    places, radii = np.array([place(puck) for puck in pucks]), np.array([puck.radius for puck in pucks])
    steps = places - places[hit, None]
    touching = np.abs(steps) < radii + radii[hit, None] + TOUCHING_MM
    behind = (steps * normal.conj()[:, None]).real > BEHIND_SHARE * np.abs(steps)
    to_frame = Cushions(cushions.board, float(radii.max())).meet(places[hit], normal)[0]
    return np.asarray((touching & behind).any(1) | (to_frame < TOUCHING_MM))


def _by_evidence(
    lines: _Lines,
    last_t: float,
    later: Sequence[SmearDetection],
    first_t: float,
    cushions: Cushions,
    evidence: ContactEvidence,
    rng: np.random.Generator,
) -> Floats:
    """The puck leaves along the line of centres, and the striker keeps whatever motion it had across that line."""
    centres = np.array([place(puck) for puck in evidence.pucks])[lines.hit]
    normal = np.exp(1j * np.angle(centres - lines.end))
    wedged = _wedged(lines.hit, normal, evidence.pucks, cushions)
    weights = np.maximum(_by_timing(evidence, first_t)[lines.hit], WEDGED * wedged)
    if not later:
        return weights
    give = np.where(wedged, rng.uniform(*WEDGED_GIVE, LINES), rng.uniform(*GIVE, LINES))
    kept = lines.heading - give * (lines.heading * normal.conj()).real * normal
    onward = np.exp(1j * np.angle(kept))
    if len(later) > 1:  # The speed that it kept says how far it can have come in the time.
        speed = abs(later[1].at - later[0].at) / (later[1].t - later[0].t)
        way = lines.travel * np.abs(kept) + np.abs(later[0].at - lines.end)
        spare = speed * (later[0].t - last_t) + SLACK_MM
        weights *= LATE + _bell(np.maximum(way - spare, 0), spare / 3)
    arriving = beside(later[0].at, lines.origin, lines.heading, np.maximum(lines.run, 0))[1]
    weights *= UNLIKELY + np.maximum(_on_ray(later[0].at, lines.end, onward), _bell(arriving, 2 * SMEAR_SIGMA_MM))
    kinds = np.array([puck.kind for puck in evidence.pucks])[lines.hit]
    flown = [smear for smear in evidence.smears if later[0].t <= smear.t <= later[:2][-1].t]
    went = [np.where(kinds == smear.kind, _on_ray(smear.at, centres, normal), 0) for smear in flown]
    return np.asarray(weights * (LATE + np.max([WEDGED * wedged, *went], 0)))


def _by_timing(evidence: ContactEvidence, first_t: float) -> Floats:
    """For each puck, how well its leaving fits its having been the first."""
    left = np.isfinite(evidence.gone_by)
    hidden = ~left & (evidence.last_seen < evidence.last_seen.max())
    on_time = (evidence.last_seen < first_t) & (left | (hidden & math.isfinite(first_t)))
    late = left & (evidence.last_seen == first_t)
    return np.select([on_time, evidence.nudged, late], [1.0, 1.0, LATE], UNLIKELY / 10)


def _on_ray(at: complex, origin: Places, heading: Places) -> Floats:
    along, off = beside(at, origin, heading)
    return _bell(off, 2 * SMEAR_SIGMA_MM + REBOUND_SIGMA * along)


def _bell(off: Floats, sigma: Floats | float) -> Floats:
    return np.asarray(np.exp(-((off / sigma) ** 2) / 2))


def _accounts(lines: _Lines, pucks: Sequence[Disc]) -> tuple[Account, ...]:
    stories = np.where(lines.hit < 0, 0, 2 * (lines.hit + 1) + (lines.rebounds == 0))
    chances = np.bincount(stories, lines.weight) / lines.weight.sum()
    accounts = []
    for history in np.argsort(-chances)[: np.count_nonzero(chances >= LEAST_CHANCE)]:
        own = stories == history
        puck = pucks[history // 2 - 1] if history else None
        at = complex(np.average(lines.end[own], weights=lines.weight[own])) if history else None
        accounts.append(Account(puck, bool(history % 2), round(float(chances[history]), 3), at))
    return tuple(accounts)
