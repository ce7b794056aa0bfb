"""Crashes, full disks and lost cameras, mostly with the real command in a process of its own."""

import contextlib
import errno
import itertools
import os
import random
import sys
import threading

import httpx
import numpy as np
import pytest

from common.errors import InputError
from tableref.cli import run
from tableref.live import camera_loop as camera_loop
from tableref.match.match import Match
from tableref.match.recordings import find_recording
from tableref.pipeline import Pipeline
from tableref.web.keys import Access, Keys
from tableref.web.live.launch import WatchOptions, take_up
from tests.support.live import demo, eventually, served, watching
from tests.support.streams import MjpegCamera, jpeg
from vision.sources.videos import Video

CLOTH = jpeg(np.full((180, 320, 3), (70, 110, 60), np.uint8))
KEYPAD = ("--keypad", "puck-football", "--no-warm-up")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "table"


def log_of(folder):
    [log] = folder.glob("games/*/game.jsonl")
    return log


def press_until_it_dies(client, shown):
    with contextlib.suppress(httpx.TransportError):
        for play in itertools.cycle(("run", "pass")):
            shown.append(client.enter(type="declare", play=play)["lines"][0]["id"])


def test_killed_at_any_moment_it_resumes_with_every_call_that_it_had_shown(folder):
    chance, shown = random.Random(1), []
    for _ in range(3):
        with watching(folder, *KEYPAD) as (process, client):
            assert set(shown) <= {call["id"] for call in client.get("/api/calls").json()["calls"]}
            before = len(shown)
            player = threading.Thread(target=press_until_it_dies, args=(client, shown))
            player.start()
            eventually(lambda: len(shown) > before + 3)  # noqa: B023
            threading.Timer(chance.uniform(0, 0.05), process.kill).start()
            player.join()
    assert set(shown) <= {call.id for call in Match.read(log_of(folder)).history.calls}


def test_a_torn_last_line_is_set_aside_with_a_warning_and_the_clock_goes_on_from_where_it_was(folder):
    with watching(folder, *KEYPAD) as (_, client):
        client.enter(type="declare", play="run")
        eventually(lambda: client.status()["clocks"][0]["seconds"] < 897)
    with log_of(folder).open("ab") as log:
        log.write(b'{"type": "slide", "la')
    with watching(folder) as (_, client):
        assert client.texts() == ["Run declared"]
        assert "set aside" in client.notices()
        [clock] = client.status()["clocks"]
        assert clock["seconds"] < 899 and not clock["running"]
        client.post("/api/evening/continue")
        assert client.status()["clocks"][0]["running"]
    assert "set aside" in folder.with_name("stderr.txt").read_text()


def test_killed_during_a_video_it_neither_repeats_nor_misses_a_call(folder, capsys):
    video, _ = demo("pocket-afl")
    with watching(folder, video, "--board", "pocket-afl") as (_, client):
        eventually(client.texts)
    with watching(folder, video) as (_, client):
        eventually(lambda: client.status()["camera"]["signal"] == "ended")
    assert run(["analyze", str(video), "--board", "pocket-afl", "-o", str(folder / "whole.jsonl")]) == 0
    live, whole = (Match.read(log).history.calls for log in (log_of(folder), folder / "whole.jsonl"))
    assert [call.event["face"] for call in live] == [call.event["face"] for call in whole]
    assert [call.t for call in live] == pytest.approx([call.t for call in whole], abs=0.1)


def test_a_damaged_last_game_is_left_alone_and_does_not_spoil_the_evening(folder):
    with served(folder, game="puckpool") as (live_table, _):
        live_table.start()
    log_of(folder).write_text("nonsense")
    warnings = []
    with served(folder, game="puckpool") as (live_table, client):
        take_up(live_table, WatchOptions(), warnings.append)
        assert client.state()["stage"] == "warm-up"
    assert "cannot be resumed" in warnings[0] and log_of(folder).read_text() == "nonsense"


def test_with_lan_only_the_printed_link_gets_in_and_it_outlasts_a_restart(folder):
    with watching(folder, *KEYPAD, "--lan") as (_, client):
        key = client.url.partition("?key=")[2]
        stranger = {"Authorization": ""}
        assert client.get("/api/snapshot.jpg", headers=stranger).status_code == 401
        assert client.post("/api/commands", json={"do": "undo"}, headers=stranger).status_code == 401
        screens = client.get("/api/screens").json()
        assert all(link.endswith(key) for link in (screens["obs"], *screens["links"]))
        assert client.get("/api/screens/qr.svg").is_success == bool(screens["links"])
    assert Keys(folder)[Access.PLAY] == key and len(key) >= 20


def test_a_second_watch_on_the_same_game_is_refused(folder, capsys):
    with watching(folder, *KEYPAD) as (_, client):
        assert run(["watch", "--folder", str(folder), "--no-browser", "--port", "0"]) == 2
        assert "another `tableref watch`" in capsys.readouterr().err
        client.enter(type="declare", play="run")


@pytest.mark.skipif(sys.platform == "win32", reason="the limit on a file's size is a Unix one")
def test_a_full_disk_stops_the_recording_and_not_the_game(folder):
    import resource

    snow = (jpeg(np.random.default_rng(seed).integers(0, 255, (180, 320, 3), np.uint8)) for seed in range(30))
    with (
        MjpegCamera(CLOTH) as camera,
        watching(
            folder,
            *(camera.url, "--board", "pocket-afl", "--no-warm-up"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        ) as (_, client),
    ):
        recording = log_of(folder).with_suffix(".mp4")
        eventually(recording.exists)
        camera.play(snow)
        eventually(lambda: "Recording has stopped" in client.notices())
        client.enter(type="roll", face=3)
    assert Match.read(log_of(folder)).history.calls[-1].event["face"] == 3
    assert list(Video(recording).frames())


def test_when_something_else_fills_the_disk_the_log_has_room_set_aside(folder, monkeypatch):
    def sync(file):
        if (folder / "room-for-logs").exists():
            raise OSError(errno.ENOSPC, "No space left on device")

    with served(folder, game="pocket-afl") as (live_table, client):
        live_table.start()
        monkeypatch.setattr(os, "fsync", sync)
        client.enter(type="roll", face=3)
        assert len(Match.read(log_of(folder)).history.calls) == 1
        monkeypatch.undo()
        live_table.start()
    assert (folder / "room-for-logs").exists()


@pytest.mark.parametrize(("fault", "value"), [("plugged", False), ("stalled", True)])
def test_a_lost_camera_is_shown_and_taken_up_again_in_the_same_recording(folder, fault, value):
    with MjpegCamera(CLOTH) as camera, served(folder, camera=camera.url, game="pocket-afl") as (live_table, client):
        live_table.start()
        eventually(lambda: live_table.live_game.camera_loop.analysed_t)
        setattr(camera, fault, value)
        eventually(lambda: "The camera is lost" in client.notices())
        client.enter(type="roll", face=3)
        back_t = live_table.feed.now()
        setattr(camera, fault, not value)
        eventually(lambda: live_table.live_game.camera_loop.analysed_t > back_t + 0.5)
        assert client.get("/api/preview.jpg").headers["content-type"] == "image/jpeg"
    assert Video(log_of(folder).with_suffix(".mp4")).times[-1] > back_t


def test_falling_behind_is_said_and_previews_give_way_first(folder, monkeypatch):
    free = threading.Event()
    monkeypatch.setattr(Pipeline, "feed", lambda *_: free.wait() and [])
    with MjpegCamera(CLOTH) as camera, served(folder, camera=camera.url, game="pocket-afl") as (live_table, client):
        live_table.start()
        try:
            eventually(
                lambda: client.get("/api/preview.jpg?after=earlier").status_code == 204 and live_table.feed.latest
            )
            eventually(lambda: "falling behind" in client.notices())
        finally:
            free.set()


def test_a_failure_in_the_camera_loop_is_said_and_outlived(folder, monkeypatch):
    monkeypatch.setattr(camera_loop, "RECOVER_SECONDS", 0.1)
    with MjpegCamera(CLOTH) as camera, served(folder, camera=camera.url, game="pocket-afl") as (live_table, client):
        with monkeypatch.context() as broken:
            broken.setattr(Pipeline, "feed", lambda *_: 1 / 0)
            live_table.start()
            eventually(lambda: "starting afresh" in client.notices())
        eventually(lambda: "starting afresh" not in client.notices() and live_table.live_game.camera_loop.analysed_t)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.mp4"], "missing.mp4: no such file"),
        (["--keypad", "chess"], "--keypad is one of"),
        (["--keypad", "puckpool", "--board", "carrom"], "no source or board"),
        (["--keypad", "puckpool", "--names", "red=Ana"], "its sides are south, north"),
        (["--board", "puckpool", "--camera-height", "1.2"], "millimetres"),
        (["--disk-budget", "nan"], "budget"),
        (["--mode", "casual"], "which game"),
        (["--keypad", "puck-football", "--game-seconds", "-1"], "game_seconds"),
    ],
)
def test_a_bad_command_line_gives_one_line(folder, capsys, words, cause):
    assert run(["watch", *words, "--folder", str(folder), "--no-browser", "--port", "0"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_covered_lens_is_reported_and_the_recording_is_known_by_its_tag(folder):
    dark, lit = jpeg(np.zeros((180, 320, 3), np.uint8)), jpeg(np.indices((180, 320, 3))[0].astype(np.uint8))
    with (
        MjpegCamera(dark, rate_hz=15) as camera,
        served(folder, camera=camera.url, game="pocket-afl") as (live_table, client),
    ):
        live_table.start()
        eventually(lambda: "uncover the lens" in client.notices())
        camera.play([lit])
        eventually(lambda: "lens" not in client.notices())
        log = live_table.live_game.match.path
    moved = log.with_suffix(".mp4").rename(folder / "moved.mp4")
    recording = Match.read(log).header.recording
    assert find_recording(recording, log, moved) == moved
    assert Video(moved).size == (320, 180)
    with pytest.raises(InputError, match="not the recording"):
        find_recording(recording, log, demo("pocket-afl")[0])
