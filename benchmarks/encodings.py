"""Whether a clip gives the same calls however it was filmed and stored."""

from dataclasses import replace
from itertools import takewhile

from benchmarks.accuracy import count_events
from benchmarks.running import print_row, print_table
from tableref.games.registry import GAMES
from tests.support.recordings import ENCODINGS
from vision.sources.videos import Video

FIRST_SECONDS = 10
SETTLED_S = 1.0


def run(footage, scratch, games=GAMES, names=tuple(ENCODINGS)):
    clips = [clip for game in games for clip in footage.clips(game)[:1]]
    print_table(f"Events right in the first {FIRST_SECONDS} s", *(clip.game for clip in clips))
    for name in names:
        print_row(name.partition(".")[0], *(_result(clip, name, scratch) for clip in clips))


def _result(clip, name, scratch):
    video = Video(clip.video)
    truth = clip.truth | {"events": [event for event in clip.truth["events"] if event["t"] < FIRST_SECONDS]}
    end_t = max(event.get("ended", event["t"]) for event in truth["events"]) + SETTLED_S
    end_t = video.times[-1] if truth["events"] == clip.truth["events"] else end_t
    encoded = ENCODINGS[name](scratch / name, takewhile(lambda frame: frame.t <= end_t, video.frames()))
    if name.startswith("mirrored"):
        truth["args"] = [_mirrored(word, video.size[0]) for word in truth.get("args", [])]
    wanted, found, right = count_events(replace(clip, truth=truth), encoded)
    return f"{right} of {wanted}" + (f", {found - right} wrong" if found > right else "")


def _mirrored(word, width_px):
    """A word with a comma is a pixel."""
    x, comma, y = word.partition(",")
    return f"{width_px - 1 - float(x)},{y}" if comma else word
