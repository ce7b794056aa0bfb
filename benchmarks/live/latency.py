"""The real command reads 1080p30 Motion JPEG from this process: how soon a call is shown, and on how many cores."""

import contextlib
import itertools
import sys
import time
from dataclasses import dataclass

import numpy as np
import psutil

from benchmarks.live.recordings import RATE_HZ
from benchmarks.live.screens import Screen, real_page
from benchmarks.running import print_row, print_table
from tableref.analysis.recording import referee_recording
from tests.support.live import eventually, watching
from tests.support.streams import MjpegCamera, jpeg
from vision.scene.motion import changed
from vision.sources.videos import Video

SETTLE_SECONDS = 2.0
STILL_SECONDS = 4.0
STILL_PICTURES = 3
"""The recording's first few go round, so that a still table has a camera's noise."""
MISSED_SECONDS = 2.0
"""A rest with no call within this long was missed, which is counted apart from the delays."""
EARLY_SECONDS = 0.2
GOAL_SECONDS, SLOWER_GOALS_SECONDS = 0.3, {"mini-football": 0.4}
GOAL_CORES, GOAL_STILL_CORES, GOAL_MB = 0.7, 0.3, 500


@dataclass(frozen=True)
class Sitting:
    sent_at: list
    shown_at: list
    dropped: int
    still_cores: float
    cores: float
    megabytes: float


def latency(recordings, folder, given):
    headings = "Cores in play", "While still", "Resident MB", "Frames dropped", "Rests called"
    print_table("Recording", *headings, "Rest to call, median", "95th percentile")
    return all([_measure(recording, folder, given) for recording in recordings])  # noqa: C419 - each prints its row


def _measure(recording, folder, given):
    """A delay runs from the sending of the rest's frame."""
    rest_times, pictures = rests(recording), [jpeg(frame.bgr) for frame in recording.frames()]
    folders = (folder / f"{recording.path.stem}-{loop}" for loop in range(given.loops))
    sittings = [_sit(pictures, recording.flags, each, given.browser) for each in folders]
    delays = []
    for sitting in sittings:
        for rested in np.interp(np.multiply(rest_times, RATE_HZ), range(len(pictures)), sitting.sent_at):
            delays += [at - rested for at in sitting.shown_at if -EARLY_SECONDS < at - rested < MISSED_SECONDS][:1]
    cores, still = np.mean([(sitting.cores, sitting.still_cores) for sitting in sittings], axis=0)
    megabytes, dropped = max(each.megabytes for each in sittings), sum(each.dropped for each in sittings)
    median, high = np.percentile(delays or [np.nan], (50, 95))
    used = f"{cores:.2f}", f"{still:.2f}", f"{megabytes:.0f}", dropped
    called = f"{len(delays)} of {given.loops * len(rest_times)}"
    print_row(recording.path.stem, *used, called, f"{median:.2f} s", f"{high:.2f} s")
    soon = high <= SLOWER_GOALS_SECONDS.get(recording.plan.setup.game, GOAL_SECONDS)
    return soon and cores <= GOAL_CORES and still < GOAL_STILL_CORES and megabytes < GOAL_MB


def rests(recording):
    """When the pieces came to rest: by the recording's truth if it has one, or else as `analyze` times it."""
    if recording.events is not None:
        if any(event["type"] == "play" for event in recording.events):
            sys.exit("A play's truth does not say when the board stops: use the mini-football demo.")
        return [event["t"] for event in recording.events]
    history = referee_recording(recording.path, recording.plan).matches[0].history
    called = (entry.body for entry in history.observations if history.ledger.group(entry.id)[1:])
    return [_last_motion(recording.path, seen["t"]) if seen["kind"] == "play" else seen["t"] for seen in called]


def _last_motion(path, before_t):
    """A play's observation is timed a little after the board stopped, so the pictures say when that was."""
    frames = itertools.takewhile(lambda frame: frame.t <= before_t, Video(path).frames())
    return max(now.t for then, now in itertools.pairwise(frames) if changed(now.small, then.small).any())


def _sit(pictures, flags, folder, browser):
    with (
        MjpegCamera(pictures[0], RATE_HZ) as camera,
        watching(folder, camera.url, *flags) as (process, client),
        real_page(client.url) if browser else contextlib.nullcontext() as page,
    ):
        screen, table = Screen(client, previews=not browser), psutil.Process(process.pid)
        processes = [table, *table.children()]
        still = list(itertools.islice(itertools.cycle(pictures[:STILL_PICTURES]), round(STILL_SECONDS * RATE_HZ)))
        time.sleep(SETTLE_SECONDS)
        client.post("/api/evening/start").raise_for_status()
        time.sleep(SETTLE_SECONDS)
        still_cores, cores = _cores(processes, camera, still), _cores(processes, camera, pictures)
        time.sleep(MISSED_SECONDS)
        megabytes = sum(each.memory_full_info().uss for each in processes[1:]) + table.memory_info().rss
        shown_at, dropped = page() if page else screen.heard, client.status()["camera"]["dropped"]
        return Sitting(camera.sent_at, shown_at, dropped, still_cores, cores, megabytes / 1e6)


def _cores(processes, camera, pictures):
    """What the table and its capture process use while these pictures are sent."""
    began, before = time.monotonic(), _cpu_seconds(processes)
    camera.play(pictures)
    time.sleep(len(pictures) / RATE_HZ)
    eventually(lambda: not camera.playing)
    return (_cpu_seconds(processes) - before) / (time.monotonic() - began)


def _cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)
