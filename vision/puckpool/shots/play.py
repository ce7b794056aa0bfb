"""The record of one spell of motion, kept frame by frame until all is at rest."""

from collections.abc import Mapping

import numpy as np

from calibration.boards.models import PuckPoolBoard
from vision.observation import Side
from vision.pieces.sliding import CRAWL_MM_S
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.shots.cushions import Cushions, place, point
from vision.puckpool.shots.smears import DiscColour, SmearDetection, looks_of, sight
from vision.puckpool.shots.streaks import streak
from vision.puckpool.shots.touch import hand_at
from vision.puckpool.shots.tracks import SLACK_MM, Track, extend
from vision.puckpool.spots import SAME_PLACE_MM, Spots
from vision.puckpool.striker import Lie
from vision.scene.foreground import Foreground
from vision.scene.hands import side_of
from vision.scene.masks import dilated
from vision.scene.motion import LOOK_S
from vision.scene.top_view import patch, share
from vision.sources.frame import Frame

STOPPED_S = 0.13
"""Two looks. Every disc is tracked, so a rest is told sooner than from the picture alone."""
LONGEST_FAINT_S = 1.5
RUSH_S = 0.25
SLOW_MM_S = 700.0
MOST_STILL = 6
LONGEST_S = 10.0
"""No shot runs for so long: something else keeps moving, and the record must not grow for ever."""
FLIGHT_MM_S = 200.0
"""The gentlest flick; a player lines the striker up more slowly."""
PUSH_MM_S = 450.0
"""A striker that a hand moves faster than this is being pushed, not lined up."""
FREE_MM = 25.0
"""A striker that runs this far with no hand at it has been sent off."""


class MotionRecord:
    def __init__(
        self, board: PuckPoolBoard, looks: Mapping[Kind, DiscColour], pucks: Spots, lie: Lie | None, before: Foreground
    ) -> None:
        self.board, self.spots, self.lie = board, pucks, lie
        self.striker = self._track_from(lie.disc, lie.frame.t) if lie else None
        self.smears: list[SmearDetection] = []
        self.streaks: list[SmearDetection] = []
        """What may be the striker, just after it left its place."""
        self.handled: set[float] = set()
        """The times at which a hand was at the striker."""
        self.shaded: set[float] = set()
        """Those at which a hand or its shadow was."""
        self.side: Side | None = None
        """That of the first such hand."""
        self.opening = self.rested = before
        """The last frame before the motion, and the one since which nothing has moved."""
        self.still: list[Frame] = []
        """The latest frames since then."""
        self.launch: int | None = None
        """The index of the striker's last sighting before it was sent off, if it has been."""
        self.frame_s = 0.0
        self._looks, self._began, self.now = looks, before.t, before.t
        self._as_placed = looks_of([lie.disc], before.view) if lie and lie.frame is before.frame else {}
        """The striker's colour in the light in which it set off."""
        self._from_spots: dict[int, Track] = {}
        self._strays: list[Track] = []
        self._free_mm = 0.0
        self._stirred = False
        self._tracked_t = before.t
        """When a disc's track last showed it moving."""

    @property
    def moved_pucks(self) -> list[Track]:
        return [*self._from_spots.values(), *self._strays]

    @property
    def pucks(self) -> list[Track]:
        """A track for every puck, moved or not."""
        still = (disc for index, disc in enumerate(self.spots.discs) if index not in self._from_spots)
        return [*self.moved_pucks, *(self._track_from(disc, self._began) for disc in still)]

    def _find_launch(self) -> int | None:
        if self.striker is None:
            return None
        steps = zip(self.striker.sightings, self.striker.velocities, strict=True)
        holed = self.launch is not None or any(
            abs(velocity) >= PUSH_MM_S and each.t not in self.handled and self.striker.cushions.over_pocket(each.at)
            for each, velocity in steps
        )
        if not (self._free_mm >= FREE_MM or (self._stirred and self._from_spots) or (holed and self.lie)):
            return None
        seen, speeds = self.striker.sightings, [abs(velocity) for velocity in self.striker.velocities]
        # A finger over the striker can make it seem to jump, but it is then seen at rest where it was.
        there = [index for index, each in enumerate(seen) if abs(each.at - seen[0].at) < SAME_PLACE_MM]
        waited = max(index for index in there if speeds[index] < CRAWL_MM_S)
        return next((index - 1 for index in range(waited + 1, len(seen)) if speeds[index] >= FLIGHT_MM_S), None)

    @property
    def under_way(self) -> bool:
        """Whether the striker has been sent off, or has just been seen to move so fast that it may have been."""
        if self.striker is None or self.launch is not None:
            return self.striker is not None
        recent = self.now - self.striker.last.t < STOPPED_S and self.striker.last.t not in self.handled
        return recent and abs(self.striker.velocities[-1]) >= FLIGHT_MM_S

    @property
    def slow(self) -> bool:
        """Whether the first contact is past, or the flick long ago, and no hand is at the striker."""
        if self.launch is None or self.striker is None or self.now - max(self.shaded, default=-RUSH_S) < LOOK_S * 2:
            return False
        if self.now - self.striker.sightings[self.launch].t < RUSH_S:
            return False
        struck = (self.now - self.spots.gone_by[self.spots.left] > LOOK_S).any()
        return bool(struck) or abs(self.striker.velocities[-1]) < SLOW_MM_S

    @property
    def over(self) -> bool:
        return self.now - self.rested.t >= STOPPED_S - 1e-3 or self.now - self._began > LONGEST_S

    def add(self, foreground: Foreground, before: Foreground) -> None:
        self.frame_s, self.now = foreground.t - self.now, foreground.t
        # What lay there before the motion is no disc in flight: a resting finger, or a puck put by on the frame.
        within = dilated(foreground.moved_since(self.opening))
        if (expected := self.striker.expected(foreground.t).at if self.striker else None) is not None:
            within[patch(within.shape, point(expected), FREE_MM)] = 255
        sightings = sight(foreground, self._looks, expected, within)
        if self._as_placed and not any(sighting.kind == "striker" for sighting in sightings):
            sightings += sight(foreground, self._as_placed, expected, within)
        self.smears += sightings
        self._follow_pucks([sighting for sighting in sightings if sighting.kind != "striker"])
        # Motion that no track explains is a faint disc, but only for a while: after that it is a hand or the light.
        launched, recent = self.launch is not None, self.now - self._tracked_t < LONGEST_FAINT_S
        stirs = (recent or not launched) and foreground.stirs_since(self.rested, well_clear=launched)
        tracked = any(track.last.t == self.now and track.coasts and not track.stray for track in self.moved_pucks)
        self._stirred |= stirs or tracked
        # Once the striker has stopped, only a puck can set it off again. Anything else is a hand that fetches it.
        if stirs or tracked or not self._striker_stopped:
            self._follow_striker([sighting for sighting in sightings if sighting.kind == "striker"])
            self._feel_for_hand(foreground)
            tracked |= self._striker_runs(foreground)
        self.launch = self._find_launch()
        self._look_for_streak(foreground, before)
        if tracked or not launched:
            self._tracked_t = foreground.t
        if tracked or stirs or (recent and self._from_spots and foreground.faintly_stirs_since(self.rested)):
            self.rested, self.still = foreground, []
        else:
            self.still = [*self.still[1 - MOST_STILL :], foreground.frame]

    @property
    def _striker_stopped(self) -> bool:
        if self.striker is None or self.launch is None:
            return False
        return abs(self.striker.velocities[-1]) < CRAWL_MM_S or self.striker.cushions.over_pocket(self.striker.last.at)

    def _look_for_streak(self, foreground: Foreground, before: Foreground) -> None:
        if self.lie is None or self.striker is None or (self.now - self.spots.gone_by[self.spots.left] < RUSH_S).any():
            return
        at_home = self.striker.last.t == self.now and abs(self.striker.last.at - place(self.lie.disc)) < SLACK_MM
        if at_home or (self.launch is not None and self.now - self.striker.sightings[self.launch + 1].t > RUSH_S):
            return
        found = streak(foreground, before, self.lie.disc.radius)
        if found and all(abs(found.at - each.at) > SLACK_MM for each in self.streaks):
            self.streaks.append(found)

    def _follow_pucks(self, sightings: list[SmearDetection]) -> None:
        self._from_spots = {
            index: self._from_spots.get(index) or self._set_off(self.spots.discs[index], self.spots.last_seen[index])
            for index in np.flatnonzero(self.spots.left).tolist()
        }
        self._strays = [each for each in self._strays if len(each.sightings) > 1 or self._may_go_on(each)]
        self._strays += [
            self._track(sighting) for sighting in extend(self.moved_pucks, sightings) if self._on_surface(sighting)
        ]

    def _may_go_on(self, stray: Track) -> bool:
        return self.now - stray.last.t < RUSH_S or stray.cushions.over_pocket(stray.last.at)

    def _set_off(self, puck: Disc, last_seen_t: float) -> Track:
        """A puck's leading edge can show before its place looks empty, and is then no stray after all."""
        self._strays = [
            stray
            for stray in self._strays
            if stray.kind != puck.kind or abs(stray.last.at - place(puck)) > puck.radius + SLACK_MM
        ]
        return self._track_from(puck, last_seen_t)

    def _follow_striker(self, sightings: list[SmearDetection]) -> None:
        if self.striker is not None:
            extend([self.striker], sightings)
        elif sightings and self._on_surface(sightings[0]):
            self.striker = self._track(sightings[0])

    def _feel_for_hand(self, foreground: Foreground) -> None:
        if (striker := self.striker) is None:
            return
        at, radius = striker.expected(foreground.t).at, striker.cushions.radius
        if foreground.hand_on_surface and share(foreground.cover, point(at), 2 * radius):
            self.shaded.add(foreground.t)
        if foreground.t in self.shaded and hand_at(foreground, at, radius):
            self.handled.add(foreground.t)
        elif striker.last.t == foreground.t and striker.coasts:
            self._free_mm += abs(striker.last.at - striker.sightings[-2].at)
        self.side = self.side or side_of(
            int(foreground.cover[patch(foreground.cover.shape, point(at), 4 * radius)].max(initial=0))
        )

    def _striker_runs(self, foreground: Foreground) -> bool:
        """It may be too faint to stir the picture, or be sliding through a shadow or under an arm."""
        if self.striker is None:
            return False
        slide = self.striker.expected(foreground.t)
        if self.striker.last.t == foreground.t:
            if foreground.t in self.handled:
                return self.striker.coasts and abs(slide.velocity) > PUSH_MM_S
            return abs(slide.velocity) > CRAWL_MM_S
        under_cover = share(foreground.halo, point(slide.at), self.striker.cushions.radius) > 0
        return self._free_mm >= FREE_MM and under_cover and abs(slide.velocity) > CRAWL_MM_S / 2

    def _on_surface(self, sighting: SmearDetection) -> bool:
        return Cushions(self.board, 0).gap(sighting.at) > 0

    def _track_from(self, disc: Disc, t: float) -> Track:
        return Track(disc.kind, Cushions(self.board, disc.radius), [SmearDetection(float(t), disc.kind, place(disc))])

    def _track(self, first: SmearDetection) -> Track:
        return Track(first.kind, Cushions(self.board, self._looks[first.kind].radius), [first], stray=True)
