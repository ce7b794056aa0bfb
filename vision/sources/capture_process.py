"""Running `vision.sources.capture`, and reading its packets."""

import json
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import av

from vision.sources.frame import SourceError

OPEN_SECONDS = 20.0
"""For all the modes that are tried, on a small computer."""
STALL_SECONDS = 3.0
WATCH_SECONDS = 0.25
PIPE_BYTES = 1 << 20
PACKAGES = Path(__file__).parents[2]


class CaptureProcess:
    """A driver that hangs ignores FFmpeg's own time limits, so a watchdog kills the process instead."""

    def __init__(self, name: str, address: str, driver: str | None) -> None:
        self._name = name
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "vision.sources.capture"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ
            | {"PYTHONPATH": os.pathsep.join(filter(None, (os.environ.get("PYTHONPATH"), str(PACKAGES))))},
            pipesize=PIPE_BYTES,
        )
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._patience_s = OPEN_SECONDS
        self._waiting_since: float | None = None
        self._stalled = False
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="camera watchdog", daemon=True).start()
        with suppress(OSError):  # Reading says why it is gone. A password stays out of its command line.
            self._input.write(json.dumps({"address": address, "driver": driver}).encode() + b"\n")
            self._input.flush()

    def read(self) -> tuple[dict[str, Any], "av.Packet[Any]"]:
        """The next line, and the bytes that follow it."""
        self._waiting_since = time.monotonic()
        line = self._output.readline()
        message = json.loads(line) if line.endswith(b"\n") else {"error": self._why_ended()}
        packet: av.Packet[Any] = av.Packet(message.get("bytes", 0))
        if packet.size and self._output.readinto(packet) < packet.size:  # type: ignore[attr-defined]
            message = {"error": self._why_ended()}
        if "error" in message:
            raise SourceError(f"{self._name}: {message['error']}")
        self._waiting_since, self._patience_s = None, STALL_SECONDS if packet.size else self._patience_s
        return message, packet

    def interrupt(self) -> None:
        """From any thread: make `read` fail, and free the camera."""
        self._process.kill()

    def close(self) -> None:
        self._closed.set()
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):  # A process that is stuck in the kernel cannot be killed.
            self._process.wait(STALL_SECONDS)
        for pipe in (self._input, self._output):
            with suppress(OSError):
                pipe.close()

    def _why_ended(self) -> str:
        return "it does not answer" if self._stalled else "its driver crashed"

    def _watch(self) -> None:
        """Counted in beats, so that a computer that slept or was busy does not blame the camera."""
        beats, watched = 0, None
        while not self._closed.wait(WATCH_SECONDS):
            since = self._waiting_since
            beats, watched = beats + 1 if since is not None and since == watched else 0, since
            if beats * WATCH_SECONDS >= self._patience_s:
                self._stalled = True
                self._process.kill()
