"""Who had the ball, where the coaches did not say: each possible history of a down is weighed by what was seen.

The evidence is who was pointed out, who set off fast, whether the passer was swapped in, whom the pivots aim at,
whether the board was switched off just after that man was down, and where the teams lined up next. The weights are
likelihood ratios, set by judgement and tried on scripted plays.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from vision.mini_football.bursts import Burst
from vision.mini_football.carry import TURN_MM, Stop
from vision.mini_football.coach import CoachInput
from vision.mini_football.gridiron import Man
from vision.mini_football.lineups import Lineup, NextSnap
from vision.mini_football.observations import GOAL_LINE, CarryEnd, PlayKind, PlayResult
from vision.mini_football.outcomes import PlayOutcome, outcome_of
from vision.mini_football.passes import Stoppage
from vision.mini_football.pivots import Pivots
from vision.mini_football.touches import Touch
from vision.scene.motion import LOOK_S

STRONG, FAIR = 30.0, 4.0
NEGLIGIBLE = 0.002
"""A history that starts with less than this share of the weight so far is not worked out."""
SWITCH_S, SWITCH_SPREAD = 0.6, 0.6
"""The board is switched off about this long after the ball is dead; and one standard deviation of its logarithm."""
SETTING_OFF_S = 0.5
STANDING_PACE = 0.5
"""Of a quick figure's. A passer, a kicker and a holder stand or drop back."""
NEXT_LINE_YARDS = 1.0
"""A team lines up about this far behind where its man was down, give or take as much."""
THROW_S = 0.45
AIM_DEGREES = 12.0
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
    next_snap: NextSnap | None = None

    def histories(self) -> list[History]:
        """The likeliest first."""
        weighed, total = [], 0.0
        for lineup, told, prior in sorted(self._accounts(), key=lambda account: -account[2]):
            if prior < NEGLIGIBLE * total:
                break
            outcome = self._outcome(lineup, told)
            chance = prior * self._fit(lineup, outcome) * self._borne_out(lineup, outcome)
            weighed.append(History(lineup, told, outcome, chance))
            total += chance
        return sorted((replace(it, chance=it.chance / total) for it in weighed), key=lambda it: -it.chance)

    def _accounts(self) -> Iterator[tuple[Lineup, CoachInput, float]]:
        """All that the coaches might have said, each weighed by what is known without following the ball."""
        for kind, prior in self._kinds():
            lineup = replace(self.lineup, kind=kind)
            for carrier, holds in self._carriers(lineup):
                catches = self._catches(lineup, replace(self.told, carrier=carrier))
                for told, takes in islice(catches, None if holds > 1 / FAIR else 1):
                    yield lineup, told, prior * holds * takes * self._paced(lineup, told)

    def _outcome(self, lineup: Lineup, told: CoachInput) -> PlayOutcome:
        outcome = outcome_of(lineup, self.bursts, told)
        if self.final and (carry := outcome.carry) and carry.alternative:
            # The coaches took the play for over: a touch that was in doubt more likely happened, if nothing else did.
            unended = carry.stop.end in (CarryEnd.STOPPED, CarryEnd.LOST)
            if unended or self._switched(carry.alternative) > FAIR * self._switched(carry.stop):
                outcome = replace(outcome, carry=carry.ended_sooner())
        if lineup.kind == PlayKind.PLACE_KICK and self.next_snap and not outcome.result:
            outcome = replace(outcome, result=self.next_snap.kick_result(lineup))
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
                held = all(self._paces[man.number] < STANDING_PACE for man in formation.holder)
                yield kick, STRONG * FAIR if held and (kick != PlayKind.PUNT or kind == kick) else 1 / STRONG

    @cached_property
    def _paces(self) -> dict[int | None, float]:
        """How far each man set off, as a share of how far the quicker ones did; negative if he dropped back."""
        burst = self.bursts[0]
        t, gone = min(burst.moments[0].t + SETTING_OFF_S, burst.moments[-1].t), {}
        for man in burst.start:
            if later := burst.trails[man.number].at(t):
                forward = math.cos(later.pose[2]) * self.lineup.grid_of(man).toward
                gone[man.number] = math.copysign(math.dist(man.xy, later.xy), forward)
        quick = max(float(np.quantile([0, *gone.values()], 0.75)), TURN_MM)
        return defaultdict(lambda: 1.0, {number: mm / quick for number, mm in gone.items()})

    def _paced(self, lineup: Lineup, told: CoachInput) -> float:
        """A coach gives the ball to a fast base, unless he means to throw it."""
        pace, quarterback = self._paces[told.carrier], lineup.formation.quarterback
        if lineup.kind == PlayKind.PASS:
            return 1 if pace < STANDING_PACE else 1 / FAIR
        if lineup.kind != PlayKind.RUN:
            return 1
        feint = quarterback and self._paces[quarterback.number] < STANDING_PACE
        return (1 / 2 if feint else 1) * (1 if told.catcher is not None else min(max(pace**3, 1 / FAIR**2), 2))

    def _borne_out(self, lineup: Lineup, outcome: PlayOutcome) -> float:
        """A recording goes on to show where the coaches put the ball. A penalty or a score puts it elsewhere."""
        if self.next_snap is None:
            return 1
        if outcome.carry and outcome.carry.stop.end != CarryEnd.LOST and lineup.kind != PlayKind.PLACE_KICK:
            man = outcome.carry.stop.carrier
            dark, spot = man.dark, lineup.grid_of(man).front(man)
        elif outcome.result == PlayResult.INCOMPLETE:
            dark, spot = lineup.offence_dark, lineup.line
        else:
            return 1 / FAIR
        miss = (min(spot, GOAL_LINE - 1) - self.next_snap.fronts[dark]) / NEXT_LINE_YARDS - 1
        return max(math.exp(-(miss**2) / 2), 1 / STRONG**2 * FAIR)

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
                held = named.seconds > 2 * THROW_S
                weight *= STRONG * FAIR if not named.placed else FAIR**2 if held else FAIR / 2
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
                    shown = self._shown(man, stoppage, told.carrier)
                    yield replace(_at(told, stoppage), catcher=man.number), weight * aims * shown

    def _shown(self, man: Man, stoppage: int, thrower: int | None) -> float:
        """A man who is touched and not turned was being pointed out, above all if that came before the pivots."""
        thrown_t = max((touch.t for touch in self._held(thrower, stoppage)), default=-math.inf)
        since_throw = [it for it in self._touches(stoppage) if it.t > thrown_t and thrower not in it.numbers]
        touches = [touch for touch in self._touches(stoppage) if man.number in touch.numbers]
        turned = any(it.number == man.number for pivots in self.pivots[stoppage - 1 :][:1] for it in pivots.turned)
        singled_out = any(len(touch.numbers) == 1 and not touch.placed for touch in touches)
        if singled_out and not turned and stoppage < len(self.bursts):
            return STRONG * FAIR if since_throw and man.number in since_throw[0].numbers else FAIR**2
        return FAIR if touches else 1

    def _catchers(self, lineup: Lineup, told: CoachInput, stoppage: int) -> Iterator[tuple[Man, float]]:
        if lineup.kind.returned:
            pivots = self.pivots[stoppage - 1]
            receivers = [man for man in pivots.resumed if man.dark != lineup.offence_dark and not man.fallen]
            yield from ((man, (STRONG if man in pivots.placed else 1) / len(receivers)) for man in receivers)
            return
        field = Stoppage(lineup, self.bursts[:stoppage], told.carrier)
        if lineup.kind == PlayKind.RUN:
            quarterback = lineup.formation.quarterback
            pitched = 1 / (FAIR if quarterback and quarterback.number == told.carrier else STRONG)
            yield from ((man, pitched) for man in field.men if field.may_take_pitch(man))
            return
        for man in field.men:
            in_end_zone = lineup.grid.front(man) >= GOAL_LINE
            if not field.barred(man) and (stoppage < len(self.bursts) or in_end_zone):
                share = 1 / FAIR if man.dark == lineup.offence_dark else 1 / STRONG
                yield man, share * self._thrown(told, stoppage)

    def _touches(self, stoppage: int) -> Sequence[Touch]:
        return self.touches[stoppage] if stoppage < len(self.touches) else ()

    def _held(self, passer: int | None, stoppage: int) -> list[Touch]:
        """Each time that a hand stayed at his place long enough to throw, before many other men were handled."""
        return [it for it in self._touches(stoppage)[:4] if it.seconds >= THROW_S and passer in it.numbers]

    def _swapped(self, passer: int | None, stoppage: int) -> bool:
        """His place had been emptied first."""
        return any(touch.placed for touch in self._held(passer, stoppage))

    def _thrown(self, told: CoachInput, stoppage: int) -> float:
        usual = 1 if stoppage == 1 else 1 / FAIR
        if self._swapped(told.carrier, stoppage):
            return usual * STRONG
        if any(told.carrier in pivots.lifted for pivots in self.pivots[stoppage - 1 :][:1]):
            return usual * FAIR
        still_to_come = stoppage == len(self.bursts) and not self.final
        handled = self._held(told.carrier, stoppage) or any(
            told.carrier in it.numbers for it in self._touches(stoppage)[:1]
        )
        return usual if self.lineup.formation.house.sticks or still_to_come or handled else usual / FAIR**2

    def _aims(self, number: int | None, stoppage: int) -> float:
        """The nearest free opponents are turned toward the carrier, and his team-mates are seldom turned at all."""
        pivots = self.pivots[stoppage - 1]
        carrier = next((man for man in pivots.resumed if man.number == number), None)
        if carrier is None:
            return 1
        ratio, ahead = 1.0, self.lineup.grid_of(carrier).toward
        chasers = [man for man in pivots.free if man.dark != carrier.dark]
        for man in pivots.turned:
            if man.dark == carrier.dark:
                ratio *= 2 if man is carrier else 1 / FAIR
                continue
            to = complex(*carrier.xy) - complex(*man.xy)
            bearings = np.angle((to + ahead * abs(to) * np.linspace(0, 0.5, 4)) * np.exp(-1j * man.pose[2]))
            miss = np.degrees(np.abs(bearings).min()) / AIM_DEGREES
            nearer = sum(math.dist(other.xy, carrier.xy) < abs(to) for other in chasers)
            ratio *= 1 / FAIR + FAIR**2 * math.exp(-(miss**2) / 2) / max(nearer, 2)
        return ratio

    def _switched(self, stop: Stop) -> float:
        """How usual the wait is from that stop to the switch."""
        wait_s = max(self.bursts[-1].moments[-1].t - stop.moment.t, LOOK_S)
        return max(math.exp(-((math.log(wait_s / SWITCH_S) / SWITCH_SPREAD) ** 2) / 2), 1 / STRONG)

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
        fit = max(self._switched(it) for it in (stop, carry.alternative) if it)
        if lineup.kind == PlayKind.PASS and not outcome.catcher:
            sacked = lineup.grid.front(stop.carrier) < lineup.line
            stood = self._paces[stop.carrier.number] < STANDING_PACE
            fit *= (FAIR if stood else 1 / FAIR) if sacked else 1 / STRONG
        return fit if stop.called else fit / FAIR


def _at(told: CoachInput, stoppage: int) -> CoachInput:
    return replace(told, plan=replace(told.plan, stoppage=stoppage))
