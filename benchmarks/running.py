"""Running a whole process, and printing what was measured."""

import contextlib
import json
import os
import signal
import sys
import tempfile
import time
import traceback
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


def reports_until_killed(work, first_reports, lag_s):
    """The words reported by a forked `work(report)`, which is killed `lag_s` after `first_reports(file)` ends."""
    heard, told = os.pipe()
    if not (child := os.fork()):
        try:
            work(lambda words: os.write(told, f"{words}\n".encode()))
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(told)
    with os.fdopen(heard) as reports:
        first = "".join(first_reports(reports))
        time.sleep(lag_s)
        os.kill(child, signal.SIGKILL)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            raise RuntimeError("the child failed by itself")
        return (first + reports.read()).split()


def print_table(*headings):
    """Starts a Markdown table."""
    print()
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
