"""Leaving undecoded the frames that show next to nothing new, which takes up to half off the cost of reading."""

from collections import deque
from typing import Any

import av

HEADER_BYTES, QUIET_BITS_A_PIXEL = 24, 0.001
"""A flicked piece costs an encoder more than this, even against frames on both sides of it."""
WIDEST_GAP_S = 0.07
"""Whatever is left out, fifteen frames a second remain."""
REORDERED_FRAMES = 16


class Thinner:
    """Picks the small packets whose frames lie between two that have been decoded already: B-frames.

    The decoder has the last word, and skips only those on which no other frame depends.
    """

    def __init__(self, pixels: int, tick_s: float) -> None:
        self._quiet_bytes, self._widest_gap = HEADER_BYTES + pixels * QUIET_BITS_A_PIXEL / 8, WIDEST_GAP_S / tick_s
        self._decoded: deque[int] = deque(maxlen=REORDERED_FRAMES)
        self._offered: list[int] = []

    def may_skip(self, packet: "av.Packet[Any]") -> bool:
        if (stamp := packet.pts) is None:
            return False
        before = max((each for each in self._decoded if each < stamp), default=None)
        after = min((each for each in self._decoded if each > stamp), default=None)
        between = before is not None and after is not None and after - before <= self._widest_gap
        skip = between and packet.size < self._quiet_bytes
        (self._offered if skip else self._decoded).append(stamp)
        return skip

    def skipped_before(self, stamp: int | None) -> int:
        """How many frames were left out between the last that was decoded and this one."""
        if stamp is None:
            return 0
        skipped = sum(each < stamp for each in self._offered)
        self._offered = [each for each in self._offered if each > stamp]
        return skipped
