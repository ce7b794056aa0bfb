"""A game's view of one table: it joins the game's vision to the shapes that people are shown."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic

from common.shapes import Exhibit, Shape
from rules.engine import Json, State
from vision.observation import Observation, Piece
from vision.sources.frame import Frame
from vision.tracker import Tracker

if TYPE_CHECKING:
    pass

BOARD_UNSEEN = "The board cannot be made out in this picture, so nothing in it is sure."


@dataclass(frozen=True)
class StillReading:
    """A ruling on one moment, with no game around it."""

    pieces: tuple[Piece, ...]
    exhibit: Exhibit
    call: Json | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pointer:
    """Something that the players tell the camera by tapping the picture, such as who carries the ball."""

    key: str
    """The camera setting that takes the same pixel for a recording."""
    label: str


@dataclass(frozen=True)
class Rerun:
    """How a logged observation can be measured again, once a reviewer has tapped what the camera was not told."""

    pointers: tuple[Pointer, ...]
    from_t: float
    """The source time of the frame to tap on, and to start from."""
    settings: Json
    """For the new `GameVision`, which hear the state, see that frame, take the tap and then see the rest."""


class GameVision(ABC, Generic[State]):
    tracker: Tracker

    @abstractmethod
    def look(self, frames: Sequence[Frame]) -> StillReading:
        """Measure one moment, pooling its frames, which all show the same rest."""

    @abstractmethod
    def exhibit(self, observation: Observation) -> Exhibit:
        """The evidence for an observation, from the observation alone."""

    @abstractmethod
    def piece_shapes(self, pieces: Sequence[Piece]) -> Sequence[Shape]: ...

    def board_shapes(self) -> Sequence[Shape]:
        return ()

    def brief(self, state: State) -> None:
        """Hear of the game's state, before the first frame and whenever it changes."""

    def pointers(self) -> Sequence[Pointer]:
        """The taps that would be understood now."""
        return ()

    def rerun(self, observation: Observation) -> Rerun | None:
        """None where no tap could change the observation."""
        return None

    def point(self, key: str, px: tuple[float, float]) -> None:
        """Take a tap, or raise `InputError` to say why not."""
        raise NotImplementedError
