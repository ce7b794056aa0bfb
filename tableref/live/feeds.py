"""Where the frames come from: a camera that is reconnected when lost, a video played at its own pace, or nowhere."""

import math
import threading
import time
from collections import deque
from contextlib import closing
from enum import StrEnum
from itertools import pairwise

import cv2

from common.arrays import Image
from vision.scene.motion import MOVING_PIXELS, changed
from vision.sources.cameras import Connection, find_camera, is_stream
from vision.sources.decoded import DecodedFrame
from vision.sources.frame import Frame, SourceError
from vision.sources.videos import Video

WAITING_FRAMES = 24
"""Rides out a long measurement. At 1080p these hold about 100 MB."""
RETRY_SECONDS = 1.0
STALLED_SECONDS = 1.0
BEHIND_SECONDS = 0.5
SAY_BEHIND_SECONDS = 5.0
"""A moment's trouble stays on the page long enough to be read."""
RATE_FRAMES = 30
IDLE_SECONDS = 2.0
FIRST_FRAME_SECONDS = 10.0
POLL_SECONDS = 0.05


class Signal(StrEnum):
    NONE = "none"
    CONNECTING = "connecting"
    LIVE = "live"
    LOST = "lost"
    ENDED = "ended"


class Feed:
    """No camera at all: only time passes. Its subclasses put frames in the queue, from a thread of their own."""

    name = ""
    format = ""
    """How its pictures come, such as Motion JPEG."""
    video: Video | None = None
    """The file being played, which needs no recording."""

    def __init__(self) -> None:
        self.latest: DecodedFrame | None = None
        self.problem = ""
        self.dropped = 0
        """Frames that were never analysed."""
        self._signal = Signal.NONE
        self._waiting: deque[DecodedFrame] = deque(maxlen=WAITING_FRAMES)
        self._arrivals: deque[tuple[float, int]] = deque(maxlen=RATE_FRAMES)
        """When the latest frames came, and their numbers."""
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._origin = time.monotonic()
        self._behind_at = self._taken_at = -math.inf

    @property
    def signal(self) -> Signal:
        return self._signal

    @property
    def rate_hz(self) -> float:
        """What the camera sends, with the frames that an idle table leaves undecoded."""
        arrivals = list(self._arrivals)
        frames = sum(max(1, later - earlier) for (_, earlier), (_, later) in pairwise(arrivals))
        return frames / max(arrivals[-1][0] - arrivals[0][0], 1e-3) if arrivals else 0.0

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    @property
    def behind(self) -> bool:
        """Whether analysis has lately been unable to keep up."""
        return time.monotonic() - self._behind_at < SAY_BEHIND_SECONDS

    def now(self) -> float:
        return time.monotonic() - self._origin

    def play_from(self, t: float) -> None:
        """Count time from `t`, and forget the frames that were waiting."""
        with self._changed:
            self._origin = time.monotonic() - t
            self._waiting.clear()
            self._changed.notify_all()

    def take(self, timeout_s: float) -> DecodedFrame | None:
        """The oldest frame that has not been analysed."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._waiting, timeout_s):
                return None
            frame, self._taken_at = self._waiting.popleft(), time.monotonic()
            self._changed.notify_all()
        if time.monotonic() - self._origin - frame.t > BEHIND_SECONDS:
            self._behind_at = time.monotonic()
        return frame

    def await_picture(self) -> None:
        """Give a camera that is still connecting a few seconds to send its first frame."""

    def catch_up(self) -> None:
        """The first look at a table is slow, and comes before play: the frames that it held up are not missed."""
        with self._changed:
            self._waiting.clear()
            self._changed.notify_all()
            self.dropped, self._behind_at = 0, -math.inf

    def close(self) -> None:
        self._closed.set()
        with self._changed:
            self._changed.notify_all()

    def _put(self, frame: DecodedFrame) -> None:
        with self._changed:
            if len(self._waiting) == WAITING_FRAMES:
                self._drop(1)
            self._waiting.append(frame)
            self._arrivals.append((time.monotonic(), frame.index))
            self.latest, self._signal, self.problem = frame, Signal.LIVE, ""
            self._changed.notify_all()

    def _drop(self, count: int) -> None:
        if count:
            self.dropped += count
            self._behind_at = time.monotonic()


class TimedFeed(Feed):
    """Frames that come when they come, stamped by `time.monotonic`."""

    stalled_s = STALLED_SECONDS

    @property
    def signal(self) -> Signal:
        with self._changed:
            stalled = self._signal is Signal.LIVE and time.monotonic() - self._arrivals[-1][0] > self.stalled_s
            return Signal.LOST if stalled else self._signal

    def _put_stamped(self, frame: DecodedFrame) -> None:
        with self._changed:
            frame.t -= self._origin
            if frame.t >= 0:
                self._put(frame)


class CameraFeed(TimedFeed):
    """`spec` is a camera's name, which outlasts replugging, or a URL. It need not be there yet."""

    def __init__(self, spec: str) -> None:
        super().__init__()
        self.name = find_camera(spec).name if is_stream(spec) else spec
        self._signal = Signal.CONNECTING
        self._connection: Connection | None = None
        self._thread = threading.Thread(target=self._run, args=(spec,), name="camera", daemon=True)
        self._thread.start()

    def await_picture(self) -> None:
        deadline = time.monotonic() + FIRST_FRAME_SECONDS
        while self.signal is Signal.CONNECTING and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)

    def close(self) -> None:
        super().close()
        if connection := self._connection:
            connection.interrupt()
        self._thread.join(STALLED_SECONDS)

    def _run(self, spec: str) -> None:
        while not self._closed.is_set():
            try:
                with Connection(spec) as self._connection:
                    self._relay(self._connection)
            except (SourceError, OSError) as error:
                self._signal, self.problem = Signal.LOST, str(error)
                self._closed.wait(RETRY_SECONDS)

    def _relay(self, connection: Connection) -> None:
        skipped, self.format, idleness = 0, connection.format, Idleness()
        for frame in connection.frames(origin=0.0, idle=idleness.update):
            if self._closed.is_set():
                return
            self._drop(connection.skipped - skipped)
            skipped = connection.skipped
            self._put_stamped(frame)


class Idleness:
    """Whether the table has been still for so long that no call can be on its way."""

    def __init__(self) -> None:
        self._rest: Image | None = None
        self._since = 0.0

    def update(self, frame: Frame) -> bool:
        if self._rest is None or cv2.countNonZero(changed(frame.small, self._rest)) >= MOVING_PIXELS:
            self._rest, self._since = frame.small, time.monotonic()
        return time.monotonic() - self._since > IDLE_SECONDS


class VideoFeed(Feed):
    """Shows its first frame until told to play. It waits for a slow analysis, so its time is that of its frames."""

    video: Video

    def __init__(self, video: Video) -> None:
        super().__init__()
        self.name, self.video, self.latest = video.path.name, video, video.first
        self._signal = Signal.LIVE
        self._t = 0.0
        self._run_number = 0

    def now(self) -> float:
        return self._t

    def play_from(self, t: float) -> None:
        with self._changed:
            super().play_from(t)
            self._t, self._signal = t, Signal.LIVE
            self._run_number += 1
        threading.Thread(target=self._play, args=(t, self._run_number), name="video", daemon=True).start()

    def take(self, timeout_s: float) -> DecodedFrame | None:
        frame = super().take(timeout_s)
        if frame:
            self._t, self.latest = max(self._t, frame.t), frame
            # Time that was lost is not made up, which would play the video too fast.
            self._origin = max(self._origin, time.monotonic() - frame.t - BEHIND_SECONDS)
        return frame

    def catch_up(self) -> None:
        self._origin, self._behind_at = time.monotonic() - self._t, -math.inf

    def _play(self, start_t: float, run_number: int) -> None:
        def is_over() -> bool:
            return self._closed.is_set() or run_number != self._run_number

        problem = ""
        try:
            with closing(self.video.frames(start_t)) as frames:
                for frame in frames:
                    with self._changed:
                        self._changed.wait_for(is_over, self._origin + frame.t - time.monotonic())
                        self._changed.wait_for(lambda: is_over() or self.backlog < WAITING_FRAMES // 2)
                        if is_over():
                            return
                        self._put(frame)
        except SourceError as error:
            problem = str(error)
        with self._changed:
            self._changed.wait_for(lambda: is_over() or not self.backlog)
            if not is_over():
                self._signal, self.problem = Signal.ENDED, problem
