"""Frames in, calls out. A recording, a live table and a review all go through this."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from calibration.camera.model import Camera
from common.shapes import Point
from rules.engine import Json
from tableref.games.registry import load_vision
from tableref.games.vision import GameVision
from tableref.match.header import Header
from tableref.match.ledger import Entry
from tableref.match.lines import LogError
from vision.conditioning.conditioner import Conditioner
from vision.conditioning.gaps import Gap, GapFinder
from vision.conditioning.quality import LIVE_CHECK_S, RECORDING_CHECK_S, QualityMonitor
from vision.observation import Observation
from vision.sources.frame import Frame
from vision.stabilise.handheld import Stabiliser

if TYPE_CHECKING:
    from calibration.table import Table

NEAR_GAP_S = 0.3
"""A play that seems to begin or end this near to a gap may have gone on in it."""


@dataclass(frozen=True)
class PipelineResult:
    """An observation, ready for `Match.observe(seen.observation, extra=seen.extra, doubt=seen.doubt)`."""

    observation: Observation
    extra: Json
    """`camera`, where it has moved; `steadied_to`, the time of the frame that a hand-held video was laid onto."""
    doubt: str = ""
    """Why its calls are to be marked, whatever was measured."""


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
        self.conditioner = Conditioner(reference, patient, lambda px: table is not None and _any_on_board([px], table))
        self.quality = QualityMonitor(RECORDING_CHECK_S if patient else LIVE_CHECK_S)
        self.gap: Gap | None = None
        """That which the latest frame ended, to be marked in the game."""
        self._latest_gap: Gap | None = None
        self._gaps = GapFinder()
        self._stabiliser = Stabiliser(reference, table) if reference else None
        self.game_vision: GameVision[Any] = load_vision(game, table, settings)
        self.first_camera = self.game_vision.tracker.camera
        self._briefed: object = None

    def feed(self, frame: Frame, state: Any) -> list[PipelineResult]:
        """`state` is the game's latest: some trackers need to know which play is due."""
        if state is not self._briefed:
            self._briefed = state
            self.game_vision.brief(state)
        self.gap = self._gaps.before(frame)
        self._latest_gap = self.gap or self._latest_gap
        self.quality.update(frame, self.table)
        return self._track(self.conditioner.feed(frame))

    def excuse_gap(self) -> None:
        """The frames up to the next one are being skipped on purpose."""
        self._gaps = GapFinder()

    def finish(self) -> list[PipelineResult]:
        return self._track(self.conditioner.flush()) + self._noted(self.game_vision.tracker.finish())

    def _track(self, frames: Iterable[Frame]) -> list[PipelineResult]:
        steady = map(self._stabiliser, frames) if self._stabiliser else frames
        return [seen for frame in steady for seen in self._noted(self.game_vision.tracker.feed(frame))]

    def _noted(self, observations: Sequence[Observation]) -> list[PipelineResult]:
        if not observations:
            return []
        camera = self.game_vision.tracker.camera
        extra: Json = {"camera": asdict(camera)} if camera and self.table and camera != self.table.camera else {}
        if self._reference and self._stabiliser and self._stabiliser.hand_held:
            extra["steadied_to"] = self._reference.t
        return [PipelineResult(observation, extra, self._doubt(observation)) for observation in observations]

    def _doubt(self, observation: Observation) -> str:
        gap = self._latest_gap
        if gap and observation.began <= gap.ended + NEAR_GAP_S and observation.t >= gap.began - NEAR_GAP_S:
            return "The pictures broke off during this play."
        crossed = [px for px, t in self.conditioner.clocks.crossed_t.items() if t >= observation.began]
        if crossed and self.table and _any_on_board(crossed, self.table):
            return "Something passed under the camera's printed clock during this play."
        return ""


def _any_on_board(pixels: Sequence[Point], table: "Table[Any]") -> bool:
    corners = table.camera.project(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * table.board.size).astype(np.float32)
    return any(cv2.pointPolygonTest(corners, px, measureDist=False) >= 0 for px in pixels)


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
