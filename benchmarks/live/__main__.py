"""The live table.

    python -m benchmarks.live latency [RECORDING...] [--loops N] [--browser]
    python -m benchmarks.live calls [RECORDING...]
    python -m benchmarks.live memory [RECORDING...] [--minutes N] [--lines N] [--rate N] [--pause N]
    python -m benchmarks.live kills [RECORDING...] [--kills N]

A RECORDING is a game, for its demo, or a video with its truth in a .json beside it. `latency` needs an idle machine.
"""

import argparse
import gc
import sys
import tempfile
from pathlib import Path

from benchmarks.live.calls import calls
from benchmarks.live.kills import kills
from benchmarks.live.latency import latency
from benchmarks.live.memory import memory
from benchmarks.live.recordings import RATE_HZ, SIZE_PX, Recording
from tableref.cli import COLLECT_AFTER_OBJECTS
from tableref.games.registry import GAMES
from tableref.live.process import share_one_heap

MEASURES = {measure.__name__: measure for measure in (latency, calls, memory, kills)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("recordings", nargs="*", metavar="RECORDING", default=[next(iter(GAMES))])
    parser.add_argument("--loops", type=int, default=1, help="latency: how often each recording is played")
    parser.add_argument("--browser", action="store_true", help="latency: to the redraw in Chromium on this machine")
    parser.add_argument("--minutes", type=float, default=180, help="memory: of video, played as fast as it can be")
    parser.add_argument("--lines", type=int, default=SIZE_PX[1], help="memory: the picture's height")
    parser.add_argument("--rate", type=int, default=RATE_HZ, help="memory: frames a second")
    parser.add_argument("--pause", type=float, default=0, help="memory: seconds of a still table after each round")
    parser.add_argument("--kills", type=int, default=1000, help="kills: for each recording")
    given = parser.parse_args()
    gc.set_threshold(COLLECT_AFTER_OBJECTS)  # Both as in the real command.
    share_one_heap()
    with tempfile.TemporaryDirectory() as folder:
        return MEASURES[given.measure](list(map(Recording.named, given.recordings)), Path(folder), given)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
