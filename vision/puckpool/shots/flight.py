"""The striker's free flight: straight legs from its place, through its smears, until it meets a puck."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from vision.pieces.sliding import FASTEST_MM_S
from vision.puckpool.discs.disc import Disc
from vision.puckpool.shots.cushions import RESTITUTION, Cushions, beside, place, unit
from vision.puckpool.shots.smears import SmearDetection
from vision.puckpool.shots.tracks import SLACK_MM

SMEAR_SIGMA_MM = 1.2
"""How well a smear's centre is known, across its path."""
REBOUND_SIGMA = 0.08
"""Radians by which spin and the frame's springiness turn a rebound from the expected line."""
OFF_LINE_MM = 5.0
SHORTEST_LEG_MM = 12.0
"""A smear nearer than this to the start of its leg says little of the heading."""
SOLID_HIT_MM = 5.0
"""A line that cuts this far into a puck cannot have been travelled."""
MOST_REBOUNDS = 2
"""Between two frames: in and out of a corner."""


@dataclass(frozen=True)
class Flight:
    """As far as the striker was seen untouched."""

    corners: tuple[complex, ...]
    """Its place, then each rebound."""
    heading: complex
    heading_sigma: float
    last: SmearDetection
    seen: int = 0
    """How many smears lie on it."""
    speed: float | None = None
    """At the last smear."""
    launch_sigma: float = math.pi

    @property
    def run(self) -> float:
        """From the last corner to the last smear."""
        return abs(self.last.at - self.corners[-1])

    @property
    def launch_heading(self) -> complex:
        return unit(self.corners[1] - self.corners[0]) if len(self.corners) > 1 else self.heading


def free_flight(
    start: SmearDetection, smears: Sequence[SmearDetection], cushions: Cushions, pucks: Sequence[Disc]
) -> list[Flight]:
    """The flight at its start, and up to each smear on it.

    The first smear may already be past a rebound, so the aim that explains the most smears is taken.
    """
    smears = [smear for smear in smears if abs(smear.at - start.at) >= SHORTEST_LEG_MM or smear is not smears[0]]
    if not smears:
        return [Flight((start.at,), 1, math.pi, start)]
    aims = [
        (unit(smears[0].at - start.at), 0),
        *((aim, 1) for aim in _aims_off_frame(start.at, smears[0].at, cushions)),
    ]
    flights = [(_follow(Flight((start.at,), aim, 0.0, start), smears, cushions, pucks), cost) for aim, cost in aims]
    return max(flights, key=lambda pair: (min(pair[0][-1].seen, 3), -pair[1]))[0]


def _aims_off_frame(start: complex, smear: complex, cushions: Cushions) -> Iterator[complex]:
    width, height = cushions.board.size
    for x in (cushions.radius, width - cushions.radius):
        yield unit(complex(x + (x - smear.real) / RESTITUTION, smear.imag) - start)
    for y in (cushions.radius, height - cushions.radius):
        yield unit(complex(smear.real, y + (y - smear.imag) / RESTITUTION) - start)


def _follow(
    flight: Flight, smears: Sequence[SmearDetection], cushions: Cushions, pucks: Sequence[Disc]
) -> list[Flight]:
    flights = [flight]
    for smear in smears:
        ways = [way for way in _ways(flight, smear, cushions) if _clear(flight, way[1], cushions.radius, pucks)]
        if not ways:
            break
        flights.append(flight := min(ways, key=lambda way: way[0])[1])
    return flights


def _ways(flight: Flight, smear: SmearDetection, cushions: Cushions) -> Iterator[tuple[float, Flight]]:
    """The flight carried on to a smear by each number of rebounds that can bring it there, with its misfit."""
    corners, heading, sigma = flight.corners, flight.heading, flight.heading_sigma
    seconds, behind, slowing, origin_sigma = smear.t - flight.last.t, flight.run, 1.0, 0.0
    for _ in range(MOST_REBOUNDS + 1):
        run, after = cushions.meet(corners[-1], heading)
        along, off = map(float, beside(smear.at, corners[-1], heading, run + OFF_LINE_MM))
        travel = along - behind
        tolerance = OFF_LINE_MM + 3 * (sigma * max(min(travel, along), 0) + origin_sigma)
        expected = travel if flight.speed is None else flight.speed * slowing * seconds
        if off <= tolerance and -OFF_LINE_MM <= travel <= min(2 * expected, FASTEST_MM_S * seconds) + SLACK_MM:
            misfit = (off / tolerance) ** 2 + ((travel - expected) / (SLACK_MM + expected / 2)) ** 2
            moved = replace(flight, corners=corners, heading=heading, heading_sigma=sigma)
            yield misfit + 0.1 * len(corners), _through(moved, smear, travel / seconds if flight.seen else None)
        corners, behind = (*corners, corners[-1] + float(run) * heading), behind - float(run)
        origin_sigma += sigma * -behind
        heading, slowing, sigma = unit(complex(after)), slowing * abs(complex(after)), math.hypot(sigma, REBOUND_SIGMA)


def _through(flight: Flight, smear: SmearDetection, speed: float | None) -> Flight:
    leg = smear.at - flight.corners[-1]
    rebounded = len(flight.corners) > 1
    sigma = SMEAR_SIGMA_MM * (2 if rebounded else 1) / max(abs(leg), 1e-6)
    if abs(leg) >= SHORTEST_LEG_MM and (not rebounded or sigma < REBOUND_SIGMA):
        flight = replace(flight, heading=unit(leg), heading_sigma=sigma)
    launch_sigma = min(flight.launch_sigma, REBOUND_SIGMA) if rebounded else flight.heading_sigma
    return replace(flight, last=smear, seen=flight.seen + 1, speed=speed, launch_sigma=launch_sigma)


def _clear(before: Flight, after: Flight, radius: float, pucks: Sequence[Disc]) -> bool:
    route = [before.last.at, *after.corners[len(before.corners) :], after.last.at]
    places, radii = np.array([place(puck) for puck in pucks]), np.array([puck.radius for puck in pucks])
    return not any(
        (beside(places, start, unit(end - start), abs(end - start))[1] < radius + radii - SOLID_HIT_MM).any()
        for start, end in pairwise(route)
    )
