"""Video files: every frame with its own time, from the start or from any moment."""

import math
import os
from bisect import bisect_left, bisect_right
from collections.abc import Generator
from contextlib import closing
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from vision.sources.containers import open_input, pixel_aspect
from vision.sources.decoded import DecodedFrame, DisplayFormat
from vision.sources.frame import MAX_PIXELS, USUAL_HZ, SourceError, check_size
from vision.sources.interlace import deinterlaced
from vision.sources.thinning import Thinner

SAFE_INPUT = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,asf,ogg,dv,mxf,gif,h264,hevc,ivf,yuv4mpegpipe",
}
"""Playlists, concatenation scripts and the like are left out: they make the decoder open other files and addresses."""
MIN_FRAME_GAP_S = 0.0005
"""Browsers repeat timestamps. Repeats are moved this far apart, so that a time names one frame."""
TIME_SLACK_S = MIN_FRAME_GAP_S / 5
SLOW_MOTION_RATIO = 1.5
"""Ordinary phone videos carry the capture rate too, a little off the stamped one."""
MISSING_END_S = 1.0
"""A file that ends this much before its stated length was cut short."""
JUMP_BACK_S = 0.5
ONE_THREAD_PIXELS = 1280 * 720
"""Threads add a third to the cost of decoding. On two cores, one keeps ahead of a tracker up to this size."""

Frames = Generator[DecodedFrame, None, None]


class Video:
    """A video file. Times are real seconds from the first frame, also in slow motion.

    Each call opens the file afresh, so threads can share one `Video`.
    """

    chapters: tuple[Path, ...] = ()
    """The files that the recording goes on in."""

    jumps_back_t: float | None = None
    """Where its timestamps start again, as in files that were joined end to end, once it has been read that far."""

    def __init__(self, path: Path, slowdown: float | None = None) -> None:
        self.path = path
        self.damaged_frames = 0
        """How many frames the latest reading had to skip."""
        with self._open() as container:
            stream = container.streams.video[0]
            self.codec = stream.codec_context.name
            self.created = _creation_time(container)
            self.pixel_aspect = pixel_aspect(stream)
            rate = float(stream.average_rate or stream.guessed_rate or USUAL_HZ)
            self.slowdown = slowdown or _tagged_slowdown(container, rate)
            self.stated_seconds = container.duration / av.time_base / self.slowdown if container.duration else None
            self._tick_s = float(stream.time_base or 1) / self.slowdown
            self._usual_gap_s = 1 / rate / self.slowdown
            with closing(self._decode(container)) as decoded:
                raw = next(decoded, None)
            if raw is None:
                raise SourceError(f"{path}: the video has no frame that can be decoded")
        self._origin = raw.pts or 0
        self.look = DisplayFormat.of(raw, self.pixel_aspect)
        self.stored_size = raw.width, raw.height
        self.size = self.look.size
        self.first = DecodedFrame(raw, 0.0, 0, self.look)

    @cached_property
    def times(self) -> list[float]:
        """The time of each frame. Finding them reads the file once, without decoding it."""
        times: list[float] = []
        for stamp in self._stamps:
            times.append(self._time(stamp, times[-1] if times else None))
        return times

    @property
    def seconds(self) -> float:
        """To the end of the last frame."""
        return max(self.times, default=0.0) + self._usual_gap_s

    def index_at(self, t: float) -> int:
        """The frame on show at that time."""
        return max(0, bisect_right(self.times, t + TIME_SLACK_S) - 1)

    def frame_at(self, t: float) -> DecodedFrame:
        with closing(self.frames(t)) as frames:
            for frame in frames:
                return frame
        raise SourceError(f"{self.path}: no frame can be decoded at {t:.2f} s")

    def frames(self, start_t: float = 0.0, thinned: bool = False) -> Frames:
        """From the frame on show at `start_t` to the end. If the file breaks off, `SourceError` follows its frames.

        Read from the start, it may be `thinned`: see `Thinner`. The other frames keep their times and numbers.
        """
        wanted = self.index_at(start_t) if start_t > 0 else 0
        # A container may land after the frame asked for, so try again from further back.
        for lead in (0, 60, 600):
            if wanted > lead and self._stamps[wanted - lead] is not None:
                with closing(self._read(wanted - lead)) as frames:
                    landed = next(frames, None)
                    if landed is not None and landed.index <= wanted:
                        if landed.index == wanted:
                            yield landed
                        yield from (frame for frame in frames if frame.index >= wanted)
                        return
        yield from (frame for frame in self._read(0, thinned) if frame.index >= wanted)

    def _read(self, near: int, thinned: bool = False) -> Frames:
        with self._open() as container:
            stream = container.streams.video[0]
            stream.codec_context.thread_type = "AUTO"
            if thinned and math.prod(self.stored_size) <= ONE_THREAD_PIXELS and (os.cpu_count() or 1) <= 2:
                stream.codec_context.thread_count = 1
            if near:
                try:
                    container.seek(self._stamps[near] or 0, stream=stream)
                except av.FFmpegError:
                    return
            index, t = -1, None
            thinned &= not self.first.raw.interlaced_frame
            thinner = Thinner(math.prod(self.stored_size), self._tick_s) if thinned else None
            for raw in deinterlaced(self._decode(container, thinner)):
                if near:
                    index = max(index + 1, bisect_left(self._stamps, raw.pts or 0, key=lambda stamp: stamp or 0))
                    t = self.times[min(index, len(self.times) - 1)]
                else:
                    index += 1 + (thinner.skipped_before(raw.pts) if thinner else 0)
                    t = self._time(raw.pts, t)
                yield DecodedFrame(raw, t, index, self.look)

    def _time(self, stamp: int | None, previous: float | None) -> float:
        if previous is None:
            return 0.0
        stamped = previous + self._usual_gap_s if stamp is None else (stamp - self._origin) * self._tick_s
        if stamped < previous - JUMP_BACK_S and self.jumps_back_t is None:
            self.jumps_back_t = previous
        return round(max(stamped, previous + MIN_FRAME_GAP_S), 6)

    @cached_property
    def _stamps(self) -> list[int | None]:
        stamps: list[int | None] = []
        with self._open() as container:
            try:
                for packet in container.demux(container.streams.video[0]):
                    if packet.size and not packet.is_discard and not packet.is_corrupt:
                        stamps.append(packet.dts if packet.pts is None else packet.pts)
            except av.FFmpegError:
                pass  # Reading the frames reports the break.
        known = sorted(stamp for stamp in stamps if stamp is not None and stamp >= self._origin)
        return [None] * len(stamps) if None in stamps else list(known)

    def _decode(
        self, container: InputContainer, thinner: Thinner | None = None
    ) -> Generator[av.VideoFrame, None, None]:
        stream = container.streams.video[0]
        stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        self.damaged_frames, reached_s, broken = 0, 0.0, False
        try:
            for packet in container.demux():
                if packet.dts is not None and packet.time_base is not None:
                    reached_s = max(reached_s, (packet.dts + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream is stream and packet.size:
                    if thinner:
                        stream.codec_context.skip_frame = "NONREF" if thinner.may_skip(packet) else "DEFAULT"
                    yield from self._pictures(stream, packet)
        except av.FFmpegError:
            broken = True
        yield from self._pictures(stream, None)
        if broken or self._ends_early(container, reached_s):
            at = max(0.0, reached_s - (container.start_time or 0) / av.time_base) / self.slowdown
            raise SourceError(f"{self.path}: the video breaks off at {at:.1f} s; the file is truncated or damaged")

    def _pictures(self, stream: av.VideoStream, packet: "av.Packet[Any] | None") -> list[av.VideoFrame]:
        try:
            return stream.decode(packet)
        except av.FFmpegError:
            self.damaged_frames += 1
            return []

    def _ends_early(self, container: InputContainer, reached_s: float) -> bool:
        stream = container.streams.video[0]
        if len(entries := stream.index_entries):
            last = entries[len(entries) - 1]
            if last.pos + last.size > self.path.stat().st_size:
                return True
        stated_s = (container.duration or 0) / av.time_base
        if container.format.name == "avi":  # FFmpeg shortens a cut AVI's duration to fit, but not its frame count.
            stated_s = stream.frames * float(stream.time_base or 0)
        return 0 < reached_s < stated_s - MISSING_END_S

    def _open(self) -> InputContainer:
        try:
            container = open_input(f"file:{self.path}", container_options=SAFE_INPUT)
        except av.FFmpegError as error:
            raise SourceError(f"{self.path}: {self._why_unreadable(error)}") from None
        try:
            if not container.streams.video or container.streams.video[0].codec_context is None:
                raise SourceError(f"{self.path}: the file holds no video that can be decoded")
            context = container.streams.video[0].codec_context
            check_size(self.path, context.width, context.height)
        except SourceError:
            container.close()
            raise
        return container

    def _why_unreadable(self, error: av.FFmpegError) -> str:
        if isinstance(error, FileNotFoundError | PermissionError):
            return str(error.strerror)
        with self.path.open("rb") as file:
            is_mp4 = file.read(8)[4:] == b"ftyp"
        return "the video is truncated or damaged: its index is missing" if is_mp4 else "not a picture or a video"


def _tag(container: InputContainer, name: str) -> str:
    """From PyAV 19 on, a tag that a file holds twice comes as both, with a semicolon between."""
    return container.metadata.get(name, "").partition(";")[0]


def _creation_time(container: InputContainer) -> float | None:
    try:
        return datetime.fromisoformat(_tag(container, "creation_time")).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def _tagged_slowdown(container: InputContainer, stamped_hz: float) -> float:
    try:
        ratio = float(_tag(container, "com.android.capture.fps")) / stamped_hz
    except ValueError:
        return 1.0
    return float(round(ratio)) if math.isfinite(ratio) and ratio > SLOW_MOTION_RATIO else 1.0
