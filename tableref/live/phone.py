"""A phone's browser as the camera: its encoded frames arrive in batches, each with its capture time."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal

import av

from common.errors import InputError
from tableref.live.feeds import WAITING_FRAMES, Signal, TimedFeed
from vision.sources.cameras import PHONE
from vision.sources.decoding import LiveDecoder, Stamper

PATIENCE_SECONDS = 1.0
"""A batch waits this long for a busy analysis to take each frame. The phone keeps the later ones meanwhile."""
REMEMBERED_RUNS = 50

Codec = Literal["h264", "vp8", "mjpeg"]


class TakenOverError(InputError):
    """Another page has become the camera."""


class PhoneFeed(TimedFeed):
    """A run is one page's unbroken filming, on one clock. The latest to begin is the camera."""

    name = PHONE
    stalled_s = 3.0
    """Wi-Fi hiccups, and the phone makes up for it."""

    def __init__(self) -> None:
        super().__init__()
        self.on_close: list[Callable[[], None]] = []
        self._signal = Signal.CONNECTING
        self._receiving = threading.Lock()
        self._runs: deque[str] = deque(maxlen=REMEMBERED_RUNS)
        self._decoder: LiveDecoder | None = None
        self._stamper = Stamper()
        self._captured_t = self._stamped_t = -math.inf
        self._count = 0

    def receive(self, run: str, codec: Codec, sent_t: float, frames: Sequence[tuple[float, bytes]]) -> bool:
        """Times are the phone's. A batch that is sent twice counts once. Says whether a key frame is needed."""
        arrived = time.monotonic()
        with self._receiving:
            decoder = self._decoder_for(run, codec)
            offset, damaged = self._stamper.stamp(sent_t, arrived) - sent_t, decoder.damaged
            for captured_t, data in frames:
                if captured_t <= self._captured_t or not data:
                    continue
                self._captured_t = captured_t
                for frame in decoder.decode(av.Packet(data), captured_t):
                    self._wait_for_room()
                    own_t = min(frame.t if math.isfinite(frame.t) else captured_t, sent_t)
                    self._stamped_t = frame.t = max(own_t + offset, self._stamped_t + 1e-3)
                    frame.index, self._count = self._count, self._count + 1
                    self._put_stamped(frame)
            return decoder.look is None or decoder.damaged > damaged

    def close(self) -> None:
        super().close()
        while self.on_close:
            self.on_close.pop()()

    def _decoder_for(self, run: str, codec: Codec) -> LiveDecoder:
        if self._decoder is None or run not in self._runs:
            self._runs.append(run)
            self._decoder, self._stamper, self._captured_t = LiveDecoder(codec), Stamper(), -math.inf
            self.format = self._decoder.format
        elif run != self._runs[-1]:
            raise TakenOverError("Another phone or tab is now the table's camera.")
        return self._decoder

    def _wait_for_room(self) -> None:
        with self._changed:
            if time.monotonic() - self._taken_at < PATIENCE_SECONDS:
                self._changed.wait_for(lambda: self.backlog < WAITING_FRAMES or self._closed.is_set(), PATIENCE_SECONDS)
