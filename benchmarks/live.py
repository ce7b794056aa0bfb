"""The live table at 1080p30: how soon a call reaches the page, and its memory over a long evening.

    python -m benchmarks.live latency [RECORDING] [--loops N] [--browser]
    python -m benchmarks.live memory [RECORDING] [--minutes N] [--fast]

RECORDING is a game, for its demo, or a video with a .json of the same form beside it. Both need an idle machine.
"""

import argparse
import contextlib
import itertools
import json
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

import cv2
import httpx
import numpy as np
import psutil

from benchmarks.footage import Footage
from tableref.analysis.recording import Plan, referee_recording
from tableref.games.registry import GAMES
from tableref.live.feeds import WAITING_FRAMES, Feed
from tableref.setup.tables import Setup
from tableref.web.live.launch import WatchOptions, board_changes, take_up
from tests.support.live import demo, eventually, served, watching
from tests.support.render import write_video
from tests.support.streams import MjpegCamera, jpeg
from vision.mini_football.motor import SETTLE_S
from vision.sources.frame import Frame
from vision.sources.videos import Video

SIZE_PX = (1920, 1080)
RATE_HZ = 30
PREVIEW_SECONDS = 0.1
SETTLE_SECONDS = 2.0
MISSED_SECONDS = 2.0
"""A rest with no call within this long was missed, which is counted apart from the delays."""
EARLY_SECONDS = 0.2
LATENCY_GOAL_SECONDS = 0.5
MEMORY_GOAL_MB = 600
STAMP_CHANGES = """() => {
  window.changes = [];
  new MutationObserver(() => requestAnimationFrame(() => changes.push(Date.now() / 1000)))
    .observe(document.getElementById("calls"), { childList: true, subtree: true });
}"""


def recording(name):
    if name in GAMES:
        return demo(name)
    path = Path(name).resolve()
    about = json.loads(path.with_suffix(".json").read_text("utf-8"))
    return path, about | {"board": Footage(path.parents[1]).board(about.get("board") or about["game"])}


def at_1080p30(path):
    """The picture on show at each thirtieth of a second."""
    index = 0
    for frame, following in itertools.pairwise(Video(path).frames()):
        while index / RATE_HZ < following.t - 1e-4:
            yield Frame(cv2.resize(frame.bgr, SIZE_PX, interpolation=cv2.INTER_CUBIC), index / RATE_HZ, index)
            index += 1


def game_settings(path, about):
    """A setting that is a pair of numbers is a pixel, and grows with the picture."""
    scale = SIZE_PX[0] / Video(path).size[0]
    given = about.get("settings", {}).items()
    return {key: [scale * each for each in value] if isinstance(value, list) else value for key, value in given}


def table_flags(path, about):
    words = ["--board", about["board"]]
    given = {"camera_height": about.get("camera_height")} | about.get("options", {}) | game_settings(path, about)
    for key, value in given.items():
        if value is not None:
            words += [f"--{key.replace('_', '-')}", value if isinstance(value, str) else json.dumps(value)]
    return words


class Screen:
    """Loads the table as a page does, and notes when each observation arrives."""

    def __init__(self, client, previews=True):
        self.heard = []
        for work in (self._listen, self._preview) if previews else (self._listen,):
            threading.Thread(target=self._until_closed, args=(work, client), daemon=True).start()

    def _until_closed(self, work, client):
        with contextlib.suppress(httpx.HTTPError, RuntimeError):
            work(client)

    def _listen(self, client):
        with client.events() as events:
            for kind, _, data in events:
                if kind == "line" and data["line"]["type"] == "observation":
                    self.heard.append(time.monotonic())
                elif kind == "state" and data.get("calls") and data["calls"][-1]["evidence"]:
                    threading.Thread(target=self._until_closed, args=(_fetch(data["calls"][-1]), client)).start()

    def _preview(self, client):
        while True:
            client.get("/api/preview.jpg?after=earlier")
            time.sleep(PREVIEW_SECONDS)


def _fetch(call):
    return lambda client: client.get(call["evidence"])


@contextlib.contextmanager
def real_page(url):
    """Gives a function that lists when the page redrew its calls, on `time.monotonic`'s scale."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.evaluate(STAMP_CHANGES)
        yield lambda: [each - time.time() + time.monotonic() for each in page.evaluate("changes")]


def rests(path, about):
    """When the pieces came to rest: by the recording's truth if it has one, or else as `analyze` times it."""
    if "events" in about:
        return "the recording's truth", [event["t"] for event in about["events"]]
    plan = Plan(Setup(about["board"], None, about.get("camera_height")), about["options"], about["settings"])
    history = referee_recording(path, plan).matches[0].history
    called = (entry.body for entry in history.observations if history.ledger.group(entry.id)[1:])
    return "analyze", [seen["t"] - (SETTLE_S if seen["kind"] == "play" else 0) for seen in called]


def one_sitting(pictures, flags, folder, browser):
    """When each picture was sent and each call shown, the frames dropped, and the cores used."""
    with (
        MjpegCamera(pictures[0], RATE_HZ) as camera,
        watching(folder, camera.url, *flags) as (process, client),
        real_page(client.url) if browser else contextlib.nullcontext() as page,
    ):
        screen = Screen(client, previews=not browser)
        time.sleep(SETTLE_SECONDS)
        client.post("/api/evening/start").raise_for_status()
        time.sleep(SETTLE_SECONDS)
        used = psutil.Process(process.pid)
        used.cpu_percent()
        camera.play(pictures)
        time.sleep(len(pictures) / RATE_HZ)
        eventually(lambda: not camera.playing)
        cores = used.cpu_percent() / 100
        time.sleep(MISSED_SECONDS)
        return camera.sent_at, page() if page else screen.heard, client.status()["camera"]["dropped"], cores


def latency(path, about, folder, loops, browser):
    """The real command reads Motion JPEG from this process. A delay runs from the sending of the rest's frame."""
    if any(event["type"] == "play" for event in about.get("events", ())):
        sys.exit("A play's truth does not say when the board stops: use the mini-football demo.")
    pictures = [jpeg(frame.bgr) for frame in at_1080p30(path)]
    timed_by, rest_times = rests(path, about)
    sittings = [one_sitting(pictures, table_flags(path, about), folder / str(loop), browser) for loop in range(loops)]
    delays = []
    for sent_at, shown, _, _ in sittings:
        for rested in np.interp(np.multiply(rest_times, RATE_HZ), range(len(pictures)), sent_at):
            delays += [at - rested for at in shown if -EARLY_SECONDS < at - rested < MISSED_SECONDS][:1]
    *_, dropped, cores = zip(*sittings, strict=True)
    print(f"{len(delays)} of {loops * len(rest_times)} rests were called; rests timed by {timed_by}")
    print(f"{sum(dropped)} frames dropped; tableref used {np.mean(cores):.2f} cores")
    if not delays:
        return False
    median, high, worst = np.percentile(delays, (50, 95, 100))
    where = "page" if browser else "event stream"
    print(f"rest to {where}: median {median:.2f} s, 95th percentile {high:.2f} s, worst {worst:.2f} s")
    return high <= LATENCY_GOAL_SECONDS


class Loop(Feed):
    """A video round and round in a camera's place, so that it is recorded too. `fast` waits only for the analysis."""

    name = "a looped video"

    def __init__(self, video, fast):
        super().__init__()
        self.count = 0
        self._zero = 0
        threading.Thread(target=self._run, args=(video, fast), daemon=True).start()

    def now(self):
        return (self.count - self._zero) / RATE_HZ

    def play_from(self, t):
        with self._changed:
            super().play_from(t)
            self._zero = self.count - round(t * RATE_HZ)

    def _run(self, video, fast):
        began, room = time.monotonic(), 2 if fast else WAITING_FRAMES
        for frame in itertools.chain.from_iterable(video.frames() for _ in itertools.count()):
            time.sleep(0 if fast else max(0, began + self.count / RATE_HZ - time.monotonic()))
            with self._changed:
                self._changed.wait_for(lambda: self._closed.is_set() or self.backlog < room)
                if self._closed.is_set():
                    return
                self.count += 1
                frame.t = self.now()
                self._put(frame)


def memory(path, about, folder, minutes, fast):
    """The table runs in this process, with a screen following it and a rematch whenever a game ends."""
    video = Video(path)
    if video.size != SIZE_PX or round(len(video.times) / video.times[-1]) != RATE_HZ:
        video = Video(write_video(folder / "loop.mp4", at_1080p30(path)))
    feed = Loop(video, fast)
    setup = Setup(about["board"], None, about.get("camera_height"))
    choices = board_changes(setup) | {"options": about.get("options", {}), "settings": game_settings(path, about)}
    eventually(lambda: feed.latest)
    samples, began = [], time.monotonic()
    with served(folder / "table", feed, camera=feed.name, **choices) as (live_table, client):
        take_up(live_table, WatchOptions(setup=setup, start=True), warn=print)
        screen = Screen(client)
        while feed.count < minutes * 60 * RATE_HZ:
            time.sleep(0.2)
            samples.append((feed.count / RATE_HZ / 60, psutil.Process().memory_info().rss / 1e6))
            if live_table.live_game.over:
                live_table.start()
        games = len(live_table.archive.ids())
    took = (time.monotonic() - began) / 60
    print(f"{minutes:g} minutes of video in {took:.1f}: {games} games, {len(screen.heard)} observations")
    at, megabytes = np.transpose(samples)
    sixths = [np.median(megabytes[(at * 6 // minutes).clip(0, 5) == sixth]) for sixth in range(6)]
    print(f"resident MB by sixths: {' '.join(f'{each:.0f}' for each in sixths)}; peak {megabytes.max():.0f}")
    return megabytes.max() < MEMORY_GOAL_MB


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=("latency", "memory"))
    parser.add_argument("recording", nargs="?", default=next(iter(GAMES)))
    parser.add_argument("--board", help="in place of the one that the .json names")
    parser.add_argument("--loops", type=int, default=5, help="latency: how often the recording is played")
    parser.add_argument("--browser", action="store_true", help="latency: to the redraw in Chromium on this machine")
    parser.add_argument("--minutes", type=float, default=60, help="memory: of video")
    parser.add_argument("--fast", action="store_true", help="memory: as fast as the frames can be analysed")
    given = parser.parse_args()
    path, about = recording(given.recording)
    about["board"] = given.board or about["board"]
    with tempfile.TemporaryDirectory() as folder:
        if given.measure == "latency":
            return latency(path, about, Path(folder), given.loops, given.browser)
        return memory(path, about, Path(folder), given.minutes, given.fast)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
