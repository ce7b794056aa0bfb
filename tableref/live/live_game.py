"""One game at the table, or a warm-up: its match, its clocks and the camera's calls."""

import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from calibration.table import Table
from common.arrays import Image
from tableref.live.archive import RECORDING
from tableref.live.bookmark import Bookmark
from tableref.live.camera_loop import CameraLoop
from tableref.live.choices import Choices
from tableref.live.clock import GameClock
from tableref.live.feeds import Feed, Signal
from tableref.live.gallery import Gallery
from tableref.live.home import Home
from tableref.live.presses import Press, Presses
from tableref.live.recording.disputes import disputed_stretches
from tableref.live.recording.file import RecordingFile
from tableref.live.recording.recorder import Recorder
from tableref.live.replays import InstantReplay
from tableref.live.timekeeper import Timekeeper
from tableref.match.lines import LogError
from tableref.match.match import Match, Outcome
from tableref.pipeline import PipelineResult, logged_table
from vision.conditioning.gaps import Gap
from vision.observation import Activity

BEAT_SECONDS = 0.2
BOOKMARK_SECONDS = 1.0
CALL_LAG_SECONDS = 0.5
"""A play that ended just before time ran out reaches the log this much later, and must come before the whistle."""
LONGEST_PLAY_SECONDS = 20.0
"""Something that moves for longer is no play, and time runs out regardless."""
AFTER_GAME_SECONDS = 10.0
GIGABYTE = 10**9


@dataclass(frozen=True)
class Start:
    """Where a game takes up: the beginning, unless a game is being resumed."""

    source_t: float = 0.0
    clock: GameClock = field(default_factory=GameClock)
    waiting: bool = False


class LiveGame:
    """A warm-up has a match in memory, no folder and no time."""

    def __init__(
        self, game_id: str, match: Match, choices: Choices, home: Home, older_recordings: list[Path], start: Start
    ) -> None:
        self.id = game_id
        self.match = match
        self.choices = choices
        self.lines_at_start = len(match.history.lines)
        self.folder = match.path.parent if match.path else None
        self.feed = Feed()
        self.feed.play_from(start.source_t)
        self.camera_loop: CameraLoop | None = None
        self.problem = ""
        self.gallery = Gallery(self.folder)
        self.presses = Presses(game_id, match)
        self.timekeeper = Timekeeper(
            match, lambda: self.feed.now(), start.clock, timed=self.counts, waiting=start.waiting
        )
        self._home = home
        self._older_recordings = older_recordings
        self._unwatched_from: float | None = start.source_t
        self._recording_file: RecordingFile | None = None
        self._refitted: dict[str, Any] = {}
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._keep_time, name="timekeeper", daemon=True)
        self.replays = InstantReplay(self)
        match.listeners += [self.timekeeper.hear, self.replays.hear]

    @property
    def counts(self) -> bool:
        return self.folder is not None

    @property
    def over(self) -> bool:
        history = self.match.history
        return history.game.scoreboard(history.state).over

    @property
    def recording_problem(self) -> str | None:
        return self._recording_file.problem if self._recording_file else None

    def watch(self, feed: Feed, table: Table[Any] | None, sees: bool) -> None:
        """Take the time from this feed from now on, and the calls too if the camera `sees` the table."""
        self._stop_camera_loop()
        with self.match.lock:
            feed.play_from(self.feed.now() if self._unwatched_from is None else self._unwatched_from)
            self.feed, self._unwatched_from = feed, None
        if sees:
            logged = logged_table(self.match.header)
            moved = table and logged and table.camera != logged.camera
            self._refitted = {"camera": asdict(table.camera)} if table and moved else {}
            self._recording_file = self._new_recording_file()
            self.camera_loop = CameraLoop(
                self.match,
                feed,
                table,
                None if feed.video else Recorder(self._recording_file),
                self._report,
                self._mark_gap,
            )
        if not self._thread.is_alive():
            self._bookmark()
            self._thread.start()

    def press(self, press: Press) -> Outcome:
        return self._home.with_room(lambda: self.presses.take(press, self.timekeeper.t))

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._stop_camera_loop()
        self.gallery.close()
        self._bookmark()
        with self.match.lock:
            self.match.listeners.remove(self.timekeeper.hear)
            self.match.listeners.remove(self.replays.hear)

    def _stop_camera_loop(self) -> None:
        camera_loop, self.camera_loop = self.camera_loop, None
        if camera_loop:
            camera_loop.close()

    def _new_recording_file(self) -> RecordingFile | None:
        if self.folder is None or self.match.header.recording.get("file") != RECORDING:
            return None
        budget_bytes, tag = round(self.choices.budget_gb * GIGABYTE), str(self.match.header.recording.get("tag", ""))
        return RecordingFile(
            self.folder / RECORDING, self.choices.keep, budget_bytes, self._older_recordings, tag, disputed_stretches
        )

    def _report(self, seen: PipelineResult, evidence: Callable[[], Image]) -> bool:
        observation = seen.observation
        with self.match.lock:
            offset_s = round(observation.t - self.timekeeper.clock.read(observation.t), 3)
            extra, proposed = self._refitted | seen.extra, self.choices.proposed
            try:
                outcome = self._home.with_room(
                    lambda: self.match.observe(
                        observation, offset_s=offset_s, proposed=proposed, extra=extra, doubt=seen.doubt
                    )
                )
            except LogError as error:
                self.problem = f"A call could not be saved, and does not count. {error}"
                return False
            self.problem = ""
            logged, *consequences = outcome.lines
            if matters := bool(consequences or logged.body.get("warnings")):
                self.gallery.add(logged.body["id"], evidence)
        if self._recording_file:
            self._recording_file.want(observation.began, observation.t)
        if matters and (camera_loop := self.camera_loop) and camera_loop.recorder:
            camera_loop.recorder.keep_call(observation.began, observation.t)
        return matters

    def _mark_gap(self, gap: Gap) -> None:
        if self.counts and not self.over:
            offset_s = round(gap.began - self.timekeeper.clock.read(gap.began), 3)
            try:
                self._home.with_room(lambda: self.match.mark_gap(gap.began, gap.ended, offset_s=offset_s))
            except LogError as error:
                self.problem = str(error)

    def _keep_time(self) -> None:
        calm_at = played_at = saved_at = time.monotonic()
        while not self._closed.wait(BEAT_SECONDS):
            now, camera_loop = time.monotonic(), self.camera_loop
            seeing = camera_loop is not None and self.feed.signal is Signal.LIVE and not camera_loop.problem
            calm_at = calm_at if camera_loop and seeing and camera_loop.activity is Activity.MOVING else now
            played_at = played_at if self.over else now
            try:
                self._home.with_room(self.match.keep_log)
                self._home.with_room(self.timekeeper.update)
                if calm_at == now or now - calm_at > LONGEST_PLAY_SECONDS:
                    settled_t = camera_loop.analysed_t - CALL_LAG_SECONDS if camera_loop and seeing else self.feed.now()
                    self._home.with_room(partial(self.timekeeper.tick, settled_t))
            except LogError as error:
                self.problem = str(error)
            if self._recording_file:
                self._recording_file.resting = now - played_at > AFTER_GAME_SECONDS
            if now - saved_at > BOOKMARK_SECONDS:
                saved_at = now
                self._bookmark()

    def _bookmark(self) -> None:
        if self.folder:
            with self.match.lock:
                source_t, lines = self.feed.now(), len(self.match.history.lines)
                game_t = self.timekeeper.clock.read(source_t)
            Bookmark(source_t=source_t, game_t=game_t, lines=lines, choices=self.choices).save(self.folder)
