"""Who is who: each figure keeps his number while he runs, and while hands pivot him."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np

from common.arrays import Floats, Image
from vision.mini_football.bases import MOST_PROPOSALS, POOR_MM, PRESENT_ABOVE, SURELY, Base, BaseReader
from vision.mini_football.bursts import LONGEST_GAP_S, FigureTrail
from vision.mini_football.formations import SIDE_MEN
from vision.mini_football.gridiron import NEAR_REACHES, Man
from vision.mini_football.kits import PLAIN_KIT, Kits
from vision.mini_football.outlines import wrapped
from vision.pieces.matching import match
from vision.scene.motion import LOOK_S

SECOND_LOOK_MM = 1.5
"""A guess that was further off than this is measured again from the answer."""
PIVOT_LENGTHS = 0.7
"""A pivot about one end of the base moves its middle by up to this share of its length."""
MOVED_SHARE = 0.25
"""At a stoppage only a passer or a returner is put in a new place."""
COVERED_SHARE = 0.4
"""Where the contrast falls at once to this share, something hides him, whatever the gauge makes of the grain."""
KIT_READINGS = 5
SPEED_SMOOTHING_S = 0.12
STRIDE_MM = 5.0
"""A figure is measured again once he may have run this far, which the gauge can still make up."""


@dataclass(eq=False)
class FigureTrack:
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

    def left_by(self, t: float, distance_mm: float) -> bool:
        """Whether he was that far from his start by then."""
        return _apart(self.bases[0], self.bases[bisect_right(self.times, t) - 1]) > distance_mm

    def kept_on(self, distance_mm: float, step_mm: float) -> bool:
        """Whether he has come that far from his start, by way of two places between."""
        gone = [_apart(self.bases[0], base) for base in self.bases]
        between = sum(step_mm < far < gone[-1] - step_mm for far in gone)
        return gone[-1] > distance_mm and between >= 2 and gone[-1] == max(gone)

    def start_at(self, t: float) -> None:
        """Forget the readings before the snap, but for the survey's, which is the best if he had not left its place."""
        last = bisect_right(self.times, t) - 1
        rest = self.bases[0 if _apart(self.bases[0], self.bases[last]) < SECOND_LOOK_MM else last]
        self.times, self.bases = [t, *self.times[last + 1 :]], [rest, *self.bases[last + 1 :]]

    def face_forward(self) -> None:
        """A base cannot swap ends as it runs, so all its readings vote on which end is the front."""
        if np.mean([base.backward for base in self.bases]) > 0.5:
            self.bases = [base.turned_about() for base in self.bases]
            self.base = self.bases[-1]

    def trail(self) -> FigureTrail:
        return FigureTrail.smoothed(self.times, [self._man(base) for base in self.bases])

    def _man(self, base: Base) -> Man:
        x, y, angle = base.pose.tolist()
        return Man(self.number, self.dark, (x, y, angle), base.sigma_mm, base.fallen > 0.5)


class FigureRoster:
    def __init__(self, reader: BaseReader) -> None:
        self.reader = reader
        self.kits = Kits()
        self.tracks: list[FigureTrack] = []
        self._absent: list[FigureTrack] = []
        """Hidden or lifted when last looked for."""
        self._numbers = count()

    @property
    def in_view(self) -> list[FigureTrack]:
        return [track for track in self.tracks if track.in_view]

    @property
    def men(self) -> list[Man]:
        return [track.man for track in self.in_view]

    def survey(self, bgr: Image, t: float) -> None:
        """Find everyone, with the board off. One who is hidden or lifted gets his number back where he stood."""
        bases = self.reader.find(bgr, [track.base.pose for track in self.in_view])
        reach = PIVOT_LENGTHS * self.reader.shape.length
        before = {base: it.dark for base in bases for it in self.in_view if _apart(it.base, base) < reach / 2}
        darks = dict(zip(bases, self.kits.learn(bases, before), strict=True)) | self._kits_as_they_ran(bases)
        bases = [base for dark in (True, False) for base in _side([it for it in bases if darks[it] == dark], reach)]

        def apart(track: FigureTrack, base: Base) -> float:
            return _apart(track.base, base) if track.dark == darks[base] else math.inf

        known = self.tracks + self._absent
        still, unfound, fresh = match(known, bases, lambda track, base: _apart(track.base, base), SECOND_LOOK_MM)
        far = sum(all(apart(track, base) > reach for track in unfound) for base in fresh) >= MOVED_SHARE * len(bases)
        lined_up_anew = far and len(still) < MOVED_SHARE * len(bases) and len(bases) > SIDE_MEN
        turned, unfound, fresh = ([], unfound, fresh) if lined_up_anew else match(unfound, fresh, apart, reach)
        for track, base in (*still, *turned):
            track.base, track.dark, track.seen_t, track.in_view = base, darks[base], t, True
        for track in unfound:
            track.in_view = False
        absent = [track for track in unfound if not any(self.reader.same(track.base, base) for base in bases)]
        new = [FigureTrack(next(self._numbers), darks[base], base, t) for base in fresh]
        self.tracks, self._absent = [track for track in known if track.in_view] + new, absent[:MOST_PROPOSALS]

    def _kits_as_they_ran(self, bases: Sequence[Base]) -> dict[Base, bool]:
        """While most stand where they stopped, a whole run tells a kit better than one look with a neighbour in it."""
        ran = [track for track in self.tracks if len(track.bases) >= KIT_READINGS]
        pairs = match(ran, bases, lambda track, base: _apart(track.bases[-1], base), SECOND_LOOK_MM).pairs
        return {base: track.dark for track, base in pairs} if 2 * len(pairs) > len(bases) else {}

    def renumber(self, stopped: Sequence[Man], kept: int | None) -> None:
        """Give back the numbers that were lost at a stoppage, to those who stand where their owners stopped."""
        held, had = {track.number for track in self.tracks}, {kept, *(man.number for man in stopped)}
        strangers = [track for track in self.tracks if track.number not in had]
        missing = [man for man in stopped if man.number not in held]

        def apart(track: FigureTrack, man: Man) -> float:
            return math.dist(track.first.xy, man.xy) if track.dark == man.dark else math.inf

        for track, man in match(strangers, missing, apart, PIVOT_LENGTHS * self.reader.shape.length).pairs:
            track.number = man.number
        self._absent = [track for track in self._absent if all(track.number != it.number for it in self.tracks)]

    def begin_burst(self, t: float) -> None:
        self.tracks = self.in_view
        for track in self.tracks:
            track.seen_t, track.velocity, track.times, track.bases = t, np.zeros(3), [t], [track.base]

    def meeting(self, watched: Collection[int]) -> list[FigureTrack]:
        """Each of those who may have the ball and has an opponent near him, with those opponents."""
        balls, reach = (
            [track for track in self.tracks if track.number in watched],
            NEAR_REACHES * self.reader.shape.reach,
        )
        pairs = ((ball, track) for ball in balls for track in self.tracks if track.dark != ball.dark)
        return list(dict.fromkeys(it for pair in pairs if _apart(pair[0].base, pair[1].base) < reach for it in pair))

    def due(self, t: float, watched: Collection[int]) -> list[FigureTrack]:
        """Those to measure now: whoever may have the ball, the opponents near him, and the rest by their speed."""
        meeting = self.meeting(watched)

        def waits(track: FigureTrack) -> bool:
            wait_s = min(STRIDE_MM / (math.hypot(*track.velocity[:2]) + 1), LONGEST_GAP_S / 2)
            return t - track.seen_t < wait_s - LOOK_S / 2 and track.number not in watched and track not in meeting

        return [track for track in self.tracks if not (watched and waits(track))]

    def follow(self, bgr: Image, t: float, tracks: Sequence[FigureTrack]) -> None:
        """Measure running figures where they should now be. Two who come out as one cannot both be right."""
        tracks = [track for track in tracks if t - track.seen_t <= LONGEST_GAP_S or track.in_view]
        guesses = [track.guess(t) for track in tracks]
        mirrored = [len(track.times) % 2 == 0 for track in tracks]  # The gauge errs differently in a mirror.
        found = list(zip(tracks, self._measure(bgr, guesses, mirrored), guesses, strict=True))
        found.sort(key=lambda reading: math.dist(reading[1].pose[:2], reading[2][:2]) + 5 * (not reading[0].in_view))
        taken = [replace(track.base, pose=track.guess(t)) for track in self.in_view if track not in tracks]
        for track, base, _ in found:
            track.in_view = self._is(track, base) and not any(self.reader.same(base, other) for other in taken)
            if track.in_view:
                track.run_to(base, t)
                taken.append(base)

    def recover(self, bgr: Image, t: float) -> None:
        """Look for those who were lost while running. A number goes back only where it can be nobody else's."""
        found = self.reader.find(bgr, besides=[track.guess(t) for track in self.in_view])
        strays = [base for base in found if not any(self.reader.same(base, track.base) for track in self.in_view)]
        darks = self.kits.learn([*strays, *(track.base for track in self.in_view)])[: len(strays)]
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
            elif _plain(base) or sum(track.dark == dark for track in self.in_view) < SIDE_MEN:
                self.tracks.append(FigureTrack(self._number_for(base, dark), dark, base, t, times=[t], bases=[base]))

    def _number_for(self, base: Base, dark: bool) -> int:
        """One whom a hand still covered as the board started gets his number back."""
        reach = PIVOT_LENGTHS * self.reader.shape.length
        near = [track for track in self._absent if track.dark == dark and _apart(track.base, base) <= reach]
        self._absent = [track for track in self._absent if track not in near]
        return near[0].number if len(near) == 1 else next(self._numbers)

    def _could_be(self, track: FigureTrack, base: Base, t: float) -> bool:
        reach = self.reader.shape.length * (1 if base.fallen > 0.5 else PIVOT_LENGTHS)
        return math.dist(track.guess(t)[:2], base.pose[:2]) <= reach and t - track.seen_t <= 3 * LONGEST_GAP_S

    def _is(self, track: FigureTrack, base: Base) -> bool:
        kit = self.kits.darkness(base) * (1 if track.dark else -1)
        covered = base.contrast < COVERED_SHARE * track.base.contrast
        return base.presence > PRESENT_ABOVE and kit > -PLAIN_KIT and not covered

    def _measure(self, bgr: Image, guesses: Sequence[Floats], mirrored: Sequence[bool]) -> list[Base]:
        bases = self.reader.measure(bgr, guesses, mirrored)
        far = [i for i, base in enumerate(bases) if math.dist(base.pose[:2], guesses[i][:2]) > SECOND_LOOK_MM]
        for i, base in zip(far, self.reader.measure(bgr, [bases[i].pose for i in far]), strict=True):
            bases[i] = base
        return bases


def _plain(base: Base) -> bool:
    return base.presence >= SURELY and base.error_mm < POOR_MM


def _side(bases: Sequence[Base], reach_mm: float) -> list[Base]:
    """A twelfth man is more often a shadow, or a team-mate read twice, than a foul: he must be plainly there."""
    ranked = sorted(bases, key=lambda base: (base.presence < SURELY, base.error_mm))
    side, others = ranked[:SIDE_MEN], ranked[SIDE_MEN:]
    return side + [base for base in others if _plain(base) and all(_apart(base, mate) > reach_mm for mate in side)]


def _apart(one: Base, other: Base) -> float:
    return math.dist(one.pose[:2], other.pose[:2])
