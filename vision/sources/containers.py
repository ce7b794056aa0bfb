"""What differs between the PyAV versions, and between containers, in opening a video."""

from typing import Any

import av
from av.container import InputContainer

WIDEST_PIXEL = 3.0


def open_input(address: str, **how: Any) -> InputContainer:
    """PyAV 18, the last for Python 3.11, must be told to accept tags that are not UTF-8. Later ones cannot be."""
    if av.__version__.startswith("18."):
        how["metadata_errors"] = "replace"
    container: InputContainer = av.open(address, "r", **how)
    return container


def pixel_aspect(stream: av.VideoStream) -> float:
    """A pixel's width over its height. One that no camera has is a broken tag, and is ignored."""
    aspect = float(stream.sample_aspect_ratio or 1)
    return aspect if 1 / WIDEST_PIXEL <= aspect <= WIDEST_PIXEL else 1.0
