"""Following the puck through time: one observation for each free run along the board."""

import math
from collections.abc import Sequence
from dataclasses import replace

from calibration.boards.models import PuckFootballBoard
from calibration.camera.model import Camera
from calibration.table import Table
from vision.observation import Activity, Piece
from vision.puck_football.finder import Finder
from vision.puck_football.flights import Trail, Trails
from vision.puck_football.foreground import Foreground, Glimpse
from vision.puck_football.launches import Hands
from vision.puck_football.observations import Earlier, Slide
from vision.puck_football.placement import past_goal_line
from vision.puck_football.slides import OpenSlide
from vision.puck_football.targets import beyond_surface, outward
from vision.scene.motion import Stillness
from vision.sources.frame import Frame
from vision.stabilise.mount import Mount

STEP_S, RELEASE_STEP_S = 0.055, 0.02
"""The least time between the frames that are looked at: fifteen a second follow a puck, but a hand that reaches
out over the field needs thirty to show where it lets go."""
REST_S = 0.3
REMEMBERED_SLIDES = 3
SAME_SLIDE_S = 1.2
"""A run the same way this soon after another is the same puck out from under an arm, or a defender that it hit."""


class SlideTracker:
    def __init__(self, table: Table[PuckFootballBoard]) -> None:
        self.finder = Finder(table)
        self._board = table.board
        near, far = (end.goal for end in table.board.ends)
        self._midfield, self._half_field_mm = ((near + far) / 2, table.board.size[1] / 2), abs(far - near) / 2
        self._mount = Mount(table)
        self._foreground: Foreground | None = None
        self._stillness = Stillness()
        self._trails = Trails()
        self._hands = Hands(table.board)
        self._slide: OpenSlide | None = None
        self._latest: Slide | None = None
        self._t = -math.inf
        self._hand_in_view = False
        self._rested = self._shaken = self._reaching = False
        self._unmeasured: Frame | None = None
        self._pieces: tuple[Piece, ...] = ()

    @property
    def activity(self) -> Activity:
        if self._slide and not self._slide.hidden:
            return Activity.MOVING
        return Activity.HAND if self._hand_in_view else Activity.WAITING

    @property
    def pieces(self) -> Sequence[Piece]:
        """The latest rest is measured only when it is asked for, which the analysis of a recording never does."""
        if frame := self._unmeasured:
            self._unmeasured, self._pieces = None, self.finder.glance(frame.bgr)
        return self._pieces

    @property
    def camera(self) -> Camera:
        return self.finder.table.camera

    @property
    def board_lost(self) -> bool:
        return self._mount.lost

    def feed(self, frame: Frame) -> Sequence[Slide]:
        if 0 <= frame.t - self._t < (RELEASE_STEP_S if self._reaching and not self._slide else STEP_S):
            return ()
        if self._foreground is None or frame.t < self._t:
            self._t, self._trails, self._hands = frame.t, Trails(), Hands(self._board)
            self._watch_from(frame)
            return self.finish()
        self._t, still_s = frame.t, self._stillness.update(frame)
        slides: list[Slide] = []
        if still_s == 0:
            self._rested = False
            slides += self._follow(frame, self._foreground.glimpse(frame))
        elif still_s >= REST_S and not self._rested:
            self._rested, self._unmeasured = True, frame
            self._hand_in_view = self._foreground.glimpse(frame).hands is not None
            self.steady(frame)
        if self._slide and self._slide.wants_a_look(frame.t):
            board_in_view = self.steady(frame)
            if self._slide.look(frame, self.finder if board_in_view else None):
                slides += self.finish()
        return slides

    def finish(self) -> Sequence[Slide]:
        slide, self._slide = self._slide.close() if self._slide else None, None
        if slide is None:
            return ()
        if before := self._latest:
            slide = replace(
                slide, earlier=(Earlier(before.toward, before.aimed_s), *before.earlier)[:REMEMBERED_SLIDES]
            )
        self._latest, self._unmeasured = slide, None
        self._hands.puck_lies_at(slide.path[-1])
        self._pieces = (slide.puck, *slide.defenders) if slide.puck else slide.defenders
        return (slide,)

    def _follow(self, frame: Frame, glimpse: Glimpse) -> Sequence[Slide]:
        if self._shaken and not glimpse.upheaval:
            self.steady(frame)
        self._shaken = glimpse.upheaval
        self._hands.see(glimpse)
        self._hand_in_view = glimpse.hands is not None
        self._reaching = glimpse.hand_within(self._midfield, self._half_field_mm)
        running = self._slide if self._slide and self._slide.see(frame, glimpse) else None
        if running and running.sure:
            return ()
        points = [blob.xy for blob in glimpse.blobs if blob.solid and beyond_surface(self._board, blob.xy) < 0]
        trail = self._trails.extend(frame.t, points)
        if trail is None or (running and trail.run_mm * outward(running.end) < 0):
            return ()
        return self._begin(frame, trail)

    def _begin(self, frame: Frame, trail: Trail) -> Sequence[Slide]:
        end, home = sorted(self._board.ends, key=lambda end: -outward(end) * trail.run_mm)
        if self._slide and self._slide.end == end and trail.first.t - self._slide.trail.last.t < SAME_SLIDE_S:
            self._slide.resume(frame, trail)
            return ()
        repeated = self._latest and self._latest.toward == end.name and trail.first.t - self._latest.t < SAME_SLIDE_S
        if repeated or past_goal_line(end, trail.first.x) > 0:
            return ()
        earlier = self.finish()
        # The defenders are measured now, before the puck can scatter them.
        defenders = self.finder.defenders.find(frame.bgr, trail.last.xy)
        self._slide = OpenSlide(self._board, end, home, trail, frame, self._hands.launch(trail, home), defenders)
        self._unmeasured, self._pieces = None, defenders
        return earlier

    def steady(self, frame: Frame) -> bool:
        """Correct for any knock. False if the board is not to be seen."""
        if self._mount.refit(frame):
            self.finder = Finder(self._mount.table)
            self._aim(frame)
        return not self._mount.lost

    def _watch_from(self, frame: Frame) -> None:
        self.steady(frame)
        self._aim(frame)

    def _aim(self, frame: Frame) -> None:
        self._foreground = Foreground(self._board, self.camera, frame)
        self._stillness.region = self._foreground.region
