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
from vision.mini_football.coach import CoachInput, Playbook, PlayPlan, man_at
from vision.mini_football.downs import Down
from vision.mini_football.formations import SIDE_MEN, House
from vision.mini_football.gridiron import Gridiron, Man
from vision.mini_football.histories import History, named_by_hand
from vision.mini_football.lineups import Dress, Lineup, NextSnap, Situation, facing, read_lineup
from vision.mini_football.motor import Motor, MotorDetector
from vision.mini_football.observations import AWAY, GOAL_LINE, HOME, Figure, FigureMark, Flag, Play, PlayKind, opponents
from vision.mini_football.outlines import turned
from vision.mini_football.prompts import Prompt, at_stoppage, before_snap
from vision.mini_football.touches import EVERY_S, KEPT_VIEWS, HandLog, Touch
from vision.observation import Activity
from vision.sources.frame import Frame

SURVEY_EVERY_S = 2.0
"""While hands are at work, and only if something waits on it: a survey costs twenty looks at known figures."""
STILL_LIVE_CHANCE = 0.1
ACTIVITIES = {Motor.AT_REST: Activity.WAITING, Motor.RUNNING: Activity.MOVING}


class PlayTracker:
    """`opening` is the first play's plan, whose carrier is pointed out in the first frame."""

    def __init__(
        self,
        table: Table[MiniFootballBoard],
        house: House,
        dress: Dress,
        opening: PlayPlan | None = None,
        plans: Sequence[PlayPlan] = (),
        home_px: Point | None = None,
    ) -> None:
        self.house, self.dress = house, dress
        self.down: Down | None = None
        self._motor, self._playbook, self._hands = MotorDetector(table), Playbook(plans), HandLog(table)
        self._grid = Gridiron(table.board.field, self._motor.roster.reader.shape)
        self._situation = Situation()
        self._next = CoachInput(opening) if opening else None
        self._home_px = home_px
        self._ready: list[Play] = []
        self._placed_t: dict[bool, float] = {}
        self._newest = -1
        self._ball_y: float | None = None
        self._prompts: dict[int, Prompt] | None = None
        self._backs: set[int] | None = None
        self._noted_t = 0.0
        self._shown = False
        """Whether anyone asks for the figures between plays."""

    @property
    def activity(self) -> Activity:
        return ACTIVITIES.get(self._motor.state, Activity.HAND)

    @property
    def camera(self) -> Camera:
        return self._motor.table.camera

    @property
    def board_lost(self) -> bool:
        return self._motor.mount.lost

    @property
    def stopped(self) -> bool:
        """Whether a down is under way with the board off."""
        return bool(self.down and self.down.bursts and not self.down.reported and self.activity != Activity.MOVING)

    @property
    def pieces(self) -> list[Figure]:
        self._shown = True
        if self._prompts is None:
            self._prompts = self._prompted()
        return [self._figure(man, self._prompts.get(man.number, Prompt())) for man in self._motor.roster.men]

    def expect(self, situation: Situation) -> None:
        """A down that is waiting for the coach's word is dropped once its result has been keyed in."""
        if situation != self._situation and self.down and self.stopped:
            self.down.reported = True
        if situation != self._situation:
            self._situation, self._prompts, self._backs = situation, None, None

    def feed(self, frame: Frame) -> list[Play]:
        motor = self._motor
        was, surveyed_t = motor.state, motor.surveyed_t
        if burst := motor.feed(frame, self._watched()):
            self._hands.clear()
            self._noted_t = frame.t
            self._switched_off(burst)
        if motor.state is Motor.RUNNING and was is not Motor.RUNNING:
            self._switched_on()
        elif motor.state is not Motor.RUNNING:
            self._watch_hands(frame)
            if motor.surveyed_t != surveyed_t and not burst:
                self._surveyed(frame.t)
        ready, self._ready = self._ready, []
        return ready

    def finish(self) -> list[Play]:
        if self._motor.state is Motor.RUNNING:
            self._switched_off(self._motor.stop())
        else:
            self._note_stoppage(math.inf)
        self._close()
        ready, self._ready = self._ready, []
        return ready

    def lineup(self) -> Lineup:
        """That of the down under way, or else of the figures as they stand."""
        if self.down and self.down.bursts and not self.down.reported:
            return self._lineup(self.down.bursts[0].start, self.down.told)
        return self._lineup(self._motor.roster.men, self._next or CoachInput(PlayPlan()))

    def flags(self) -> list[Flag]:
        """What is wrong with the figures as they stand, by their places in `pieces`."""
        men, told = self._motor.roster.men, self._next or CoachInput(PlayPlan())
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

    def line_up_at(self) -> Lineup | None:
        """Where the next play starts, with nobody on the field yet; None while a down is under way."""
        if self._situation.line is None or self.stopped or self.activity == Activity.MOVING:
            return None
        men = self._motor.roster.men
        return self._lineup(men if facing(men) else (), CoachInput(PlayPlan(line=self._situation.line)))

    def _told(self) -> CoachInput:
        return self.down.told if self.down and self.stopped else self._next or CoachInput(PlayPlan())

    def _tell(self, told: CoachInput) -> None:
        self._prompts = None
        if self.down and self.stopped:
            self.down.told = told
            self._report_if_over()
        else:
            self._next = told

    def _tapped(self, px: Point) -> Man:
        self._motor.refresh()
        man = self._man_at(px, self._motor.roster.men)
        if man is None:
            raise InputError(f"there is no figure at pixel {px[0]:.0f},{px[1]:.0f}: point at his base")
        return man

    def _man_at(self, px: Point, men: Sequence[Man], anywhere: bool = False) -> Man | None:
        return man_at(px, men, self.camera, self._motor.table.board, anywhere)

    def _resolved(self, told: CoachInput, men: Sequence[Man]) -> CoachInput:
        plan = told.plan
        if plan.carrier_px and told.carrier is None and (carrier := self._man_at(plan.carrier_px, men)):
            told = replace(told, carrier=carrier.number)
        if plan.ball_px:
            x, y = self.camera.unproject(plan.ball_px).tolist()
            told = replace(told, ball_mm=(x, y))
        return told

    def _watch_hands(self, frame: Frame) -> None:
        motor = self._motor
        if self._hands.table is not motor.table:
            self._hands = HandLog(motor.table)
        if not self._playbook.names_everyone or self.stopped:
            self._hands.add(frame, motor.moving)
        if self.stopped and frame.t - self._noted_t >= KEPT_VIEWS * EVERY_S / 2:
            self._noted_t = frame.t
            self._note_stoppage(frame.t)
        waiting = self._shown or min(self.house.setup_s) < math.inf
        stopped_t = self.down.bursts[-1].moments[-1].t if self.down and self.down.bursts else -math.inf
        if waiting and (motor.state is Motor.AT_REST or frame.t - max(motor.surveyed_t, stopped_t) >= SURVEY_EVERY_S):
            motor.refresh()

    def _touches(self, men: Sequence[Man], until_t: float, as_stopped: bool) -> list[Touch]:
        return self._hands.touches(men, self._grid.shape.length, until_t, as_stopped)

    def _note_stoppage(self, until_t: float) -> None:
        down = self.down
        if down and down.bursts and not down.reported and down.told.catcher is None:
            down.note_touches(self._touches(down.bursts[-1].stop, until_t, as_stopped=True), self._hands.since_t)

    def _surveyed(self, t: float) -> None:
        men, self._prompts = self._motor.roster.men, None
        if self._home_px and men:
            self.name_home(self._home_px)
            self._home_px = None
        if self._next:
            self._next = self._resolved(self._next, men)
        self._placed_t |= {man.dark: t for man in men if man.number > self._newest}
        self._newest = max([self._newest, *(man.number for man in men)])
        waiting = self.stopped and self._motor.state is not Motor.SUSPECTED
        if self.down and waiting and self.down.broken_up([man for man in men if man.well_seen], self._grid):
            self._note_stoppage(t)
            self._close()

    def _switched_on(self) -> None:
        men, down, t = [track.first for track in self._motor.roster.tracks], self.down, self._motor.moments[0].t
        self._prompts = self._backs = None
        self._note_stoppage(t)
        mingled = down and not down.reported and len(men) > SIDE_MEN and not facing(men)
        if down and (mingled or not down.broken_up(men, self._grid)) and not (down.reported and self._next):
            if down.reported:
                self.down = Down(CoachInput(PlayPlan()), {}, afterward=True)
            else:
                roster = self._motor.roster
                roster.renumber(down.bursts[-1].stop, down.told.catcher)
                self._find_catcher(down, [track.first for track in roster.tracks], anywhere=True)
            return
        if down:
            down.next_snap = NextSnap.of(men, self._grid)
        self._close()
        told, self._next = self._next or CoachInput(self._playbook.take(t) or PlayPlan()), None
        if all(man.number != told.carrier for man in men):
            told = replace(told, carrier=None)
        told, ended_t = self._resolved(told, men), down.bursts[-1].moments[-1].t if down else math.inf
        touches = self._touches(men, t, as_stopped=False) if told.carrier is None else ()
        self.down = Down(told, {dark: placed_t - ended_t for dark, placed_t in self._placed_t.items()}, [touches])

    def _switched_off(self, burst: Burst) -> None:
        assert self.down
        self._prompts = self._backs = None
        self.down.add(burst, self._grid)
        self._find_catcher(self.down, burst.stop, anywhere=False)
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

    def _histories(self, down: Down) -> list[History]:
        return down.histories(self.lineup(), final=False)

    def _report_if_over(self) -> None:
        """A recording can wait for what the hands do next, which may show that somebody else had the ball."""
        down = self.down
        assert down
        if down.afterward:
            self._close()
        elif self._shown or down.told.carrier is not None:
            live = sum(history.chance for history in self._histories(down) if not history.outcome.over)
            if live < STILL_LIVE_CHANCE:
                self._close()

    def _close(self) -> None:
        if self.down and self.down.bursts and not self.down.reported:
            table = self._motor.table
            play = self.down.play(self.lineup(), lambda xy: table.sigma_mm(xy, table.board.base.height))
            self._ready.append(play)
            self.down.reported, self._prompts = True, None
            if not play.afterward:
                self.dress = replace(self.dress, home_toward=play.toward * (1 if play.offence == HOME else -1))
                self._ball_y = play.ending.carrier.y if play.ending and 0 < play.ending.spot < GOAL_LINE else None

    def _lineup(self, men: Sequence[Man], told: CoachInput) -> Lineup:
        return read_lineup(men, told, replace(self._situation, ball_y=self._ball_y), self.dress, self.house, self._grid)

    def _watched(self) -> set[int]:
        """Whoever may have the ball; nobody if anyone may."""
        if self.down is None or self.down.reported:
            return set()
        told = self.down.told
        if told.carrier is None and not self.down.bursts:
            if self._backs is None:
                lineup = self._lineup([track.first for track in self._motor.roster.tracks], told)
                self._backs = set() if lineup.kind.free_kick else {man.number for man in lineup.formation.backs}
            return self._backs
        handed_on = told.plan.kind not in (None, PlayKind.RUN) and len(self.down.bursts) >= told.plan.stoppage
        return {number for number in (None if handed_on else told.carrier, told.catcher) if number is not None}

    def _prompted(self) -> dict[int, Prompt]:
        men, told = self._motor.roster.men, self._next or CoachInput(PlayPlan())
        if self.activity == Activity.MOVING:
            return dict.fromkeys(self._watched() - (self._backs or set()), Prompt(FigureMark.CARRIER))
        if self.down and self.stopped:
            self._note_stoppage(math.inf)
            live = (history for history in self._histories(self.down) if not history.outcome.over)
            return at_stoppage(self.down, next(live, None) or self._histories(self.down)[0], men)
        if not facing(men) or self.activity != Activity.WAITING:
            return {} if told.carrier is None else {told.carrier: Prompt(FigureMark.CARRIER)}
        lineup = self._lineup(men, told)
        if told.carrier is None and lineup.kind == PlayKind.RUN:
            named = named_by_hand(lineup, self._touches(men, math.inf, as_stopped=False))
            told = replace(told, carrier=named.numbers[0] if named and not named.placed else None)
        return before_snap(lineup, told)

    def _figure(self, man: Man, prompt: Prompt) -> Figure:
        table, dark_team = self._motor.table, self.dress.dark_team(self._situation.offence)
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
            mark=prompt.mark,
            note=prompt.note,
            belongs=prompt.belongs,
        )
