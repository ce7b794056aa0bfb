"""What came of a play so far, from its bursts and the coach's word."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.mini_football.bursts import Burst, BurstSample
from vision.mini_football.carry import CarryJudge, Stop, follow_carry, touches
from vision.mini_football.coach import CoachInput
from vision.mini_football.gridiron import Man
from vision.mini_football.lineups import Lineup
from vision.mini_football.observations import GOAL_LINE, CarryEnd, PlayKind, PlayResult
from vision.mini_football.outlines import normals
from vision.mini_football.passes import Stoppage

PUNT_RUSH_S = 1.0
PUNT_RETURNER_YARDS = 30
BALL_RADIUS_MM = 3.0


@dataclass(frozen=True)
class PlayOutcome:
    over: bool = False
    """Whether nothing more can come of it."""
    carry: CarryJudge | None = None
    catcher: Man | None = None
    barred: str = ""
    """Why the catcher may not take the ball, or may not run with it."""
    stoppage: Stoppage | None = None
    result: PlayResult | None = None
    note: str = ""


def outcome_of(lineup: Lineup, bursts: Sequence[Burst], told: CoachInput) -> PlayOutcome:
    judges = {PlayKind.RUN: _run, PlayKind.PASS: _pass, PlayKind.ONSIDE: _onside, PlayKind.PLACE_KICK: _place_kick}
    outcome = judges.get(lineup.kind, _kick)(lineup, bursts, told)
    return replace(outcome, result=outcome.result or told.plan.result)


def _find(men: Sequence[Man], number: int | None) -> Man | None:
    return next((man for man in men if man.number == number), None)


def _catcher(bursts: Sequence[Burst], told: CoachInput) -> Man | None:
    """Where he stood when the board stopped, or else where he was put before it ran again."""
    before, after = bursts[told.plan.stoppage - 1 :][:1], bursts[told.plan.stoppage :][:1]
    return _find(
        [man for burst in before for man in burst.stop] + [man for b in after for man in b.start], told.catcher
    )


def _carried_on(lineup: Lineup, bursts: Sequence[Burst], caught: Burst, catcher: Man) -> CarryJudge:
    """Until the board runs again he is where he took the ball, which may be in the end zone."""
    grid, moment = lineup.grid_of(catcher), caught.moments[-1]
    if grid.front(catcher) >= GOAL_LINE:
        return CarryJudge(Stop(CarryEnd.TOUCHDOWN, moment, catcher), None, [(moment, catcher)])
    standing = Stop(CarryEnd.LOST if bursts else CarryEnd.STOPPED, moment, catcher)
    return follow_carry(bursts, catcher.number, grid) or CarryJudge(standing, None, [(moment, catcher)])


def _run(lineup: Lineup, bursts: Sequence[Burst], told: CoachInput) -> PlayOutcome:
    """A run, perhaps with a pitch-out at a stoppage."""
    if told.carrier is None:
        return PlayOutcome()
    catcher, split = _catcher(bursts, told), told.plan.stoppage
    carry = follow_carry(bursts[:split] if catcher else bursts, told.carrier, lineup.grid)
    if carry is None or catcher is None or carry.dead:
        return PlayOutcome(bool(carry and carry.dead), carry)
    thrower, grid = carry.stop.carrier, lineup.grid
    barred = ""
    if catcher.dark == thrower.dark and grid.front(catcher) > min(grid.front(thrower), lineup.line):
        barred = "a pitch-out must go backward, behind the line"
    carry = _carried_on(lineup, bursts[split:], bursts[split - 1], catcher)
    return PlayOutcome(carry.dead, carry, catcher, barred)


def _pass(lineup: Lineup, bursts: Sequence[Burst], told: CoachInput) -> PlayOutcome:
    before, after = bursts[: told.plan.stoppage], bursts[told.plan.stoppage :]
    drop = None if told.carrier is None else follow_carry(before, told.carrier, lineup.grid, lineup.line)
    if drop and drop.dead and drop.stop.end != CarryEnd.LOST:
        return PlayOutcome(True, drop)
    if len(before) < told.plan.stoppage:
        return PlayOutcome()
    stoppage, catcher = Stoppage(lineup, before, told.carrier), _catcher(bursts, told)
    note = "the quarterback was not followed all the way, so a sack would have been missed"
    waiting = PlayOutcome(stoppage=stoppage, note=note if drop is None or drop.dead else "")
    if drop and drop.alternative:
        waiting = replace(waiting, note="the quarterback may have been sacked first")
    if told.plan.result == PlayResult.INCOMPLETE or not (catcher or stoppage.anyone_eligible):
        return replace(waiting, over=True, result=PlayResult.INCOMPLETE)
    if catcher is None:
        return waiting
    carry = _carried_on(lineup, after, before[-1], catcher)
    return replace(waiting, over=carry.dead, carry=carry, catcher=catcher, barred=stoppage.barred(catcher))


def _block(
    lineup: Lineup, burst: Burst, guarded: Sequence[Man], until_s: float, mates: Sequence[Man] = ()
) -> CarryJudge | None:
    """The first touch on any of those guarded, by a defender or by one of `mates`."""
    rushers = [burst.trails[man.number] for man in (*lineup.formation.defence, *mates) if man.number in burst.trails]
    stops = [
        stop
        for man in guarded
        for trail in rushers
        for stop in touches(list(burst.following(man.number)), trail, lineup.grid, burst.switched_off_t)
        if stop.called and stop.moment.t - burst.moments[0].t <= until_s
    ]
    first = min(stops, key=lambda stop: stop.moment.t, default=None)
    return CarryJudge(replace(first, end=CarryEnd.BLOCKED), None, []) if first else None


def _kicker(lineup: Lineup, told: CoachInput) -> list[Man]:
    offence = lineup.formation.offence
    return [_find(offence, told.carrier) or lineup.formation.kicker] if offence else []


def _place_kick(lineup: Lineup, bursts: Sequence[Burst], told: CoachInput) -> PlayOutcome:
    """The camera does not see the ball leave, so a touch is a block only where the coach gave no result."""
    kicker = _kicker(lineup, told)
    mates = sorted(
        (m for m in lineup.formation.offence if m not in kicker), key=lambda m: math.dist(m.xy, kicker[0].xy)
    )
    holder = [man for man in mates[:1] if lineup.grid.gap_mm(man, kicker[0]) < lineup.grid.shape.length]
    blocks = (
        _block(lineup, bursts[0], kicker, math.inf, [man for man in mates if man not in holder]),
        _block(lineup, bursts[0], holder, math.inf),
    )
    return PlayOutcome(True, min(filter(None, blocks), key=lambda carry: carry.stop.moment.t, default=None))


def _kick(lineup: Lineup, bursts: Sequence[Burst], told: CoachInput) -> PlayOutcome:
    """A kickoff or a punt: a run for the rush and the coverage, then the return."""
    grid = lineup.grid
    if lineup.kind == PlayKind.PUNT and (block := _block(lineup, bursts[0], _kicker(lineup, told), PUNT_RUSH_S)):
        return PlayOutcome(True, block, result=PlayResult.BLOCKED)
    if told.plan.result:
        return PlayOutcome(told.plan.result != PlayResult.FUMBLE or told.catcher is None)
    if returner := _find(lineup.formation.defence, told.carrier):
        carry = follow_carry(bursts, returner.number, grid.reversed)
        return PlayOutcome(bool(carry and carry.dead), carry, returner)
    split = told.plan.stoppage
    returner = _find([man for burst in bursts[split:][:1] for man in burst.start], told.catcher) or _catcher(
        bursts, told
    )
    if returner is None:
        return PlayOutcome()
    carry = _carried_on(lineup, bursts[split:], bursts[split - 1], returner)
    if lineup.kind == PlayKind.KICKOFF:
        kickers = [man for man in bursts[split - 1].stop if man.dark == lineup.offence_dark]
        if any(grid.front(man) >= grid.back(returner) for man in kickers):
            return PlayOutcome(True, None, returner, result=PlayResult.TOUCHBACK)
    elif not any(grid.front(man) >= lineup.line + PUNT_RETURNER_YARDS for man in lineup.formation.defence):
        return PlayOutcome(carry.dead, carry, returner, f"no defender lined up {PUNT_RETURNER_YARDS} yards deep")
    return PlayOutcome(carry.dead, carry, returner)


def _onside(lineup: Lineup, bursts: Sequence[Burst], told: CoachInput) -> PlayOutcome:
    """A loose ball goes to the first base to reach it."""
    if told.ball_mm is None:
        return PlayOutcome()
    ball_mm = told.ball_mm

    def reach_mm(man: Man) -> float:
        outline = lineup.grid.shape.at(man.pose)
        return float(((ball_mm - outline) * normals(outline)).sum(1).max()) - BALL_RADIUS_MM

    def recovery(moment: BurstSample, man: Man) -> Stop:
        return Stop(CarryEnd.RECOVERED, moment, man, gap_mm=reach_mm(man))

    for burst in bursts:
        for moment in burst.moments:
            men = sorted((man for man in burst.men_at(moment.t) if not man.fallen), key=reach_mm)
            if men and reach_mm(men[0]) <= 0:
                rivals = (man for man in men if man.dark != men[0].dark and reach_mm(man) <= 3 * man.sigma_mm)
                return PlayOutcome(
                    True, CarryJudge(recovery(moment, men[0]), next((recovery(moment, r) for r in rivals), None), [])
                )
    return PlayOutcome()
