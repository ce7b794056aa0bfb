"""The camera loop: frames go through the pipeline on a thread of their own, and what it sees is handed on."""

import gc
import itertools
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from calibration.advice import blindness
from calibration.camera.model import Camera
from calibration.table import Table
from common.arrays import Image
from common.errors import InputError
from common.shapes import Exhibit, Shape
from tableref.evidence.stills import draw_evidence
from tableref.games.vision import GameVision, Pointer
from tableref.live.feeds import Feed, Signal
from tableref.live.preview import full_picture
from tableref.live.process import release_memory
from tableref.live.recording.recorder import Recorder
from tableref.match.match import Match
from tableref.pipeline import Pipeline, PipelineResult
from vision.conditioning.gaps import Gap
from vision.observation import Activity
from vision.sources.decoded import DecodedFrame

IDLE_SECONDS = 0.1
REDRAW_SECONDS = 0.1
RECOVER_SECONDS = 2.0
TIDY_SECONDS = 10.0
BLINDNESS_SECONDS = 1.0
BOARD_LOST = "the board cannot be made out, so clear it or, if the camera has moved, see Menu, Set up"
VERSIONS = itertools.count(1)

Report = Callable[[PipelineResult, Callable[[], Image]], bool]
"""Takes what was seen and the means to draw its evidence, and says whether anything came of it."""


@dataclass(frozen=True)
class Layer:
    """Shapes over the live picture. A page fetches them again when the version changes."""

    version: int
    shapes: tuple[Shape, ...]
    camera: Camera | None


class CameraLoop:
    def __init__(
        self,
        match: Match,
        feed: Feed,
        table: Table[Any] | None,
        recorder: Recorder | None,
        report: Report,
        mark_gap: Callable[[Gap], None],
    ) -> None:
        self.activity = Activity.WAITING
        self.pointers: Sequence[Pointer] = ()
        self.layers: dict[str, Layer] = {}
        self.problem = ""
        self.blind: str | None = None
        """Why nothing can be seen, while that is so."""
        self.advice: tuple[str, ...] = ()
        """What would improve a picture that is too poor to trust, while that is so."""
        self.recorder = recorder
        self._mark_gap = mark_gap
        self.analysed_t = 0.0
        self._match, self._feed, self._table, self._report = match, feed, table, report
        self._pipeline: Pipeline | None = None
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._drawn: tuple[Sequence[Shape], Camera | None] | None = None
        self._drawn_t = 0.0
        self._tidied_t = 0.0
        self._thread = threading.Thread(target=self._run, name="camera loop", daemon=True)
        self._thread.start()

    def point(self, key: str, px: tuple[float, float]) -> None:
        with self._lock:
            if self._pipeline is None or key not in (pointer.key for pointer in self.pointers):
                raise InputError("the camera is not waiting for that tap")
            self._pipeline.game_vision.point(key, px)
            self._drawn = None
            self._draw("call", (), None)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        if self.recorder:
            self.recorder.close()

    def _run(self) -> None:
        last = None
        while not self._closed.is_set():
            try:
                if frame := self._feed.take(IDLE_SECONDS):
                    self._analyse(last := frame)
                elif last and self._pipeline and self._feed.signal is Signal.ENDED:
                    ending, last = last, None
                    self._hand_on(self._pipeline.finish(), self._pipeline.game_vision, ending)
                    self.activity = Activity.WAITING
            except InputError as error:
                self.problem = f"The camera makes no calls: {error}."
            except Exception:
                # One bad frame must not end the evening: the keypad goes on, and the camera starts afresh.
                logging.getLogger(__name__).exception("the camera's referee failed")
                self.problem = "The camera lost track of the table, and is starting afresh. Check the last play."
                self._pipeline = None
                self._closed.wait(RECOVER_SECONDS)

    def _analyse(self, frame: DecodedFrame) -> None:
        if self._table:
            self._table.check_size(frame.size, self._feed.name)
        if self.recorder:
            self.recorder.add(frame)
        with self._lock:
            header, starting = self._match.header, self._pipeline is None
            pipeline = self._pipeline = self._pipeline or Pipeline(header.game, self._table, header.settings)
            sights = pipeline.feed(frame, self._match.history.state)
            if pipeline.gap:
                self._mark_gap(pipeline.gap)
            self._hand_on(sights, pipeline.game_vision, frame)
            self._follow(pipeline.game_vision, frame.t)
        if starting:
            self._feed.catch_up()
            pipeline.excuse_gap()
        if frame.t // BLINDNESS_SECONDS != self.analysed_t // BLINDNESS_SECONDS:
            self.blind = blindness(frame.small) or (BOARD_LOST if pipeline.game_vision.tracker.board_lost else None)
            self.advice = (*pipeline.quality.advice, *pipeline.conditioner.faults)
        if self.activity is not Activity.MOVING and abs(frame.t - self._tidied_t) > TIDY_SECONDS:
            if not self._tidied_t:  # The last game's parts refer to each other, and play seldom starts a collection.
                gc.collect()
            self._tidied_t = frame.t
            release_memory()
        self.analysed_t, self.problem = frame.t, ""

    def _hand_on(self, sights: Sequence[PipelineResult], game_vision: GameVision[Any], frame: DecodedFrame) -> None:
        for seen in sights:
            exhibit, camera = game_vision.exhibit(seen.observation), game_vision.tracker.camera
            evidence = partial(self._evidence, exhibit, camera, seen.observation.frame_t, frame)
            if self.recorder:
                self.recorder.cut()
            if self._report(replace(seen, extra=seen.extra | {"text": exhibit.detail}), evidence):
                self._draw("call", exhibit.shapes, camera)

    def _evidence(self, exhibit: Exhibit, camera: Camera | None, frame_t: float, latest: DecodedFrame) -> Image:
        image_at = partial(self._recall, latest=latest)
        return draw_evidence(image_at(frame_t), camera, exhibit, image_at=image_at)

    def _recall(self, t: float, latest: DecodedFrame) -> Image:
        """The picture at a recent time, or failing that the one on which the call was made."""
        if t < latest.t and self._feed.video:
            return self._feed.video.frame_at(t).bgr
        earlier = self.recorder.frame_at(t) if self.recorder and t < latest.t else None
        return earlier.bgr if earlier else full_picture(latest)

    def _follow(self, game_vision: GameVision[Any], t: float) -> None:
        activity, camera = game_vision.tracker.activity, game_vision.tracker.camera
        if self.activity is Activity.WAITING and activity is not Activity.WAITING:
            self._draw("call", (), camera)
        self.activity = activity
        if self._drawn and t - self._drawn_t < REDRAW_SECONDS:
            return
        shapes = tuple(game_vision.piece_shapes(game_vision.tracker.pieces))
        if self._drawn is None or camera != self._drawn[1]:
            self._draw("board", game_vision.board_shapes(), camera)
        if (shapes, camera) != self._drawn:
            self._draw("pieces", shapes, camera)
        self._drawn, self._drawn_t, self.pointers = (shapes, camera), t, tuple(game_vision.pointers())

    def _draw(self, name: str, shapes: Sequence[Shape], camera: Camera | None) -> None:
        self.layers = self.layers | {name: Layer(next(VERSIONS), tuple(shapes), camera)}
