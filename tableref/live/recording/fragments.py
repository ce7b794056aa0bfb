"""An MP4 file that grows by whole fragments, so that it plays after a crash and can be continued."""

import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

BOX = struct.Struct(">I4s")
"""Every part of an MP4 opens with its length and its type."""
HEADER_END, FRAGMENT_END = b"moov", b"mdat"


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
    try:
        with path.open("rb") as file:
            return _end_of_fragments(file) > 0
    except OSError:
        return False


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


def _end_of_fragments(file: BinaryIO) -> int:
    size = file.seek(0, os.SEEK_END)
    at = whole = 0
    while at + BOX.size <= size:
        file.seek(at)
        length, kind = BOX.unpack(file.read(BOX.size))
        at += length
        if length < BOX.size or at > size:
            break
        if kind == FRAGMENT_END:
            whole = at
    return whole
