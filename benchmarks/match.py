"""The match under strain: many screens, a very long game, and kills at random moments.

python -m benchmarks.match [screens] [length] [kills] [--log LOG] [--kills N]
"""

import argparse
import gc
import random
import selectors
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

import psutil

from benchmarks.running import print_row, print_table, reports_until_killed, tableref
from tableref.games.registry import GAMES
from tableref.match.commands import Void
from tableref.match.header import Header
from tableref.match.match import Match
from tableref.review.opening import open_log
from tableref.web.live.broadcast import Cursor, line_messages
from tableref.web.review.views import case_view
from tests.support.disputes import Table
from tests.support.live import watching

SCREENS = 50
PRESSES = 200
USUAL_OBSERVATIONS = 200
"""Fifteen minutes of puck football: a hundred plays, and their returns."""
KILLS_A_LOG = 10


def screens(scratch, _):
    """From sending a key press to its arrival on the last screen."""
    with (
        watching(scratch / "table", "--keypad", "puck-football", "--no-warm-up") as (server, client),
        ExitStack() as held,
    ):
        ready = held.enter_context(selectors.DefaultSelector())
        for _ in range(SCREENS):
            screen = held.enter_context(socket.create_connection(("127.0.0.1", client.base_url.port)))
            screen.sendall(b"GET /api/events?lines=false&changes=true HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            ready.register(screen, selectors.EVENT_READ)
        _await_all(ready, b'"revision"')
        seconds, received, used = [], 0, sum(psutil.Process(server.pid).cpu_times()[:2])
        for press in range(PRESSES):
            began = time.perf_counter()
            line = client.enter(type="declare", play=("run", "pass")[press % 2])["lines"][0]
            received += _await_all(ready, f'"{line["id"]}"'.encode())
            seconds.append(time.perf_counter() - began)
        used = sum(psutil.Process(server.pid).cpu_times()[:2]) - used
    print_table("Screens", "Press to last screen, median", "Quickest", "The table's CPU time a press", "Sent to each")
    times = (statistics.median(seconds), min(seconds), used / PRESSES)
    print_row(SCREENS, *(f"{each * 1000:.0f} ms" for each in times), f"{received / PRESSES / SCREENS / 1000:.1f} kB")


def _await_all(ready, wanted):
    heard = {key.fileobj: b"" for key in ready.get_map().values()}
    while not all(wanted in data for data in heard.values()):
        for key, _ in ready.select():
            heard[key.fileobj] += key.fileobj.recv(1 << 20)
    return sum(map(len, heard.values()))


def length(scratch, given):
    """CPU time, on a game made by repeating what the camera saw in a short one."""
    if given.log is None:
        tableref("demo", "puck-football", "-o", scratch)
    short = Match.read(given.log or scratch / "puck-football.jsonl")
    print_table("Length", "Lines", "Opening the review", "The whole event stream", "A correction of the first call")
    for times in (1, 10, 20):
        log = _repeated(short, times * USUAL_OBSERVATIONS, scratch / f"x{times}.jsonl")
        marks = [time.process_time()]
        review = open_log(log)
        case_view(review)
        marks.append(time.process_time())
        history = review.match.history
        line_messages(history, Cursor("game"), history.lines[-1].number, counts=True)
        marks.append(time.process_time())
        review.match.do(Void(history.calls[0].id))
        marks.append(time.process_time())
        review.match.close()
        print_row(f"{times}x", len(history.lines), *(f"{b - a:.2f} s" for a, b in pairwise(marks)))


def _repeated(short, count, log):
    seen = [short.observation(entry) for entry in short.history.observations]
    long = Match.create(replace(short.header, options=short.header.options | {"game_seconds": 10**5}))
    for number in range(count):
        lap, place = divmod(number, len(seen))
        later = lap * (seen[-1].t + 3)
        long.observe(replace(seen[place], t=seen[place].t + later, began=seen[place].began + later))
    long.save_as(log)
    return log


def kills(scratch, given):
    """A child plays and corrects as fast as it can, and reports each command once it would be shown."""
    chance, games = random.Random(1), list(GAMES)
    lost = shown = unreported = torn = 0
    for number in range(given.kills):
        log = scratch / f"{number // KILLS_A_LOG}.jsonl"
        if not log.exists():
            Match.create(Header(games[number // KILLS_A_LOG % len(games)]), log).close()
            _warm_up(Match.read(log))
            known = 0
        reported = _play_until_killed(log, number, chance.randint(1, 5), chance.uniform(0, 0.01))
        with Match.open(log) as match:
            requests = {line.body["request"] for line in match.history.lines if line.body["type"] != "tick"}
            torn += any("cut short" in warning for warning in match.warnings)
        shown, lost = shown + len(reported), lost + len(reported - requests)
        unreported += len(requests) - known > len(reported)
        known = len(requests)
    print_table("Kills", "Commands shown", "Lost", "Kills between writing and showing", "Torn logs")
    print_row(given.kills, shown, lost, unreported, torn)


def _warm_up(match):
    """In memory, so that no child spends its short life on imports."""
    table = Table(match, random.Random(0))
    for _ in range(30):
        table.play_a_little()
    gc.freeze()


def _play_until_killed(log, seed, commands, seconds):
    def play(report):
        table = Table(Match.open(log), random.Random(seed))
        table.now = table.match.history.now.t
        while True:
            if (outcome := table.play_a_little()) and outcome.lines:
                report(outcome.lines[0].body["request"])

    return set(reports_until_killed(play, lambda reports: islice(reports, commands), seconds))


def main():
    suites = {suite.__name__: suite for suite in (screens, length, kills)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(suites)}; by default all")
    parser.add_argument("--log", type=Path, help="a refereed game of puck football to repeat; by default the demo")
    parser.add_argument("--kills", type=int, default=1000)
    given = parser.parse_args()
    if unknown := set(given.suites) - suites.keys():
        parser.error(f"there is no suite {min(unknown)!r}")
    for name in given.suites or suites:
        with tempfile.TemporaryDirectory() as scratch:
            suites[name](Path(scratch), given)


if __name__ == "__main__":
    main()
