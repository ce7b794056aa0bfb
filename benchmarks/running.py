"""Running a whole process, and printing what was measured."""

import contextlib
import json
import sys
import tempfile
import time
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.output.splitlines()]


def python(*words, watch_memory=False):
    """Watching the memory makes the time up to `SAMPLE_SECONDS` too long."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, *map(str, words)], stdout=output, stderr=errors)
        while watch_memory and process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(SAMPLE_SECONDS)
        status = process.wait()
        seconds = time.perf_counter() - began
        output.seek(0), errors.seek(0)
        if status:
            print(errors.read(), end="", file=sys.stderr)
        return Run(seconds, peak / 1e6, output.read())


def tableref(*words, watch_memory=False):
    return python("-m", "tableref", *words, watch_memory=watch_memory)


def print_table(*headings):
    """Starts a Markdown table."""
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
