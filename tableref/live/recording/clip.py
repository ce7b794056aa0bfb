"""A few fragments in memory, read frame by frame."""

import io
from bisect import bisect_right
from collections.abc import Generator, Sequence
from itertools import accumulate, chain

import av

from tableref.live.recording.fragments import Fragment
from vision.sources.decoded import DecodedFrame


class Clip:
    """Going forward costs one frame's decoding, and going back at most one fragment's. For one thread at a time."""

    def __init__(self, header: bytes, fragments: Sequence[Fragment]) -> None:
        self._files = [header + fragment.data for fragment in fragments]
        times = list(map(_times, self._files))
        self.times = list(chain.from_iterable(times))
        self._firsts = list(accumulate(map(len, times[:-1]), initial=0))
        self._reader: Generator[DecodedFrame, None, None] | None = None
        self._latest: DecodedFrame | None = None

    def frame(self, index: int) -> DecodedFrame:
        number = bisect_right(self._firsts, index) - 1
        if self._reader is None or self._latest is None or not self._firsts[number] <= self._latest.index <= index:
            self._reader = self._read(number)
            self._latest = next(self._reader)
        while self._latest.index < index:
            self._latest = next(self._reader)
        return self._latest

    def _read(self, number: int) -> Generator[DecodedFrame, None, None]:
        with av.open(io.BytesIO(self._files[number]), "r", format="mp4") as container:
            for index, raw in enumerate(container.decode(video=0), self._firsts[number]):
                yield DecodedFrame(raw, self.times[index], index)


def _times(file: bytes) -> list[float]:
    with av.open(io.BytesIO(file), "r", format="mp4") as container:
        packets = container.demux(video=0)
        return [float(it.pts * it.time_base) for it in packets if it.pts is not None and it.time_base]
