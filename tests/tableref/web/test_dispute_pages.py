"""A dispute from the call to the exported ruling, in a real browser with two tabs open."""

import shutil
from contextlib import closing

import pytest

from tableref.match.commands import Enter
from tableref.match.match import Match
from tableref.review.opening import open_log
from tableref.web.review.desk import Desk, desk_section
from tableref.web.server import Server
from tests.support.browser import PHONE, check_layout
from tests.support.live import served
from tests.tableref.match.test_match import Possession, gain, slid

expect = pytest.importorskip("playwright.sync_api").expect
LAPTOP = (1280, 800)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def sign(page, name, why):
    page.get_by_label("Why").fill(why)
    page.get_by_label("Your name").fill(name)


def exported(page, link, open_page, tmp_path):
    """The ruling's rows, as a browser shows the downloaded file."""
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    ruling = open_page(shutil.copy(download.value.path(), tmp_path / "ruling.html").as_uri(), LAPTOP)
    check_layout(ruling, f"ruling-{tmp_path.name}")
    rows = zip(*(ruling.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True)
    return ruling, dict(rows)


def test_a_dispute_at_the_live_table(tmp_path, open_page):
    with served(tmp_path / "table", game="puck-football", names={"red": "Ann", "blue": "Bo"}) as (live_table, client):
        live_table.start()
        ann, bo = open_page(client.url, PHONE), open_page(client.url, LAPTOP)
        bo.get_by_role("button", name="+6", exact=True).first.dblclick()
        expect(ann.locator("#latest h2")).to_have_text("Run, 6 yards")
        client.enter(type="slide", lane="run", result="hanger")
        for page in (ann, bo):
            expect(page.locator("#latest .reasons")).to_contain_text("Ann")
            press(page, "Change")
            expect(page.get_by_role("dialog")).to_contain_text("Change it to")
        assert client.texts() == ["Run, 6 yards", "Run, hanger"]

        press(ann, "Withdraw it")
        expect(ann.locator(".change")).to_contain_text("Ann 0, Bo 0")
        press(bo, "Fumble")
        expect(bo.locator(".changes")).to_contain_text("Run, hanger Run, fumble")
        sign(bo, "Bo", "It was on the <b>fumble</b>")
        check_layout(bo, "dispute-preview")
        assert client.state()["position"]["score"]["red"] == 6
        bo.get_by_role("button", name="Save").dblclick()
        expect(bo.locator("#latest .badge")).to_have_text("corrected")

        press(ann, "Save")
        expect(ann.locator(".toast")).to_contain_text("Changed to: Run, fumble, by Bo")
        expect(ann.get_by_role("dialog").locator(".decisions li").last).to_contain_text("It was on the <b>fumble</b>")
        check_layout(ann, "dispute-stale-phone")
        _, rows = exported(ann, "Export the ruling", open_page, tmp_path)
        assert (rows["Original call"], rows["New call"]) == ("Run, hanger", "Run, fumble")
        assert (rows["Ruled by"], rows["Why"]) == ("Bo", "It was on the <b>fumble</b>")
        assert rows["Score before"].startswith("Ann 6, Bo 0") and rows["Score after"].startswith("Ann 0, Bo 0")

        press(bo, "Undo")
        expect(ann.locator(".score").first).to_have_text("6")


def test_a_question_is_answered_where_it_is_shown_and_the_score_says_that_it_rests_on_it(tmp_path, open_page):
    with served(tmp_path, game="puck-football") as (live_table, client):
        live_table.start()
        match = live_table.live_game.match
        match.referee = Possession({}, live=True)
        match.observe(slid(5, "red", gain(3), doubtful=True))
        match.observe(slid(9, "red", gain(1)))
        page = open_page(client.url, LAPTOP)
        expect(page.locator(".caveat")).to_have_text("Rests on the open question at 0:05")
        expect(page.locator("#latest .badge")).to_have_text("provisional")
        check_layout(page, "question-open")
        press(page, "Something else…")
        page.get_by_role("dialog").get_by_role("button", name="+6", exact=True).first.click()
        press(page, "Save")
        expect(page.locator(".question, .caveat, #latest .badge")).to_have_count(0)
        assert client.texts() == ["Run, 6 yards", "Run, 1 yard"]


def test_a_dispute_in_review(demo_log, open_page, tmp_path):
    with Match.open(demo_log) as match:
        match.do(Enter({"type": "timeout", "team": "blue"}))
    review = open_log(demo_log)
    with closing(review.match), Server([desk_section(Desk(review, demo_log))]) as server:
        first, second = (open_page(server.link("/review/"), LAPTOP) for _ in "ab")
        for page in (first, second):
            page.get_by_role("button", name="Pass, hanger").last.click()
            expect(page.locator("#panel h2")).to_contain_text("Pass, hanger")
        press(first, "Overturn…")
        press(first, "Incomplete")
        sign(first, "Ann", "Tilted")
        check_layout(first, "dispute-review-preview")
        press(first, "Save")
        expect(first.locator("#score")).to_contain_text("Red 0, Blue 0")

        press(second, "Uphold")
        expect(second.locator(".toast")).to_contain_text("Changed to: Pass, no target, by Ann")
        expect(second.locator("#panel h2")).to_contain_text("Pass, no target")
        ruling, rows = exported(second, "Export page", open_page, tmp_path)
        assert (rows["Original call"], rows["New call"]) == ("Pass, hanger", "Pass, no target")
        assert (rows["Ruled by"], rows["Why"]) == ("Ann", "Tilted")
        assert rows["Score before"].startswith("Red 7, Blue 0") and rows["Score after"].startswith("Red 0, Blue 0")
        assert "Shown: frame" in rows["Frames"]
        expect(ruling.locator("body")).to_contain_text("mm past the back edge")
        expect(ruling.locator("img")).not_to_have_js_property("naturalWidth", 0)

        press(first, "Next")
        expect(first.locator("#panel")).to_contain_text("An earlier correction has changed what it means")
        check_layout(first, "dispute-review-next")
        for left in range(len(first.request.get(server.link("/review/api/case")).json()["moments"]), 0, -1):
            expect(first.locator(".moments")).to_contain_text(f"of {left}")
            press(first, "Void")
            press(first, "Save")
        expect(first.locator(".moments")).to_have_count(0)


def test_a_phone_stays_awake_without_a_wake_lock_and_speaks_after_its_first_tap(tmp_path, open_page):
    with served(tmp_path, game="puck-football") as (live_table, client):
        live_table.start()
        page = open_page("about:blank", PHONE)
        page.add_init_script(
            """delete Navigator.prototype.wakeLock;
            window.said = [];
            speechSynthesis.speak = (words) => said.push(navigator.userActivation.isActive);
            localStorage.setItem("speak", "yes");"""
        )
        page.goto(client.url)
        expect(page.locator(".toast")).to_have_text("Tap anywhere to hear the calls.")
        page.locator(".headline").tap()
        page.wait_for_function("() => document.querySelector('video').currentTime > 0")
        assert page.evaluate("said") == [True]
