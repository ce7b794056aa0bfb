"""Routes that the striker may have taken, traced off the frame and off the first puck on each."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from common.arrays import Floats, Image
from vision.puckpool.discs.disc import Disc
from vision.puckpool.shots.cushions import RESTITUTION, SLOWING_MM_S2, Cushions, Places, place

LEGS = 4
RESTITUTION_SIGMA = 0.07
TOUCHING_MM = 2.5
BEHIND_SHARE = 0.4
GIVE = (0.35, 0.75)
"""The share of its speed toward a puck that the striker loses; their weights decide it."""
WEDGED_GIVE = 1.4
NEIGHBOUR_MM = 40.0
"""The striker meets a second puck this near to the first before anything else can have moved it."""


@dataclass(frozen=True)
class Routes:
    """A column a route. The first four arrays have a row for each straight leg."""

    origin: Places
    heading: Places
    length: Floats
    kept: Floats
    """The share of its speed that the striker keeps at the leg's end."""
    hit: Image
    """The index of the first puck touched, or -1."""
    hit_leg: Image
    """The leg that ends at that puck, or else `LEGS`."""
    contact: Places
    """Where the striker then is."""
    push: Places
    """The line of centres, along which the puck leaves, times the share of the striker's speed that lies along it."""
    wedged: Image
    """Whether another puck or the frame stands right behind that puck."""

    def __getitem__(self, index: Image) -> "Routes":
        return Routes(*(getattr(self, field.name)[..., index] for field in fields(self)))

    def schedule(self, speed: Floats) -> tuple[Floats, Floats]:
        """For each launch speed, the time and the speed at which each leg begins; then those after the last."""
        times, speeds = [np.zeros_like(speed)], [speed]
        for length, kept in zip(self.length, self.kept, strict=True):
            arriving = np.sqrt(np.maximum(speeds[-1] ** 2 - 2 * SLOWING_MM_S2 * length, 0))
            times.append(times[-1] + np.where(arriving > 0, (speeds[-1] - arriving) / SLOWING_MM_S2, np.inf))
            speeds.append(arriving * kept)
        return np.array(times), np.array(speeds)


def trace(
    origin: Places, heading: Places, cushions: Cushions, pucks: Sequence[Disc], rng: np.random.Generator
) -> Routes:
    count, legs = len(origin), []
    hit, hit_leg, wedged = np.full(count, -1), np.full(count, LEGS), np.zeros(count, bool)
    contact, push = np.zeros(count, np.complex128), np.zeros(count, np.complex128)
    places, radii = np.array([place(puck) for puck in pucks], np.complex128), np.array([puck.radius for puck in pucks])
    for leg in range(LEGS):
        length, after = cushions.meet(origin, heading, rng.normal(RESTITUTION, RESTITUTION_SIGMA, count))
        free = np.flatnonzero(hit_leg >= leg - 1)
        offsets = (places[:, None] - origin[free]) * heading[free].conj()
        depth = (radii[:, None] + cushions.radius) ** 2 - offsets.imag**2
        ahead = (depth > 0) & (offsets.real > 0) & (np.arange(len(pucks))[:, None] != hit[free])
        runs = np.where(ahead, offsets.real - np.sqrt(np.abs(depth)), np.inf)
        struck = runs.min(0, initial=np.inf) <= np.minimum(length[free], np.where(hit[free] < 0, np.inf, NEIGHBOUR_MM))
        if struck.any():
            own, puck = free[struck], runs[:, struck].argmin(0)
            length[own] = np.maximum(runs[:, struck].min(0), 0)
            at = origin[own] + length[own] * heading[own]
            normal = np.exp(1j * np.angle(places[puck] - at))
            along, backed = (heading[own] * normal.conj()).real * normal, _wedged(puck, normal, places, radii, cushions)
            give = rng.uniform(GIVE[0], np.where(backed, WEDGED_GIVE, GIVE[1]))
            after[own] = heading[own] - give * along
            first = hit[own] < 0
            own = own[first]
            hit[own], hit_leg[own], contact[own] = puck[first], leg, at[first]
            push[own], wedged[own] = along[first], backed[first]
        legs.append((origin, heading, length, np.abs(after)))
        origin, heading = origin + length * heading, after / np.abs(after)
    origins, headings, lengths, kept = map(np.array, zip(*legs, strict=True))
    return Routes(origins, headings, lengths, kept, hit, hit_leg, contact, push, wedged)


def _wedged(hit: Image, normal: Places, places: Places, radii: Floats, cushions: Cushions) -> Image:
    steps = places[:, None] - places
    ones, others = np.nonzero((np.abs(steps) < radii[:, None] + radii + TOUCHING_MM) & (steps != 0))
    behind = (hit == others[:, None]) & (
        (np.exp(1j * np.angle(steps[ones, others]))[:, None] * normal.conj()).real > BEHIND_SHARE
    )
    to_frame = Cushions(cushions.board, float(radii.max())).meet(places[hit], normal)[0]
    return np.asarray(behind.any(0) | (to_frame < TOUCHING_MM))
