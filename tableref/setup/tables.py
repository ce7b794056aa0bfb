"""From what the user named (a board, a table file, clicked corners) to a game and its calibrated table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from common.errors import CalibrationError, InputError
from common.shapes import Point
from tableref.games.registry import games_played_on, plugin
from tableref.setup.catalogue import board_folder, built_in_boards, folderless_boards, pictureless_board

if TYPE_CHECKING:
    from calibration.boards.files import Design
    from calibration.table import Table
    from vision.sources.frame import Frame


def parse_points(text: str, flag: str) -> tuple[Point, ...]:
    """Four pixels, typed as `x,y x,y x,y x,y` with any spacing or brackets."""
    try:
        numbers = [float(word) for word in re.split(r"[\s,;()\[\]]+", text) if word]
    except ValueError:
        numbers = []
    if len(numbers) != 8:
        raise InputError(f'{flag} takes four pixels, clockwise from the top left: "x,y x,y x,y x,y"')
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


@dataclass(frozen=True)
class Setup:
    """Either a `table` file, or a `board` to find in the source itself."""

    board: str | Path | None = None
    table: Path | None = None
    camera_height: float | None = None
    """Millimetres from the surface to the lens."""
    corners: tuple[Point, ...] | None = None
    pockets: tuple[Point, ...] | None = None
    chosen_game: str | None = None
    """Where it is not the board's own. With no board or table, it is played on the built-in board of its name."""

    def __post_init__(self) -> None:
        if self.board is None and self.table is None and self.chosen_game in built_in_boards():
            object.__setattr__(self, "board", self.chosen_game)
        if (self.board is None) == (self.table is None):
            raise InputError(f"give either --table FILE or --board BOARD ({', '.join(built_in_boards())} or a folder)")
        if self.table and (self.camera_height or self.corners or self.pockets):
            raise InputError(
                "a table file is calibrated already; --camera-height, --corners and --pockets need --board"
            )

    @cached_property
    def game(self) -> str:
        game = plugin(self.chosen_game or self.board_kind).name
        if game not in (suited := games_played_on(self.board_kind)):
            raise InputError(f"{self.table or self.board}: that board is for {' or '.join(suited)}, not {game}")
        return game

    @property
    def board_kind(self) -> str:
        if self.table:
            return str(self._saved.board.game)
        return str(self._design.board.game) if self._design else folderless_boards()[self._name]

    def table_in(self, frames: Iterable["Frame"], source: object) -> "Table[Any] | None":
        """The table in the first of these frames that shows it. None for a game that needs no calibration."""
        return self.find(frames, source)[0]

    def find(self, frames: Iterable["Frame"], source: object) -> tuple["Table[Any] | None", "Frame"]:
        """`table_in`, with the frame that showed it."""
        failure = CalibrationError("there is no picture to calibrate from")
        for frame in frames:
            if self.table:
                self._saved.check_size(frame.size, source)
                return self._saved, frame
            try:
                return self._calibrated(frame), frame
            except CalibrationError as error:
                failure = error
        raise CalibrationError(f"{source}: {failure}")

    def _calibrated(self, frame: "Frame") -> "Table[Any] | None":
        if self._design:
            from calibration.locate.calibrate import calibrate

            corners = _corners_by_pockets(self._design, self.pockets) if self.pockets else self.corners
            return calibrate(frame.bgr, self._design, self.camera_height, corners)
        if (board := pictureless_board(self._name)) is None:
            return None
        given = {"corners": self.corners, "pockets": self.pockets}
        points = given.pop(board.landmarks)
        if wrong := next((flag for flag, pixels in given.items() if pixels), None):
            by = board.landmarks
            raise InputError(f"a {board.name} board is found by its {by}: give --{by}, not --{wrong}")
        return board.calibrate(frame.bgr, self.camera_height, points)

    @property
    def _name(self) -> str:
        return str(self.board).strip().lower()

    @cached_property
    def _design(self) -> "Design[Any] | None":
        if (folder := board_folder(self.board or "")) is None:
            return None
        from calibration.boards.files import load_design

        return load_design(folder)

    @cached_property
    def _saved(self) -> "Table[Any]":
        from calibration.table_files import load_table

        return load_table(Path(self.table or ""))


def _corners_by_pockets(design: "Design[Any]", pockets_px: tuple[Point, ...]) -> tuple[Point, ...]:
    import cv2
    import numpy as np

    if not hasattr(design.board, "pockets"):
        raise InputError(f"{design.name}: this board has no pockets; give --corners")
    centres = np.array(design.board.pockets.centres, np.float32)
    corners = (np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * design.board.size).astype(np.float32)
    nearest = np.linalg.norm(corners[:, None] - centres, axis=-1).argmin(1)
    to_px = cv2.getPerspectiveTransform(centres[nearest], np.array(pockets_px, np.float32))
    return tuple((x, y) for x, y in cv2.perspectiveTransform(corners[None], to_px)[0].tolist())
