"""A table that is refereeing and recording is killed at a random moment, looked over, and taken up again."""

import gc
import random
import signal
import time
from collections import Counter
from dataclasses import replace
from itertools import takewhile

import cv2

from benchmarks.live.lockstep import LockstepFeed, choices_for, looped
from benchmarks.running import print_row, print_table, reports_until_killed
from common.errors import InputError
from tableref.analysis.recording import referee_recording
from tableref.live.archive import LOG, RECORDING
from tableref.live.choices import Choices
from tableref.live.home import Home
from tableref.live.live_table import LiveTable
from tableref.live.recording.fragments import holds_frames, whole_bytes
from tableref.match.match import Match
from tableref.review.review import Review
from tableref.web.live.launch import WatchOptions, take_up
from tests.support.render import write_video
from vision.sources.videos import Video

SIZE_PX, RATE_HZ = (640, 360), 15
KILLS_A_GAME = 10
LONGEST_VIDEO_SECONDS = 8.0
COUNTS = "Lines shown", "Lost", "Torn recordings", "Faulty recordings"
EVIDENCE = "Calls", "In the recording", "Only a still", "Said to have neither"


def kills(recordings, folder, given):
    cv2.setNumThreads(0)  # Threads do not survive a fork.
    print_table("Recording", "Kills", *COUNTS, *EVIDENCE)
    return all([_measure(recording, folder, given.kills) for recording in recordings])  # noqa: C419 - each prints its row


def _measure(recording, folder, count):
    name, chance, counts = recording.path.stem, random.Random(1), Counter()
    path = write_video(folder / f"{name}.mp4", recording.frames(SIZE_PX, RATE_HZ))
    plan = replace(recording.plan, settings=recording.settings(SIZE_PX))
    referee_recording(path, plan)  # So that no child spends its short life on imports.
    gc.freeze()
    for first in range(0, count, KILLS_A_GAME):
        home, shown, times = folder / f"{name}-{first}", [], []
        for _ in range(min(KILLS_A_GAME, count - first)):
            shown += _play_until_killed(home, path, plan, chance)
            [game] = (home / "games").iterdir()
            with Match.open(game / LOG) as match:
                counts["Lost"] += len(set(shown) - {line.body["id"] for line in match.history.lines})
            if _is_torn(game / RECORDING):
                counts["Torn recordings"] += 1
                Video(game / RECORDING).frame_at(times[-1] if times else 0)
                continue
            before, times = times, _recorded_times(game / RECORDING)
            counts["Faulty recordings"] += times[: len(before)] != before or times != sorted(set(times))
        counts["Lines shown"] += len(shown)
        with Match.open(game / LOG) as match:
            counts.update(_evidence(Review(match)))
    print_row(name, count, *(counts[key] for key in (*COUNTS, *EVIDENCE)))
    return not (counts["Lost"] or counts["Faulty recordings"])


def _is_torn(path):
    """The kill came in the middle of a write. The file must still open, and the next start mend it."""
    return holds_frames(path) and whole_bytes(path) < path.stat().st_size


def _recorded_times(path):
    """Only a file that was killed before its first fragment may fail to open."""
    return [frame.t for frame in Video(path).frames()] if holds_frames(path) else []


def _evidence(review):
    for observation in review.exhibits.called():
        yield "Calls"
        try:
            review.evidence(observation)
            yield "In the recording" if review.holds(observation) else "Only a still"
        except InputError:
            yield "Said to have neither"


def _play_until_killed(home, path, plan, chance):
    """The ids of the lines that the screens were told of."""
    start_s, seconds, lag_s = chance.uniform(0, 5), chance.uniform(0, LONGEST_VIDEO_SECONDS), chance.uniform(0, 0.01)

    def play(report):
        """An empty line says that the time has come. The table plays on until it is killed."""
        feed = LockstepFeed(looped(Video(path), RATE_HZ, start_s))
        live_table = feed.live_table = LiveTable(Home(home), Choices().but(**choices_for(plan)), feed)
        take_up(live_table, WatchOptions(setup=plan.setup, start=True), warn=lambda warning: None)
        match = live_table.live_game.match
        match.listeners.append(lambda outcome: report(" ".join(line.body["id"] for line in outcome.lines)))
        while feed.played_s < seconds:
            time.sleep(0.002)
        report("")
        signal.pause()

    return reports_until_killed(play, lambda reports: takewhile(str.strip, reports), lag_s)
