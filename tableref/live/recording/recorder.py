"""Encodes the camera's frames on its own thread: the last half minute for evidence, and the game for review."""

import math
import queue
import threading
from collections import deque
from itertools import chain

import av

from tableref.live.process import lower_priority
from tableref.live.recording.clip import Clip
from tableref.live.recording.encoder import Encoder, decode
from tableref.live.recording.file import REMEMBERED_CALLS, RecordingFile
from tableref.live.recording.fragments import Fragment, OtherFormatError, holds_frames
from vision.scene.motion import Stillness
from vision.sources.decoded import DecodedFrame
from vision.sources.frame import Frame

WAITING_FRAMES = 10
"""More than this and the encoder is not keeping up: frames are left out of the recording rather than hoarded."""
SETTLED_SECONDS = 1.0
STILL_FRAME_SECONDS = 0.25
"""A settled table is recorded this seldom, which spares most of an evening's encoding."""
LONGEST_PLAY_SECONDS = 30.0
RECALL_SECONDS = 3.0
KEPT_CALL_BYTES = 32_000_000
"""The latest calls stay in memory beyond the half minute, for replays when nothing is being recorded."""
CALL_LEAD_SECONDS = 1.0


class Recorder:
    """Without a file nothing reaches the disk. Whatever goes wrong stops the recording and nothing else."""

    def __init__(self, recording_file: RecordingFile | None) -> None:
        self.recording_file = recording_file
        self.skipped_t = -math.inf
        """When a frame was last left out because the encoder was behind."""
        self._frames: queue.SimpleQueue[tuple[DecodedFrame, bool] | None] = queue.SimpleQueue()
        self._recent: deque[Fragment] = deque()
        self._of_calls: deque[Fragment] = deque()
        self._calls: deque[tuple[float, float]] = deque(maxlen=REMEMBERED_CALLS)
        self._header = b""
        self._encoded = threading.Condition()
        self._cut = False
        self._stillness = Stillness()
        self._added_t = -STILL_FRAME_SECONDS
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._thread.start()

    @property
    def full(self) -> bool:
        return self._frames.qsize() >= WAITING_FRAMES

    def add(self, frame: DecodedFrame) -> None:
        settled = self._stillness.update(frame) > SETTLED_SECONDS and frame.t - self._added_t < STILL_FRAME_SECONDS
        if self.full:
            self.skipped_t = frame.t
        elif self._cut or not settled:
            self._frames.put((frame, self._cut))
            self._added_t, self._cut = frame.t, False

    def cut(self) -> None:
        """End the present fragment early, so that a call's frames can be recalled and reach the disk at once."""
        self._cut = True

    def frame_at(self, t: float) -> Frame | None:
        """A recent frame, once the encoder has got that far."""
        with self._encoded:
            self._encoded.wait_for(lambda: bool(self._recent) and self._recent[-1].end > t, RECALL_SECONDS)
            fragment = next((each for each in self._recent if each.start <= t < each.end), None)
        return decode(self._header + fragment.data, t) if fragment else None

    def keep_call(self, began: float, ended: float) -> None:
        with self._encoded:
            self._calls.append((began - CALL_LEAD_SECONDS, ended))

    def clip(self, start: float, end: float) -> Clip | None:
        """What is in memory of that stretch, if its end is."""
        with self._encoded:
            self._encoded.wait_for(lambda: bool(self._recent) and self._recent[-1].end > end, RECALL_SECONDS)
            held = [each for each in (*self._of_calls, *self._recent) if each.start <= end and start < each.end]
        return Clip(self._header, held) if held and held[-1].end >= end else None

    def close(self) -> None:
        self._frames.put(None)
        self._thread.join()

    def _run(self) -> None:
        lower_priority()
        try:
            self._record()
        except (OtherFormatError, av.FFmpegError) as error:
            if self.recording_file:
                self.recording_file.stop(error)

    def _record(self) -> None:
        if (first := self._frames.get()) is None:
            return
        with Encoder(first[0], opening=not (self.recording_file and holds_frames(self.recording_file.path))) as encoder:
            self._header = encoder.header
            for frame, cut in chain([first], iter(self._frames.get, None)):
                self._keep(encoder.encode(frame, cut))
            self._keep(encoder.finish())

    def _keep(self, fresh: list[Fragment]) -> None:
        if not fresh:
            return
        with self._encoded:
            self._recent.extend(fresh)
            while self._recent[-1].end - self._recent[0].end > LONGEST_PLAY_SECONDS:
                old = self._recent.popleft()
                if any(old.start <= ended and began < old.end for began, ended in self._calls):
                    self._of_calls.append(old)
            while sum(len(each.data) for each in self._of_calls) > KEPT_CALL_BYTES:
                self._of_calls.popleft()
            self._encoded.notify_all()
        if self.recording_file:
            self.recording_file.store(self._header, self._recent)
