"""One down as it unfolds: its bursts are joined, and what came of them is put into an observation."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from common.shapes import Point
from vision.mini_football.bursts import Burst, BurstSample
from vision.mini_football.carry import Stop
from vision.mini_football.coach import CoachInput
from vision.mini_football.formations import SIDE_MEN, FormationFault
from vision.mini_football.gridiron import Gridiron, Man
from vision.mini_football.histories import CarrierEvidence, History
from vision.mini_football.lineups import Lineup, NextSnap
from vision.mini_football.observations import (
    GOAL_LINE,
    CarryEnd,
    Catch,
    FigureMark,
    Foul,
    IllegalPivot,
    OtherHistory,
    Play,
    PlayEnding,
    PlayKind,
)
from vision.mini_football.passes import Stoppage
from vision.mini_football.pivots import Breach, Pivots
from vision.mini_football.roster import MOVED_SHARE, PIVOT_LENGTHS
from vision.mini_football.touches import Touch

PATH_STEP_S = 0.2
MOST_BURSTS = 12
MOST_HISTORIES = 5
FORWARD_POINT_GAIN = 1.5
"""The forward point shares the error of the facing as well as that of the middle."""
TIMING_S = 0.015
"""One standard deviation of the moment of a touch."""


@dataclass
class Down:
    told: CoachInput
    setup_s: dict[bool, float]
    """How long after the last play the dark team and the light one were still being placed."""
    touches: list[Sequence[Touch]] = field(default_factory=lambda: [()])
    """Before the snap, and then after each burst."""
    bursts: list[Burst] = field(default_factory=list)
    pivots: list[Pivots] = field(default_factory=list)
    afterward: bool = False
    """Whether it is only the board running on after a dead ball."""
    reported: bool = False
    next_snap: NextSnap | None = None

    def add(self, burst: Burst, grid: Gridiron) -> None:
        if self.bursts:
            self.pivots.append(Pivots(self.bursts[-1].stop, burst.start, grid))
        self.bursts.append(burst)

    def note_touches(self, touches: Sequence[Touch], since_t: float = -math.inf) -> None:
        """Those since the board last stopped. Any before `since_t` are by now known only from an earlier note."""
        self.touches += [()] * (len(self.bursts) + 1 - len(self.touches))
        earlier = [touch for touch in self.touches[-1] if touch.t < since_t]
        self.touches[-1] = [*earlier, *touches]

    def broken_up(self, men: Sequence[Man], grid: Gridiron) -> bool:
        """Whether the teams are lining up anew."""
        stopped = self.bursts[-1].stop
        reach = PIVOT_LENGTHS * grid.shape.length / (2 if self.reported else 1)
        moved = sum(all(math.dist(other.xy, man.xy) > reach for other in stopped) for man in men)
        return moved >= max(2, MOVED_SHARE * len(stopped)) or len(self.bursts) >= MOST_BURSTS

    def histories(self, lineup: Lineup, final: bool) -> list[History]:
        evidence = CarrierEvidence(lineup, self.told, self.bursts, self.touches, self.pivots, final, self.next_snap)
        return evidence.histories()

    def breaches(self, history: History, pivots: Pivots, stoppage: int) -> Iterator[Breach]:
        told, kind, house = history.told, history.lineup.kind, history.lineup.formation.house
        thrown = stoppage == told.plan.stoppage
        exempt = {told.carrier} if kind == PlayKind.PASS else {told.catcher} if kind.returned else set()
        receiver = told.catcher if thrown and kind == PlayKind.PASS and not house.turn_and_burn else None
        ours = any(man.number == receiver for man in history.lineup.formation.offence)
        return pivots.breaches(
            house.pivots if kind == PlayKind.RUN else SIDE_MEN, exempt if thrown else (), receiver if ours else None
        )

    def play(self, lineup: Lineup, table_sigma_mm: Callable[[Point], float]) -> Play:
        history, *others = self.histories(lineup, final=True)[:MOST_HISTORIES]
        lineup, told, outcome = history.lineup, history.told, history.outcome
        grid, snap, men = lineup.grid, self.bursts[0].moments[0], self.bursts[0].start
        carry, stoppage, call = outcome.carry, outcome.stoppage, self._account(history, table_sigma_mm)
        paused = stoppage.bursts[-1].moments[-1] if stoppage else None
        shown = carry.stop.moment if carry else paused or snap
        return Play(
            t=self.bursts[-1].moments[-1].t,
            began=snap.t,
            frame=shown.frame,
            frame_t=shown.t,
            play=lineup.kind,
            offence=lineup.offence,
            toward=grid.toward,
            line=lineup.line,
            stated=told.plan.line is not None,
            to_gain=lineup.to_gain,
            snap_t=snap.t,
            formation=tuple(
                lineup.stance(man, FigureMark.CARRIER if man.number == told.carrier else None) for man in men
            ),
            flags=tuple(lineup.flag(fault, men) for fault in (*lineup.faults(told), *self._delays(lineup))),
            stoppage=tuple(lineup.stance(man, stoppage.mark(man)) for man in stoppage.men) if stoppage else (),
            stoppage_t=paused.t if paused else None,
            catch=call.catch,
            result=call.result,
            ending=call.ending,
            alternative=self._ending(carry.alternative, history, table_sigma_mm)
            if carry and carry.alternative
            else None,
            path=call.path,
            track=tuple(map(grid.charted, call.path)),
            diagram=tuple(grid.charted(man.xy) for man in men),
            note="the camera or the table was knocked" if any(b.knocked for b in self.bursts) else outcome.note,
            warning="; ".join(filter(None, (lineup.note, *self._cautions(history)))),
            chance=call.chance,
            others=tuple(replace(it, path=it.path[:2]) for it in (self._account(o, table_sigma_mm) for o in others)),
            pivots=tuple(
                IllegalPivot(it.text, lineup.stance(it.before), lineup.stance(it.after), self.bursts[n].moments[0].t)
                for n, pivots in enumerate(self.pivots, 1)
                for it in self.breaches(history, pivots, n)
            ),
            afterward=self.afterward,
            inferred=lineup.kind == PlayKind.PLACE_KICK and call.result != told.plan.result,
        )

    def _account(self, history: History, table_sigma_mm: Callable[[Point], float]) -> OtherHistory:
        outcome, lineup = history.outcome, history.lineup
        catch, carry = None, outcome.carry
        if catcher := outcome.catcher:
            spot = lineup.grid.yards(lineup.grid_of(catcher).forward_point(catcher.pose)[0])
            yards = None if lineup.kind.returned else round(self._at_throw(history).throw_yards(catcher), 1)
            catch = Catch(lineup.stance(catcher), round(spot, 2), outcome.barred, yards)
        return OtherHistory(
            chance=round(history.chance, 3),
            play=lineup.kind,
            catch=catch,
            result=outcome.result,
            ending=self._ending(carry.stop, history, table_sigma_mm) if carry else None,
            path=tuple((round(x, 1), round(y, 1)) for x, y in _every_so_often(carry.run)) if carry else (),
        )

    def _at_throw(self, history: History) -> Stoppage:
        return Stoppage(history.lineup, self.bursts[: history.told.plan.stoppage], history.told.carrier)

    def _cautions(self, history: History) -> Iterator[str]:
        lineup, catcher, house = history.lineup, history.outcome.catcher, history.lineup.formation.house
        yield from (fault.text for fault in lineup.cautions(history.told))
        if (stoppages := len(self.pivots) - bool(catcher)) > house.stoppages:
            yield f"{stoppages} stoppages for pivots; the limit is {house.stoppages:g}"
        pitched = catcher and lineup.kind == PlayKind.RUN and house.pitch_lengths
        if catcher and pitched and (reason := self._at_throw(history).not_automatic(catcher)):
            yield f"the pitch-out had to be thrown: {reason}"

    def _delays(self, lineup: Lineup) -> Iterator[FormationFault]:
        """The defence's time starts when the offence is set."""
        formation = lineup.formation
        offence_s, defence_s = (self.setup_s.get(dark, 0) for dark in (lineup.offence_dark, not lineup.offence_dark))
        sides = (True, formation.offence, offence_s), (False, formation.defence, defence_s - max(offence_s, 0))
        for (by_offence, men, took_s), limit_s in zip(sides, formation.house.setup_s, strict=True):
            if took_s > limit_s:
                yield FormationFault(
                    Foul.DELAY_OF_GAME, by_offence, f"set after {took_s:.0f} s; the limit is {limit_s:g}", men
                )

    def _pace(self, stop: Stop) -> float:
        """The carrier's speed along the field as he was stopped, in millimetres a second."""
        earlier = (man for burst in self.bursts for man in burst.men_at(stop.moment.t - PATH_STEP_S))
        steps_mm = (abs(man.pose[0] - stop.carrier.pose[0]) for man in earlier if man.number == stop.carrier.number)
        return next(steps_mm, 0) / PATH_STEP_S

    def _ending(self, stop: Stop, history: History, table_sigma_mm: Callable[[Point], float]) -> PlayEnding:
        lineup, outcome = history.lineup, history.outcome
        man, grid = stop.carrier, lineup.grid_of(stop.carrier)
        t, spot, end = stop.exact[0], grid.front(stop.exact[1]), stop.end
        if end == CarryEnd.TOUCHDOWN:
            spot = max(spot, GOAL_LINE)
        if end == CarryEnd.RECOVERED and self.told.ball_mm:
            spot = lineup.grid.yards(self.told.ball_mm[0])
        if (
            lineup.kind == PlayKind.PASS
            and not outcome.catcher
            and spot < lineup.line
            and end != CarryEnd.COVERAGE_SACK
        ):
            end = CarryEnd.SACK
        timing_mm = max(TIMING_S * self._pace(stop), stop.slack_mm / 2)
        sigma_mm = math.hypot(FORWARD_POINT_GAIN * man.sigma_mm, table_sigma_mm(man.xy), timing_mm)
        return PlayEnding(
            end=end,
            after_s=round(t - self.bursts[0].moments[0].t, 3),
            spot=round(spot, 2),
            sigma=round(sigma_mm / grid.yard_mm, 3),
            carrier=lineup.stance(man, FigureMark.CARRIER),
            tackler=lineup.stance(stop.tackler) if stop.tackler else None,
            gap_mm=None if stop.gap_mm is None else round(stop.gap_mm, 2),
            frame=stop.moment.frame,
            frame_t=stop.moment.t,
            doubt_s=round(stop.slack_s, 2),
        )


def _every_so_often(run: Sequence[tuple[BurstSample, Man]]) -> Iterator[Point]:
    due = -math.inf
    for moment, man in run:
        if moment.t >= due or moment is run[-1][0]:
            due = moment.t + PATH_STEP_S
            yield man.xy
