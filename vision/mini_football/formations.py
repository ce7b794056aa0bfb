"""What is wrong with a formation. A flag needs a clear margin: coaches place figures by eye."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from vision.mini_football.gridiron import Gridiron, Man
from vision.mini_football.observations import GOAL_LINE, Foul, PlayKind

SIDE_MEN = 11
LINEMEN = 7
INTERIOR_EACH_SIDE = 2
BACKFIELD_MEN = (1, 4)
BACKS_CLEAR_YARDS = 1
STACK_YARDS = 5
EACH_SIDE_OF_KICKER = 4
PUNTER_YARDS = (12, 15)
PLACE_KICKER_YARDS = 7
PLACE_KICKER_SLACK_YARDS = 1
FLAG_SIGMAS = 2.0


@dataclass(frozen=True)
class House:
    """What leagues set differently."""

    neutral_zone_yards: float = 1 / 3
    line_depth_yards: float = 1.5
    """How far behind the line a man's forward point may be, with him still on the line."""
    stacking: str = "base"
    """The room needed behind a team-mate: `base` (one length), `yards` (five) or `allowed` (none)."""
    restraining_gap_yards: float = 10
    setup_s: tuple[float, float] = (math.inf, math.inf)
    """The offence's limit, then the defence's."""
    pivots: int = SIDE_MEN
    """For each side, each time that a run is stopped."""
    stoppages: float = math.inf
    turn_and_burn: bool = True
    pitch_lengths: float = 0
    """A pitch-out over no more base lengths than this need not be thrown."""
    sticks: bool = False
    """Whether passes are played out with sticks, and not thrown."""
    hash_gap: float = 0
    """Between the hash marks, as a share of the field's width; 0 where the ball is always spotted in the middle."""
    run_box_yards: float = 15
    placement: str = "warn"
    """What comes of a centre off the ball, or a run from outside the box: `flag`, `warn` or `ignore`."""


@dataclass(frozen=True)
class FormationFault:
    foul: Foul
    by_offence: bool
    text: str
    men: Sequence[Man]


@dataclass(frozen=True)
class Formation:
    """Both teams before the snap, in the yards of the offence."""

    offence: Sequence[Man]
    defence: Sequence[Man]
    grid: Gridiron
    line: float
    house: House
    ball_y: float | None = None
    """Where across the field the last play ended, if that is known."""

    def faults(self, kind: PlayKind, kicker: Man | None = None) -> list[FormationFault]:
        found = [*self._too_many(), *(self.misplaced(kind, kicker) if self.house.placement == "flag" else ())]
        if kind.free_kick:
            found += self._free_kick(kicker)
        elif self.offence:
            found += [*self._encroaching(), *self._line_count(kind)]
            if kind in (PlayKind.PUNT, PlayKind.PLACE_KICK):
                found += self._kicker_depth(kind, kicker or self.kicker)
            else:
                found += self._backfield()
            found += self._stacks(kind)
        return [fault for fault in found if fault.men]

    def misplaced(self, kind: PlayKind, carrier: Man | None) -> Iterator[FormationFault]:
        """The centre lines up on the ball, and a run starts between the tackles."""
        if kind.free_kick or self.centre is None:
            return
        low, high = self.ball_span
        if (off := max(low - self.centre.pose[1], self.centre.pose[1] - high)) > self.grid.shape.width:
            yield self._illegal(
                f"the centre is {off / self.grid.yard_mm:.1f} yards to one side of the ball", [self.centre]
            )
        if kind == PlayKind.RUN and carrier:
            if not self.in_the_box(carrier):
                yield self._illegal("the run starts outside the tackles", [carrier])
            elif self.depth(carrier) > self.house.run_box_yards + self._slack(carrier):
                yield self._illegal(f"the run starts more than {self.house.run_box_yards:g} yards deep", [carrier])

    @property
    def ball_span(self) -> tuple[float, float]:
        """Where across the field the ball may lie: where it was dead, brought in to the nearer hash mark."""
        low, high = sorted(self.grid.field.sidelines)
        low, high = ((low + high + side * self.house.hash_gap * (high - low)) / 2 for side in (-1, 1))
        return (low, high) if self.ball_y is None else (y := min(max(self.ball_y, low), high), y)

    @property
    def centre(self) -> Man | None:
        return self.interior[INTERIOR_EACH_SIDE] if self.interior else None

    @cached_property
    def quarterback(self) -> Man | None:
        """The first man behind the centre."""
        return min(self._behind(self.centre), key=self.depth, default=None) if self.centre else None

    @cached_property
    def holder(self) -> list[Man]:
        """Whoever stands close beside the man behind the centre, level with him or a little ahead."""
        kicker, shape = self.quarterback, self.grid.shape
        beside = (
            man for man in self.backs if kicker and man != kicker and self.grid.gap_mm(man, kicker) < shape.width / 2
        )
        return [man for man in beside if kicker and self.depth(man) <= self.depth(kicker) + self._slack(man)]

    @property
    def kick(self) -> PlayKind | None:
        """The kick that the offence is lined up for, if any."""
        depth = self.depth(self.quarterback) if self.quarterback else 0
        if depth >= PUNTER_YARDS[0] - PLACE_KICKER_SLACK_YARDS:
            return PlayKind.PUNT
        in_range = self.line >= GOAL_LINE / 2 and abs(depth - PLACE_KICKER_YARDS) <= 2 * PLACE_KICKER_SLACK_YARDS
        return PlayKind.PLACE_KICK if in_range and self.holder else None

    @property
    def kicker(self) -> Man:
        return self.quarterback if self.kick and self.quarterback else min(self.offence, key=self.grid.front)

    def depth(self, man: Man) -> float:
        """Yards from the line back to his forward point."""
        return self.line - self.grid.front(man)

    def _slack(self, man: Man) -> float:
        return FLAG_SIGMAS * man.sigma_mm / self.grid.yard_mm

    def _margin(self, man: Man) -> float:
        """How far over a line he must seem to be for a flag."""
        return self._slack(man) + (0 if man.well_seen else self.grid.shape.length / 2 / self.grid.yard_mm)

    @cached_property
    def linemen(self) -> list[Man]:
        """From one sideline to the other."""
        on_line = (man for man in self.offence if self.depth(man) <= self.house.line_depth_yards + self._slack(man))
        return sorted(on_line, key=lambda man: man.pose[1])

    @cached_property
    def backs(self) -> list[Man]:
        return [man for man in self.offence if man not in self.linemen]

    @cached_property
    def interior(self) -> list[Man]:
        """The centre, guards and tackles: the five neighbours on the line who stand closest together."""
        size = 2 * INTERIOR_EACH_SIDE + 1
        fives = [self.linemen[i : i + size] for i in range(len(self.linemen) - size + 1)]
        manned = [five for five in fives if self._behind(five[INTERIOR_EACH_SIDE])]
        inner = [five for five in manned or fives if five[0] != self.linemen[0] and five[-1] != self.linemen[-1]]
        return min(inner or manned or fives, key=lambda five: five[-1].pose[1] - five[0].pose[1], default=[])

    def _behind(self, lineman: Man) -> list[Man]:
        return [back for back in self.backs if abs(back.pose[1] - lineman.pose[1]) <= self.grid.shape.width / 2]

    def in_the_box(self, man: Man) -> bool:
        """Whether any of his base is between the tackles' outer edges."""
        reach = self.grid.shape.width
        return not self.interior or self.interior[0].pose[1] - reach <= man.pose[1] <= self.interior[-1].pose[1] + reach

    def _too_many(self) -> Iterator[FormationFault]:
        for by_offence, men in ((True, self.offence), (False, self.defence)):
            if len(men) > SIDE_MEN:
                yield FormationFault(Foul.TOO_MANY_MEN, by_offence, f"{len(men)} men on the field", men)

    def _past(self, offence_line: float, defence_line: float) -> Iterator[tuple[bool, list[Man]]]:
        yield True, [man for man in self.offence if self.grid.front(man) > offence_line + self._margin(man)]
        yield False, [man for man in self.defence if self.grid.back(man) < defence_line - self._margin(man)]

    def _encroaching(self) -> Iterator[FormationFault]:
        for by_offence, men in self._past(self.line, self.line):
            yield FormationFault(Foul.OFFSIDE, by_offence, "across the line of scrimmage", men)
        ball = self.house.neutral_zone_yards
        if self.interior:
            inside = [man for man in self.defence if self.in_the_box(man) and man.well_seen]
            near = [man for man in inside if 0 <= self.grid.back(man) + self._slack(man) - self.line < ball]
            yield FormationFault(Foul.NEUTRAL_ZONE, False, "less than a ball's length from the line", near)

    def _illegal(self, text: str, men: Sequence[Man], by_offence: bool = True) -> FormationFault:
        return FormationFault(Foul.ILLEGAL_FORMATION, by_offence, text, men)

    def _line_count(self, kind: PlayKind) -> Iterator[FormationFault]:
        """A side that is short of men is practising, or partly hidden, and is not counted."""
        count = len(self.linemen)
        short = count < LINEMEN and len(self.offence) >= SIDE_MEN and kind != PlayKind.PLACE_KICK
        if short or count > LINEMEN:
            yield self._illegal(f"{count} men on the line, not {LINEMEN}", self.linemen or self.offence)

    def _backfield(self) -> Iterator[FormationFault]:
        shallow = [man for man in self.backs if self.depth(man) < BACKS_CLEAR_YARDS - self._slack(man)]
        yield self._illegal("neither on the line nor a yard behind it", shallow)
        if len(self.linemen) != LINEMEN:
            return
        if not BACKFIELD_MEN[0] <= len(self.backs) <= BACKFIELD_MEN[1] and len(self.offence) <= SIDE_MEN:
            yield self._illegal(f"{len(self.backs)} men in the backfield", self.backs or self.linemen)
        elif not self._behind(self.interior[INTERIOR_EACH_SIDE]):
            off_centre = [man for man in self.linemen if self._behind(man) and man not in self.interior[1:-1]]
            text = (
                "no guard and tackle on each side of the centre" if off_centre else "nobody directly behind the centre"
            )
            yield self._illegal(text, off_centre or self.interior[INTERIOR_EACH_SIDE:][:1])

    def _stacks(self, kind: PlayKind) -> Iterator[FormationFault]:
        """The man who takes the snap may stand right behind the centre, and a place kicker behind his holder."""
        if self.house.stacking == "allowed" and kind != PlayKind.PLACE_KICK:
            return
        room = STACK_YARDS if self.house.stacking == "yards" else self.grid.shape.length / self.grid.yard_mm
        if kind != PlayKind.PLACE_KICK:
            centre = self.interior[INTERIOR_EACH_SIDE:][:1]
            ahead = [man for man in self.offence if man not in centre]
            yield self._illegal("stacked behind a team-mate", self._stacked(ahead, self.grid, room))
        yield self._illegal("stacked behind a team-mate", self._stacked(self.defence, self.grid.reversed, room), False)

    def _stacked(self, men: Sequence[Man], grid: Gridiron, room: float) -> list[Man]:
        def close_behind(man: Man, mate: Man) -> bool:
            in_file = abs(man.pose[1] - mate.pose[1]) < grid.shape.width / 2 and grid.front(man) < grid.front(mate)
            return in_file and grid.back(mate) - grid.front(man) < room - self._slack(man)

        return [man for man in men if any(close_behind(man, mate) for mate in men)]

    def _kicker_depth(self, kind: PlayKind, kicker: Man) -> Iterator[FormationFault]:
        """He is at a depth if any of his base is."""
        low, high = PUNTER_YARDS
        if kind == PlayKind.PLACE_KICK:
            low, high = PLACE_KICKER_YARDS - PLACE_KICKER_SLACK_YARDS, PLACE_KICKER_YARDS + PLACE_KICKER_SLACK_YARDS
        depth, slack = self.depth(kicker), self._slack(kicker)
        if depth > high + slack or self.line - self.grid.back(kicker) < low - slack:
            wanted = f"{low} to {high}" if kind == PlayKind.PUNT else f"{PLACE_KICKER_YARDS}"
            yield self._illegal(f"the kicker is {depth:.1f} yards deep, not {wanted}", [kicker])

    def _free_kick(self, kicker: Man | None) -> Iterator[FormationFault]:
        """A base may stand on its restraining line, but not wholly beyond it."""
        length = self.grid.shape.length / self.grid.yard_mm
        for by_offence, men in self._past(self.line + length, self.line + self.house.restraining_gap_yards - length):
            yield FormationFault(Foul.OFFSIDE, by_offence, "beyond the restraining line", men)
        if len(self.offence) >= SIDE_MEN - 1:
            ball_y = kicker.pose[1] if kicker else sum(self.grid.field.sidelines) / 2
            wide = [man for man in self.offence if abs(man.pose[1] - ball_y) > self.grid.shape.width / 2]
            sides = ([man for man in wide if math.copysign(1, man.pose[1] - ball_y) == way] for way in (-1, 1))
            thin = min(sides, key=len)
            if len(thin) < EACH_SIDE_OF_KICKER:
                yield self._illegal(f"only {len(thin)} men on one side of the kicker", thin or self.offence)
