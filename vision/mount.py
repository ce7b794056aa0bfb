"""The camera over the board, kept true through knocks."""

from typing import Generic

from calibration.board_files import B_co
from calibration.drift import Anchor
from calibration.table import Table
from vision.frame import Frame


class Mount(Generic[B_co]):
    def __init__(self, table: Table[B_co]) -> None:
        self.table = table
        self._anchor: Anchor[B_co] | None = None

    @property
    def checked(self) -> bool:
        return self._anchor is not None

    @property
    def lost(self) -> bool:
        """Whether the latest check found no board: it is hidden, dark or gone, and no call is safe."""
        return self._anchor is not None and self._anchor.lost

    def refit(self, frame: Frame) -> bool:
        """Correct the table if the camera or the board has moved, and say whether either had."""
        if self._anchor is None:
            self._anchor = Anchor(self.table, frame.grey)
        else:
            self._anchor.check(frame.grey)
        before, self.table = self.table, self._anchor.table
        return self.table is not before
