"""One slide, from its release until the puck has been measured at rest or given up for lost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from calibration.boards.models import End, PuckFootballBoard
from common.shapes import Box, Point
from vision.pieces.sliding import LONGEST_UNSEEN_S
from vision.puck_football.flights import LONGEST_GAP_S, SLACK_MM, Detection, Trail
from vision.puck_football.launches import Launch
from vision.puck_football.observations import Defender, Ending, Puck, Slide, TargetCall
from vision.puck_football.placement import defended, misplacements, past_goal_line
from vision.puck_football.planes import grown
from vision.puck_football.resting import RestingPucks
from vision.puck_football.targets import (
    across,
    beyond_surface,
    call_fallen,
    call_place,
    call_puck,
    call_roughly,
    nearer_end,
    outward,
)
from vision.scene.motion import LOOK_S, REST_S
from vision.scene.movers import Motion
from vision.sources.frame import Frame

STOPPING_MM_S = 150.0
"""At this speed a puck has a centimetre or so left to run."""
CREEP_MM_S = 60.0
"""A puck slower than this, or that missed a look, may be at rest."""
REST_MM = 0.3
"""Measurements in two looks that differ by less than this make a rest."""
UNTOUCHED_MM = 1.0
RETRY_S, EAGER_LOOKS, PATIENT_RETRY_S = 0.09, 5, 0.3
CLEAR_VIEW_S = 1.2
"""A puck that cannot be found for this long, with no hand near, is gone."""
HOVER_S = 15.0
"""How long a hand may hide the puck."""
SURE_DETECTIONS, SURE_RUN_MM = 5, 250.0
"""With no puck at its end, a shorter run may have been a fingertip or a reflection."""
MOST_PATH_POINTS = 12


@dataclass(frozen=True)
class Rest:
    puck: Puck
    since: float
    """When it was first measured there."""
    t: float
    frame: int
    after_hand: bool


class Cover(Enum):
    """What the hands have done at the place where the puck should be, since it was last seen to move."""

    CLEAR = auto()
    HIDDEN = auto()
    UNCOVERED = auto()


class OpenSlide:
    def __init__(
        self,
        board: PuckFootballBoard,
        end: End,
        home: End,
        trail: Trail,
        frame: Frame,
        launch: Launch,
        defenders: Sequence[Defender],
    ) -> None:
        self.end = end
        self.trail = trail
        self.cover = Cover.CLEAR
        self._board, self._home, self._launch = board, home, launch
        self._defenders = tuple(defender for defender in defenders if past_goal_line(home, defender.x) < 0)
        self._defended = defended(self._board, end, defenders)
        self._opening, self._detected_frame = frame, frame.index
        self._rest: Rest | None = None
        self._measured_clear: Puck | None = None
        """Where it was last measured before anything came over it."""
        self._lay_at: Point | None = None
        """Where something of a puck's size was seen lying at the trail's end, before anything came over it."""
        self._hidden_t = self._searched_t = -math.inf
        self._stirred_t = self._looked_t = frame.t
        self._looks = 0

    @property
    def sure(self) -> bool:
        """Whether it has run far enough, and straight enough, to be the puck."""
        return self._long and self.trail.runs_straight(SURE_DETECTIONS)

    @property
    def _long(self) -> bool:
        return len(self.trail.detections) >= SURE_DETECTIONS and abs(self.trail.run_mm) >= SURE_RUN_MM

    def see(self, frame: Frame, motion: Motion) -> bool:
        """Follow the puck into this frame; False if it was not seen to move."""
        followed = self.trail.follow(frame.t, motion.solid_blobs if self._rest else motion.blobs)
        if followed:
            self._detected_frame, self.cover, self._lay_at = frame.index, Cover.CLEAR, None
        last, diameter = self.trail.last, self._board.puck.diameter
        if followed or motion.upheaval or motion.stirred_pieces(last.xy, 2 * diameter):
            self._stirred_t = frame.t
        if self.cover is Cover.CLEAR:
            self._lay_at = next((xy for xy in motion.stopped if math.dist(xy, last.xy) < SLACK_MM), self._lay_at)
        places = (last.xy, self.trail.forecast(last.t + RETRY_S))
        if not followed and any(motion.hand_within(xy, 0.6 * diameter) for xy in places):
            self.cover, self._hidden_t = Cover.HIDDEN, frame.t
        elif self.cover is Cover.HIDDEN:
            self.cover = Cover.UNCOVERED
        return followed

    def resume(self, frame: Frame, trail: Trail) -> None:
        """Take up the puck further along: it was out of sight, or what was followed was part of the hand."""
        earlier = [detection for detection in self.trail.detections if detection.t < trail.first.t]
        if (trail.last.x - self.trail.last.x) * outward(self.end) > 0:
            self.trail.detections = earlier + trail.detections
            self._detected_frame, self.cover, self._looks, self._rest = frame.index, Cover.CLEAR, 0, None

    def wants_a_look(self, t: float) -> bool:
        if self._rest:
            return t - self._rest.t >= LOOK_S
        # Searching for a smear takes longest of all, so a fast puck must first go missing.
        unseen_s = LONGEST_UNSEEN_S if self.trail.speed > STOPPING_MM_S else LOOK_S
        if t - self.trail.last.t < unseen_s and self.trail.speed > CREEP_MM_S:
            return False
        return t - self._looked_t >= (RETRY_S if self._looks < EAGER_LOOKS else PATIENT_RETRY_S)

    def look(self, frame: Frame, resting: RestingPucks | None) -> bool:
        """Try to measure the puck, unless the board is out of sight. True once there is nothing more to wait for."""
        self._looked_t, self._looks = frame.t, self._looks + 1
        before, puck, clear = self._rest, None, self.cover is Cover.CLEAR
        if resting and (before or self._stirred_t > self._searched_t or self._looks in (2, EAGER_LOOKS)):
            puck, self._searched_t = self._find(frame, resting), frame.t
        if before and (puck is None or self.cover is Cover.HIDDEN) and self._stopped_at(before):
            return True
        if before and puck and _same_place(before.puck, puck):
            self._rest = replace(before, puck=puck, t=frame.t, frame=frame.index)
            return True
        if before and puck and frame.t > self.trail.last.t and clear:
            self.trail.detections.append(Detection(frame.t, puck.x, puck.y))
        self._rest = Rest(puck, frame.t, frame.t, frame.index, after_hand=not clear) if puck else None
        if puck and clear and self._in_corridor(puck):
            self._measured_clear = puck
        if frame.t - self.trail.last.t > HOVER_S:
            return True
        in_view_s = frame.t - max(self._hidden_t, self.trail.last.t)
        return not puck and self.cover is not Cover.HIDDEN and in_view_s > CLEAR_VIEW_S

    def close(self) -> Slide | None:
        """The observation; None if the run never reached the field, or may not have been the puck's."""
        rest, last = self._rest, self.trail.last
        x, y = rest.puck.xy if rest else last.xy
        likely = rest or self.sure or (self._long and self._launch.release)
        if not likely or (x - self._home.release) * outward(self._home) > 0:
            return None
        ending, call = self._ending()
        step = math.ceil(len(self.trail.detections) / MOST_PATH_POINTS)
        return Slide(
            t=last.t if rest is None or rest.after_hand or self._stopped_at(rest) else rest.since,
            began=self._launch.t,
            frame=rest.frame if rest else self._detected_frame,
            frame_t=rest.t if rest else last.t,
            toward=self.end.name,
            ending=ending,
            call=call,
            puck=rest.puck if rest else None,
            path=(*((round(s.x), round(s.y)) for s in self.trail.detections[:-1:step]), (round(x, 1), round(y, 1))),
            across=round(across(self.end, y), 2),
            aimed_s=self._launch.aimed_s,
            release=self._launch.release,
            late_mm=self._launch.late_mm,
            defenders=self._defenders,
            misplaced=misplacements(self._board, self._defenders),
            defended=self._defended,
        )

    def _ending(self) -> tuple[Ending, TargetCall]:
        if rest := self._rest:
            # Only a hand or a defender can have put it off its course, and only a defender fairly.
            expected = self._stopped_at(rest) or self._ran_on_to(rest.puck)
            moved = not expected and (rest.after_hand or not (self._defenders or self._in_corridor(rest.puck)))
            return Ending.UNCOVERED if moved else Ending.MEASURED, call_puck(self._board, rest.puck, self.end)
        last = self.trail.last
        if self.sure and (self.cover is Cover.CLEAR or beyond_surface(self._board, last.xy) > SLACK_MM):
            ahead = self.trail.forecast(last.t + LOOK_S)
            if beyond_surface(self._board, ahead) > SLACK_MM:
                return Ending.FELL, call_fallen(self._board, ahead, self.end, SLACK_MM)
        if self._lay_at and self.trail.could_stop_at(last.xy):
            return Ending.STOPPED, call_roughly(self._board, last.xy, self.end, SLACK_MM / 2)
        return Ending.LOST, call_place(self._board, last.xy, self.end, SLACK_MM)

    def _find(self, frame: Frame, resting: RestingPucks) -> Puck | None:
        pucks = resting.finder.pucks
        if self._rest and (puck := pucks.remeasure(frame.bgr, self._rest.puck)):
            return puck
        unmoved = resting.unmoved(frame, since=self._opening)
        puck = pucks.find(frame.bgr, self._corridor(), unmoved)
        # If no hand has come, a new puck anywhere on the table is this one, deflected out of the coarse view's sight.
        # Among defenders, what was followed may be one that it hit.
        anywhere = self._looks == EAGER_LOOKS or (self._looks == 2 and bool(self._defenders))
        return pucks.find(frame.bgr, None, unmoved) if anywhere and self.cover is Cover.CLEAR and not puck else puck

    def _ran_on_to(self, puck: Puck) -> bool:
        """Whether it lies where it was bound to, had nothing touched it while it was hidden."""
        if (clear := self._measured_clear) and math.dist(clear.xy, puck.xy) < UNTOUCHED_MM:
            return True
        if puck.on_surface:
            return self.trail.could_stop_at(puck.xy)
        return beyond_surface(self._board, self.trail.forecast(self.trail.last.t + LONGEST_GAP_S)) > 0

    def _in_corridor(self, puck: Puck) -> bool:
        left, top, right, bottom = self._corridor()
        return left <= puck.x <= right and top <= puck.y <= bottom

    def _corridor(self) -> Box:
        """Where the puck can have stopped."""
        (x0, y0), (x1, y1) = self.trail.last.xy, self.trail.farthest_stop
        slack, (width, height) = self._board.puck.diameter, self._board.size
        x1, y1 = min(max(x1, -slack), width + slack), min(max(y1, -slack), height + slack)
        return grown((min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)), slack)

    def _stopped_at(self, rest: Rest) -> bool:
        """Whether the puck was seen to slow down and stop where it was measured."""
        return math.dist(rest.puck.xy, self.trail.last.xy) < SLACK_MM and self.trail.speed < STOPPING_MM_S


def unseen_slide(board: PuckFootballBoard, puck: Puck, from_end: str | None, frame: Frame) -> Slide | None:
    """The slide that must have left a puck there, if any can have. In midfield it came from the last hand's end."""
    end = nearer_end(board, puck.x)
    if past_goal_line(end, puck.x) < 0:
        end = next((each for each in board.ends if from_end and each.name != from_end), end)
    home = next(each for each in board.ends if each != end)
    if (puck.x - home.release) * outward(home) > 0:
        return None
    return Slide(
        t=frame.t - REST_S,
        began=frame.t - REST_S,
        frame=frame.index,
        frame_t=frame.t,
        toward=end.name,
        ending=Ending.UNSEEN,
        call=call_puck(board, puck, end),
        puck=puck,
        path=(puck.xy,),
        across=round(across(end, puck.y), 2),
    )


def _same_place(before: Puck, now: Puck) -> bool:
    if not (before.on_surface or now.on_surface):
        return True
    return (
        math.dist(before.xy, now.xy) < REST_MM
        and abs(before.reach - now.reach) < REST_MM + before.reach_sigma + now.reach_sigma
    )
