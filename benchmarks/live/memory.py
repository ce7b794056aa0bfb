"""The live table's memory over a long evening: a recording round and round, with a rematch now and then."""

import time
from dataclasses import replace

import numpy as np
import psutil

from benchmarks.live.lockstep import LockstepFeed, looped, playing
from benchmarks.running import print_row, print_table
from tests.support.render import write_video
from vision.sources.videos import Video

GAME_MINUTES = 15
POLL_SECONDS = 0.2
GOAL_MB, FLAT_MB = 500, 10


def memory(recordings, folder, given):
    print_table("Recording", "Minutes", "Games", "Observations", "Resident MB, median of each sixth", "Peak")
    return all([_measure(recording, folder, given) for recording in recordings])  # noqa: C419 - each prints its row


def _measure(recording, folder, given):
    size_px, name = (given.lines * 16 // 9, given.lines), recording.path.stem
    video = Video(write_video(folder / f"{name}.mp4", recording.frames(size_px, given.rate)))
    feed, samples = LockstepFeed(looped(video, given.rate, pause_s=given.pause)), []
    with playing(folder / name, feed, replace(recording.plan, settings=recording.settings(size_px))) as live_table:
        while feed.played_s < given.minutes * 60:
            time.sleep(POLL_SECONDS)
            samples.append((feed.played_s / 60, psutil.Process().memory_info().rss / 1e6))
            if live_table.live_game.over or feed.now() > GAME_MINUTES * 60:
                live_table.start()
        games = live_table.archive.ids()
        seen = sum(len(live_table.archive.history(game).observations) for game in games)
    minutes, megabytes = np.transpose(samples)
    sixths = [np.median(megabytes[minutes * 6 // given.minutes == sixth]) for sixth in range(6)]
    by_sixths = ", ".join(f"{each:.0f}" for each in sixths)
    print_row(name, f"{given.minutes:g}", len(games), seen, by_sixths, f"{megabytes.max():.0f}")
    return megabytes.max() < GOAL_MB and sixths[-1] - sixths[1] < FLAT_MB
