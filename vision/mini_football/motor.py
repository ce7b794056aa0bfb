"""Telling when the board is switched on, and recording each burst.

Hands move a figure or two at a time. Only the motor moves many at once, each a little. That is first suspected in the
small frames, and then confirmed by measuring the figures through the last second, which is kept for the purpose.
"""

import math
from collections import deque
from collections.abc import Collection, Sequence
from enum import Enum, auto

import cv2
import numpy as np

from calibration.boards.models import MiniFootballBoard
from calibration.table import Table
from common.arrays import Image
from vision.mini_football.bases import BaseReader
from vision.mini_football.bursts import LONGEST_GAP_S, Burst, BurstSample
from vision.mini_football.formations import SIDE_MEN
from vision.mini_football.roster import FigureRoster, FigureTrack
from vision.scene.masks import dilated
from vision.scene.motion import LOOK_S, REST_S, Stillness, changed
from vision.sources.frame import Frame
from vision.stabilise.mount import Mount

KEPT_FRAMES = 16
REST_FRAMES = 6
"""The figures were still at rest this many kept frames before their stirring showed."""
STIRRING_FIGURES = 3
RUNNING_SHARE = 0.25
"""Figures that are locked together may hardly move, so the motor shows in only some of them."""
STARTED_MM, RAN_MM = 0.7, 2.5
STALL_S = 0.5
LONGEST_BURST_S = 60.0


class Motor(Enum):
    AT_REST = auto()
    HANDS = auto()
    SUSPECTED = auto()
    RUNNING = auto()


class MotorDetector:
    def __init__(self, table: Table[MiniFootballBoard]) -> None:
        self.mount = Mount(table)
        self.roster = FigureRoster(BaseReader(table))
        self.state = Motor.AT_REST
        self.surveyed_t = -math.inf
        self.moments: list[BurstSample] = []
        """Of the burst under way; empty while the board is off."""
        self._stillness = Stillness()
        self._recent = deque[Frame](maxlen=KEPT_FRAMES)
        self._stirred_t = -math.inf
        """When the picture first changed after the figures were last measured; infinite until it does."""
        self._scattered_t = -math.inf
        self._looked_t = -math.inf
        self._expected = 0
        """How many figures ran last. A few readings among hands are no burst, unless they stir again."""

    @property
    def table(self) -> Table[MiniFootballBoard]:
        return self.mount.table

    @property
    def moving(self) -> bool:
        return self._stillness.mask is not None

    def feed(self, frame: Frame, watched: Collection[int]) -> Burst | None:
        """The burst that this frame ends, if any. `watched` are the figures whose every touch matters, if known."""
        if not self.mount.checked:
            self._stillness.region = self._field_mask(frame)
            self.survey(frame)
        if self.state is Motor.RUNNING:
            return self._run(frame, watched)
        if self._recent and frame.t - self._recent[-1].t < LOOK_S:
            return None
        self._recent.append(frame)
        if self.state is Motor.SUSPECTED:
            self._confirm(frame)
        elif self.state is Motor.AT_REST or (len(self._recent) > 1 and self._recent[-2].t > self._looked_t):
            self._watch(frame)  # Every other frame, while hands are at work.
        return None

    def _watch(self, frame: Frame) -> None:
        self._looked_t, still = frame.t, self._stillness.update(frame) >= REST_S
        if self.moving:
            self._stirred_t = min(self._stirred_t, frame.t)
        if still or self._stirred_t == math.inf:
            self.state = Motor.AT_REST
        else:
            self.state = Motor.HANDS
            self._suspect()

    @property
    def stale(self) -> bool:
        """Whether the board is off, and anything has moved since the figures were last measured."""
        return self._stirred_t < math.inf and self.state in (Motor.AT_REST, Motor.HANDS)

    def refresh(self) -> None:
        if self.stale and self._recent:
            self.survey(self._recent[-1])

    def survey(self, frame: Frame) -> None:
        self._refit(frame)
        self.surveyed_t, self._stirred_t = frame.t, frame.t if self.state is Motor.HANDS else math.inf
        if not self.mount.lost:
            self.roster.survey(frame.bgr, frame.t)

    def stop(self, knocked: bool = False) -> Burst:
        """End the burst under way. Its record ends soon after the figures stopped, before hands can reach them."""
        tracks = [track for track in self.roster.tracks if len(track.times) > 1]
        for track in tracks:
            track.face_forward()
        ran = (m.t for m in reversed(self.moments) if sum(t.moved_mm(m.t) > RAN_MM for t in tracks) > 1)
        ran_t = next(ran, self.moments[0].t)
        moments = [moment for moment in self.moments if moment.t <= ran_t + LONGEST_GAP_S]
        if not self._many(len(self.roster.in_view)):
            moments.append(BurstSample(moments[-1].t + LONGEST_GAP_S, moments[-1].frame))  # They were not seen to stop.
        self._expected = len(self.roster.in_view)
        self.moments, self.state = [], Motor.HANDS if self.moving else Motor.AT_REST
        self._stirred_t = moments[-1].t if self.moving or len(self.roster.in_view) < len(tracks) else math.inf
        return Burst(moments, {track.number: track.trail() for track in tracks}, knocked)

    def _suspect(self) -> None:
        """Two looks close together must show it. They need not be in a row: a scrum's stirring can run together."""
        frames, before_t = list(self._recent), self._scattered_t
        if not self._scattered(frames):
            return
        self._scattered_t = frames[-1].t
        if self._scattered_t - before_t > STALL_S:
            return
        first, *since = frames[max(0, sum(frame.t < before_t for frame in frames) - REST_FRAMES) :]
        if not self.surveyed_t <= first.t < self._stirred_t:
            self.survey(first)
        if self.mount.lost:
            return
        self.state, self.moments = Motor.SUSPECTED, [BurstSample(first.t, first.index)]
        self.roster.begin_burst(first.t)
        for frame in since[1:4:2] + since[4:]:
            self._follow(frame, self.roster.tracks)

    def _scattered(self, frames: Sequence[Frame]) -> bool:
        """Whether several patches of a figure's size keep changing, clear of anything as large as a hand."""
        if len(frames) < 3:
            return False
        early, middle, late = (frames[n].small for n in ((-5, -3, -1) if len(frames) >= 5 else (-3, -2, -1)))
        first, second = (changed(now, then) & self._stillness.region for now, then in ((middle, early), (late, middle)))
        px_mm = self.table.camera.mm_per_px(self.table.middle_mm) * frames[-1].shrink
        figure_px = math.ceil(self.roster.reader.shape.length / px_mm)
        if self._among_figures(first, second, frames[-1].shrink, figure_px):
            return True
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(dilated(first | second, figure_px // 2 | 1))
        small = boxes[:, cv2.CC_STAT_WIDTH : cv2.CC_STAT_HEIGHT + 1].max(1) <= 3 * figure_px
        before, after = (np.bincount(labels[mask > 0], minlength=len(boxes)) > 0 for mask in (first, second))
        return int((small & before & after).sum()) >= STIRRING_FIGURES

    def _among_figures(self, first: Image, second: Image, shrink: int, figure_px: int) -> bool:
        """Whether many figures stir where they last stood, and little else does: in a scrum their patches join."""
        places_mm = [man.xy for man in self.roster.men]
        if len(places_mm) < SIDE_MEN:
            return False
        px = np.rint(self.table.camera.project(places_mm) / shrink).astype(int).clip(0, np.array(first.shape[::-1]) - 1)
        places = np.zeros_like(first)
        places[px[:, 1], px[:, 0]] = 255
        elsewhere = np.count_nonzero(second & ~dilated(places, 2 * figure_px + 1))
        if elsewhere > RUNNING_SHARE * cv2.countNonZero(second):
            return False
        stirring = places & dilated(first, figure_px | 1) & dilated(second, figure_px | 1)
        return self._many(int(np.count_nonzero(stirring)))

    def _confirm(self, frame: Frame) -> None:
        """A jolt of the table moves the figures at once, and a trembling camera to and fro. The motor keeps on."""
        self._follow(frame, self.roster.tracks)
        tracks = self.roster.tracks
        if self._many(sum(track.kept_on(RAN_MM, STARTED_MM) for track in tracks)):
            started = (m for m in self.moments if self._many(sum(t.left_by(m.t, STARTED_MM) for t in tracks)))
            first = max(1, self.moments.index(next(started, self.moments[0])))
            rest, *self.moments = self.moments[first - 1 :]
            self.moments.insert(0, BurstSample(max(rest.t, self.moments[0].t - LONGEST_GAP_S / 2), rest.frame))
            for track in tracks:
                track.start_at(self.moments[0].t)
            self.state = Motor.RUNNING
            self._recent.clear()
            if len(self.roster.in_view) < 2 * SIDE_MEN:
                self._recover(frame)
        elif frame.t - self._looked_t > STALL_S:
            self.moments, self.state, self._scattered_t = [], Motor.HANDS, -math.inf
            self._stirred_t, self._expected = -math.inf, self._expected // 2

    def _many(self, figures: int) -> bool:
        return figures >= max(2, RUNNING_SHARE * max(len(self.roster.tracks), self._expected))

    def _run(self, frame: Frame, watched: Collection[int]) -> Burst | None:
        if frame.t - self._looked_t < LOOK_S:
            self._follow(frame, self.roster.meeting(watched) if len(watched) == 1 else ())
            return None
        self._looked_t, still = frame.t, self._stillness.update(frame) >= REST_S
        if still or self._stalled(frame.t) or frame.t - self.moments[0].t > LONGEST_BURST_S:
            self._follow(frame, self.roster.tracks)
            return self.stop(self._refit(frame) > RAN_MM / 2)
        self._follow(frame, self.roster.due(frame.t, watched))
        just_lost = (LONGEST_GAP_S / 2 <= frame.t - t.seen_t <= 3 * LONGEST_GAP_S for t in self.roster.tracks)
        if frame.t - self.surveyed_t >= STALL_S and any(just_lost):
            self._recover(frame)
        return None

    def _follow(self, frame: Frame, tracks: Sequence[FigureTrack]) -> None:
        if tracks and frame.t > self.moments[-1].t:
            self.moments.append(BurstSample(frame.t, frame.index))
            self.roster.follow(frame.bgr, frame.t, tracks)

    def _recover(self, frame: Frame) -> None:
        self.surveyed_t = frame.t
        self.roster.recover(frame.bgr, frame.t)

    def _stalled(self, t: float) -> bool:
        """The figures have stopped though the picture has not, as when hands reach in at once."""
        lately_seen = (track for track in self.roster.tracks if t - track.seen_t <= LONGEST_GAP_S)
        return (
            t - self.moments[0].t > STALL_S and sum(track.moved_mm(t - STALL_S) > RAN_MM for track in lately_seen) < 2
        )

    def _refit(self, frame: Frame) -> float:
        """Correct for a knock of the camera or the table, and give its size in millimetres."""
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
