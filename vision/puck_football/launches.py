"""How a slide was made: how long the slider took over it, and where the hand let go."""

from collections import deque
from dataclasses import dataclass

from calibration.boards import End, PuckFootballBoard
from vision.puck_football.flights import Trail
from vision.puck_football.foreground import Glimpse
from vision.puck_football.observations import Point
from vision.puck_football.targets import outward

REMEMBERED_S = 1.0
AWAY_S = 0.4
"""A hand out of sight for this long has left."""
RELEASE_SLACK_MM = 25.0
"""A hand follows through above the puck, and seems to hold it for about this much longer than it does."""


@dataclass(frozen=True)
class Launch:
    t: float
    aimed_s: float | None = None
    release: Point | None = None
    late_mm: float = 0.0


class Hands:
    """What the hands have done lately."""

    def __init__(self, board: PuckFootballBoard) -> None:
        self._board = board
        self._recent: deque[Glimpse] = deque()
        self._visits: dict[str, tuple[float, float]] = {}
        """By end, when a hand came to its target area and when it was last seen there."""

    def see(self, glimpse: Glimpse) -> None:
        previous_t = self._recent[-1].t if self._recent else glimpse.t
        self._recent.append(glimpse)
        while self._recent[0].t < glimpse.t - REMEMBERED_S:
            self._recent.popleft()
        for end in self._board.ends if glimpse.any_hand else ():
            reach = self._board.size[1]
            if glimpse.hand_within((end.goal + outward(end) * reach, reach / 2), reach):
                came, seen = self._visits.get(end.name, (glimpse.t, glimpse.t))
                # Frames in which nothing moves are not looked at, so a hand that was there before them has stayed.
                stayed = seen == previous_t or glimpse.t - seen < AWAY_S
                self._visits[end.name] = (came if stayed else glimpse.t, glimpse.t)

    def launch(self, trail: Trail, home: End) -> Launch:
        """Trace a puck back from its first free sighting until it meets a hand."""
        radius = self._board.puck.diameter / 2
        for glimpse in reversed(self._recent):
            if glimpse.t >= trail.first.t or not glimpse.hand_within(xy := trail.hindcast(glimpse.t), radius / 2):
                continue
            came = self._visits.get(home.name, (glimpse.t,))[0]
            late_mm = (home.release - xy[0]) * outward(home) - radius - RELEASE_SLACK_MM
            release = (round(xy[0]), round(xy[1]))
            return Launch(glimpse.t, round(max(0.0, glimpse.t - came), 2), release, max(0.0, round(late_mm)))
        return Launch(trail.first.t)
