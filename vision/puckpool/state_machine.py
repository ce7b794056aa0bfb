"""The round of a game: the striker is placed, a shot runs, all rests, and the board is surveyed."""

from dataclasses import replace

from vision.observation import Activity, Observation
from vision.puckpool.discs.disc import Disc
from vision.puckpool.disturbances import Pass, disturbance
from vision.puckpool.layout import Survey
from vision.puckpool.mount import BoardMount
from vision.puckpool.positions import Positions
from vision.puckpool.rack import rack_of
from vision.puckpool.shots.play import Play
from vision.puckpool.shots.shot import Aftermath, Flick
from vision.puckpool.shots.start import start_of
from vision.puckpool.stock import Stock
from vision.puckpool.striker import StrikerWatch
from vision.scene.background import Foreground
from vision.scene.hands import Hands
from vision.sources.frame import Frame

IDLE_STEP_S = 0.095
SLOW_STEP_S = 0.06
HAND_PATIENCE_S = 4.0
"""A shot is reported after this time even if a hand may still be hiding one of its discs."""


class ShotStateMachine:
    def __init__(self, mount: BoardMount, hands: Hands, frame: Frame) -> None:
        self.stock = Stock(mount, hands, frame)
        self._mount, self._hands, self._design = mount, hands, mount.table.design
        self._last = self.stock.background.foreground(frame, mount.view(frame))
        self._striker = StrikerWatch(mount.table.board, mount.finder, hands)
        self._positions = Positions(self._design)
        self._play: Play | None = None
        self._pass: Pass | None = None
        self._flick: Flick | None = None
        """A shot that is over, but is held back while a hand may hide how it ended."""

    @property
    def step_s(self) -> float:
        """How soon the next frame is wanted."""
        if self._play is None:
            return IDLE_STEP_S
        return SLOW_STEP_S if self._play.slow else 0.0

    @property
    def activity(self) -> Activity:
        if self._flick or (self._play and self._play.launch is not None):
            return Activity.MOVING
        return Activity.HAND if self._last.hand_on_surface else Activity.WAITING

    @property
    def discs(self) -> tuple[Disc, ...]:
        lie = self._striker.lie
        return (*self.stock.spots.discs, *([lie.disc] if lie and self._striker.in_place else []))

    def opening(self) -> list[Observation]:
        self._striker.rest(self.stock.striker, self._last, placed=True)
        return self._position(self._last)

    def is_woken_by(self, foreground: Foreground) -> bool:
        """Whether something has begun to slide since the last step, so that the frames between matter after all."""
        return (
            self._flick is None
            and self._play is None
            and (self._striker.has_left(foreground) or foreground.stirs_since(self._last))
        )

    def step(self, foreground: Foreground) -> list[Observation]:
        before, self._last = self._last, foreground
        striker_left = self._striker.update(foreground)
        if self._flick is not None:
            return self._await_hand(self._flick, foreground, before)
        self.stock.watch(foreground, before)
        if self._play is None and (striker_left or foreground.stirs_since(before)):
            self._play = Play(self._design.board, self.stock.looks, self.stock.spots, self._striker.lie, before)
        if self._play is not None:
            self._play.add(foreground)
            if self._play.over:
                return self._end(self._play, foreground, last_chance=False)
            if self._play.under_way:
                return []
        if (striker := self._find_striker(foreground, before)) is not None:
            self._play = None
            return [
                *(self._take_stock(foreground) if self.stock.is_disturbed else []),
                *self._place(striker, foreground),
            ]
        if self._play is None and self.stock.is_due(foreground, aiming=self._striker.ready is not None):
            return self._take_stock(foreground)
        return []

    def finish(self) -> list[Observation]:
        if self._flick is not None:
            return self._conclude(self._flick, self._last, last_chance=True)
        seen = self._end(self._play, self._last, last_chance=True) if self._play else []
        return seen or (self._take_stock(self._last) if self.stock.is_disturbed else [])

    def _find_striker(self, foreground: Foreground, before: Foreground) -> Disc | None:
        return self._striker.search(foreground, before, self.stock.looks.get("striker"))

    def _place(self, striker: Disc, foreground: Foreground) -> list[Observation]:
        self._striker.rest(striker, foreground, placed=self._was_placed(striker))
        self.stock.learn_looks([striker], foreground)
        return self._position(foreground)

    def _was_placed(self, striker: Disc | None) -> bool:
        return not (striker and self._pass and self._pass.ended_at(striker))

    def _end(self, play: Play, foreground: Foreground, last_chance: bool) -> list[Observation]:
        self._play = None
        if play.striker is None or (launch := play.launch) is None:
            return []
        lie = play.lie and self._striker.measured(play.lie)
        if (start := start_of(play, lie, play.striker, launch, self._hands.seats)) is None:
            self._pass = Pass(play.side, play.striker.last.at)
            return []
        flick = Flick(play, play.striker, launch, start, rack_of(self.stock.spots.discs, self._design))
        self._striker.rest(None, foreground, placed=False)
        return self._conclude(flick, foreground, last_chance)

    def _await_hand(self, flick: Flick, foreground: Foreground, before: Foreground) -> list[Observation]:
        striker = self._find_striker(foreground, before) if foreground.hand_on_surface else None
        if striker is None and foreground.hand_on_surface and foreground.t - flick.play.rested.t < HAND_PATIENCE_S:
            return []
        return self._conclude(flick, foreground, last_chance=True)

    def _conclude(self, flick: Flick, foreground: Foreground, last_chance: bool) -> list[Observation]:
        aftermath = Aftermath(flick, self.stock.survey(foreground), foreground)
        if aftermath.puzzling and flick.play.still and flick.play.still[-1] is foreground.frame:
            aftermath = Aftermath(flick, self.stock.second_look(foreground, flick.play.still), foreground)
        self._flick = flick if aftermath.hidden and not last_chance else None
        if self._flick is not None:
            return []
        shot, survey = aftermath.shot(), aftermath.survey()
        self._settle(survey, foreground, placed=aftermath.striker_replaced)
        self._positions.played(self.stock.in_play)
        return [shot, *(self._position(foreground) if self._striker.ready else [])]

    def _take_stock(self, foreground: Foreground) -> list[Observation]:
        survey = self.stock.survey(foreground)
        seen = disturbance(survey, self.stock, foreground.frame, self._design, self._pass)
        if not foreground.hand_on_surface:
            survey = replace(survey, missing=())
        self._settle(survey, foreground, placed=self._was_placed(survey.striker))
        return [*filter(None, [seen]), *self._position(foreground, survey.added)]

    def _settle(self, survey: Survey, foreground: Foreground, placed: bool) -> None:
        self.stock.settle(survey, foreground)
        if survey.striker is not None or not foreground.hand_on_surface:
            self._striker.rest(survey.striker, foreground, placed)
        self._pass = None

    def _position(self, foreground: Foreground, added: tuple[Disc, ...] = ()) -> list[Observation]:
        return [*filter(None, [self._positions.news(self.stock.in_play, added, self._striker.ready, foreground.frame)])]
