"""The live pages in a real browser, on a phone and on a television."""

import io
from itertools import takewhile

import cv2
import numpy as np
import pytest
from PIL import Image

from tableref.games.registry import load_game
from tableref.match.match import Match
from tableref.setup.tables import Setup
from tableref.web.live.launch import WatchOptions, take_up
from tests.support.browser import PHONE, TELEVISION, check_layout
from tests.support.live import demo, eventually, served
from tests.support.render import write_video
from tests.support.streams import MjpegCamera, jpeg
from vision.sources.videos import Video

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"
PASSAGES = [
    ("puck-football", 4.5, "Fumble"),
    ("puckpool", 5.0, "Striker sunk"),
    ("mini-football", 5.0, "Touchdown"),
    ("pocket-afl", 2.5, "1: Barges through"),
]
"""Each game, the seconds of its demo that hold the first call, and a key that overturns it."""


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()


def check_both_sizes(page, name):
    for size, label in ((TELEVISION, "television"), (PHONE, "phone")):
        page.set_viewport_size({"width": size[0], "height": size[1]})
        check_layout(page, f"{name}-{label}")


def opening(game, seconds):
    return takewhile(lambda frame: frame.t < seconds, Video(demo(game)[0]).frames())


def first_picture(game):
    return Video(demo(game)[0]).first.bgr


def choose_game(page, game, camera_height):
    press(page, "Use this camera")
    press(page, load_game(game).title)
    expect(page.get_by_role("button", pressed=True).first).to_have_text(load_game(game).title)
    if camera_height:
        expect(page.locator(".notice.good")).to_contain_text("Found it")
        page.get_by_label("The camera's height").fill(f"{camera_height},0")
        with page.expect_response("**/api/setup/fit"):
            page.keyboard.press("Tab")


@pytest.mark.parametrize(("game", "seconds", "overturn"), PASSAGES)
def test_first_run_a_refereed_passage_and_a_correction(tmp_path, open_page, game, seconds, overturn):
    _, about = demo(game)
    clip = write_video(tmp_path / "clip.mp4", opening(game, seconds))
    given = {key: about[key] for key in ("board", "options", "settings")}
    with served(tmp_path / "table", video=str(clip), game=game, **given) as (live_table, client):
        phone = open_page(client.url, PHONE)
        choose_game(phone, game, about.get("camera_height"))
        expect(phone.locator(".notice.good")).to_contain_text("Found it" if "camera_height" in about else "no board")
        check_both_sizes(phone, f"{game}-2-fit")
        press(phone, "Next")
        phone.locator(".card", has_text="Players").locator("input").first.fill("Ana")
        check_both_sizes(phone, f"{game}-3-players")
        press(phone, "Start the game")

        expect(phone.locator("#activity")).to_contain_text("ended")
        television = open_page(client.url, TELEVISION)
        called = client.state()["calls"][-1]
        assert called["event"]["by"] == "camera"
        for page, size in ((phone, "phone"), (television, "television")):
            expect(page.locator(".name").first).to_have_text("Ana")
            expect(page.locator("#latest h2")).to_have_text(called["text"])
            expect(page.locator("#latest .reasons")).to_contain_text(called["reasons"][0])
            expect(page.locator("#latest .evidence")).not_to_have_js_property("naturalWidth", 0)
            expect(page.locator("#camera .picture img")).not_to_have_js_property("naturalWidth", 0)
            expect(page.locator(".layer-pieces polyline").first).to_be_attached()
            check_layout(page, f"{game}-4-call-{size}")

        before = client.state()["position"]
        press(phone, "Change")
        expect(phone.get_by_role("dialog")).to_contain_text("Change it to")
        check_layout(phone, f"{game}-5-change-phone")
        press(phone.get_by_role("dialog"), overturn)
        press(phone, "Save")
        expect(television.locator("#latest .badge")).to_have_text("corrected")
        after = client.state()
        assert after["position"] != before
        expect(television.locator(".headline")).to_have_text(after["scoreboard"]["headline"])
        assert Match.read(live_table.live_game.match.path).history.calls[-1].entry.corrected_by_person


def test_a_stream_is_set_up_by_dragging_corners_and_is_remembered(tmp_path, open_page):
    picture = first_picture("puck-football")
    with MjpegCamera(jpeg(picture // 12), rate_hz=4) as camera:
        with served(tmp_path) as (live_table, client):
            page = open_page(client.url, TELEVISION)
            page.get_by_label("Stream address").fill(camera.url)
            press(page, "Connect")
            expect(page.locator(".notice.good")).to_contain_text("frames a second")
            check_layout(page, "camera-television")
            choose_game(page, "puck-football", None)
            expect(page.locator(".notice.warn").last).to_contain_text("turn a light on")
            press(page, "Drag the corners")
            expect(page.locator(".handle")).to_have_count(4)

            camera.play([jpeg(picture)])
            eventually(lambda: live_table.feed.latest.grey.mean() > 50)
            found = Setup("puck-football").table_in([live_table.feed.latest], "the stream")
            corners = found.camera.project(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * found.board.size)
            for handle, corner in zip(page.locator(".handle circle").all(), corners, strict=True):
                handle.hover()
                frame = page.locator(".picture").bounding_box()
                page.mouse.down()
                page.mouse.move(*(corner * frame["width"] / picture.shape[1] + (frame["x"], frame["y"])))
                expect(page.locator(".loupe")).to_be_visible()
                check_layout(page, "corners-television")
                page.mouse.up()
            with page.expect_request("**/api/setup/fit") as sent:
                press(page, "Fit to these points")
            assert np.abs(sent.value.post_data_json["points"] - corners).max() < 4
            expect(page.locator(".notice.good")).to_contain_text("Expect pieces to be placed")
            press(page, "Next")
            press(page, "Warm up first")
            expect(page.locator("#stage")).to_contain_text("Warm-up")
            camera.plugged = False
            expect(page.locator(".veil")).to_contain_text("lost")
            check_layout(page, "lost-television")
        expect(page.locator("#notices")).to_contain_text("lost touch")

        with served(tmp_path) as (live_table, client):
            take_up(live_table, WatchOptions(), warn=pytest.fail)
            assert client.state()["stage"] == "warm-up"
            assert live_table.table.camera.project(corners[0]) == pytest.approx(found.camera.project(corners[0]), abs=3)


def test_an_evening_on_the_keypad_with_names_that_stay_text(tmp_path, open_page):
    with served(tmp_path) as (_, client):
        page = open_page(client.url, PHONE)
        press(page, "Use the keypad alone")
        press(page, "PuckPool")
        press(page, "Next")
        page.get_by_label("South", exact=True).fill(MARKUP)
        press(page, "Warm up first")
        press(page, "Start")
        expect(page.locator("#stage")).to_be_empty()
        expect(page.locator(".name").first).to_have_text(MARKUP)
        client.enter(type="forfeit", side="north")
        expect(page.locator("#stage")).to_contain_text("Game over")
        check_both_sizes(page, "over")
        press(page, "Next players")
        expect(page.get_by_label("South", exact=True)).to_have_value(MARKUP)
        page.get_by_label("North", exact=True).fill("Zoë")
        press(page, "Warm up")
        expect(page.locator(".name").last).to_have_text("Zoë")
        press(page, "Menu")
        check_layout(page, "menu-phone")
        page.get_by_role("link", name="Past games").click()
        expect(page.locator(".result.won")).to_contain_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)
        check_both_sizes(page, "games")


def test_the_rules_pause_the_game_and_the_score_can_be_set_by_hand_and_undone(tmp_path, open_page):
    with served(tmp_path, game="puck-football", options={"mode": "competitive"}) as (live_table, client):
        live_table.start()
        page = open_page(client.url, TELEVISION)
        press(page, "Rules")
        expect(page.locator(".headline")).to_have_text("Paused")
        page.keyboard.press("Escape")
        expect(page.locator(".headline")).to_contain_text("1st and 10")
        press(page, "Menu")
        press(page, "Set by hand")
        eventually(lambda: client.status()["held"])
        page.get_by_role("textbox", name="Blue score").fill("twelve")
        press(page, "Set")
        expect(page.locator(".toast")).to_contain_text("not a number")
        page.get_by_role("textbox", name="Blue score").fill("12")
        press(page, "Set")
        expect(page.get_by_role("status", name="Blue score")).to_have_text("12")
        press(page, "Undo")
        expect(page.get_by_role("status", name="Blue score")).to_have_text("0")
        press(page, "+6")
        expect(page.locator(".clock")).to_have_count(2)
        check_layout(page, "keypad-television")


def test_a_proposed_call_waits_for_one_tap_and_is_spoken(tmp_path, open_page):
    clip = write_video(tmp_path / "clip.mp4", opening("pocket-afl", 2.5))
    with served(tmp_path / "table", video=str(clip), game="pocket-afl", proposed=["roll"]) as (live_table, client):
        live_table.start()
        page = open_page(client.url, PHONE)
        expect(page.locator(".question")).to_contain_text("Does it count?")
        expect(page.locator("#activity")).to_contain_text("Clocks stopped")
        assert client.texts() == []
        check_both_sizes(page, "question")
        page.evaluate("() => { window.said = []; speechSynthesis.speak = (words) => said.push(words.text); }")
        press(page, "Menu")
        page.get_by_label("Speak the calls").check()
        press(page, "Close")
        press(page, "It counts")
        expect(page.locator("#latest h2")).to_contain_text("Rolled")
        assert page.evaluate("said")[-1].startswith(client.texts()[0])


def test_the_carrier_is_named_by_a_tap_on_the_picture(tmp_path, open_page):
    _, about = demo("mini-football")
    choices = {"game": "mini-football", "board": about["board"], "options": {"start": {}}}
    with (
        MjpegCamera(jpeg(first_picture("mini-football")), rate_hz=4) as camera,
        served(tmp_path, camera=camera.url, **choices) as (live_table, client),
    ):
        take_up(live_table, WatchOptions(start=True), warn=print)
        page = open_page(client.url, PHONE)
        eventually(
            lambda: "pieces" in client.status()["overlay"] and client.get("/api/overlay/pieces").json()["shapes"]
        )
        unnamed = client.get("/api/overlay/pieces").json()
        press(page, "Ball carrier")
        picture = page.locator("dialog .picture")
        x, y = np.multiply(
            about["settings"]["carrier"], picture.bounding_box()["width"] / live_table.feed.latest.size[0]
        )
        check_layout(page, "carrier-phone")
        picture.click(position={"x": x, "y": y})
        expect(page.get_by_role("dialog")).to_have_count(0)
        eventually(lambda: client.get("/api/overlay/pieces").json() != unnamed)


def test_a_call_from_a_stream_is_recorded_and_reviewed_with_the_clocks_stopped(tmp_path, open_page):
    throw = [jpeg(cv2.resize(frame.bgr, (960, 540))) for frame in opening("pocket-afl", 2.2)]
    with (
        MjpegCamera(throw[0], rate_hz=20) as camera,
        served(tmp_path, camera=camera.url, game="pocket-afl") as (live_table, client),
    ):
        live_table.start()
        eventually(lambda: live_table.live_game.camera_loop.analysed_t)
        # A busy machine drops frames, so the throw is made again until one is seen.
        eventually(
            lambda: client.texts() or (not camera.playing and camera.play([*throw[:1] * 20, *throw, *throw[-1:] * 40]))
        )
        camera.play(throw[-1:])
        [call, *_] = client.state()["calls"]
        assert call["text"] == "Rolled 3" and client.get(call["evidence"]).is_success
        page = open_page(client.url, TELEVISION)
        press(page, "Change")
        press(page, "Review the recording")
        review = page.frame_locator("iframe")
        expect(review.locator("#panel")).to_contain_text("Rolled 3")
        expect(review.locator("#screen img").first).not_to_have_js_property("naturalWidth", 0)
        assert client.status()["held"]
        check_layout(page, "review-television")
        page.goto(f"{client.url}games.html")
        client.post("/api/evening/warm-up")
        page.reload()
        page.get_by_role("link", name="Review").click()
        expect(page.locator("#timeline")).to_contain_text("Rolled 3")


def test_the_obs_page_is_a_scoreboard_on_nothing(tmp_path, open_page):
    with served(tmp_path, game="puck-football", names={"red": "Ana", "blue": "Bo"}) as (live_table, client):
        live_table.start()
        page = open_page(f"{client.url}obs.html", TELEVISION)
        client.enter(type="slide", lane="run", result="hanger")
        expect(page.locator(".score").first).to_have_text("6")
        check_layout(page, "obs")
        opacity = np.asarray(Image.open(io.BytesIO(page.screenshot(omit_background=True))).convert("RGBA"))[..., 3]
        assert not opacity[:700].any() and opacity[900:].any()
