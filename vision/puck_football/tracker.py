"""Following the puck through time: one observation for each run along the board, seen or only accounted for."""

import math
from collections.abc import Sequence
from dataclasses import replace

from calibration.boards.models import End, PuckFootballBoard
from calibration.camera.model import Camera
from calibration.table import Table
from common.shapes import Point
from vision.observation import Activity, Piece
from vision.puck_football.finder import PieceFinder
from vision.puck_football.flights import Trail, Trails
from vision.puck_football.launches import HandHistory
from vision.puck_football.observations import Ending, Puck, Slide
from vision.puck_football.placement import past_goal_line
from vision.puck_football.resting import RestingPucks, StandingDefenders
from vision.puck_football.slides import Cover, OpenSlide, unseen_slide
from vision.puck_football.targets import beyond_surface, end_named, nearer_end, outward
from vision.scene.motion import LOOK_S, REST_S
from vision.scene.movers import Motion, MotionDetector
from vision.sources.frame import Frame
from vision.stabilise.mount import Mount

RELEASE_LOOK_S = 0.02
"""A hand that reaches out over the field needs thirty frames a second to show where it lets go."""
REMEMBERED_SLIDES = 6
SAME_SLIDE_S = 1.2
"""A run the same way this soon after another is the same puck out from under an arm, or a defender that it hit."""


class SlideTracker:
    def __init__(self, table: Table[PuckFootballBoard]) -> None:
        self._resting = RestingPucks(PieceFinder(table))
        self._defenders = StandingDefenders()
        self.watches_release = True
        self._board = table.board
        near, far = (end.goal for end in table.board.ends)
        self._midfield, self._half_field_mm = ((near + far) / 2, table.board.size[1] / 2), abs(far - near) / 2
        self._mount = Mount(table)
        self._detector: MotionDetector | None = None
        self._trails = Trails()
        self._hands = HandHistory(table.board)
        self._motion: Motion | None = None
        self._slide: OpenSlide | None = None
        self._latest: Slide | None = None
        self._puck_end: End | None = None
        """Where the puck last went, or was last put down."""
        self._t = self._searched_t = -math.inf
        self._survey_t = math.inf
        """When to look over the whole table, after a change of light or a knock hid what happened on it."""
        self._unmeasured: Frame | None = None
        self._pieces: tuple[Piece, ...] = ()

    @property
    def finder(self) -> PieceFinder:
        return self._resting.finder

    @property
    def activity(self) -> Activity:
        if self._slide and self._slide.cover is not Cover.HIDDEN:
            return Activity.MOVING
        return Activity.HAND if self._motion and self._motion.hands is not None else Activity.WAITING

    @property
    def pieces(self) -> Sequence[Piece]:
        """The latest rest is measured only when it is asked for, which the analysis of a recording never does."""
        if frame := self._unmeasured:
            self._unmeasured, self._pieces = None, self.finder.find_quickly(frame.bgr)
        return self._pieces

    @property
    def camera(self) -> Camera:
        return self.finder.table.camera

    @property
    def board_lost(self) -> bool:
        return self._mount.lost

    def feed(self, frame: Frame) -> Sequence[Slide]:
        motion = self._motion if self.watches_release and not self._slide else None
        reaching = motion and motion.hand_within(self._midfield, self._half_field_mm)
        if 0 <= frame.t - self._t < (RELEASE_LOOK_S if reaching else LOOK_S):
            return ()
        if self._detector is None or frame.t < self._t:
            return self._start(frame)
        self._t = frame.t
        slides = list(self._follow(frame, motion)) if (motion := self._detector.motion(frame)) else []
        if self._detector.just_rested:
            self._unmeasured = frame
            if self.steady(frame) and not self._slide:
                slides += self._account_for(self._at_the_far_end(frame), frame, by_hand=True)
        if self._slide and self._slide.wants_a_look(frame.t):
            if self._slide.look(frame, self._resting if self.steady(frame) else None):
                slides += self._close(frame)
        elif not self._slide and frame.t >= self._survey_t and self.steady(frame):
            self._survey_t = math.inf
            slides += self._account_for(self.finder.pucks.find_all(frame.bgr, self._resting.unmoved(frame)), frame)
        return slides

    def finish(self) -> Sequence[Slide]:
        return self._close(None)

    def steady(self, frame: Frame) -> bool:
        """Correct for any knock. False if the board is not to be seen."""
        if self._mount.refit(frame):
            self._resting.finder = PieceFinder(self._mount.table)
            if self._detector:
                self._detector.move_camera(self.camera)
        return not self._mount.lost

    def _start(self, frame: Frame) -> Sequence[Slide]:
        self._t, self._trails, self._hands = frame.t, Trails(), HandHistory(self._board)
        self._detector = self._motion = None
        self.steady(frame)
        puck = self._board.puck
        self._detector = MotionDetector(self._board.size, puck.diameter, puck.height / 2, self.camera, frame)
        self._puck_end, self._defenders, self._searched_t = None, StandingDefenders(), -math.inf
        self._account_for(self.finder.pucks.find_all(frame.bgr, self._resting.unmoved(frame)), frame, by_hand=True)
        return self.finish()

    def _follow(self, frame: Frame, motion: Motion) -> Sequence[Slide]:
        if motion.upheaval:
            self._survey_t = frame.t + REST_S
        elif self._motion and self._motion.upheaval:
            self.steady(frame)
        self._motion = motion
        self._hands.see(motion)
        self._resting.see(motion)
        running = self._slide if self._slide and self._slide.see(frame, motion) else None
        if running and running.sure:
            return ()
        points = [blob.xy for blob in motion.solid_blobs if beyond_surface(self._board, blob.xy) < 0]
        trail = self._trails.extend(frame.t, points)
        if trail is None or (running and trail.run_mm * outward(running.end) < 0):
            return () if self._slide else self._account_for(self._arrivals(motion.stopped, frame), frame)
        return self._begin(frame, motion, trail)

    def _begin(self, frame: Frame, motion: Motion, trail: Trail) -> Sequence[Slide]:
        end, home = sorted(self._board.ends, key=lambda end: -outward(end) * trail.run_mm)
        if self._slide and self._slide.end == end and trail.first.t - self._slide.trail.last.t < SAME_SLIDE_S:
            self._slide.resume(frame, trail)
            return ()
        if self._repeats(end.name, trail.first.t) or past_goal_line(end, trail.first.x) > 0:
            return ()
        earlier = self.finish()
        # The defenders are measured now, before the puck can scatter them.
        defenders = self._defenders.count(self.finder, frame, motion, trail.last.xy)
        self._slide = OpenSlide(self._board, end, home, trail, frame, self._hands.launch(trail, home), defenders)
        self._unmeasured, self._pieces = None, defenders
        return earlier

    def _repeats(self, toward: str, t: float, within_s: float = SAME_SLIDE_S) -> bool:
        return self._latest is not None and self._latest.toward == toward and t - self._latest.t < within_s

    def _close(self, frame: Frame | None) -> Sequence[Slide]:
        slide, self._slide = self._slide.close() if self._slide else None, None
        if slide and slide.puck and frame:
            self._resting.record([slide.puck], frame)
        return (self._remembered(slide),) if slide else ()

    def _arrivals(self, stopped: Sequence[Point], frame: Frame) -> list[Puck]:
        if not stopped:
            return []
        unmoved = self._resting.unmoved(frame)
        found = (self.finder.pucks.find_flat(frame.bgr, (*xy, *xy)) for xy in stopped if not unmoved(xy))
        return [puck for puck in found if puck and not unmoved(puck.xy)]

    def _at_the_far_end(self, frame: Frame) -> list[Puck]:
        """A puck that has gone may have run there under someone who leant over the table."""
        if self._puck_end is None or any(puck.on_surface for puck in self._resting.in_place(frame)):
            return []
        end = next(end for end in self._board.ends if end != self._puck_end)
        since, self._searched_t = max(self._searched_t, self._latest.t if self._latest else -math.inf), frame.t
        if not self._hands.visited(end, since):
            return []
        left, right = sorted((end.goal, end.edge))
        puck = self.finder.pucks.find_flat(frame.bgr, (left, 0, right, self._board.size[1]))
        return [puck] if puck and not self._resting.unmoved(frame)(puck.xy) else []

    def _account_for(self, arrived: Sequence[Puck], frame: Frame, by_hand: bool = False) -> Sequence[Slide]:
        """A puck in a new place was put there by a hand, or belongs to the last slide, or ran unseen."""
        differences = self._resting.record(arrived, frame).differences if arrived else ()
        pucks = [difference.after for difference in differences if difference.after]
        if untouched := [puck for puck in pucks if not (by_hand or self._hands.touched(puck.xy))]:
            slide = unseen_slide(self._board, untouched[0], self._hands.last_end, frame)
            lost = self._latest and self._latest.ending in (Ending.LOST, Ending.FELL)
            if slide and not self._repeats(slide.toward, frame.t, SAME_SLIDE_S * (3 if lost else 1)):
                return (self._remembered(slide),)
        return [slide for puck in pucks if (slide := self._changed_ends(puck, frame))]

    def _changed_ends(self, puck: Puck, frame: Frame) -> Slide | None:
        """Only the game's state can tell a puck that was carried back from a play that a hand hid."""
        end = nearer_end(self._board, puck.x)
        if not puck.on_surface or past_goal_line(end, puck.x) < 0:
            return None
        before, self._puck_end = self._puck_end, end
        slide = unseen_slide(self._board, puck, None, frame)
        return replace(slide, ending=Ending.CARRIED) if slide and before not in (None, end) else None

    def _remembered(self, slide: Slide) -> Slide:
        if before := self._latest:
            rested_s = self._hands.rested_s(before.t, slide.began)
            slide = replace(slide, earlier=(before.in_brief(rested_s), *before.earlier)[:REMEMBERED_SLIDES])
        self._latest, self._unmeasured, self._puck_end = slide, None, end_named(self._board, slide.toward)
        self._hands.puck_lies_at(slide.path[-1])
        self._pieces = (slide.puck, *slide.defenders) if slide.puck else slide.defenders
        return slide
