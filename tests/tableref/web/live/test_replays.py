"""Replays and challenges at a table whose camera is not being recorded."""

from contextlib import contextmanager
from itertools import takewhile

import cv2
import numpy as np
import pytest

from tableref.live.feeds import Feed
from tableref.match.match import Match
from tableref.pipeline import logged_table
from tests.support.browser import PHONE, check_layout
from tests.support.live import PATIENCE_S, demo, eventually, served
from tests.tableref.match.test_match import Possession, gain, slid
from vision.sources.videos import Video

expect = pytest.importorskip("playwright.sync_api").expect
LAPTOP = (1280, 800)
HANGER_S, KICK_S = (12.0, 17.0), (17.0, 23.0)
"""Of the demo."""


@pytest.fixture(autouse=True)
def a_busy_machine_loses_no_frames(monkeypatch):
    monkeypatch.setattr("tableref.live.recording.recorder.WAITING_FRAMES", 200)
    monkeypatch.setattr("tableref.live.recording.recorder.RECALL_SECONDS", PATIENCE_S)


class PatientCamera(Feed):
    """Sends a passage of the demo as fast as it is analysed, so that a busy machine drops nothing."""

    def play(self, start_t, end_t):
        for frame in takewhile(lambda frame: frame.t < end_t, Video(demo("puck-football")[0]).frames(start_t)):
            eventually(lambda: self.backlog < 8)
            self._put(frame)
        eventually(lambda: not self.backlog)

    def now(self):
        return self.latest.t if self.latest else 0.0

    def catch_up(self):
        pass


@contextmanager
def after_a_hanger(folder, log, **choices):
    camera, names = PatientCamera(), {"red": "Ann", "blue": "<b>Bo</b>"}
    choices |= {"camera": "Test", "game": "puck-football", "board": "puck-football", "keep": "nothing", "names": names}
    with served(folder, camera, **choices) as (live_table, client):
        live_table.use_table(logged_table(Match.read(log).header))
        live_table.start()
        camera.play(*HANGER_S)
        eventually(lambda: client.texts() == ["Pass, hanger"])
        yield live_table, client, camera


def press(within, name):
    within.get_by_role("button", name=name, exact=True).last.click()


def test_a_score_replays_by_itself_from_memory_until_the_next_play_is_called(tmp_path, demo_log, monkeypatch):
    monkeypatch.setattr("tableref.live.replays.UNWATCHED_SECONDS", 1000)
    monkeypatch.setattr("tableref.evidence.replays.HOLD_S", 1000)
    with after_a_hanger(tmp_path / "table", demo_log) as (live_table, client, camera):
        first = client.get("/api/replay.jpg")
        shown = client.status()["replay"]
        assert (shown["title"], shown["labels"]) == ("Pass, hanger", ["Score", "Hanger"])
        assert "past the back edge" in shown["measured"]
        assert cv2.imdecode(np.frombuffer(first.content, np.uint8), cv2.IMREAD_COLOR).shape == (648, 1152, 3)
        eventually(lambda: client.get("/api/replay.jpg", params={"after": first.headers["ETag"]}).content)
        assert not (live_table.live_game.folder / "game.mp4").exists()

        client.put("/api/replay/options", json={"auto_replay": False, "challenges": None}).raise_for_status()
        camera.play(*KICK_S)
        eventually(lambda: client.texts()[-1].startswith("Ring"))
        assert client.status()["replay"] is None
        assert client.get("/api/replay.jpg").status_code == 204
        assert client.post("/api/replay", json={"call": shown["call"]}).status_code == 204
        assert client.status()["replay"]["title"] == "Pass, hanger"

        typed = client.enter(type="slide", lane="run", result="gain", yards=2)["lines"][0]["id"]
        assert client.status()["replay"] is None
        assert "did not see" in client.post("/api/replay", json={"call": typed}).json()["error"]


def test_a_challenge_stops_the_clocks_shows_every_screen_its_frames_and_is_counted(tmp_path, demo_log, open_page):
    with after_a_hanger(tmp_path / "table", demo_log, challenges=1, auto_replay=False) as (live_table, client, _):
        bo, obs = open_page(client.url, PHONE), open_page(f"{client.url}obs.html", LAPTOP)
        press(bo, "Replay")
        for page in (bo, obs):
            expect(page.locator(".replay img")).to_have_js_property("naturalWidth", 1152)
        assert not client.status()["held"]

        press(bo, "Challenge")
        press(bo, "<b>Bo</b> (1 left)")
        expect(obs.locator(".replay .stamp")).to_have_text("Challenge by <b>Bo</b>")
        expect(bo.get_by_role("slider")).to_be_visible()
        status = client.status()
        assert status["held"]
        opened_at, picture = status["replay"]["challenge"]["frame"], client.get("/api/replay.jpg").content
        check_layout(obs, "challenge-obs")
        press(bo, "Frame before")
        expect(obs.locator(".replay figcaption")).to_contain_text(f"Frame {opened_at} of")
        assert client.get("/api/replay.jpg").content != picture
        check_layout(bo, "challenge-phone")
        call = {"call": status["replay"]["call"]}
        assert client.post("/api/challenges/other", json=call | {"side": "red"}).status_code == 409

        press(bo, "It stands")
        expect(bo.locator("#latest .badge")).to_have_text("upheld")
        expect(obs.locator(".replay")).to_be_hidden()
        assert not client.status()["held"]
        assert client.state()["replays"]["challenges_left"] == {"red": 1, "blue": 0}
        assert "no challenges left" in client.post("/api/challenges/again", json=call | {"side": "blue"}).text

        press(bo, "Challenge")
        press(bo, "Ann (1 left)")
        expect(bo.get_by_role("dialog", name="Challenge", exact=True)).to_be_visible()
        press(bo.get_by_role("dialog"), "Fumble")
        press(bo, "Save")
        expect(obs.locator(".score").first).to_have_text("0")
        assert client.state()["replays"]["challenges_left"] == {"red": 1, "blue": 0}
        assert live_table.live_game.match.history.calls[0].entry.corrections[-1].body["note"] == "Challenged by Ann"

        press(bo, "Change")
        press(bo, "Save a clip")
        with bo.expect_download() as download:
            bo.get_by_role("link", name="Save the film").click()
        expect(bo.locator(".film")).to_contain_text("no recording, so the film has its stills")
        assert Video(download.value.path()).size == (1280, 720)


def test_a_challenge_whose_screen_has_gone_lets_the_clocks_run(tmp_path, monkeypatch):
    with served(tmp_path, game="puck-football") as (live_table, client):
        live_table.start()
        live_table.live_game.match.referee = Possession({}, live=True)
        call = live_table.live_game.match.observe(slid(2.0, "red", gain(6))).calls[0].id
        opened = client.post("/api/challenges/mine", json={"call": call, "side": "blue"}).json()
        assert opened["challenge"]["frames"] == 0 and client.status()["held"]
        monkeypatch.setattr("tableref.live.replays.LEASE_SECONDS", 0)
        assert client.put("/api/challenges/mine", json={"frame": 3}).status_code == 204
        assert client.status()["replay"] is None and not client.status()["held"]
        assert client.put("/api/challenges/mine", json={"frame": 3}).status_code == 409
