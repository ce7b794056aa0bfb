"""The round of a game: the striker is placed, a shot runs, all rests, and the board is surveyed."""

from dataclasses import replace
from enum import Enum, auto

from vision.observation import Activity, Observation
from vision.puckpool.discs.disc import Disc
from vision.puckpool.disturbances import Interval, Pass
from vision.puckpool.mount import BoardMount
from vision.puckpool.observations import Exit
from vision.puckpool.positions import Positions
from vision.puckpool.rack import rack_of
from vision.puckpool.shots.play import MotionRecord
from vision.puckpool.shots.shot import Aftermath, Flick
from vision.puckpool.shots.smears import looks_of
from vision.puckpool.shots.start import start_of
from vision.puckpool.striker import StrikerWatch
from vision.puckpool.survey import Survey, Surveyor
from vision.scene.foreground import Foreground
from vision.scene.hands import Hands
from vision.scene.motion import LOOK_S
from vision.sources.frame import Frame

PLACING_STEP_S, IDLE_STEP_S = 0.125, 0.19
BLINK_S = 0.6
"""With the board out of sight for longer, a shot may have been missed."""
HAND_PATIENCE_S = 4.0
"""A shot is reported after this time even if a hand may still be hiding one of its discs."""


class ShotPhase(Enum):
    WAITING = auto()
    STIRRING = auto()
    """Something slides, which may be no more than a finger."""
    RUNNING = auto()
    """The striker has been sent off."""
    SETTLING = auto()
    """The shot is over, but is held back while a hand may hide how it ended."""


class ShotStateMachine:
    def __init__(self, mount: BoardMount, hands: Hands, frame: Frame) -> None:
        self.surveyor = Surveyor(mount, hands, frame)
        self._mount, self._hands, self._design = mount, hands, mount.table.design
        self._last = self.surveyor.background.foreground(frame, mount.view(frame))
        self._striker = StrikerWatch(mount.table.board, mount.finder, hands)
        self._positions = Positions(self._design)
        self._play: MotionRecord | None = None
        self._held: Aftermath | None = None
        self._pass: Pass | None = None

    @property
    def phase(self) -> ShotPhase:
        if self._play is None:
            return ShotPhase.WAITING if self._held is None else ShotPhase.SETTLING
        return ShotPhase.STIRRING if self._play.launch is None else ShotPhase.RUNNING

    @property
    def step_s(self) -> float:
        """How soon the next frame is wanted."""
        if self._play is None:
            placing = self._last.hand_on_surface and not (self._striker.ready and self._striker.in_place)
            return PLACING_STEP_S if placing or self._held or self.surveyor.is_disturbed else IDLE_STEP_S
        return LOOK_S if self._play.slow else 0.0

    @property
    def activity(self) -> Activity:
        if self.phase in (ShotPhase.RUNNING, ShotPhase.SETTLING):
            return Activity.MOVING
        return Activity.HAND if self._last.hand_on_surface else Activity.WAITING

    @property
    def discs(self) -> tuple[Disc, ...]:
        lie = self._striker.lie
        return (*self.surveyor.spots.discs, *([lie.disc] if lie and self._striker.in_place else []))

    def opening(self) -> list[Observation]:
        self._striker.rest(self.surveyor.striker, self._last, placed=True)
        return self._position(self._last)

    def is_woken_by(self, foreground: Foreground) -> bool:
        """Whether something has begun to slide since the last step, so that the frames between matter after all."""
        left = self._striker.has_left(foreground)
        return self.phase is ShotPhase.WAITING and (left or foreground.stirs_since(self._last))

    def step(self, foreground: Foreground) -> list[Observation]:
        before, self._last = self._last, foreground
        seen = self._interrupt(before) if foreground.t - before.t > BLINK_S else None
        striker_left = self._striker.update(foreground)
        if self._held is not None:
            return self._await_hand(self._held, foreground, before)
        self.surveyor.watch(foreground, before)
        if seen is not None:
            return seen
        if self._play is None and (striker_left or foreground.stirs_since(before)):
            self._play = MotionRecord(
                self._design.board, self.surveyor.looks, self.surveyor.spots, self._striker.lie, before
            )
        if self._play is not None:
            self._play.add(foreground, before)
            if self._play.over:
                return self._end(self._play, foreground, last_chance=False)
            if self._play.under_way:
                return []
        if (striker := self._find_striker(foreground, before)) is not None:
            self._play = None
            changed = self.surveyor.is_disturbed or self.surveyor.has_arrivals(foreground, striker)
            return [*(self._take_stock(foreground) if changed else []), *self._place(striker, foreground)]
        if self._play is not None:
            return []
        self.surveyor.keep_up(
            foreground, self._striker.lie.disc if self._striker.lie and self._striker.in_place else None
        )
        return self._take_stock(foreground) if self.surveyor.is_due(foreground) else []

    def finish(self) -> list[Observation]:
        if self._held is not None:
            return self._conclude(self._held.flick, self._last, last_chance=True)
        seen = self._end(self._play, self._last, last_chance=True) if self._play else []
        return seen or (self._take_stock(self._last) if self.surveyor.is_disturbed else [])

    def _interrupt(self, before: Foreground) -> list[Observation] | None:
        """Frames are missing. A shot that is running can be finished; otherwise the next survey tells what happened."""
        if self.phase is ShotPhase.RUNNING:
            return None
        seen = self._conclude(self._held.flick, before, last_chance=True) if self._held else []
        self._play, self.surveyor.interrupted = None, True
        return seen

    def _find_striker(self, foreground: Foreground, before: Foreground) -> Disc | None:
        return self._striker.search(foreground, before, self.surveyor.looks.get("striker"))

    def _place(self, striker: Disc, foreground: Foreground) -> list[Observation]:
        self._striker.rest(striker, foreground, placed=self._was_placed(striker))
        self.surveyor.looks = looks_of([striker], foreground.view) | self.surveyor.looks  # The hand's shade spoils it.
        return self._position(foreground)

    def _was_placed(self, striker: Disc | None) -> bool:
        return not (striker and self._pass and self._pass.ended_at(striker))

    def _end(self, play: MotionRecord, foreground: Foreground, last_chance: bool) -> list[Observation]:
        self._play = None
        if play.striker is None or (launch := play.launch) is None:
            return []
        lie = play.lie and self._striker.measured(play.lie)
        if (start := start_of(play, lie, play.striker, launch, self._hands.seats)) is None:
            self._pass = Pass(play.side, play.striker.last.at, from_rest=lie is not None and launch == 0)
            return []
        before = self.surveyor.in_play
        flick = Flick(play, play.striker, launch, start, before, rack_of(before, self._design))
        self._striker.rest(None, foreground, placed=False)
        return self._conclude(flick, foreground, last_chance)

    def _await_hand(self, held: Aftermath, foreground: Foreground, before: Foreground) -> list[Observation]:
        late = foreground.t - held.flick.play.rested.t > HAND_PATIENCE_S
        if late or (foreground.hand_on_surface and self._find_striker(foreground, before)):
            return self._conclude(held.flick, foreground, last_chance=True)
        return self._conclude(held.flick, foreground, last_chance=False) if held.shows_more(foreground) else []

    def _conclude(self, flick: Flick, foreground: Foreground, last_chance: bool) -> list[Observation]:
        earlier, self._held = self._held, None
        aftermath = Aftermath(
            flick, self.surveyor.survey(foreground, earlier.survey if earlier else None), foreground, earlier
        )
        if aftermath.puzzling:
            frames = flick.play.still if earlier is None and flick.play.still else [foreground.frame]
            survey = self.surveyor.second_look(aftermath.survey, foreground, frames)
            aftermath = Aftermath(flick, survey, foreground, earlier)
        if aftermath.mistaken:
            self._striker.rest(aftermath.survey.striker, foreground, placed=True)
            return []
        if aftermath.hidden and not last_chance:
            self._held = aftermath
            self._striker.rest(aftermath.survey.striker, foreground, placed=aftermath.striker_replaced)
            return []
        shot, survey = aftermath.shot(), replace(aftermath.survey, pucks=aftermath.pucks)
        self._settle(survey, foreground, aftermath.striker_replaced, aftermath.astray)
        self._positions.played(tuple(puck for puck in self.surveyor.in_play if puck not in survey.added))
        return [shot, *(self._position(foreground, survey.added) if self._striker.ready or survey.added else [])]

    def _take_stock(self, foreground: Foreground) -> list[Observation]:
        survey, striker = self.surveyor.survey(foreground), self._striker
        astray = survey.missing if foreground.hand_on_surface and not self.surveyor.interrupted else ()
        gone = tuple(puck for puck in survey.missing if puck not in astray)
        between = Interval(
            survey, self.surveyor, foreground.frame, self._design, striker.lie, striker.ready, self._pass, gone
        )
        seen, removed, dropped = between.unseen_play(), between.removed, between.dropped
        disturbance = None if seen else between.disturbance()
        self._settle(survey, foreground, self._was_placed(survey.striker) and not seen, astray)
        if seen:
            self._positions.played(self.surveyor.in_play)
            return [seen]
        return [*filter(None, [disturbance]), *self._position(foreground, survey.added, removed, dropped)]

    def _settle(self, survey: Survey, foreground: Foreground, placed: bool, astray: tuple[Disc, ...]) -> None:
        lost = self.surveyor.interrupted
        self.surveyor.settle(survey, foreground, astray)
        if survey.striker is not None or lost or not foreground.hand_on_surface:
            self._striker.rest(survey.striker, foreground, placed)
        self._pass = None

    def _position(
        self,
        foreground: Foreground,
        added: tuple[Disc, ...] = (),
        removed: tuple[Disc, ...] = (),
        dropped: tuple[Exit, ...] = (),
    ) -> list[Observation]:
        position = self._positions.news(self.surveyor.in_play, added, self._striker.ready, foreground.frame)
        return [replace(position, removed=removed, dropped=dropped)] if position else []
