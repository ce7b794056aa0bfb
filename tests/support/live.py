"""A live table for tests: in this process, or as the real command in another."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx

from tableref.cli.demo import DEMOS
from tableref.live.choices import Choices
from tableref.live.home import Home
from tableref.live.live_table import LiveTable
from tableref.web.live import sections
from tableref.web.server import Server

PATIENCE_S = 90
"""Only a failing test waits this long, so it can allow for a very busy machine."""


def eventually(probe):
    """The first true thing that `probe` returns."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def demo(game):
    """A bundled recording, and how to referee it."""
    return DEMOS / f"{game}.mp4", json.loads((DEMOS / f"{game}.json").read_text("utf-8"))


class Client(httpx.Client):
    def __init__(self, url):
        address, _, key = url.partition("?key=")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=address, headers=headers, trust_env=False, timeout=PATIENCE_S)
        self.url = url

    def state(self):
        return self.get("/api/state").json()

    def status(self):
        return self.state()["status"]

    def notices(self):
        return " ".join(notice["text"] for notice in self.status()["notices"])

    def texts(self):
        return [call["text"] for call in self.get("/api/calls").json()["calls"]]

    def do(self, do, **more):
        return self.post("/api/commands", json={"do": do, **more})

    def enter(self, **event):
        return self.do("enter", event=event).raise_for_status().json()

    @contextmanager
    def events(self, **request):
        """The event stream, as (kind, id, data)."""
        with self.stream("GET", "/api/events", **request) as response:
            yield _messages(response.iter_lines())


def _messages(rows):
    fields = {}
    for row in rows:
        name, _, value = row.partition(": ")
        if row:
            fields[name] = value
            continue
        if "data" in fields:
            yield fields["event"], fields.get("id"), json.loads(fields["data"])
        fields = {}


@contextmanager
def served(folder, feed=None, **choices):
    """An evening that has not begun, and a client of its server."""
    with (
        Home(folder) as home,
        LiveTable(home, Choices().but(**choices) if choices else home.choices(), feed) as live_table,
        Server(sections(live_table)) as server,
        Client(server.link()) as client,
    ):
        yield live_table, client


@contextmanager
def watching(folder, *words, program=(sys.executable, "-m", "tableref"), **popen):
    """`tableref watch`, and a client of it. Its standard error is added to `stderr.txt` beside its folder."""
    command = [*program, "watch", *map(str, words), "--folder", str(folder)]
    errors = folder.with_name("stderr.txt")
    with (
        errors.open("a") as log,
        subprocess.Popen(
            [*command, "--port", "0", "--no-browser"], stdout=subprocess.PIPE, stderr=log, **popen
        ) as process,
    ):
        try:
            opening = process.stdout.readline().decode()
            assert opening.startswith("Open "), errors.read_text()
            with Client(opening.split()[1]) as client:
                yield process, client
        finally:
            process.kill()
