"""Writing H.264 video that plays on a phone."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from common.errors import InputError
from common.files import replacing
from vision.sources.frame import Frame

TIME_BASE = Fraction(1, 90_000)
NOMINAL_RATE_HZ = 30
BT601 = 6
"""The colour matrix that the conversion from BGR uses. Untagged, a phone would assume another."""


def write_film(path: Path, frames: Iterable[Frame], quality: int = 23) -> None:
    """Each frame is shown at its own time, counted from the first. `quality` is x264's CRF: lower is better."""
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise InputError(f"{path}: there is no frame to write")
    width, height = (side - side % 2 for side in first.size)
    try:
        with replacing(path) as partial, av.open(f"file:{partial}", "w", "mp4", {"movflags": "faststart"}) as container:
            stream = container.add_stream("libx264", NOMINAL_RATE_HZ, {"preset": "veryfast", "crf": str(quality)})
            assert isinstance(stream, av.VideoStream)
            codec = stream.codec_context
            codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
            codec.time_base, codec.colorspace = TIME_BASE, BT601
            converter, shown = VideoReformatter(), None
            for frame in chain([first], frames):
                if frame.bgr is not shown:  # A held picture is converted once.
                    shown = frame.bgr
                    raw = av.VideoFrame.from_ndarray(shown[:height, :width], format="bgr24")
                    raw = converter.reformat(raw, format=codec.pix_fmt)
                raw.pts, raw.time_base = round((frame.t - first.t) / TIME_BASE), TIME_BASE
                container.mux(stream.encode(raw))
            container.mux(stream.encode(None))
    except (OSError, av.FFmpegError) as error:
        raise InputError(f"{path}: cannot write the video: {error.strerror}") from None
