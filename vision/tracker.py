"""What follows a game through time."""

from collections.abc import Sequence
from typing import Protocol

from calibration.camera.model import Camera
from vision.observation import Activity, Observation, Piece
from vision.sources.frame import Frame


class Tracker(Protocol):
    """Takes every frame in order, at any rate and with gaps, in flat memory."""

    @property
    def activity(self) -> Activity: ...

    @property
    def pieces(self) -> Sequence[Piece]:
        """The pieces as last measured."""

    @property
    def camera(self) -> Camera | None:
        """The camera as it stands now, after any knock. None where the game needs no calibration."""

    @property
    def board_lost(self) -> bool:
        """Whether the board could not be made out when it was last looked for."""

    def feed(self, frame: Frame) -> Sequence[Observation]:
        """Whatever this frame settles. Most frames settle nothing."""

    def finish(self) -> Sequence[Observation]:
        """Whatever is still open when the source ends."""
