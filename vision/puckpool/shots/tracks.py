"""Joining sightings into the track of each disc."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vision.pieces.sliding import CRAWL_MM_S, FASTEST_MM_S, LONGEST_UNSEEN_S
from vision.puckpool.discs.disc import Kind
from vision.puckpool.observations import Path
from vision.puckpool.shots.cushions import Cushions, Glide, beside, point, unit
from vision.puckpool.shots.smears import SmearDetection

SLACK_MM = 15.0
"""A smear's centre can be this far from where its disc was at the frame's time."""
STRAIGHT_MM = 2.0
"""A drawn path keeps only the corners that stand out by this much."""
LOST_MM = 60.0
"""A puck that has been out of sight for a while is looked for only this near to where it should be."""


@dataclass
class Track:
    """It opens with the place where the disc rested, if that is known."""

    kind: Kind
    cushions: Cushions
    sightings: list[SmearDetection]
    velocities: list[complex] = field(default_factory=lambda: [0j])
    rebounds: dict[float, tuple[complex, ...]] = field(default_factory=dict)
    """Those on the way to the sighting at each time."""
    stray: bool = False
    """Whether it was first seen in motion, so that it may be no disc at all."""

    @property
    def last(self) -> SmearDetection:
        return self.sightings[-1]

    def at(self, t: float) -> complex:
        times, places = zip(*((sighting.t, sighting.at) for sighting in self.sightings), strict=True)
        return complex(np.interp(t, times, places))

    @property
    def coasts(self) -> bool:
        """Whether its last two steps are those of a disc that slides freely."""
        before, now = [0j, *self.velocities][-2:]
        return abs(now) > CRAWL_MM_S and abs(now - before) < abs(before) / 2

    def expected(self, t: float) -> Glide:
        return self.cushions.slide(self.last.at, self.velocities[-1], t - self.last.t)

    def can_reach(self, sighting: SmearDetection) -> bool:
        seconds, step = sighting.t - self.last.t, sighting.at - self.last.at
        if self.cushions.over_pocket(self.last.at):
            return self.cushions.over_pocket(sighting.at) and abs(step) < LOST_MM
        if self.cushions.gap(sighting.at) < -self.cushions.radius:
            # Hands leave scraps over the frame, so a disc is followed there only if it flies straight on.
            flown = self.velocities[-1] * seconds
            return abs(flown) > SLACK_MM and abs(step - flown) < SLACK_MM + abs(flown) / 3
        if seconds > LONGEST_UNSEEN_S and self.kind != "striker":
            return abs(sighting.at - self.expected(sighting.t).at) < LOST_MM or abs(step) < LOST_MM
        return abs(step) <= FASTEST_MM_S * seconds + SLACK_MM

    def add(self, sighting: SmearDetection) -> None:
        slide, last = self.expected(sighting.t), self.last
        unchecked = last.at + self.velocities[-1] * (sighting.t - last.t)
        rebounded = slide.rebounds and abs(sighting.at - slide.at) < abs(sighting.at - unchecked)
        if rebounded:
            self.rebounds[sighting.t] = slide.rebounds
        self.velocities.append(slide.velocity if rebounded else (sighting.at - last.at) / (sighting.t - last.t))
        self.sightings.append(sighting)

    def path(self, lead: Sequence[complex], after_t: float, end: complex | None) -> Path:
        """The given places, then the track from that time on, then its end if that is known."""
        seen = [at for s in self.sightings if s.t > after_t for at in (*self.rebounds.get(s.t, ()), s.at)]
        places = [*lead, *seen, *([] if end is None else [end])]
        return Path(self.kind, tuple(point(at) for at in _straightened(places)))


def extend(tracks: Sequence[Track], sightings: Sequence[SmearDetection]) -> list[SmearDetection]:
    """Give each sighting to the track of its kind that best explains it, surest first, and return those left over."""
    if not sightings:
        return []
    t = sightings[0].t
    costs = []
    for track in tracks:
        near = [sighting for sighting in sightings if sighting.kind == track.kind and track.can_reach(sighting)]
        expected = track.expected(t).at if near else 0j
        stale = SLACK_MM * (t - track.last.t > LONGEST_UNSEEN_S)
        costs += [(min(abs(s.at - expected), abs(s.at - track.last.at) + SLACK_MM) + stale, track, s) for s in near]
    taken: set[SmearDetection] = set()
    for _, track, sighting in sorted(costs, key=lambda cost: cost[0]):
        if sighting not in taken and track.last.t < t:
            taken.add(sighting)
            track.add(sighting)
    return [sighting for sighting in sightings if sighting not in taken]


def _straightened(places: Sequence[complex]) -> list[complex]:
    if len(places) < 3:
        return list(places)
    chord = places[-1] - places[0]
    gaps = beside(np.array(places), places[0], unit(chord), abs(chord))[1]
    corner = int(gaps.argmax())
    if gaps[corner] < STRAIGHT_MM:
        return [places[0], places[-1]]
    return _straightened(places[: corner + 1])[:-1] + _straightened(places[corner:])
