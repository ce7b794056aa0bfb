"""What lay on the board at its last rest, and when to look again."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from common.arrays import Image
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.layout import SAME_PLACE_MM, Survey, take_stock
from vision.puckpool.mount import BoardMount
from vision.puckpool.shots.smears import Look, looks_of
from vision.puckpool.spots import Spots
from vision.scene.background import Background, Foreground
from vision.scene.hands import Hands
from vision.scene.top_view import INSIDE
from vision.sources.frame import Frame

CLEAR_S = 0.12
"""How long the surface must be clear of hands before it is surveyed."""
RELIT_S = 1.0
"""What has not stirred for so long, and hides no puck, is no hand but a change of light."""
STILL_PIXELS = 6


class Stock:
    def __init__(self, mount: BoardMount, hands: Hands, frame: Frame) -> None:
        found, view = mount.finder.find(frame.bgr), mount.view(frame)
        self.background = Background(view, found, hands)
        self.spots = Spots([disc for disc in found if disc.kind != "striker"], view, self.background.plate, frame.t)
        self.striker = next((disc for disc in found if disc.kind == "striker"), None)
        self.looks: dict[Kind, Look] = looks_of(found, view)
        self.shaken = False
        """Whether the board has moved in the picture since the last survey."""
        self.interrupted = False
        """Whether it has been out of sight since then."""
        self._mount, self._earlier = mount, frame
        self._astray: tuple[Disc, ...] = ()
        self._hand_t = -math.inf
        self._surveyed_t = self._stirred_t = frame.t

    @property
    def in_play(self) -> tuple[Disc, ...]:
        """With any puck that went missing while a hand was about, at its last known place."""
        return (*self.spots.discs, *self._astray)

    @property
    def is_disturbed(self) -> bool:
        return self.shaken or self.background.uncovered or bool(self._astray) or bool(self.spots.left.any())

    def watch(self, foreground: Foreground, before: Foreground) -> None:
        self.spots.update(foreground)
        self._earlier = before.frame
        if foreground.hand_on_surface:
            self._hand_t = foreground.t
        if foreground.differs and cv2.countNonZero(foreground.moved_since(before)[INSIDE]) > STILL_PIXELS:
            self._stirred_t = foreground.t
        if not foreground.differs and not self.is_disturbed:
            self.background.keep_up(foreground)

    def is_due(self, foreground: Foreground, aiming: bool) -> bool:
        if foreground.hand_on_surface:
            return not aiming and foreground.t - max(self._stirred_t, self._surveyed_t) > RELIT_S
        stale = self.is_disturbed or foreground.differs or self._hand_t >= self._surveyed_t
        return stale and foreground.t - max(self._hand_t, self._surveyed_t, self._stirred_t) >= CLEAR_S

    def survey(self, foreground: Foreground) -> Survey:
        camera = self._mount.table.camera
        self._mount.finds_board(foreground.frame)
        finder, bgr = self._mount.finder, foreground.frame.bgr
        found = self._quick_look(foreground) if self._mount.table.camera is camera else None
        return self._take(finder.find(bgr) if found is None else found, foreground, bgr)

    def second_look(self, foreground: Foreground, frames: Sequence[Frame]) -> Survey:
        """A survey of several frames of one rest, averaged: in poor light, noise hides pale pucks and invents some."""
        total = np.zeros(foreground.frame.bgr.shape, np.float32)
        for frame in frames:
            cv2.accumulate(frame.bgr, total)
        bgr = cv2.convertScaleAbs(total, alpha=1 / len(frames))
        return self._take(self._mount.finder.find(bgr), foreground, bgr)

    def _take(self, found: Sequence[Disc], foreground: Foreground, bgr: Image) -> Survey:
        finder = self._mount.finder
        survey = take_stock(found, self.spots, self._astray, foreground, lambda discs: finder.remeasure(bgr, discs))
        phantoms = [puck for puck in survey.overlooked if not (self.background.uncovered or self._showed_before(puck))]
        return replace(survey, pucks=tuple(puck for puck in survey.pucks if puck not in phantoms))

    def _showed_before(self, puck: Disc) -> bool:
        """Noise can draw a rim on the wood in one frame, but not in the same place in two."""
        box = (puck.x - SAME_PLACE_MM, puck.y - SAME_PLACE_MM, puck.x + SAME_PLACE_MM, puck.y + SAME_PLACE_MM)
        return any(disc.kind == puck.kind for disc in self._mount.finder.find(self._earlier.bgr, [box]))

    def settle(self, survey: Survey, foreground: Foreground) -> None:
        """Take a survey as the board's new rest."""
        discs = [*survey.pucks, *filter(None, [survey.striker])]
        relit = foreground.t - self._stirred_t > RELIT_S and len(survey.moves) == len(self.in_play)
        self.background.settle(foreground.view, discs, np.zeros_like(foreground.halo) if relit else foreground.halo)
        self.spots = Spots(survey.pucks, self.background.rest, self.background.plate, foreground.t)
        self.learn_looks([disc for disc in discs if relit or not foreground.covers(disc)], foreground)
        self.striker, self._astray, self._surveyed_t = survey.striker, survey.missing, foreground.t
        self.shaken = self.interrupted = False

    def learn_looks(self, discs: Sequence[Disc], foreground: Foreground) -> None:
        self.looks |= looks_of(discs, foreground.view)

    def _quick_look(self, foreground: Foreground) -> tuple[Disc, ...] | None:
        """The discs, if nothing has arrived and those that a hand has been over are still there."""
        if self.is_disturbed or cv2.countNonZero(foreground.new[INSIDE]):
            return None
        touched = [puck for puck, hand in zip(self.spots.discs, self.spots.hand, strict=True) if hand]
        touched += filter(None, [self.striker])
        again = dict(zip(touched, self._mount.finder.remeasure(foreground.frame.bgr, touched), strict=True))
        if any(now is None for disc, now in again.items() if disc.kind != "striker"):
            return None
        return tuple(filter(None, (again.get(disc, disc) for disc in (*self.spots.discs, self.striker) if disc)))
