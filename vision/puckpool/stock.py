"""What lies on the board, and the observations that come of comparing one rest with the next."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.board_files import Design
from calibration.boards import PuckPoolBoard
from vision.frame import Frame
from vision.observation import Observation
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.discs.finder import DiscFinder
from vision.puckpool.disturbances import disturbance
from vision.puckpool.drivelines import placement_of
from vision.puckpool.hands import Hands
from vision.puckpool.layout import Survey, take_stock, tally
from vision.puckpool.observations import Position, Side
from vision.puckpool.rack import is_on_star, rack_of
from vision.puckpool.scene import Glance, Scene
from vision.puckpool.shots.play import Play
from vision.puckpool.shots.shot import Aftermath, Flick
from vision.puckpool.shots.smears import Look, looks_of
from vision.puckpool.shots.start import start_of
from vision.puckpool.sketch import INSIDE
from vision.puckpool.spots import Spots
from vision.puckpool.striker import StrikerWatch

HAND_PATIENCE_S = 4.0
"""A shot is reported after this time even if a hand may still be hiding one of its discs."""
CLEAR_S = 0.12
"""How long the surface must be clear of hands before it is surveyed."""


class Stock:
    def __init__(
        self, design: Design[PuckPoolBoard], finder: DiscFinder, hands: Hands, frame: Frame, sketch: Image
    ) -> None:
        found = finder.find(frame.bgr)
        self.scene = Scene(sketch, found, hands)
        self.striker = StrikerWatch(design.board, finder)
        self.flick: Flick | None = None
        """A shot that is over, and waits for its survey."""
        self.shaken = False
        self.awaits_hand = False
        self.striker_just_left = False
        self._design, self._finder, self._hands = design, finder, hands
        self._spots = Spots([disc for disc in found if disc.kind != "striker"], sketch, self.scene.plate, frame.t)
        self._first_striker = next((disc for disc in found if disc.kind == "striker"), None)
        self._lay: Disc | None = None
        self._astray: tuple[Disc, ...] = ()
        self._looks: dict[Kind, Look] = {}
        self._passed_by: Side | None = None
        self._told: tuple[object, ...] = ()
        self._hand_t = self._taken_t = -math.inf
        self._stirred = self._broken = False

    @property
    def discs(self) -> tuple[Disc, ...]:
        return (*self._spots.discs, *([self.striker.lie.disc] if self.striker.lie and self.striker.in_place else []))

    @property
    def ready(self) -> Side | None:
        """The side on whose drivelines the striker has been placed."""
        if (lie := self.striker.lie) is None or not lie.placed:
            return None
        placement = placement_of(self._design.board, self._hands.seats, (lie.disc.x, lie.disc.y), lie.disc.radius, 0)
        return placement and placement.side

    @property
    def is_stale(self) -> bool:
        return self.flick is not None or self._stirred or self.shaken or self._hand_t >= self._taken_t

    def opening(self, glance: Glance) -> list[Observation]:
        self._settle(Survey(self._spots.discs, self._first_striker), glance, by_hand=True)
        return self._position(glance, ())

    def watch(self, glance: Glance) -> None:
        was_in_place = self.striker.in_place
        self.striker.update(glance)
        self.striker_just_left = was_in_place and not self.striker.in_place
        if self.flick is None:
            self._spots.update(glance)
        if glance.hand_on_surface:
            self._hand_t = glance.t
        else:
            self._stirred |= cv2.countNonZero(glance.changed[INSIDE]) > 0 or bool(self._spots.left.any())

    def begin(self, before: Glance) -> Play:
        return Play(self._design.board, self._looks, self._spots, self.striker.lie, before)

    def end(self, play: Play) -> None:
        if play.striker is None or (launch := play.launch) is None:
            return
        if play.lie is not None:
            play.lie = self.striker.measured(play.lie)
        if (start := start_of(play, play.striker, launch, self._hands.seats)) is None:
            self._passed_by = play.side
        else:
            self.flick = Flick(play, play.striker, launch, start, rack_of(self._spots.discs, self._design))

    def is_due(self, glance: Glance) -> bool:
        clear = glance.t - self._hand_t >= CLEAR_S
        if self.flick is None:
            return clear and self.is_stale and glance.t - self._taken_t >= CLEAR_S
        return clear or not self.awaits_hand or glance.t - self.flick.play.rested.t > HAND_PATIENCE_S

    def place(self, striker: Disc, glance: Glance) -> list[Observation]:
        """The striker has been set down, so whatever came before must be settled now."""
        seen = self.take(glance, now=True) if self.flick or self.shaken or self._spots.left.any() else []
        self.striker.rest(striker, glance, self.scene.plate, by_hand=True)
        self._looks |= looks_of([striker], glance.sketch)
        return [*seen, *self._position(glance, ())]

    def take(self, glance: Glance, now: bool = False, relit: bool = False) -> list[Observation]:
        """Survey the board and report what has happened to it."""
        survey = take_stock(self._finder.find(glance.frame.bgr), self._spots, self._astray, glance)
        if self.flick is not None:
            return self._after_shot(self.flick, survey, glance, now)
        if relit and not survey.missing and len(survey.moves) == len(self._spots.discs):
            glance = replace(glance, cover=np.zeros_like(glance.cover))
        seen = disturbance(
            survey,
            self._spots,
            glance.frame,
            self._design,
            striker=self._lay,
            shaken=self.shaken,
            passed_by=self._passed_by,
        )
        by_hand = self._passed_by is None
        self._settle(survey if glance.hand_on_surface else replace(survey, missing=()), glance, by_hand)
        return [*filter(None, [seen]), *self._position(glance, survey.added)]

    def _after_shot(self, flick: Flick, survey: Survey, glance: Glance, now: bool) -> list[Observation]:
        aftermath = Aftermath(flick, survey, glance)
        self.awaits_hand = aftermath.hidden and not now and glance.t - flick.play.rested.t <= HAND_PATIENCE_S
        if self.awaits_hand:
            return []
        shot, self.flick = aftermath.shot(), None
        self.striker.rest(None, glance, self.scene.plate, by_hand=False)
        self._settle(aftermath.survey(), glance, by_hand=False)
        self._told = (tally(self._in_play), rack := rack_of(self._in_play, self._design))
        self._broken |= rack is None
        return [shot]

    def _settle(self, survey: Survey, glance: Glance, by_hand: bool) -> None:
        discs = [*survey.pucks, *filter(None, [survey.striker])]
        self.scene.settle(glance.sketch, discs, glance.halo)
        self._spots = Spots(survey.pucks, self.scene.rest, self.scene.plate, glance.t)
        self._looks |= looks_of([disc for disc in discs if not glance.covers(disc)], glance.sketch)
        if survey.striker is not None or not glance.hand_on_surface:
            self.striker.rest(survey.striker, glance, self.scene.plate, by_hand)
        self._astray, self._lay, self._taken_t = survey.missing, survey.striker, glance.t
        self._passed_by, self._stirred, self.shaken = None, False, False

    @property
    def _in_play(self) -> tuple[Disc, ...]:
        return (*self._spots.discs, *self._astray)

    def _position(self, glance: Glance, added: Sequence[Disc]) -> list[Observation]:
        """The position, if its count is news or a player has just got ready to shoot."""
        pucks, frame = self._in_play, glance.frame
        rack = rack_of(pucks, self._design)
        news = (tally(pucks), rack)
        if news == self._told[:2] and (self.ready is None or self._told[2:] == (self.ready,)):
            return []
        first, racked_again = not self._told, self._broken and rack is not None and not rack.faults
        self._broken &= not racked_again
        self._told = (*news, self.ready)
        return [
            Position(
                t=frame.t,
                began=frame.t,
                frame=frame.index,
                frame_t=frame.t,
                pucks=pucks,
                rack=rack,
                ready=self.ready,
                off_star=tuple(puck for puck in added if not is_on_star(puck, pucks, self._design.board)),
                first=first,
                racked_again=racked_again,
                any_board=self._design.picture_bytes is None,
            )
        ]
