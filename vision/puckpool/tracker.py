"""Following a game of PuckPool: shots, and everything that happens between them."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.boards import PuckPoolBoard
from calibration.camera import Camera
from calibration.drift import Anchor
from calibration.table import Table
from vision.frame import Frame
from vision.observation import Activity, Observation
from vision.puckpool.discs.disc import Disc
from vision.puckpool.discs.finder import DiscFinder
from vision.puckpool.hands import Hands
from vision.puckpool.observations import Side
from vision.puckpool.scene import Glance, difference, over
from vision.puckpool.shots.play import Play
from vision.puckpool.sketch import INSIDE, Sketcher
from vision.puckpool.stock import Stock

IDLE_STEP_S = 1 / 16
"""With no striker on the drivelines and nothing sliding, frames closer together than this add nothing."""
BUSY_STEP_S = 1 / 70
OPENING_PATIENCE_S = 3.0
"""How long to wait for a still board before the first count."""
STILL_PIXELS = 6
RELIT_S = 1.0
"""What has not stirred for so long, and hides no puck, is no hand but a change of light."""
REFIT_EVERY_S = 0.1
SHAKING_S = 1.5
"""A board that still looks shifted after this time, though it fits the camera, has been relit."""


class PuckPoolTracker:
    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        self.finder = DiscFinder(table)
        self._table = table
        self._hands = Hands()
        self._sketcher = Sketcher(table.board, table.camera)
        self._anchor: Anchor[PuckPoolBoard] | None = None
        self._stock: Stock | None = None
        self._play: Play | None = None
        self._last: Glance | None = None
        self._opening: tuple[float, Image] | None = None
        self._t = self._refit_t = self._still_t = self._aligned_t = -np.inf

    @property
    def activity(self) -> Activity:
        if self._play is not None and self._play.launch is not None:
            return Activity.MOVING
        return Activity.HAND if self._last is not None and self._last.hand_on_surface else Activity.WAITING

    @property
    def pieces(self) -> Sequence[Disc]:
        return self._stock.discs if self._stock else ()

    @property
    def camera(self) -> Camera:
        return self._table.camera

    def seat(self, sides: Sequence[Side]) -> None:
        """Say where the players sit, which settles whose hand or striker it is near a corner."""
        self._hands.seats = sides

    def feed(self, frame: Frame) -> Sequence[Observation]:
        if 0 <= frame.t - self._t < self._step_s():
            return ()
        self._t = frame.t
        if self._stock is None or self._last is None:
            return self._open(frame)
        glance = self._aligned_glance(self._stock, frame)
        if glance is None:
            return ()
        before, self._last = self._last, glance
        self._stock.watch(glance)
        if cv2.countNonZero(glance.moved_since(before)[INSIDE]) > STILL_PIXELS:
            self._still_t = glance.t
        self._follow(self._stock, glance, before)
        if self._play is not None and self._play.launch is not None:
            return ()
        return self._between_shots(self._stock, glance, before)

    def finish(self) -> Sequence[Observation]:
        if self._stock is None or self._last is None:
            return ()
        if self._play is not None:
            self._stock.end(self._play)
        self._play = None
        return self._stock.take(self._last, now=True) if self._stock.is_stale else ()

    def _step_s(self) -> float:
        return BUSY_STEP_S if self._play or (self._stock and self._stock.ready) else IDLE_STEP_S

    def _open(self, frame: Frame) -> Sequence[Observation]:
        """Count the pucks as soon as the board is in view and still."""
        sketch = self._sketcher(frame)
        (since, earlier), self._opening = self._opening or (frame.t, None), None
        still = earlier is not None and cv2.countNonZero(over(difference(sketch, earlier), 17)[INSIDE]) <= STILL_PIXELS
        self._opening = since, sketch
        if not (still or frame.t - since > OPENING_PATIENCE_S) or not self.refit(frame):
            return ()
        self._stock = Stock(self._table.design, self.finder, self._hands, frame, self._sketcher(frame))
        self._last, self._still_t, self._aligned_t = (
            self._stock.scene.glance(frame, self._sketcher(frame)),
            frame.t,
            frame.t,
        )
        return self._stock.opening(self._last)

    def _aligned_glance(self, stock: Stock, frame: Frame) -> Glance | None:
        """None while the board is shaking or out of sight."""
        glance = stock.scene.glance(frame, self._sketcher(frame))
        if glance.shifted:
            if frame.t - self._refit_t < REFIT_EVERY_S or not self.refit(frame):
                return None
            stock.shaken = True
            glance = stock.scene.glance(frame, self._sketcher(frame))
            if glance.shifted and frame.t - self._aligned_t < SHAKING_S:
                return None
        if not glance.shifted:
            self._aligned_t = frame.t
        return glance

    def refit(self, frame: Frame) -> bool:
        """Correct the camera if it or the board has moved. False if the board cannot be seen."""
        self._refit_t = frame.t
        if self._anchor is None:
            self._anchor = Anchor(self._table, frame.grey)
        else:
            self._anchor.check(frame.grey)
        if self._anchor.table is not self._table:
            self._table = self._anchor.table
            self._sketcher = Sketcher(self._table.board, self._table.camera)
            self.finder.move_camera(self._table.camera)
        return not self._anchor.lost

    def _follow(self, stock: Stock, glance: Glance, before: Glance) -> None:
        if self._play is None and not stock.awaits_hand and (stock.striker_just_left or glance.stirs_since(before)):
            self._play = stock.begin(before)
        if self._play is not None:
            self._play.add(glance, stock.scene.plate)
            if self._play.over:
                stock.end(self._play)
                self._play = None

    def _between_shots(self, stock: Stock, glance: Glance, before: Glance) -> Sequence[Observation]:
        if stock.flick is None or stock.awaits_hand:
            if (striker := stock.striker.search(glance, before)) is not None:
                self._play = None
                self.refit(glance.frame)
                return stock.place(striker, glance)
        if self._play is not None:
            return ()
        relit = glance.hand_on_surface and glance.t - self._still_t > RELIT_S and not stock.ready
        if relit or stock.is_due(glance):
            self._still_t = glance.t
            self.refit(glance.frame)
            return stock.take(glance, relit=relit)
        stock.scene.drift(glance)
        return ()
