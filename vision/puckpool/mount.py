"""All that depends on where the camera is: the finder of discs, and the view of the board from above."""

from calibration.boards.models import PuckPoolBoard
from calibration.table import Table
from common.arrays import Image
from vision.puckpool.discs.finder import DiscFinder
from vision.scene.top_view import TopDownView
from vision.sources.frame import Frame
from vision.stabilise.mount import Mount


class BoardMount(Mount[PuckPoolBoard]):
    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        super().__init__(table)
        self.finder = DiscFinder(table)
        self._top_view: TopDownView | None = None

    def view(self, frame: Frame) -> Image:
        self._top_view = self._top_view or TopDownView(
            self.table.board.size, self.table.board.striker.height, self.table.camera
        )
        return self._top_view(frame)

    def finds_board(self, frame: Frame) -> bool:
        """Correct for any knock. False if the board cannot be made out."""
        if self.refit(frame):
            self._top_view = None
            self.finder.move_camera(self.table.camera)
        return not self.lost
