"""Deinterlacing, without which a moving piece is two combs."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain

import av

from vision.sources.frame import SourceError


def deinterlaced(frames: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """One frame for each, with its own stamp. From the first that is marked interlaced, FFmpeg's yadif is used."""
    for frame in frames:
        if frame.interlaced_frame:
            yield from _filtered(frame, frames)
        else:
            yield frame


def _filtered(first: av.VideoFrame, rest: Iterator[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    graph = av.filter.Graph()
    source = graph.add_buffer(width=first.width, height=first.height, format=first.format, time_base=Fraction(1))
    graph.link_nodes(source, graph.add("yadif", "deint=interlaced"), graph.add("buffersink")).configure()
    stamps: list[int | None] = []
    try:
        for frame in chain([first], rest):
            stamps.append(frame.pts)
            graph.push(frame.reformat(first.width, first.height, first.format.name))
            if len(stamps) > 1:  # It looks one frame ahead.
                yield _pulled(graph, stamps.pop(0))
    except SourceError:
        graph.push(None)
        yield _pulled(graph, stamps.pop())
        raise
    graph.push(None)
    yield _pulled(graph, stamps.pop())


def _pulled(graph: av.filter.Graph, stamp: int | None) -> av.VideoFrame:
    frame = graph.vpull()
    frame.pts = stamp
    return frame
