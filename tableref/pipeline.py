"""Frames in, calls out. A recording, a live table and a review all go through this."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from calibration.camera.model import Camera
from rules.engine import Json
from tableref.games.registry import load_vision
from tableref.games.vision import GameVision
from tableref.match.header import Header
from tableref.match.ledger import Entry
from tableref.match.lines import LogError
from vision.conditioning.conditioner import Conditioner
from vision.observation import Observation
from vision.sources.frame import Frame
from vision.stabilise.handheld import Stabiliser

if TYPE_CHECKING:
    from calibration.table import Table


@dataclass(frozen=True)
class Seen:
    """An observation, ready for `Match.observe(seen.observation, extra=seen.extra)`."""

    observation: Observation
    extra: Json
    """`camera`, where it has moved; `steadied_to`, the time of the frame that a hand-held video was laid onto."""


class Pipeline:
    def __init__(
        self,
        game: str,
        table: "Table[Any] | None",
        settings: Json,
        reference: Frame | None = None,
        patient: bool = False,
    ) -> None:
        """With a `reference`, a video that turns out to be hand-held is laid onto that frame.

        For `patient`, see `Conditioner`.
        """
        self.table = table
        self._reference = reference
        self.conditioner = Conditioner(reference, patient)
        self._stabiliser = Stabiliser(reference, table) if reference else None
        self.game_vision: GameVision[Any] = load_vision(game, table, settings)
        self.first_camera = self.game_vision.tracker.camera
        self._briefed: object = None

    def feed(self, frame: Frame, state: Any) -> list[Seen]:
        """`state` is the game's latest: some trackers need to know which play is due."""
        if state is not self._briefed:
            self._briefed = state
            self.game_vision.brief(state)
        return self._track(self.conditioner.feed(frame))

    def finish(self) -> list[Seen]:
        return self._track(self.conditioner.flush()) + self._noted(self.game_vision.tracker.finish())

    def _track(self, frames: Iterable[Frame]) -> list[Seen]:
        steady = map(self._stabiliser, frames) if self._stabiliser else frames
        return [seen for frame in steady for seen in self._noted(self.game_vision.tracker.feed(frame))]

    def _noted(self, observations: Sequence[Observation]) -> list[Seen]:
        if not observations:
            return []
        camera = self.game_vision.tracker.camera
        extra: Json = {"camera": asdict(camera)} if camera and self.table and camera != self.table.camera else {}
        if self._reference and self._stabiliser and self._stabiliser.hand_held:
            extra["steadied_to"] = self._reference.t
        return [Seen(observation, extra) for observation in observations]


def logged_table(header: Header) -> "Table[Any] | None":
    """The table that a game was refereed on."""
    if not header.table:
        return None
    from calibration.table_files import table_from_json

    return table_from_json(header.table, "the log's table")


def logged_camera(observation: Entry, table: "Table[Any] | None") -> Camera | None:
    """The camera as it stood for a logged observation."""
    if "camera" not in observation.body:
        return table.camera if table else None
    from pydantic import TypeAdapter

    try:
        return TypeAdapter(Camera).validate_python(observation.body["camera"])
    except ValueError:
        raise LogError(f"line {observation.first.number}: the observation's camera is not valid") from None
