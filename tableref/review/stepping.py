"""A source's frames by number, quick in either direction."""

import threading
from collections import deque

from vision.sources.decoded import DecodedFrame
from vision.sources.frame import Frame, SourceError
from vision.sources.opening import Source
from vision.sources.videos import Frames, Video

KEPT_PIXELS = 64_000_000
"""About 100 MB of decoded frames: a second of 1080p."""
DECODE_ON_FRAMES = 90
"""A frame up to this far ahead is reached sooner by decoding on than by seeking."""


class Stepper:
    """Keeps the decoder open and the latest frames at hand. Threads may share it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.times = source.times if isinstance(source, Video) else [0.0]
        self._kept: deque[DecodedFrame] = deque(maxlen=max(8, KEPT_PIXELS // (source.size[0] * source.size[1])))
        self._reader: Frames | None = None
        self._lock = threading.Lock()

    def index_at(self, t: float) -> int:
        return self.source.index_at(t) if isinstance(self.source, Video) else 0

    def frame(self, index: int) -> Frame:
        """Past either end, the first or last frame."""
        if not isinstance(self.source, Video):
            return self.source.first
        index = min(max(index, 0), len(self.times) - 1)
        with self._lock:
            if not self._kept or not self._kept[0].index <= index <= self._kept[-1].index + DECODE_ON_FRAMES:
                self._seek(self.source, index)
            self._decode_to(index)
            kept = next((frame for frame in self._kept if frame.index >= index), self._kept[-1])
        # A fresh one, so that the converted pictures are not kept too.
        return DecodedFrame(kept.raw, kept.t, kept.index, kept.look)

    def _seek(self, video: Video, index: int) -> None:
        """Whoever steps back will step back again, so then the frames before are decoded too."""
        stepped_back = bool(self._kept) and 0 < self._kept[0].index - index <= DECODE_ON_FRAMES
        lead = (self._kept.maxlen or 1) - 1 if stepped_back else 0
        if self._reader:
            self._reader.close()
        self._kept.clear()
        self._reader = video.frames(self.times[max(0, index - lead)])

    def _decode_to(self, index: int) -> None:
        try:
            while self._reader and (not self._kept or self._kept[-1].index < index):
                self._kept.append(next(self._reader))
        except (StopIteration, SourceError):
            self._reader = None
        if not self._kept:
            raise SourceError(f"{self.source.path}: frame {index} cannot be decoded")
