"""Long and large recordings: ten times the length, 4K at 60 frames a second, and review of an hour."""

import math
import random
import time
from fractions import Fraction

import av
import cv2
import httpx

from benchmarks.accuracy import EVENTS
from benchmarks.running import print_row, print_table, tableref
from tableref.games.registry import GAMES
from tableref.review.opening import open_log
from tableref.web.review.desk import Desk, desk_section
from tableref.web.server import Server
from tests.support.render import write_video
from vision.sources.frame import Frame
from vision.sources.videos import Video

HOUR_S = 3600
CALLS_OPENED = 30


def run(footage, scratch):
    print_table("`analyze`", "Video", "Time", "Peak memory", "Observations")
    for clip in (clip for game in GAMES for clip in footage.clips(game)[:1]):
        for times in (1, 10):
            _analyse(f"{clip.game}, {times}x the length", clip, _looped(clip.video, times, scratch), scratch)
    for clip in footage.clips("puck-football")[:1]:
        _analyse("puck-football, 4K60", clip, write_video(scratch / "4k.mp4", _at_4k60(clip.video)), scratch)
        hour = _looped(clip.video, math.ceil(HOUR_S / clip.truth["seconds"]), scratch)
        log = _analyse("puck-football, an hour", clip, hour, scratch, "--game-seconds", HOUR_S)
        seconds = _opening_times(log)
        print_table("Review of the hour", "Page and first call", "Another call, median", "Slowest")
        rest = sorted(seconds[1:])
        print_row(f"{len(seconds)} calls", *(f"{each:.2f} s" for each in (seconds[0], rest[len(rest) // 2], rest[-1])))


def _analyse(title, clip, video, scratch, *more):
    log = scratch / f"{video.stem}.jsonl"
    done = tableref("analyze", video, *clip.flags, *more, "--one-game", "-o", log, "--json", watch_memory=True)
    observations = log.read_text("utf-8").count('{"type": "observation"')
    events = sum(line.get("type") in EVENTS for line in done.lines)
    length = f"{Video(video).times[-1]:.0f} s"
    print_row(title, length, f"{done.seconds:.1f} s", f"{done.megabytes:.0f} MB", f"{observations}, {events} counted")
    return log


def _looped(video, times, scratch):
    """The same packets again and again, with nothing encoded."""
    path = scratch / f"{video.stem}-x{times}.mp4"
    with av.open(path, "w") as output:
        stream = None
        for number in range(times):
            with av.open(video) as source:
                original = source.streams.video[0]
                stream = stream or output.add_stream_from_template(original)
                shift = number * (original.duration + round(Fraction(1, 30) / original.time_base))
                for packet in source.demux(original):
                    if packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                        output.mux(packet)
    return path


def _at_4k60(video):
    for frame in Video(video).frames():
        image = cv2.resize(frame.bgr, (3840, 2160))
        yield from (Frame(image, frame.t), Frame(image, frame.t + 1 / 60))


def _opening_times(log):
    """All that the page asks for to show a call. The first time includes opening the log and the recording."""
    began, seconds = time.perf_counter(), []
    desk = Desk(open_log(log), log)
    with (
        Server([desk_section(desk)]) as server,
        httpx.Client(base_url=server.link("/review/api/"), trust_env=False) as page,
    ):
        calls = [entry for entry in page.get("case", timeout=None).json()["timeline"] if entry["observation"]]
        for call in random.Random(1).sample(calls, min(CALLS_OPENED, len(calls))):
            entry = {"entry": call["id"]}
            page.get("entry", params=entry).raise_for_status()
            frame = page.get("frame", params=entry | {"t": call["video_t"]}).json()
            page.get("frame.jpg", params={"index": frame["index"]}).raise_for_status()
            page.get("evidence.jpg", params=entry).raise_for_status()
            seconds.append(time.perf_counter() - began)
            began = time.perf_counter()
    desk.case.match.close()
    return seconds
