"""Instant replay at 1080p30: how soon its first picture comes, and whether calls suffer while one plays.

    python -m benchmarks.replays [RECORDING]

The recording is played to a live table twice: with no replays, and with the latest call replayed over and over.
It needs an idle machine.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.live.latency import SETTLE_SECONDS
from benchmarks.live.recordings import RATE_HZ, Recording
from benchmarks.live.screens import Screen
from tests.support.live import watching
from tests.support.streams import MjpegCamera, jpeg

PICTURE_SECONDS = 0.04


def sitting(pictures, flags, replaying):
    """The calls, when each observation was heard, the frames dropped, and the wait for each replay."""
    with (
        tempfile.TemporaryDirectory() as folder,
        MjpegCamera(pictures[0], RATE_HZ) as camera,
        watching(Path(folder, "table"), camera.url, *flags) as (_, client),
    ):
        screen, waits = Screen(client), []
        time.sleep(SETTLE_SECONDS)
        client.post("/api/evening/start").raise_for_status()
        client.put("/api/replay/options", json={"auto_replay": False, "challenges": None}).raise_for_status()
        time.sleep(SETTLE_SECONDS)
        camera.play(pictures)
        while camera.playing:
            time.sleep(PICTURE_SECONDS)
            if replaying and not client.get("/api/replay.jpg").content and (calls := client.state()["calls"]):
                tapped = time.monotonic()
                client.post("/api/replay", json={"call": calls[-1]["id"]}).raise_for_status()
                if client.get("/api/replay.jpg").content:
                    waits.append(time.monotonic() - tapped)
        time.sleep(SETTLE_SECONDS)
        return client.texts(), np.array(screen.heard) - camera.sent_at[0], client.status()["camera"]["dropped"], waits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", nargs="?", default="puck-football")
    recording = Recording.named(parser.parse_args().recording)
    pictures = [jpeg(frame.bgr) for frame in recording.frames()]
    for replaying in (False, True):
        calls, heard, dropped, waits = sitting(pictures, recording.flags, replaying)
        print(f"{'With' if replaying else 'Without'} replays: {calls}, {dropped} frames dropped")
        print(f"  observations at {heard.round(2)} s; first pictures after {np.round(waits, 2)} s")


if __name__ == "__main__":
    main()
