"""Who is who: each figure keeps his number while he runs, and while hands pivot him."""

import math
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count

import numpy as np

from common.arrays import Floats, Image
from vision.mini_football.bases import PRESENT_ABOVE, Base, BaseReader
from vision.mini_football.bursts import LONGEST_GAP_S, Trail
from vision.mini_football.gridiron import Man
from vision.mini_football.kits import Kits
from vision.mini_football.outlines import wrapped

SECOND_LOOK_MM = 1.5
"""A guess that was further off than this is measured again from the answer."""
PIVOT_LENGTHS = 0.75
"""A pivot about one end of the base moves its middle by up to this share of its length."""
OTHER_KIT_BELOW = -0.5
"""A reading this far toward the other team's colours is of somebody else."""
COVERED_SHARE = 0.4
"""Where the contrast falls at once to this share, something hides him, whatever the gauge makes of the grain."""
SPEED_SMOOTHING_S = 0.12
MOST_REMEMBERED = 60


@dataclass(eq=False)
class Track:
    number: int
    dark: bool
    base: Base
    seen_t: float
    in_view: bool = True
    velocity: Floats = field(default_factory=lambda: np.zeros(3))
    times: list[float] = field(default_factory=list)
    bases: list[Base] = field(default_factory=list)
    """His readings in this burst."""

    @property
    def man(self) -> Man:
        return self._man(self.base)

    @property
    def first(self) -> Man:
        """As he began this burst."""
        return self._man(self.bases[0])

    def guess(self, t: float) -> Floats:
        return self.base.pose + self.velocity * min(t - self.seen_t, LONGEST_GAP_S / 2)

    def run_to(self, base: Base, t: float) -> None:
        elapsed = t - self.seen_t
        if elapsed > 0:
            step = np.append(base.pose[:2] - self.base.pose[:2], wrapped(base.pose[2] - self.base.pose[2]))
            self.velocity += (step / elapsed - self.velocity) * min(1, elapsed / SPEED_SMOOTHING_S)
            self.times.append(t)
            self.bases.append(base)
        self.base, self.seen_t, self.in_view = base, t, True

    def moved_mm(self, since: float) -> float:
        """The furthest that he has been, since then, from where he is."""
        return max((_apart(base, self.base) for base in self.bases[bisect_left(self.times, since) :]), default=0.0)

    def face_forward(self) -> None:
        """A base cannot swap ends as it runs, so all its readings vote on which end is the front."""
        if np.mean([base.backward for base in self.bases]) > 0.5:
            self.bases = [base.turned_about() for base in self.bases]
            self.base = self.bases[-1]

    def trail(self) -> Trail:
        return Trail.smoothed(self.times, [self._man(base) for base in self.bases])

    def _man(self, base: Base) -> Man:
        x, y, angle = base.pose.tolist()
        return Man(self.number, self.dark, (x, y, angle), base.sigma_mm, base.fallen > 0.5)


class Roster:
    def __init__(self, reader: BaseReader) -> None:
        self.reader = reader
        self.kits = Kits()
        self.tracks: list[Track] = []
        self._numbers = count()

    @property
    def in_view(self) -> list[Track]:
        return [track for track in self.tracks if track.in_view]

    @property
    def men(self) -> list[Man]:
        return [track.man for track in self.in_view]

    def survey(self, bgr: Image, t: float) -> None:
        """Find everyone, with the board off. One who is hidden or lifted gets his number back where he stood."""
        bases = self.reader.find(bgr)
        darks = self.kits.learn(bases)
        reach = PIVOT_LENGTHS * self.reader.shape.length
        pairs = [
            (distance + reach * (track.dark != dark), track, base, dark)
            for track in self.tracks
            for base, dark in zip(bases, darks, strict=True)
            if (distance := _apart(track.base, base)) <= (reach if track.dark == dark else SECOND_LOOK_MM)
        ]
        for track in self.tracks:
            track.in_view = False
        placed: set[Base] = set()
        for _, track, base, dark in sorted(pairs, key=lambda pair: pair[0]):
            if not track.in_view and base not in placed:
                track.base, track.dark, track.seen_t, track.in_view = base, dark, t, True
                placed.add(base)
        absent = [track for track in self.tracks if not any(self.reader.same(track.base, base) for base in bases)]
        new = [Track(next(self._numbers), d, b, t) for b, d in zip(bases, darks, strict=True) if b not in placed]
        self.tracks = self.in_view + new + [track for track in absent if not track.in_view][:MOST_REMEMBERED]

    def shifts_mm(self, bgr: Image) -> list[float]:
        """How far from his place each upright figure is now, beyond what his readings could be off by."""
        standing = [track.base for track in self.in_view if track.base.fallen < 0.5]
        again = self._measure(bgr, [base.pose for base in standing])
        return [
            _apart(before, now) - max(before.sigma_mm, now.sigma_mm) if now.presence > PRESENT_ABOVE else 0
            for before, now in zip(standing, again, strict=True)
        ]

    def begin_burst(self, t: float) -> None:
        self.tracks = self.in_view
        for track in self.tracks:
            track.seen_t, track.velocity, track.times, track.bases = t, np.zeros(3), [t], [track.base]

    def follow(self, bgr: Image, t: float, only: Collection[int] | None = None) -> None:
        """Measure running figures where they should now be. Two who come out as one cannot both be right."""
        known = [track for track in self.tracks if t - track.seen_t <= LONGEST_GAP_S or track.in_view]
        tracks = [track for track in known if only is None or track.number in only]
        guesses = [track.guess(t) for track in tracks]
        found = list(zip(tracks, self._measure(bgr, guesses), guesses, strict=True))
        found.sort(key=lambda reading: math.dist(reading[1].pose[:2], reading[2][:2]) + 5 * (not reading[0].in_view))
        seen = [(track, base) for track, base, _ in found if self._is(track, base)]
        doubles = {later for (_, first), (later, base) in combinations(seen, 2) if self.reader.same(first, base)}
        for track in tracks:
            track.in_view = False
        for track, base in seen:
            if track not in doubles:
                track.run_to(base, t)

    def recover(self, bgr: Image, t: float) -> None:
        """Look for those who were lost while running. A number goes back only where it can be nobody else's."""
        strays = [
            base for base in self.reader.find(bgr) if not any(self.reader.same(base, o.base) for o in self.in_view)
        ]
        darks = self.kits.dark(strays)
        lost = [track for track in self.tracks if not track.in_view]
        pairs = [
            (track, base)
            for track in lost
            for base, dark in zip(strays, darks, strict=True)
            if dark == track.dark and self._could_be(track, base, t)
        ]
        for base, dark in zip(strays, darks, strict=True):
            mine = [track for track, other in pairs if other is base]
            if len(mine) == 1 and sum(track is mine[0] for track, _ in pairs) == 1:
                about = math.cos(base.pose[2] - mine[0].base.pose[2]) < 0
                mine[0].run_to(base.turned_about() if about else base, t)
            elif len(self.tracks) < MOST_REMEMBERED:
                self.tracks.append(Track(next(self._numbers), dark, base, t, times=[t], bases=[base]))

    def _could_be(self, track: Track, base: Base, t: float) -> bool:
        reach = self.reader.shape.length * (1 if base.fallen > 0.5 else PIVOT_LENGTHS)
        return math.dist(track.guess(t)[:2], base.pose[:2]) <= reach and t - track.seen_t <= 3 * LONGEST_GAP_S

    def _is(self, track: Track, base: Base) -> bool:
        kit = self.kits.darkness(base) * (1 if track.dark else -1)
        covered = base.contrast < COVERED_SHARE * track.base.contrast
        return base.presence > PRESENT_ABOVE and kit > OTHER_KIT_BELOW and not covered

    def _measure(self, bgr: Image, guesses: Sequence[Floats]) -> list[Base]:
        bases = self.reader.measure(bgr, guesses)
        far = [i for i, base in enumerate(bases) if math.dist(base.pose[:2], guesses[i][:2]) > SECOND_LOOK_MM]
        for i, base in zip(far, self.reader.measure(bgr, [bases[i].pose for i in far]), strict=True):
            bases[i] = base
        return bases


def _apart(one: Base, other: Base) -> float:
    return math.dist(one.pose[:2], other.pose[:2])
