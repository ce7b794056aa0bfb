"""One down as it unfolds: its bursts are joined, and what came of them is put into an observation."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from common.shapes import Point
from vision.mini_football.bursts import Burst, Moment
from vision.mini_football.carry import Stop
from vision.mini_football.coach import CoachInput
from vision.mini_football.formations import Fault
from vision.mini_football.gridiron import Man
from vision.mini_football.lineups import Lineup
from vision.mini_football.observations import GOAL_LINE, Catch, End, Ending, Foul, Mark, Play, PlayKind
from vision.mini_football.outcomes import Outcome, outcome_of

MOVED_SHARE = 0.25
"""At a stoppage only a passer or a returner is put in a new place."""
NUDGE_MM = 4.0
PIVOT_LENGTHS = 0.55
"""A pivot seldom moves the middle of a base further."""
PATH_STEP_S = 0.2
MOST_BURSTS = 12
FORWARD_POINT_GAIN = 1.5
"""The forward point shares the error of the facing as well as that of the middle."""
TIMING_S = 0.015
"""One standard deviation of the moment of a touch."""


@dataclass
class Down:
    told: CoachInput
    setup_s: dict[bool, float]
    """How long after the last play the dark team and the light one were still being placed."""
    previous: "Down | None" = None
    """Kept until this one proves to be more than a jolt."""
    bursts: list[Burst] = field(default_factory=list)
    reported: bool = False

    def broken_up(self, men: Sequence[Man], length_mm: float) -> bool:
        """Whether the teams are lining up anew. Figures are pivoted at a stoppage, but not once the ball is dead."""
        stopped = self.bursts[-1].stop
        reach = NUDGE_MM if self.reported else PIVOT_LENGTHS * length_mm
        moved = sum(all(m.dark != man.dark or math.dist(m.xy, man.xy) > reach for m in stopped) for man in men)
        return moved >= max(2, MOVED_SHARE * len(stopped)) or len(self.bursts) >= MOST_BURSTS

    def outcome(self, lineup: Lineup) -> Outcome:
        return outcome_of(lineup, self.bursts, self.told)

    def play(self, lineup: Lineup, table_sigma_mm: Callable[[Point], float]) -> Play:
        outcome, grid, snap = self.outcome(lineup), lineup.grid, self.bursts[0].moments[0]
        men, carry, stoppage = self.bursts[0].start, outcome.carry, outcome.stoppage
        ending, alternative = (
            self._ending(stop, lineup, outcome, table_sigma_mm) if stop else None
            for stop in ((carry.stop, carry.alternative) if carry else (None, None))
        )
        paused = stoppage.bursts[-1].moments[-1] if stoppage else None
        shown = carry.stop.moment if carry else paused or snap
        path = list(_every_so_often(carry.run)) if carry else []
        return Play(
            t=self.bursts[-1].moments[-1].t,
            began=snap.t,
            frame=shown.frame,
            frame_t=shown.t,
            play=lineup.kind,
            offence=lineup.offence,
            toward=grid.toward,
            line=lineup.line,
            stated=self.told.plan.line is not None,
            to_gain=lineup.to_gain,
            snap_t=snap.t,
            formation=tuple(lineup.stance(m, Mark.CARRIER if m.number == self.told.carrier else None) for m in men),
            flags=tuple(lineup.flag(fault, men) for fault in (*lineup.faults(self.told), *self._delays(lineup))),
            stoppage=tuple(lineup.stance(man, stoppage.mark(man)) for man in stoppage.men) if stoppage else (),
            stoppage_t=paused.t if paused else None,
            catch=_catch(outcome.catcher, outcome.barred, lineup) if outcome.catcher else None,
            result=outcome.result,
            ending=ending,
            alternative=None if _same_call(ending, alternative) else alternative,
            path=tuple((round(x, 1), round(y, 1)) for x, y in path),
            track=tuple(map(grid.charted, path)),
            diagram=tuple(grid.charted(man.xy) for man in men),
            note="the camera or the table was knocked" if any(b.knocked for b in self.bursts) else outcome.note,
            warning=lineup.note,
        )

    def _delays(self, lineup: Lineup) -> Iterator[Fault]:
        """The defence's time starts when the offence is set."""
        formation = lineup.formation
        offence_s, defence_s = (self.setup_s.get(dark, 0) for dark in (lineup.offence_dark, not lineup.offence_dark))
        sides = (True, formation.offence, offence_s), (False, formation.defence, defence_s - max(offence_s, 0))
        for (by_offence, men, took_s), limit_s in zip(sides, formation.house.setup_s, strict=True):
            if took_s > limit_s:
                yield Fault(Foul.DELAY_OF_GAME, by_offence, f"set after {took_s:.0f} s; the limit is {limit_s:g}", men)

    def _pace(self, stop: Stop) -> float:
        """The carrier's speed along the field as he was stopped, in millimetres a second."""
        earlier = (man for burst in self.bursts for man in burst.men_at(stop.moment.t - PATH_STEP_S))
        steps_mm = (abs(man.pose[0] - stop.carrier.pose[0]) for man in earlier if man.number == stop.carrier.number)
        return next(steps_mm, 0) / PATH_STEP_S

    def _ending(self, stop: Stop, lineup: Lineup, outcome: Outcome, table_sigma_mm: Callable[[Point], float]) -> Ending:
        man, grid = stop.carrier, lineup.grid_of(stop.carrier)
        t, spot, end = stop.exact[0], grid.front(stop.exact[1]), stop.end
        if end == End.TOUCHDOWN:
            spot = max(spot, GOAL_LINE)
        if end == End.RECOVERED and self.told.ball_mm:
            spot = lineup.grid.yards(self.told.ball_mm[0])
        if lineup.kind == PlayKind.PASS and not outcome.catcher and spot < lineup.line and end != End.COVERAGE_SACK:
            end = End.SACK
        timing_mm = max(TIMING_S * self._pace(stop), stop.slack_mm / 2)
        sigma_mm = math.hypot(FORWARD_POINT_GAIN * man.sigma_mm, table_sigma_mm(man.xy), timing_mm)
        return Ending(
            end=end,
            after_s=round(t - self.bursts[0].moments[0].t, 3),
            spot=round(spot, 2),
            sigma=round(sigma_mm / grid.yard_mm, 3),
            carrier=lineup.stance(man, Mark.CARRIER),
            tackler=lineup.stance(stop.tackler) if stop.tackler else None,
            gap_mm=None if stop.gap_mm is None else round(stop.gap_mm, 2),
            frame=stop.moment.frame,
            frame_t=stop.moment.t,
        )


def _same_call(one: Ending | None, other: Ending | None) -> bool:
    """Two tackles within one yard put the ball in the same place, so nobody need choose between them."""
    if one is None or other is None:
        return False
    return one.end == other.end == End.TACKLE and math.floor(one.spot) == math.floor(other.spot)


def _catch(catcher: Man, barred: str, lineup: Lineup) -> Catch:
    forward_x = lineup.grid_of(catcher).forward_point(catcher.pose)[0]
    return Catch(lineup.stance(catcher), round(lineup.grid.yards(forward_x), 2), barred)


def _every_so_often(run: Sequence[tuple[Moment, Man]]) -> Iterator[Point]:
    due = -math.inf
    for moment, man in run:
        if moment.t >= due or moment is run[-1][0]:
            due = moment.t + PATH_STEP_S
            yield man.xy
