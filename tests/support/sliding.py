"""Discs sliding on a PuckPool board: friction, collisions, rebounds and pockets. Places are complex, x + iy."""

from dataclasses import dataclass, field

import numpy as np

STEP_MM = 0.7
LONGEST_STEP_S = 0.004
GRAMS = {"striker": 15.0}
PUCK_GRAMS = 5.5


@dataclass(frozen=True)
class Physics:
    slowing_mm_s2: float = 1000.0
    frame_restitution: float = 0.75
    disc_restitution: float = 0.9


@dataclass
class Run:
    """One shot. The striker is the first disc; one that has left play is in `left`, with its time and its way out."""

    kinds: list
    times: list = field(default_factory=list)
    places: list = field(default_factory=list)
    left: dict = field(default_factory=dict)
    first_contact: int | None = None
    on_the_full: bool = True

    @property
    def seconds(self):
        return self.times[-1]

    def at(self, t):
        index = min(max(int(np.searchsorted(self.times, t)), 1), len(self.times) - 1)
        share = np.clip((t - self.times[index - 1]) / (self.times[index] - self.times[index - 1]), 0, 1)
        return [a + (b - a) * share for a, b in zip(self.places[index - 1], self.places[index], strict=True)]

    def gone(self, way):
        return sorted(self.kinds[index] for index, (_, how) in self.left.items() if how == way)


def radius_of(board, kind):
    return (board.striker if kind == "striker" else board.puck).diameter / 2


def flick(board, pucks, start, velocity, physics=Physics(), jumpers=(), riders=()):
    """Send the striker among `pucks`, which are pairs of kind and place.

    By index, `jumpers` fly over the frame, and `riders` ride up on other pucks instead of hitting them.
    """
    run = Run(["striker", *(kind for kind, _ in pucks)])
    places, velocities = [start, *(at for _, at in pucks)], [velocity] + [0j] * len(pucks)
    radii, t = [radius_of(board, kind) for kind in run.kinds], 0.0
    while True:
        run.times.append(t)
        run.places.append(list(places))
        moving = [index for index, speed in enumerate(velocities) if speed]
        if not moving:
            return run
        step_s = min(STEP_MM / max(map(abs, velocities)), LONGEST_STEP_S)
        t += step_s
        for index in moving:
            places[index] += velocities[index] * step_s
            velocities[index] *= max(1 - physics.slowing_mm_s2 * step_s / abs(velocities[index]), 0)
            if index not in run.left:
                _collide(run, index, places, velocities, radii, physics, riders)
                _meet_edge(run, index, places, velocities, radii[index], board, physics, index in jumpers, t)
            elif t - run.left[index][0] > 0.15:
                velocities[index] = 0j


def _collide(run, one, places, velocities, radii, physics, riders):
    for other, at in enumerate(places):
        offset = at - places[one]
        if abs(offset) >= radii[one] + radii[other] or other == one or other in run.left:
            continue
        if one and other and (one in riders or other in riders):
            continue
        normal = offset / abs(offset)
        closing = ((velocities[one] - velocities[other]) / normal).real
        if closing > 0:
            mine, theirs = (GRAMS.get(run.kinds[index], PUCK_GRAMS) for index in (one, other))
            impulse = (1 + physics.disc_restitution) * closing / (mine + theirs) * normal
            velocities[one] -= impulse * theirs
            velocities[other] += impulse * mine
            if run.first_contact is None:
                run.first_contact = max(one, other)


def _meet_edge(run, index, places, velocities, radius, board, physics, jumps, t):
    at, velocity = places[index], velocities[index]
    for centre in board.pockets.centres:
        if abs(at - complex(*centre)) < board.pockets.diameter / 2:
            run.left[index], places[index], velocities[index] = (t, "sunk"), complex(*centre), 0j
            return
    for axis, side in zip((1, 1j), board.size, strict=True):
        where, rate = (at / axis).real, (velocity / axis).real
        if (where < radius and rate < 0) or (where > side - radius and rate > 0):
            if jumps:
                run.left[index] = (t, "off_board")
                return
            velocities[index] -= (1 + physics.frame_restitution) * rate * axis
            run.on_the_full &= run.first_contact is not None
