"""Following a game of PuckPool through its frames."""

import math
from collections.abc import Sequence

from calibration.boards import PuckPoolBoard
from calibration.camera import Camera
from calibration.table import Table
from vision.frame import Frame
from vision.observation import Activity, Observation
from vision.puckpool.discs.disc import Disc
from vision.puckpool.flow import Flow
from vision.puckpool.hands import Hands
from vision.puckpool.mount import Mount
from vision.puckpool.observations import Side
from vision.puckpool.scene import Glance, Scene

IDLE_STEP_S = 1 / 16
"""With no striker on the drivelines and nothing sliding, frames closer together than this add nothing."""
BUSY_STEP_S = 1 / 70
OPENING_PATIENCE_S = 3.0
"""How long to wait for a board that is still and clear before the first count."""
REFIT_EVERY_S = 0.1
SHAKING_S = 1.0
"""A board that still looks shifted after this time, though it fits the camera, has been relit."""


class PuckPoolTracker:
    """Picks the frames worth a look, lines each up with the board, and hands it to the game's `Flow`."""

    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        self.mount = Mount(table)
        self._hands = Hands()
        self._flow: Flow | None = None
        self._unopened: Scene | None = None
        self._t = self._aligned_t = -math.inf

    @property
    def activity(self) -> Activity:
        return self._flow.activity if self._flow else Activity.WAITING

    @property
    def pieces(self) -> Sequence[Disc]:
        return self._flow.discs if self._flow else ()

    @property
    def camera(self) -> Camera:
        return self.mount.table.camera

    def seat(self, sides: Sequence[Side]) -> None:
        """Say where the players sit, which settles whose hand or striker it is near a corner."""
        self._hands.seats = sides

    def feed(self, frame: Frame) -> Sequence[Observation]:
        if frame.t - self._t < (BUSY_STEP_S if self._flow and self._flow.busy else IDLE_STEP_S):
            return ()
        self._t = frame.t
        if self._flow is None:
            return self._open(frame)
        glance = self._aligned(self._flow, frame)
        return self._flow.step(glance) if glance else ()

    def finish(self) -> Sequence[Observation]:
        return self._flow.finish() if self._flow else ()

    def _open(self, frame: Frame) -> Sequence[Observation]:
        sketch = self.mount.sketch(frame)
        earlier, self._unopened = self._unopened, Scene(sketch, (), self._hands)
        if earlier is None:
            self._aligned_t = frame.t
            return ()
        restless = earlier.glance(frame, sketch).differs and frame.t - self._aligned_t < OPENING_PATIENCE_S
        if restless or not self.mount.refit(frame):
            return ()
        self._flow, self._unopened, self._aligned_t = Flow(self.mount, self._hands, frame), None, frame.t
        return self._flow.opening()

    def _aligned(self, flow: Flow, frame: Frame) -> Glance | None:
        """None while the board is shaking or out of sight."""
        glance = flow.stock.scene.glance(frame, self.mount.sketch(frame))
        if glance.shifted:
            camera = self.camera
            if frame.t - self.mount.refit_t < REFIT_EVERY_S or not self.mount.refit(frame):
                return None
            if self.camera is not camera:
                flow.stock.shaken = True
                glance = flow.stock.scene.glance(frame, self.mount.sketch(frame))
        if not glance.shifted:
            self._aligned_t = frame.t
        return None if glance.shifted and frame.t - self._aligned_t < SHAKING_S else glance
