"""Who had the ball, where the coaches did not say: each possible history of a down is weighed by what was seen.

The evidence is who was pointed out, whether the passer was swapped in, whom the pivots aim at, and whether the board
was switched off just after that man was down. The weights are likelihood ratios, set by judgement and not by counting.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from vision.mini_football.bursts import Burst
from vision.mini_football.coach import CoachInput
from vision.mini_football.gridiron import Man
from vision.mini_football.lineups import Lineup
from vision.mini_football.observations import GOAL_LINE, CarryEnd, PlayKind, PlayResult
from vision.mini_football.outcomes import PlayOutcome, outcome_of
from vision.mini_football.passes import Stoppage
from vision.mini_football.pivots import Pivots
from vision.mini_football.touches import Touch

STRONG, FAIR = 30.0, 4.0
SWITCH_S = 1.5
"""The board is switched off within this time of the ball's being dead."""
THROW_S = 0.45
AIM_DEGREES = 15.0
"""One standard deviation of a pivot's aim at the carrier, or at the way ahead of him."""


@dataclass(frozen=True)
class History:
    lineup: Lineup
    told: CoachInput
    outcome: PlayOutcome
    chance: float


def named_by_hand(lineup: Lineup, touches: Sequence[Touch]) -> Touch | None:
    """The last touch on the offence before the snap, if it was on a back."""
    offence, backs = ({man.number for man in men} for men in (lineup.formation.offence, lineup.formation.backs))
    last = next((touch for touch in reversed(touches) if touch.numbers[0] in offence), None)
    return last if last and last.numbers[0] in backs else None


@dataclass(frozen=True)
class CarrierEvidence:
    lineup: Lineup
    told: CoachInput
    bursts: Sequence[Burst]
    touches: Sequence[Sequence[Touch]]
    """Before the snap, and then after each burst."""
    pivots: Sequence[Pivots]
    """After each burst but the last."""
    final: bool
    """Whether the board will not run again in this down."""

    def histories(self) -> list[History]:
        """The likeliest first."""
        weighed = []
        for kind, prior in self._kinds():
            lineup = replace(self.lineup, kind=kind)
            for carrier, holds in self._carriers(lineup):
                catches = self._catches(lineup, replace(self.told, carrier=carrier))
                for told, takes in islice(catches, None if holds > 1 / FAIR else 1):
                    outcome = self._outcome(lineup, told)
                    weighed.append(History(lineup, told, outcome, prior * holds * takes * self._fit(lineup, outcome)))
        total = sum(history.chance for history in weighed)
        return sorted((replace(it, chance=it.chance / total) for it in weighed), key=lambda it: -it.chance)

    def _outcome(self, lineup: Lineup, told: CoachInput) -> PlayOutcome:
        outcome = outcome_of(lineup, self.bursts, told)
        if self.final and outcome.carry:
            outcome = replace(outcome, carry=outcome.carry.ended())
        uncaught = lineup.kind == PlayKind.PASS and outcome.stoppage and not (outcome.catcher or outcome.result)
        return replace(outcome, over=True, result=PlayResult.INCOMPLETE) if uncaught and self.final else outcome

    def _kinds(self) -> Iterator[tuple[PlayKind, float]]:
        kind, formation = self.lineup.kind, self.lineup.formation
        if self.told.plan.kind or kind.free_kick:
            yield kind, 1
        elif self.told.carrier is not None:
            yield PlayKind.RUN, 1
            if any(self._swapped(self.told.carrier, stoppage + 1) for stoppage in range(len(self.bursts))):
                yield PlayKind.PASS, 1
        else:
            yield from ((PlayKind.RUN, 1), (PlayKind.PASS, 2))
            if kick := formation.kick:
                ran = any(self._ran(man) for man in formation.holder) or (kick == PlayKind.PUNT and kind != kick)
                yield kick, 1 / STRONG if ran else STRONG * FAIR

    def _ran(self, man: Man) -> bool:
        trail = self.bursts[0].trails.get(man.number)
        return trail is not None and math.dist(man.xy, trail.men[-1].xy) > self.lineup.grid.shape.length / 2

    def _carriers(self, lineup: Lineup) -> Iterator[tuple[int | None, float]]:
        formation = lineup.formation
        if self.told.carrier is not None or lineup.kind not in (PlayKind.RUN, PlayKind.PASS) or not formation.offence:
            yield self.told.carrier, 1
            if lineup.kind == PlayKind.KICKOFF and self.told == replace(self.told, carrier=None, catcher=None):
                deepest = sorted(formation.defence, key=lineup.grid.reversed.front)[:2]
                yield from ((man.number, 1 / FAIR) for man in deepest if not self.told.plan.result)
            return
        named = named_by_hand(lineup, self.touches[0])
        for man in formation.backs or formation.offence:
            usual = man == formation.quarterback if lineup.kind == PlayKind.PASS else formation.in_the_box(man)
            weight = (
                1 if usual or formation.quarterback is None else 1 / (FAIR if lineup.kind == PlayKind.RUN else STRONG)
            )
            if named and man.number in named.numbers:
                weight *= FAIR / 2 if named.placed else STRONG * 2
            yield man.number, weight

    def _catches(self, lineup: Lineup, told: CoachInput) -> Iterator[tuple[CoachInput, float]]:
        """He keeps the ball or nobody takes it; and then each man who may have taken it, at each stoppage."""
        kind, last = lineup.kind, len(self.bursts)
        if told.catcher is not None or told.plan.result not in (None, PlayResult.FUMBLE):
            yield told, 1 / FAIR**2 if kind == PlayKind.RUN and told.catcher is not None else 1
            return
        if kind == PlayKind.PASS:
            kept = _at(told, max(last, told.plan.stoppage))
            yield kept, 1 / 2 if outcome_of(lineup, self.bursts, kept).carry else self._thrown(kept, last) / 2
        else:
            yield told, math.prod(self._aims(told.carrier, stoppage) for stoppage in range(1, last))
        if kind == PlayKind.RUN and (told.plan.kind or told.carrier is None):
            return
        if kind in (PlayKind.RUN, PlayKind.PASS) or (kind.returned and told.carrier == self.told.carrier):
            for stoppage in range(1, last + (kind == PlayKind.PASS)):
                for man, weight in self._catchers(lineup, told, stoppage):
                    aims = math.prod(self._aims(man.number, later) for later in range(stoppage, last))
                    yield replace(_at(told, stoppage), catcher=man.number), weight * aims * self._shown(man, stoppage)

    def _shown(self, man: Man, stoppage: int) -> float:
        """A man who is touched and not turned was being pointed out."""
        touches = [touch for touch in self._touches(stoppage) if man.number in touch.numbers]
        turned = any(it.number == man.number for pivots in self.pivots[stoppage - 1 :][:1] for it in pivots.turned)
        singled_out = any(len(touch.numbers) == 1 and not touch.placed for touch in touches)
        return STRONG if singled_out and not turned and stoppage < len(self.bursts) else FAIR if touches else 1

    def _catchers(self, lineup: Lineup, told: CoachInput, stoppage: int) -> Iterator[tuple[Man, float]]:
        if lineup.kind.returned:
            pivots = self.pivots[stoppage - 1]
            receivers = [man for man in pivots.resumed if man.dark != lineup.offence_dark and not man.fallen]
            yield from ((man, (STRONG if man in pivots.placed else 1) / len(receivers)) for man in receivers)
            return
        field = Stoppage(lineup, self.bursts[:stoppage], told.carrier)
        if lineup.kind == PlayKind.RUN:
            yield from ((man, 1 / FAIR**2) for man in field.men if field.may_take_pitch(man))
            return
        for man in field.men:
            in_end_zone = lineup.grid.front(man) >= GOAL_LINE
            if not field.barred(man) and (stoppage < len(self.bursts) or in_end_zone):
                share = 1 / FAIR if man.dark == lineup.offence_dark else 1 / STRONG
                yield man, share * self._thrown(told, stoppage)

    def _touches(self, stoppage: int) -> Sequence[Touch]:
        return self.touches[stoppage] if stoppage < len(self.touches) else ()

    def _swapped(self, passer: int | None, stoppage: int) -> bool:
        """His place was emptied and a hand then stayed there, before many other men were handled."""
        early = self._touches(stoppage)[:4]
        return any(touch.placed and touch.seconds >= THROW_S and passer in touch.numbers for touch in early)

    def _thrown(self, told: CoachInput, stoppage: int) -> float:
        usual = 1 if stoppage == 1 else 1 / FAIR
        if self._swapped(told.carrier, stoppage):
            return usual * STRONG
        still_to_come = stoppage == len(self.bursts) and not self.final
        return usual if self.lineup.formation.house.sticks or still_to_come else usual / FAIR**2

    def _aims(self, number: int | None, stoppage: int) -> float:
        """Opponents are turned toward the carrier, and his team-mates are seldom turned at all."""
        pivots = self.pivots[stoppage - 1]
        carrier = next((man for man in pivots.resumed if man.number == number), None)
        if carrier is None:
            return 1
        ratio, ahead = 1.0, self.lineup.grid_of(carrier).toward
        for man in pivots.turned:
            if man.dark == carrier.dark:
                ratio /= 1 if man is carrier else 2
                continue
            to = complex(*carrier.xy) - complex(*man.xy)
            bearings = np.angle((to + ahead * abs(to) * np.linspace(0, 0.5, 4)) * np.exp(-1j * man.pose[2]))
            miss = np.degrees(np.abs(bearings).min()) / AIM_DEGREES
            ratio *= 1 / FAIR + FAIR * math.exp(-(miss**2) / 2)
        return ratio

    def _fit(self, lineup: Lineup, outcome: PlayOutcome) -> float:
        """How well the ball's being dead then suits the moment at which the board was last switched off."""
        carry = outcome.carry
        if carry is None:
            unused = lineup.kind.returned and len(self.bursts) > 1 and (self.final or outcome.over)
            return 1 / STRONG**2 if unused else 1
        stop, last = carry.stop, self.bursts[-1].moments
        if stop.end == CarryEnd.LOST:
            return 1 / FAIR
        if stop.end == CarryEnd.STOPPED:
            settled = outcome.catcher and lineup.grid_of(stop.carrier).front(stop.carrier) <= 0
            return 1 if settled else 1 / (FAIR if carry.alternative or not self.final else STRONG * 2)
        if stop.moment.t < last[0].t:
            return 1 / (FAIR if carry.alternative else STRONG * FAIR)
        latest = max(stop.moment.t, carry.alternative.moment.t) if carry.alternative else stop.moment.t
        fit = max(1 / STRONG, min(1, math.exp(2 * (SWITCH_S - (last[-1].t - latest)))))
        if lineup.kind == PlayKind.PASS and not outcome.catcher:
            sacked = lineup.grid.front(stop.carrier) < lineup.line
            fit *= (2 if self._ran(carry.run[0][1]) else FAIR**2) if sacked else 1 / STRONG
        return fit if stop.called else fit / FAIR


def _at(told: CoachInput, stoppage: int) -> CoachInput:
    return replace(told, plan=replace(told.plan, stoppage=stoppage))
