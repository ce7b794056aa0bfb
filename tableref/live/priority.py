"""Measuring comes first: recording and drawing take the processor time that it leaves."""

import contextlib
import os
import sys
import threading

NICENESS = 10


def give_way() -> None:
    """Lower the calling thread's priority. Only on Linux is niceness a thread's own, so elsewhere this does nothing."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)
