"""Decoding on another thread, so that the decoder goes on while a piece is being measured."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from queue import Queue

import cv2

from vision.sources.decoded import DecodedFrame
from vision.sources.videos import Video

AHEAD_PIXELS = 100_000_000
"""About 150 MB of decoded frames: a second and a half of 1080p."""


@contextmanager
def read_ahead(video: Video) -> Iterator[Iterator[DecodedFrame]]:
    """Its frames, thinned. Decoding starts at once, and an error comes after the frames that were before it."""
    ready: Queue[DecodedFrame | Exception | None] = Queue(max(2, AHEAD_PIXELS // (video.size[0] * video.size[1])))
    unwanted = threading.Event()

    def decode() -> None:
        try:
            with closing(video.frames(thinned=True)) as frames:
                for frame in frames:
                    _ = frame.thumbnail  # Several times cheaper now, while the frame is in the processor's cache.
                    ready.put(frame)
                    if unwanted.is_set():
                        return
            ready.put(None)
        except Exception as error:
            ready.put(error)

    def decoded() -> Iterator[DecodedFrame]:
        while (item := ready.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item

    decoder = threading.Thread(target=decode, name="decoder", daemon=True)
    decoder.start()
    threads = cv2.getNumThreads()
    cv2.setNumThreads(max(1, threads - 1))  # Its idle workers spin, on the core that the decoder needs.
    try:
        yield decoded()
    finally:
        cv2.setNumThreads(threads)
        unwanted.set()
        while not ready.empty():
            ready.get()
        decoder.join()
