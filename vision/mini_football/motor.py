"""Telling when the board is switched on, and recording each burst.

Hands move a figure or two at a time. Only the motor moves many at once, each a little.
"""

import math
from collections.abc import Collection

import cv2
import numpy as np

from calibration.boards.models import MiniFootballBoard
from calibration.table import Table
from common.arrays import Image
from vision.mini_football.bases import BaseReader
from vision.mini_football.bursts import LONGEST_GAP_S, Burst, Moment
from vision.mini_football.roster import Roster, Track
from vision.observation import Activity
from vision.scene.motion import Stillness
from vision.sources.frame import Frame
from vision.stabilise.mount import Mount

SETTLE_S = 0.25
SURVEY_EVERY_S = 0.5
"""While hands are at work. A survey costs as much as ten looks at the figures already known."""
NEAR_EVERY_S = 1 / 36
FAR_EVERY_S = 1 / 12
NEAR_LENGTHS = 1.6
"""Those this close to the ball are measured on every frame, up to the rate above."""
RUNNING_SHARE = 0.25
"""Figures that are locked together may hardly move, so the motor shows in only some of them."""
STIRRED_MM, STARTED_MM, RAN_MM = 0.2, 1.0, 2.5
STALL_S = 0.5
SHORTEST_BURST_S, LONGEST_BURST_S = 0.2, 60.0
KNOCK_MM = 1.0


def _many(moves_mm: Collection[float], beyond_mm: float) -> bool:
    return sum(move > beyond_mm for move in moves_mm) >= max(2, RUNNING_SHARE * len(moves_mm))


class MotorDetector:
    def __init__(self, table: Table[MiniFootballBoard]) -> None:
        self.mount = Mount(table)
        self.roster = Roster(BaseReader(table))
        self.activity = Activity.WAITING
        self.surveyed_t = -math.inf
        self.moments: list[Moment] = []
        """Of the burst under way; empty while the board is off."""
        self._stillness = Stillness()
        self._rest = Moment(0, 0)
        self._stirring_since: float | None = None
        self._looked_t = -math.inf
        self._stale = True

    @property
    def table(self) -> Table[MiniFootballBoard]:
        return self.mount.table

    def feed(self, frame: Frame, watched: Collection[int]) -> Burst | None:
        """The burst that this frame ends, if any. `watched` are the figures whose every touch matters."""
        if not self.mount.checked:
            self._stillness.region = self._field_mask(frame)
            self._rest = Moment(frame.t, frame.index)
            self._survey(frame)
        still_s = self._stillness.update(frame)
        if not self.moments:
            self._idle(frame, still_s)
            return None
        if self._stillness.mask is not None:
            self._follow(frame, watched)
        if still_s >= SETTLE_S or self._stalled(frame.t) or frame.t - self.moments[0].t > LONGEST_BURST_S:
            self._follow(frame, watched, everyone=True)
            return self.stop(self._knocked_mm(frame) > KNOCK_MM)
        return None

    def stop(self, knocked: bool = False) -> Burst | None:
        """End the burst under way. A jolt of the table is no burst."""
        moments, self.moments = self.moments, []
        self.activity, self._stale, self._stirring_since = Activity.WAITING, True, None
        if not moments:
            return None
        self._rest, tracks = moments[-1], [track for track in self.roster.tracks if len(track.times) > 1]
        for track in tracks:
            track.face_forward()
        ran_s = min(moments[-1].t, self._stillness.since) - moments[0].t
        if ran_s < SHORTEST_BURST_S or not _many([track.moved_mm(moments[0].t) for track in tracks], RAN_MM):
            return None
        return Burst(moments, {track.number: track.trail() for track in tracks}, knocked)

    def _idle(self, frame: Frame, still_s: float) -> None:
        if self._stillness.mask is None:
            if still_s >= SETTLE_S and self._stirring_since is not None:
                self._stirring_since, self._stale, self.activity = None, True, Activity.WAITING
            if self._stirring_since is None:
                self._rest = Moment(frame.t, frame.index)
                if self._stale and frame.t - self.surveyed_t >= SETTLE_S:
                    self._survey(frame)
            return
        if self._stirring_since is None:
            self._stirring_since = frame.t
        if frame.t - self._looked_t >= FAR_EVERY_S * 0.75:
            self._look(frame, frame.t - max(self._stirring_since, self.surveyed_t) >= SURVEY_EVERY_S)

    def _look(self, frame: Frame, survey_due: bool) -> None:
        self._looked_t = frame.t
        shifts_mm = self.roster.shifts_mm(frame.bgr)
        if _many(shifts_mm, STARTED_MM):
            if self._knocked_mm(frame) < KNOCK_MM / 2 and self._field_in_view:
                self._start(frame)
        elif not _many(shifts_mm, STIRRED_MM) or frame.t - self._rest.t > 2 * SURVEY_EVERY_S:
            self._rest, self.activity = Moment(frame.t, frame.index), Activity.HAND
            if survey_due:
                self._survey(frame)

    def _start(self, frame: Frame) -> None:
        self._rest = Moment(max(self._rest.t, frame.t - LONGEST_GAP_S * 0.9), self._rest.frame)
        self.moments, self.activity = [self._rest], Activity.MOVING
        self.roster.begin_burst(self._rest.t)
        self._follow(frame, (), everyone=True)
        if self._stale:
            self.roster.recover(frame.bgr, frame.t)
        self.surveyed_t = frame.t

    def _follow(self, frame: Frame, watched: Collection[int], everyone: bool = False) -> None:
        everyone = everyone or frame.t - self._looked_t >= FAR_EVERY_S
        if frame.t <= self.moments[-1].t or not (
            everyone or (watched and frame.t - self.moments[-1].t >= NEAR_EVERY_S)
        ):
            return
        self.moments.append(Moment(frame.t, frame.index))
        self.roster.follow(frame.bgr, frame.t, None if everyone else self._near(watched))
        self._looked_t = frame.t if everyone else self._looked_t
        if frame.t - self.surveyed_t >= SURVEY_EVERY_S and any(_just_lost(t, frame.t) for t in self.roster.tracks):
            self.surveyed_t = frame.t
            self.roster.recover(frame.bgr, frame.t)

    def _near(self, watched: Collection[int]) -> set[int]:
        men, reach = [track.man for track in self.roster.tracks], NEAR_LENGTHS * self.roster.reader.shape.length
        balls = [man.xy for man in men if man.number in watched]
        return {man.number for man in men if any(math.dist(man.xy, ball) <= reach for ball in balls)}

    def _stalled(self, t: float) -> bool:
        """The figures have stopped though the picture has not, as when hands reach in at once."""
        lately_seen = (track for track in self.roster.tracks if t - track.seen_t <= LONGEST_GAP_S)
        moving = sum(track.moved_mm(t - STALL_S) > RAN_MM for track in lately_seen)
        return t - self.moments[0].t > STALL_S and moving == 0

    def _survey(self, frame: Frame) -> None:
        self._knocked_mm(frame)
        self.surveyed_t, self._stale = frame.t, self._stirring_since is not None
        if self._field_in_view:
            self.roster.survey(frame.bgr, frame.t)

    @property
    def _field_in_view(self) -> bool:
        return self.mount.checked and not self.mount.lost

    def _knocked_mm(self, frame: Frame) -> float:
        """Correct for a knock of the camera or the table, and say how large it was."""
        before = self.table
        if not self.mount.refit(frame):
            return 0.0
        self.roster.reader = BaseReader(self.table)
        self._stillness.region = self._field_mask(frame)
        corners = self._corners_mm()
        return float(np.abs(before.camera.unproject(self.table.camera.project(corners)) - corners).max())

    def _corners_mm(self) -> Image:
        """Round the field's edge, closely enough to follow the lens's curve."""
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * self.table.board.size
        return np.linspace(corners[:-1], corners[1:], 6, endpoint=False, axis=1).reshape(-1, 2)

    def _field_mask(self, frame: Frame) -> Image:
        outline = np.rint(self.table.camera.project(self._corners_mm()) / frame.shrink).astype(np.int32)
        return cv2.fillPoly(np.zeros_like(frame.small), [outline], [255])


def _just_lost(track: Track, t: float) -> bool:
    return not track.in_view and LONGEST_GAP_S / 3 <= t - track.seen_t <= 3 * LONGEST_GAP_S
