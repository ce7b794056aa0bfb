"""The camera over the board, kept true through knocks."""

from calibration.arrays import Image
from calibration.boards import PuckPoolBoard
from calibration.drift import Anchor
from calibration.table import Table
from vision.frame import Frame
from vision.puckpool.discs.finder import DiscFinder
from vision.puckpool.sketch import Sketcher


class Mount:
    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        self.table = table
        self.finder = DiscFinder(table)
        self._anchor: Anchor[PuckPoolBoard] | None = None
        self._sketcher: Sketcher | None = None

    def sketch(self, frame: Frame) -> Image:
        self._sketcher = self._sketcher or Sketcher(self.table.board, self.table.camera)
        return self._sketcher(frame)

    def refit(self, frame: Frame) -> bool:
        """Correct the camera if it or the board has moved. False if the board cannot be made out."""
        if self._anchor is None:
            self._anchor = Anchor(self.table, frame.grey)
        else:
            self._anchor.check(frame.grey)
        if self._anchor.table is not self.table:
            self.table, self._sketcher = self._anchor.table, None
            self.finder.move_camera(self.table.camera)
        return not self._anchor.lost
