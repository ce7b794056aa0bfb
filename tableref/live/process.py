"""Lowering a thread's priority, and returning freed memory to the system."""

import contextlib
import ctypes
import os
import sys
import threading

NICENESS = 5
M_ARENA_MAX = -8
"""From glibc's malloc.h."""


def lower_priority() -> None:
    """Let measuring go before the calling thread. Only on Linux is niceness a thread's own."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)


def share_one_heap() -> None:
    """Call before any thread starts.

    glibc gives each new thread a heap of its own, whose free end `malloc_trim` leaves alone. Every game starts new
    threads, so an evening would leave tens of megabytes behind in one heap after another.
    """
    _call_glibc("mallopt", M_ARENA_MAX, 1)


def release_memory() -> None:
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
