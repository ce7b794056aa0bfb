"""The camera over the board, kept true through knocks."""

from typing import Generic

from calibration.boards.files import B_co
from calibration.locate.drift import DriftMonitor
from calibration.table import Table
from vision.sources.frame import Frame


class Mount(Generic[B_co]):
    def __init__(self, table: Table[B_co]) -> None:
        self.table = table
        self._drift_monitor: DriftMonitor[B_co] | None = None

    @property
    def checked(self) -> bool:
        return self._drift_monitor is not None

    @property
    def lost(self) -> bool:
        """Whether the latest check found no board: it is hidden, dark or gone, and no call is safe."""
        return self._drift_monitor is not None and self._drift_monitor.lost

    def refit(self, frame: Frame) -> bool:
        """Correct the table if the camera or the board has moved, and say whether either had."""
        if self._drift_monitor is None:
            self._drift_monitor = DriftMonitor(self.table, frame.grey)
        else:
            self._drift_monitor.check(frame.grey)
        before, self.table = self.table, self._drift_monitor.table
        return self.table is not before
