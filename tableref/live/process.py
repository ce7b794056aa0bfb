"""Going easy on a small computer over a long evening."""

import contextlib
import ctypes
import os
import sys
import threading

NICENESS = 5


def give_way() -> None:
    """Let measuring go before the calling thread. Only on Linux is niceness a thread's own."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)


def give_back_memory() -> None:
    """glibc keeps each thread's freed frames for that thread, which comes to hundreds of megabytes."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
