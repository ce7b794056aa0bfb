"""How a slide was made: how long the slider took over it, and where the hand let go."""

import math
from collections import deque
from dataclasses import dataclass

from calibration.boards.models import End, PuckFootballBoard
from common.shapes import Point
from vision.puck_football.flights import Trail
from vision.puck_football.targets import outward
from vision.scene.movers import Motion

REMEMBERED_S = 1.0
AWAY_S = 0.7
"""A hand that has shown no sign for this long has left."""
STIRRED_BY_A_HAND, STIRRED_BY_A_TOUCH = 2.5, 0.3
"""Areas in pucks: more than a puck stirs by itself, and enough of the puck's own place."""
RELEASE_SLACK_MM = 25.0
"""A hand follows through above the puck, and seems to hold it for about this much longer than it does."""


@dataclass(frozen=True)
class Launch:
    t: float
    aimed_s: float | None = None
    release: Point | None = None
    late_mm: float = 0.0


class HandHistory:
    """What the hands have done lately."""

    def __init__(self, board: PuckFootballBoard) -> None:
        self._board = board
        self._recent: deque[Motion] = deque()
        self._visits: dict[str, tuple[float, float]] = {}
        """By end, when a hand came to its target area and when it last showed there."""
        self._puck_xy: Point | None = None
        self._taken_t: float | None = None

    def puck_lies_at(self, xy: Point) -> None:
        self._puck_xy, self._taken_t = xy, None

    @property
    def last_end(self) -> str | None:
        """The end at which a hand last showed."""
        return max(self._visits, key=lambda name: self._visits[name][1], default=None)

    def visited(self, end: End, since: float) -> bool:
        return end.name in self._visits and self._visits[end.name][1] > since

    def rested_s(self, since: float, until: float) -> float | None:
        """How long the puck was left lying, if it was seen to be taken in that time."""
        return round(self._taken_t - since, 2) if self._taken_t and since <= self._taken_t <= until else None

    def touched(self, xy: Point) -> bool:
        """Whether a hand has just been at a place. Skin that matches the wood still stirs more than a puck does."""
        reach = self._board.puck.diameter
        return any(
            motion.hand_within(xy, reach / 2) or motion.stirred_pieces(xy, reach) > STIRRED_BY_A_HAND
            for motion in self._recent
        )

    def see(self, motion: Motion) -> None:
        previous_t = self._recent[-1].t if self._recent else motion.t
        self._recent.append(motion)
        while self._recent[0].t < motion.t - REMEMBERED_S:
            self._recent.popleft()
        radius, reach = self._board.puck.diameter / 2, self._board.size[1]
        if self._puck_xy and motion.stirred_pieces(self._puck_xy, radius) > STIRRED_BY_A_TOUCH:
            self._puck_xy, self._taken_t = None, motion.t
        for end in self._board.ends:
            area = (end.goal + outward(end) * reach, reach / 2)
            if motion.hand_within(area, reach) or motion.stirred_pieces(area, reach) > STIRRED_BY_A_HAND:
                came, seen = self._visits.get(end.name, (motion.t, motion.t))
                # Frames in which nothing moves are not looked at, so a hand that was there before them has stayed.
                stayed = seen == previous_t or motion.t - seen < AWAY_S
                self._visits[end.name] = (came if stayed else motion.t, motion.t)

    def launch(self, trail: Trail, home: End) -> Launch:
        """Trace a puck back from its first free sighting until it meets a hand."""
        radius = self._board.puck.diameter / 2
        for motion in reversed(self._recent):
            xy = trail.hindcast(motion.t)
            if motion.t < trail.first.t and motion.hand_within(xy, radius):
                late_mm = (home.release - xy[0]) * outward(home) - radius - RELEASE_SLACK_MM
                release = (round(xy[0]), round(xy[1]))
                return Launch(motion.t, self._aimed_s(motion.t, home), release, max(0, round(late_mm)))
        return Launch(trail.first.t, self._aimed_s(trail.first.t, home))

    def _aimed_s(self, t: float, home: End) -> float | None:
        """From taking the puck until letting go of it. Where the first was not seen, from the hand's coming."""
        came, seen = self._visits.get(home.name, (t, -math.inf))
        if t - seen > AWAY_S:
            return None
        return round(max(0.0, t - max(came, self._taken_t or came)), 2)
