"""What refereeing costs, beside only reading the video and beside the plain recipe."""

import json
import time
from itertools import islice
from statistics import median

from benchmarks.baseline import Baseline
from benchmarks.running import print_row, print_table, python, tableref
from tableref.games.registry import GAMES
from tableref.moments import find_table
from tableref.setup.tables import Setup
from tests.support.games import random_game
from vision.sources.videos import Video

REPEATS = 5
READ_ONLY = "import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass"
BASELINE_STEP = 30
"""The plain recipe costs the same on every frame, so it is timed on one in this many."""


def run(footage, scratch):
    print_table("Whole process", "Clip", "Reading alone", "`analyze`", "Ratio", "Plain recipe, ratio")
    for clip in (clip for game in GAMES for clip in footage.clips(game)[:1]):
        pairs = [
            (python("-c", READ_ONLY, clip.video), tableref("analyze", clip.video, *clip.flags)) for _ in range(REPEATS)
        ]
        reading, analysing = (median(each.seconds for each in runs) for runs in zip(*pairs, strict=True))
        ratio = median(analysed.seconds / read.seconds for read, analysed in pairs)
        plain = f"{1 + _baseline_seconds(clip) / reading:.0f}" if clip.game in ("puck-football", "puckpool") else "-"
        length = f"{clip.truth['seconds']:.0f} s, {Video(clip.video).size[1]}p"
        print_row(clip.game, length, f"{reading:.2f} s", f"{analysing:.2f} s", f"{ratio:.2f}", plain)

    print_table("Whole process", "Runs", "Median", "Slowest")
    scenes = [scene for game in GAMES for scene in footage.stills(game)]
    _print_times("`calibrate`", [("calibrate", it.empty, *it.flags, "-o", scratch / "table.json") for it in scenes])
    _print_times("`replay` of a whole game", [("replay", _whole_game(game, scratch)) for game in GAMES])


def _baseline_seconds(clip):
    baseline = Baseline(find_table(clip.video, Setup(clip.board, camera_height=clip.camera_height))[0])
    seconds = 0.0
    for frame in islice(Video(clip.video).frames(), 0, None, BASELINE_STEP):
        image, began = frame.bgr, time.perf_counter()
        baseline.centres_mm(image)
        seconds += time.perf_counter() - began
    return seconds * BASELINE_STEP


def _whole_game(game, scratch):
    """The longest of a few games played on random keys."""
    options, events, _ = max((random_game(game, seed) for seed in range(8)), key=lambda played: len(played[1]))
    lines = [{"format": 1, "game": game, "options": options}, *events]
    log = scratch / f"{game}.jsonl"
    log.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return log


def _print_times(title, commands):
    if seconds := [tableref(*words).seconds for words in commands]:
        print_row(title, len(seconds), f"{median(seconds):.2f} s", f"{max(seconds):.2f} s")
