"""What a file or camera really delivers, found by decoding it."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from vision.sources.cameras import Connection
from vision.sources.frame import Frame, SourceError
from vision.sources.opening import names_camera, open_source
from vision.sources.videos import Video

CAMERA_SAMPLE_S = 2.0
STEADY_SPREAD = 0.25
"""Gaps within this share of the usual one are a constant rate, rounded by the container."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    fps: float
    frame_gap_s: tuple[float, float, float]
    """The shortest, the median and the longest."""
    variable_rate: bool


@dataclass(frozen=True)
class Inspection:
    kind: str
    width: int
    height: int
    frames: int
    timing: Timing | None = None
    codec: str | None = None
    pixel_format: str | None = None
    rotation: int = 0
    pixel_aspect: float = 1.0
    slowdown: float = 1.0
    damaged_frames: int = 0


def inspect_source(source: str) -> Inspection:
    if names_camera(source):
        with Connection(source) as camera:
            return replace(_inspect_camera(source, camera.frames()), codec=camera.format)
    opened = open_source(source)
    if not isinstance(opened, Video):
        return Inspection("picture", *opened.size, frames=1)
    stored = opened.stored_size
    times = [frame.t for frame in opened.frames()]
    return Inspection(
        "video",
        *(stored[::-1] if opened.look.rotation % 180 else stored),
        frames=len(times),
        timing=_timing(times),
        codec=opened.codec,
        pixel_format=opened.first.raw.format.name,
        rotation=opened.look.rotation,
        pixel_aspect=round(opened.pixel_aspect, 4),
        slowdown=opened.slowdown,
        damaged_frames=opened.damaged_frames,
    )


def _inspect_camera(name: str, frames: Iterable[Frame]) -> Inspection:
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise SourceError(f"{name}: the camera sent no picture")
    times = [first.t, *takewhile(lambda t: t <= first.t + CAMERA_SAMPLE_S, (frame.t for frame in frames))]
    return Inspection("camera", *first.size, len(times), _timing(times))


def _timing(times: list[float]) -> Timing | None:
    gaps = [later - earlier for earlier, later in pairwise(times)]
    if not gaps or not sum(gaps):
        return None
    usual = statistics.median(gaps)
    spread = (round(min(gaps), 4), round(usual, 4), round(max(gaps), 4))
    variable = max(gaps) - min(gaps) > STEADY_SPREAD * usual
    return Timing(round(sum(gaps) + usual, 3), round(len(gaps) / sum(gaps), 2), spread, variable)
