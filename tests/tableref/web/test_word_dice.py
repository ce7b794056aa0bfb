"""Teaching word dice to a live table, in a real browser."""

import pytest
from av import VideoFrame

from rules.pocket_afl.dice import DieName
from tableref.live.feeds import Feed
from tests.support.browser import PHONE, check_layout
from tests.support.live import served
from tests.vision.pocket_afl.staging import Cube, picture
from vision.sources.decoded import DecodedFrame

expect = pytest.importorskip("playwright.sync_api").expect
NAMES = ("Goal", "Behind", "Goal", "Smothered", "Hit the post", "Out on the full")


def test_a_die_is_taught_face_by_face_then_used_then_forgotten(tmp_path, open_page):
    feed = Feed()
    with served(tmp_path, feed, game="pocket-afl") as (live_table, client):
        page = open_page(str(client.base_url.join("/word-dice/")), PHONE)
        take, forward = page.get_by_role("button", name="Take this face"), page.get_by_label("Forward die")
        take.click()
        expect(page.get_by_role("alert")).to_contain_text("no picture")
        forward.get_by_role("button", name="Goal").first.click()
        for face, name in enumerate(NAMES, start=1):
            expect(page.get_by_role("heading", name=f"Forward die: “{name}”")).to_be_visible()
            if face == 2:
                take.click()
                expect(page.get_by_role("alert")).to_contain_text("Turn the die to “Behind”")
            image = picture([Cube((320, 180), face, side_px=56, words=DieName.FORWARD)])
            feed.latest = DecodedFrame(VideoFrame.from_ndarray(image, format="bgr24"), face, face)
            take.click()
        expect(page.get_by_text("1 of 7 dice are ready")).to_be_visible()
        check_layout(page, "word-dice-phone")
        assert live_table.home.choices().settings == {"word_dice": str(tmp_path / "word-dice")}
        assert client.get("/word-dice/api/stickers.pdf").content.startswith(b"%PDF")
        assert not client.post("/word-dice/api/use", json={"used": False}).json()["used"]
        assert client.post("/word-dice/api/use", json={"used": True}).json()["used"]
        assert client.post("/word-dice/api/forget", json={"die": "../games"}).status_code == 400

        page.on("dialog", lambda dialog: dialog.accept())
        forward.get_by_role("button", name="Forget").click()
        expect(page.get_by_text("0 of 7 dice are ready")).to_be_visible()
        assert live_table.choices.settings == {}
