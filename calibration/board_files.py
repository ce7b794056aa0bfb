"""Reading board folders."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import cv2
import numpy as np

from calibration.arrays import Image
from calibration.boards import BOARD_TYPES, Board

B_co = TypeVar("B_co", bound=Board, covariant=True)


@dataclass(frozen=True)
class Design(Generic[B_co]):
    """A board with its name and the picture of its empty surface, still encoded."""

    name: str
    board: B_co
    picture_bytes: bytes | None
    quarter_turns: int = 0
    """How far `picture` is turned, anticlockwise, to lie as the board does once its south side is chosen."""

    @cached_property
    def picture(self) -> Image | None:
        if self.picture_bytes is None:
            return None
        picture = cv2.imdecode(np.frombuffer(self.picture_bytes, np.uint8), cv2.IMREAD_COLOR)
        return np.ascontiguousarray(np.rot90(picture, self.quarter_turns))


def load_design(folder: Path) -> Design[Board]:
    keys = tomllib.loads((folder / "board.toml").read_text("utf-8-sig"))
    board = BOARD_TYPES[keys["game"]].model_validate(keys)
    return Design(folder.name, board, (folder / board.picture).read_bytes() if board.picture else None)
