"""A live table in this process, whose camera hands over each frame when the analysis asks for it."""

import contextlib
import itertools
import time

from benchmarks.live.screens import Screen
from tableref.live.feeds import Feed, Signal
from tableref.web.live.launch import WatchOptions, board_changes, take_up
from tests.support.live import served
from vision.sources.decoded import DecodedFrame

RECORDER_SECONDS = 0.005
PAUSED_HZ = 1.25
"""Just too often to count as a gap in the pictures."""


class LockstepFeed(Feed):
    """It drops nothing and waits for no clock. Unlike a video it is recorded, and its games are live ones."""

    name = "a recording in a camera's place"

    def __init__(self, frames):
        super().__init__()
        self.live_table = None
        """Its recorder is waited for too."""
        self._frames = iter(frames)
        self.latest = self._next = next(self._frames)
        self.taken = 0
        self.played_s = self._zero_s = 0.0
        self._signal = Signal.LIVE

    def now(self):
        return self.played_s - self._zero_s

    def play_from(self, t):
        self._zero_s = self.played_s - t

    def take(self, timeout_s):
        if self._next is None:
            self._signal = Signal.ENDED
            time.sleep(timeout_s)
            return None
        while self._is_recorder_full():
            time.sleep(RECORDER_SECONDS)
        frame, self._next = self._next, next(self._frames, None)
        self.played_s, frame.t = frame.t, frame.t - self._zero_s
        self.latest, self.taken = frame, self.taken + 1
        return frame

    def _is_recorder_full(self):
        live_game = self.live_table and self.live_table.live_game
        camera_loop = live_game and live_game.camera_loop
        return camera_loop and camera_loop.recorder.full


def looped(video, rate_hz, start_s=0.0, pause_s=0.0):
    """Round and round, for ever. After each round its last picture may stand for a while."""
    t, indices = 0.0, itertools.count()
    for first_s in itertools.chain([start_s], itertools.repeat(0.0)):
        for frame in video.frames(first_s):
            yield DecodedFrame(frame.raw, t, next(indices), frame.look)
            t += 1 / rate_hz
        for _ in range(round(pause_s * PAUSED_HZ)):
            yield DecodedFrame(frame.raw, t, next(indices), frame.look)
            t += 1 / PAUSED_HZ


def choices_for(plan):
    rules = {"options": plan.options, "settings": plan.settings}
    return board_changes(plan.setup) | rules | {"camera": LockstepFeed.name}


@contextlib.contextmanager
def playing(folder, feed, plan, previews=True):
    """A game that has begun, with a screen following it."""
    with served(folder, feed, **choices_for(plan)) as (live_table, client):
        feed.live_table = live_table
        Screen(client, previews)
        take_up(live_table, WatchOptions(setup=plan.setup, start=True), warn=lambda warning: None)
        yield live_table
