"""Following a game of PuckPool through its frames."""

import math
from collections.abc import Sequence

from calibration.advice import blindness
from calibration.boards.models import PuckPoolBoard
from calibration.camera.model import Camera
from calibration.table import Table
from vision.observation import Activity, Observation, Side
from vision.puckpool.discs.disc import Disc
from vision.puckpool.mount import BoardMount
from vision.puckpool.state_machine import PLACING_STEP_S, ShotPhase, ShotStateMachine
from vision.scene.background import Background
from vision.scene.foreground import Foreground
from vision.scene.hands import Hands
from vision.sources.frame import Frame

SHORTEST_STEP_S = 1 / 70
OPENING_PATIENCE_S = 3.0
"""How long to wait for a board that is still and clear before the first count."""
RECHECK_S = 0.4
"""How often a board that looks blurred, or trembles, is checked for a knock."""
SHAKING_S = 1.0
"""A board that still looks shifted after this time, though it fits the camera, has been relit."""


class PuckPoolTracker:
    """Picks the frames worth a look, lines each up with the board, and hands it to the game's `ShotStateMachine`."""

    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        self.mount = BoardMount(table)
        self._hands = Hands()
        self._flow: ShotStateMachine | None = None
        self._unopened: Background | None = None
        self._t = self._looked_t = self._aligned_t = self._checked_t = self._blind_t = -math.inf
        self._kept: list[Frame] = []
        """The frames passed over since the last look, in case something turns out to have begun in them."""

    @property
    def activity(self) -> Activity:
        return self._flow.activity if self._flow else Activity.WAITING

    @property
    def pieces(self) -> Sequence[Disc]:
        return self._flow.discs if self._flow else ()

    @property
    def camera(self) -> Camera:
        return self.mount.table.camera

    @property
    def board_lost(self) -> bool:
        return self.mount.lost

    def seat(self, sides: Sequence[Side]) -> None:
        """Say where the players sit, which settles whose hand or striker it is near a corner."""
        self._hands.seats = sides

    def feed(self, frame: Frame) -> Sequence[Observation]:
        if frame.t - self._t < SHORTEST_STEP_S:
            return ()
        self._t, flow = frame.t, self._flow
        if frame.t - self._looked_t < (flow.step_s if flow and self._blind_t < self._looked_t else PLACING_STEP_S):
            self._kept.append(frame)
            return ()
        self._looked_t, kept, self._kept = frame.t, self._kept, []
        if flow is None:
            return self._open(frame)
        camera, foreground = self.camera, self._aligned(flow, frame)
        if foreground is None:
            self._blind_t = frame.t
            return ()
        if not (kept and self.camera is camera and flow.is_woken_by(foreground)):
            return flow.step(foreground)
        foregrounds = (self._foreground(flow, each) for each in (*kept, frame))
        return [seen for each in foregrounds if foreground.displaced or not each.displaced for seen in flow.step(each)]

    def finish(self) -> Sequence[Observation]:
        return self._flow.finish() if self._flow else ()

    def _open(self, frame: Frame) -> Sequence[Observation]:
        view = self.mount.view(frame)
        earlier, self._unopened = self._unopened, Background(view, (), self._hands)
        if earlier is None:
            self._aligned_t = frame.t
            return ()
        restless = earlier.foreground(frame, view).differs and frame.t - self._aligned_t < OPENING_PATIENCE_S
        if restless or blindness(frame.small) or not self.mount.finds_board(frame):
            return ()
        self._flow, self._unopened, self._aligned_t = ShotStateMachine(self.mount, self._hands, frame), None, frame.t
        return self._flow.opening()

    def _foreground(self, flow: ShotStateMachine, frame: Frame) -> Foreground:
        return flow.surveyor.background.foreground(frame, self.mount.view(frame))

    def _aligned(self, flow: ShotStateMachine, frame: Frame) -> Foreground | None:
        """None while the board is shaking or out of sight."""
        foreground = self._foreground(flow, frame)
        unsteady = foreground.shifted or self.mount.lost
        waited = frame.t - max(self._aligned_t, self._checked_t) > RECHECK_S and flow.phase is not ShotPhase.RUNNING
        if foreground.displaced or (unsteady and waited):
            camera, self._checked_t = self.camera, frame.t
            if blindness(frame.small) or (not self.mount.finds_board(frame) and foreground.displaced):
                return None
            if self.camera is not camera:
                flow.surveyor.shaken = True
                foreground = self._foreground(flow, frame)
        if not foreground.shifted:
            self._aligned_t = frame.t
        return None if foreground.displaced and frame.t - self._aligned_t < SHAKING_S else foreground
