"""An MP4 file that grows by whole fragments, so that it plays after a crash and can be continued."""

import math
import os
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from common.files import replacing

BOX = struct.Struct(">I4s")
"""Every part of an MP4 opens with its length and its type."""
HEADER_END, FRAGMENT_START, FRAGMENT_END = b"moov", b"moof", b"mdat"
TRIMMED = BOX.pack(BOX.size + 7, b"free") + b"trimmed"
"""Ends a file that has been cut down already. Players skip it, and continuing the file takes it off."""


class OtherFormatError(Exception):
    """The file was begun with another picture size, and an MP4 holds only one."""

    def __init__(self) -> None:
        super().__init__("the camera's picture is no longer of the kind that the recording began with")


@dataclass(frozen=True)
class Fragment:
    """A run of frames that opens with a key frame and plays without its neighbours."""

    start: float
    end: float
    data: bytes


class Splitter:
    """A file for the muxer to write to, which hands back the header and then each fragment as it is completed."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:
        self._written += data
        return len(data)

    def completed(self) -> Iterator[bytes]:
        at = 0
        while at + BOX.size <= len(self._written):
            length, kind = BOX.unpack_from(self._written, at)
            at += length
            if kind in (HEADER_END, FRAGMENT_END) and at <= len(self._written):
                whole = bytes(self._written[:at])
                del self._written[:at]
                at = 0
                yield whole


def tagged(header: bytes, tag: str) -> bytes:
    """With the tag after it, in a box that players skip."""
    return header + BOX.pack(BOX.size + len(tag.encode()), b"free") + tag.encode()


def holds_frames(path: Path) -> bool:
    return whole_bytes(path) > 0


def whole_bytes(path: Path) -> int:
    """Where the last whole fragment ends."""
    try:
        with path.open("rb") as file:
            return _end_of_fragments(file)
    except OSError:
        return 0


def begin(path: Path, header: bytes) -> None:
    """Start the file, or cut a torn fragment off the one that is there."""
    path.touch()
    with path.open("r+b") as file:
        length = _end_of_fragments(file)
        file.seek(0)
        if length and file.read(len(header)) != header:
            raise OtherFormatError
        file.truncate(length)
    if not length:
        append(path, header)


def append(path: Path, data: bytes) -> None:
    """All of it or none of it."""
    length = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError:
        os.truncate(path, length)
        raise


def is_trimmed(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - len(TRIMMED)))
        return file.read() == TRIMMED


def trim(path: Path, stretches: Sequence[tuple[float, float]]) -> None:
    """Keep only the fragments that show those times, and the first, from which players count the time."""
    with replacing(path) as partial, path.open("rb") as file, partial.open("wb") as kept:
        whole = _end_of_fragments(file)
        openings = [at for at, kind, _ in _boxes(file) if kind == FRAGMENT_START and at < whole]
        file.seek(0)
        kept.write(header := file.read(openings[0] if openings else 0))
        starts = [_start(file, at, header) for at in openings]
        for (at, until), (start, end) in zip(pairwise([*openings, whole]), pairwise([*starts, math.inf]), strict=True):
            if at == openings[0] or any(start <= last and first < end for first, last in stretches):
                file.seek(at)
                kept.write(file.read(until - at))
        kept.write(TRIMMED)


def _start(file: BinaryIO, at: int, header: bytes) -> float:
    """A fragment's `tfdt` box has its time, in the units of the header's `mdhd` (ISO/IEC 14496-12)."""
    file.seek(at)
    opening = file.read(256)
    (ticks,) = struct.unpack_from(">Q", opening, opening.index(b"tfdt") + 8)
    (ticks_a_second,) = struct.unpack_from(">I", header, header.index(b"mdhd") + 16)
    return float(ticks / ticks_a_second)


def _end_of_fragments(file: BinaryIO) -> int:
    return max((end for _, kind, end in _boxes(file) if kind == FRAGMENT_END), default=0)


def _boxes(file: BinaryIO) -> Iterator[tuple[int, bytes, int]]:
    """Each whole box's start, type and end."""
    size, at = file.seek(0, os.SEEK_END), 0
    while at + BOX.size <= size:
        file.seek(at)
        length, kind = BOX.unpack(file.read(BOX.size))
        if length < BOX.size or at + length > size:
            return
        yield at, kind, at + length
        at += length
