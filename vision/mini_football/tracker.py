"""Following a game: bursts of the board are cut into downs, and each is given what the coach says of it."""

import math
from collections.abc import Sequence
from dataclasses import replace

from calibration.boards.models import MiniFootballBoard
from calibration.camera.model import Camera
from calibration.table import Table
from common.errors import InputError
from common.shapes import Point
from vision.mini_football.bursts import Burst
from vision.mini_football.coach import CoachInput, Plan, Playbook, man_at
from vision.mini_football.downs import Down
from vision.mini_football.formations import House
from vision.mini_football.gridiron import Gridiron, Man
from vision.mini_football.lineups import Dress, Lineup, Situation, facing, read_lineup
from vision.mini_football.motor import MotorDetector
from vision.mini_football.observations import AWAY, HOME, Figure, Flag, Mark, Play, PlayKind, opponents
from vision.mini_football.outlines import turned
from vision.observation import Activity
from vision.sources.frame import Frame


class PlayTracker:
    """`opening` is the first play's plan, whose carrier is pointed out in the first frame."""

    def __init__(
        self,
        table: Table[MiniFootballBoard],
        house: House,
        dress: Dress,
        opening: Plan | None = None,
        plans: Sequence[Plan] = (),
        home_px: Point | None = None,
    ) -> None:
        self.house, self.dress = house, dress
        self.down: Down | None = None
        self._switch, self._playbook = MotorDetector(table), Playbook(plans)
        self._grid = Gridiron(table.board.field, self._switch.roster.reader.shape)
        self._situation = Situation()
        self._next = CoachInput(opening) if opening else None
        self._home_px = home_px
        self._ready: list[Play] = []
        self._placed_t: dict[bool, float] = {}
        self._newest = -1

    @property
    def activity(self) -> Activity:
        return self._switch.activity

    @property
    def camera(self) -> Camera:
        return self._switch.table.camera

    @property
    def board_lost(self) -> bool:
        return self._switch.mount.lost

    @property
    def stopped(self) -> bool:
        """Whether a down is under way with the board off."""
        return bool(self.down and self.down.bursts and not self.down.reported and not self._switch.moments)

    @property
    def pieces(self) -> list[Figure]:
        marks, men = self._marks(), self._switch.roster.men
        return [self._figure(man, marks.get(man.number)) for man in men]

    def expect(self, situation: Situation) -> None:
        """A down that is waiting for the coach's word is dropped once its result has been keyed in."""
        if situation != self._situation and self.down and self.stopped:
            self.down.reported = True
        self._situation = situation

    def feed(self, frame: Frame) -> list[Play]:
        switch = self._switch
        was_running, surveyed_t = bool(switch.moments), switch.surveyed_t
        burst = switch.feed(frame, self._watched())
        if switch.moments and not was_running:
            self._switched_on()
        elif was_running and not switch.moments:
            self._switched_off(burst)
        elif not switch.moments and switch.surveyed_t != surveyed_t:
            self._surveyed(frame.t)
        ready, self._ready = self._ready, []
        return ready

    def finish(self) -> list[Play]:
        if self._switch.moments:
            self._switched_off(self._switch.stop())
        self._close()
        ready, self._ready = self._ready, []
        return ready

    def lineup(self) -> Lineup:
        """That of the down under way, or else of the figures as they stand."""
        if self.down and self.down.bursts and not self.down.reported:
            return self._lineup(self.down.bursts[0].start, self.down.told)
        return self._lineup(self._switch.roster.men, self._next or CoachInput(Plan()))

    def flags(self) -> list[Flag]:
        """What is wrong with the figures as they stand, by their places in `pieces`."""
        men, told = self._switch.roster.men, self._next or CoachInput(Plan())
        lineup = self._lineup(men, told)
        return [lineup.flag(fault, men) for fault in lineup.faults(told)]

    def name_carrier(self, px: Point, kind: PlayKind | None) -> None:
        """Before the snap, or after a burst that nobody was named for."""
        told = self._told()
        self._tell(replace(told, plan=replace(told.plan, kind=kind), carrier=self._tapped(px).number))

    def name_catcher(self, px: Point) -> None:
        """At the stoppage for the catch, or before the snap for a catch at the first stoppage."""
        told = self._told()
        plan = replace(told.plan, stoppage=len(self.down.bursts) if self.down and self.stopped else 1, catcher_px=None)
        self._tell(replace(told, plan=plan, catcher=self._tapped(px).number))

    def place_ball(self, px: Point) -> None:
        told = self._told()
        self._tell(self._resolved(replace(told, plan=replace(told.plan, kind=PlayKind.ONSIDE, ball_px=px)), ()))

    def name_home(self, px: Point) -> None:
        self.dress = replace(self.dress, dark=HOME if self._tapped(px).dark else AWAY)

    def _told(self) -> CoachInput:
        return self.down.told if self.down and self.stopped else self._next or CoachInput(Plan())

    def _tell(self, told: CoachInput) -> None:
        if self.down and self.stopped:
            self.down.told = told
            self._report_if_over()
        else:
            self._next = told

    def _tapped(self, px: Point) -> Man:
        man = self._man_at(px, self._switch.roster.men)
        if man is None:
            raise InputError(f"there is no figure at pixel {px[0]:.0f},{px[1]:.0f}: point at his base")
        return man

    def _man_at(self, px: Point, men: Sequence[Man], anywhere: bool = False) -> Man | None:
        return man_at(px, men, self.camera, self._switch.table.board, anywhere)

    def _resolved(self, told: CoachInput, men: Sequence[Man]) -> CoachInput:
        plan = told.plan
        if plan.carrier_px and told.carrier is None and (carrier := self._man_at(plan.carrier_px, men)):
            told = replace(told, carrier=carrier.number)
        if plan.ball_px:
            x, y = self.camera.unproject(plan.ball_px).tolist()
            told = replace(told, ball_mm=(x, y))
        return told

    def _surveyed(self, t: float) -> None:
        men = self._switch.roster.men
        if self._home_px and men:
            self.name_home(self._home_px)
            self._home_px = None
        if self._next:
            self._next = self._resolved(self._next, men)
        self._placed_t |= {man.dark: t for man in men if man.number > self._newest}
        self._newest = max([self._newest, *(man.number for man in men)])
        if self.down and self.stopped and self.down.broken_up(men, self._grid.shape.length):
            self._close()

    def _switched_on(self) -> None:
        men, down = [track.first for track in self._switch.roster.tracks], self.down
        if down and not down.broken_up(men, self._grid.shape.length) and not (down.reported and self._next):
            self._find_catcher(down, men, anywhere=True)
            return
        self._close()
        plan = None if self._next else self._playbook.take(self._switch.moments[0].t)
        told = self._next or CoachInput(plan or Plan())
        if all(man.number != told.carrier for man in men):
            told = replace(told, carrier=None)
        ended_t = down.bursts[-1].moments[-1].t if down else math.inf
        self.down = Down(self._resolved(told, men), {dark: t - ended_t for dark, t in self._placed_t.items()}, down)
        if down:
            down.previous = None

    def _switched_off(self, burst: Burst | None) -> None:
        down = self.down
        if down is None:
            return
        if down.reported:
            down.bursts[-1] = burst or down.bursts[-1]
            return
        if burst is None:
            if not down.bursts:
                if not self._next and down.told.plan != Plan():
                    self._playbook.put_back(down.told.plan)
                self.down = down.previous
            return
        if not down.bursts:
            self._next = None
        down.bursts.append(burst)
        self._find_catcher(down, burst.stop, anywhere=False)
        self._report_if_over()

    def _find_catcher(self, down: Down, men: Sequence[Man], anywhere: bool) -> None:
        """A kick goes to the receiver nearest where it lands, who may be put there only before the return."""
        told, plan = down.told, down.told.plan
        if down.reported or plan.catcher_px is None or len(down.bursts) != plan.stoppage:
            return
        lineup = self.lineup()
        if lineup.kind.returned:
            catcher = self._man_at(plan.catcher_px, [m for m in men if m.dark != lineup.offence_dark], anywhere)
        else:
            catcher = self._man_at(plan.catcher_px, men) if told.catcher is None else None
        if catcher:
            down.told = replace(told, catcher=catcher.number)

    def _report_if_over(self) -> None:
        if self.down and self.down.outcome(self.lineup()).over:
            self._close()

    def _close(self) -> None:
        if self.down and self.down.bursts and not self.down.reported:
            lineup, table = self.lineup(), self._switch.table
            self._ready.append(self.down.play(lineup, lambda xy: table.sigma_mm(xy, table.board.base.height)))
            self.dress = replace(self.dress, home_toward=lineup.grid.toward * (1 if lineup.offence == HOME else -1))
            self.down.reported = True

    def _lineup(self, men: Sequence[Man], told: CoachInput) -> Lineup:
        return read_lineup(men, told, self._situation, self.dress, self.house, self._grid)

    def _watched(self) -> set[int]:
        told = self.down.told if self.down and not self.down.reported else CoachInput(Plan())
        return {number for number in (told.carrier, told.catcher) if number is not None}

    def _marks(self) -> dict[int, Mark | None]:
        men, told = self._switch.roster.men, self._next or CoachInput(Plan())
        if self.down and self.stopped and (stoppage := self.down.outcome(self.lineup()).stoppage):
            return {man.number: stoppage.mark(man) for man in stoppage.men}
        if self._switch.moments or self.stopped:
            return dict.fromkeys(self._watched(), Mark.CARRIER)
        flags = self.flags() if facing(men) and self.activity == Activity.WAITING else []
        flagged: dict[int, Mark | None] = {men[place].number: Mark.FLAGGED for flag in flags for place in flag.figures}
        return flagged | ({} if told.carrier is None else {told.carrier: Mark.CARRIER})

    def _figure(self, man: Man, mark: Mark | None) -> Figure:
        table, dark_team = self._switch.table, self.dress.dark_team(self._situation.offence)
        x, y = (man.xy + turned(self._grid.shape.origin, man.pose[2])).tolist()
        column, row = table.camera.project((x, y), table.board.base.height).tolist()
        return Figure(
            px=(column, row),
            x=x,
            y=y,
            sigma=math.hypot(man.sigma_mm, table.sigma_mm((x, y), table.board.base.height)),
            team=dark_team if man.dark else opponents(dark_team),
            angle=math.degrees(man.pose[2]) % 360,
            fallen=man.fallen,
            mark=mark,
        )
