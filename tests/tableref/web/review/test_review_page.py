"""The review page, in a real browser."""

import json
import shutil
from contextlib import ExitStack

import pytest

from tableref.analysis.recording import Plan
from tableref.cli.demo import DEMOS
from tableref.match.match import Match
from tableref.review.opening import open_log, open_video
from tableref.setup.tables import Setup
from tableref.web.review.desk import Desk, desk_section
from tableref.web.server import Server
from tests.support.browser import PHONE, TELEVISION, check_layout
from tests.support.recordings import UNEVEN_TIMES, numbered_film

expect = pytest.importorskip("playwright.sync_api").expect
LAPTOP = (1440, 900)
NUMBER_SHOWN = """() => {
  const image = document.querySelector(".window img");
  const pen = new OffscreenCanvas(160, 96).getContext("2d");
  pen.drawImage(image, 0, 0);
  const bit = (place) => (pen.getImageData(20 + 20 * place, 60, 1, 1).data[1] > 128) << place;
  return image.complete && image.naturalWidth === 160 ? [0, 1, 2, 3, 4, 5, 6].map(bit).reduce((a, b) => a + b) : -1;
}"""


@pytest.fixture
def review(open_page):
    """`review(review, log, size)` serves a case and opens it. Asking again first closes the one before."""
    with ExitStack() as running:

        def opened(opener, log, size=LAPTOP):
            running.close()
            desk = Desk(opener(), log)
            running.callback(lambda: desk.review.has_match and desk.review.match.close())
            return open_page(running.enter_context(Server([desk_section(desk)])).link("/review/"), size)

        yield opened


def key(page, name):
    return page.get_by_role("button", name=name).last


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_overturning_a_hanger_changes_the_score_and_both_rulings_are_there_on_reopening(review, demo_log, size):
    page = review(lambda: open_log(demo_log), demo_log, size)
    expect(page.locator("#score")).to_contain_text("Red 7, Blue 0")
    key(page, "Pass, hanger").click()
    expect(page.locator("#panel h2")).to_contain_text("Pass, hanger")
    expect(page.locator("#panel")).to_contain_text("mm past the back edge")
    expect(page.locator("#panel img")).not_to_have_js_property("naturalWidth", 0)
    check_layout(page, f"review-{size[0]}")
    key(page, "Overturn").click()
    page.get_by_role("dialog").get_by_role("button", name="Incomplete").click()
    expect(page.locator(".change")).to_contain_text("Red 7, Blue 0")
    expect(page.locator(".change")).to_contain_text("Red 0, Blue 0")
    expect(page.get_by_role("dialog")).to_contain_text("no longer counts")
    assert Match.read(demo_log).history.state.score["red"] == 7
    page.get_by_label("Why").fill("<i>Tilted</i>")
    page.get_by_label("Your name").fill("Ann")
    check_layout(page, f"review-preview-{size[0]}")
    key(page, "Save").click()
    expect(page.locator("#score")).to_contain_text("Red 0, Blue 0")

    page = review(lambda: open_log(demo_log), demo_log, size)
    page.locator(".entry.corrected").click()
    expect(page.locator("#panel li")).to_have_text(
        ["Pass, hanger by the camera", "Changed to: Pass, no target by Ann: “<i>Tilted</i>”"]
    )


def test_a_moment_is_measured_again_seen_from_above_and_exported(review, demo_log):
    page = review(lambda: open_log(demo_log), demo_log, TELEVISION)
    key(page, "Pass, hanger").click()
    expect(page.locator("#panel h2")).to_contain_text("Pass, hanger")
    key(page, "Rule on this moment").click()
    expect(page.locator("#panel")).to_contain_text("frames at rest")
    expect(page.locator("#panel")).to_contain_text("mm")
    key(page, "From above").click()
    expect(page.locator(".window img")).to_have_js_property("naturalWidth", 2000)
    key(page, "Zoom in").click()
    check_layout(page, "review-above")
    assert page.locator(".window polyline").count() > 10
    key(page, "Overlays").click()
    expect(page.locator(".window polyline")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export page").click()
    assert "SHA-256" in download.value.path().read_text("utf-8")


def test_stepping_lands_on_the_right_frame_of_variable_rate_rotated_video(review, tmp_path):
    video = numbered_film(tmp_path / "phone.mp4", UNEVEN_TIMES, rotation=90, options={"g": "12", "bf": "2"})
    page = review(lambda: open_video(video, tmp_path / "phone.jsonl", None)[0], tmp_path / "phone.jsonl")

    def assert_shown(index):
        expect(page.locator(".clock")).to_have_text(f"0:{UNEVEN_TIMES[index]:06.3f} · frame {index}")
        page.wait_for_function(f"() => ({NUMBER_SHOWN})() === {index}")

    assert_shown(0)
    page.get_by_label("Frame", exact=True).fill("49")
    assert_shown(49)
    for name, index in [("Previous", 48), ("Previous", 47), ("Next", 48), ("Next", 49), ("Next", 50)]:
        key(page, f"{name} frame").click()
        assert_shown(index)
    page.keyboard.press("Shift+ArrowLeft")
    assert_shown(40)
    key(page, "Play").click()
    assert_shown(99)


def test_a_moved_recording_can_be_pointed_to_and_a_different_one_is_refused(review, demo_log, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    moved = (tmp_path / "game.mp4").rename(tmp_path / "elsewhere" / "final é.mp4")
    page = review(lambda: open_log(demo_log), demo_log)
    expect(page.locator("#screen")).to_contain_text("its recording game.mp4 is not found")
    for path in (DEMOS / "pocket-afl.mp4", f'"{moved}"'):
        page.get_by_label("Where the recording is now").fill(str(path))
        key(page, "Use this file").click()
        expect(page.locator(".toast")).to_contain_text("not the recording that game.jsonl was refereed from")
    expect(page.locator(".clock")).to_contain_text("frame")
    expect(review(lambda: open_log(demo_log), demo_log).locator("#title")).to_contain_text("final é.mp4")


def test_a_frame_that_does_not_arrive_is_said_plainly(review, demo_log):
    page = review(lambda: open_log(demo_log), demo_log)
    expect(page.locator(".clock")).to_contain_text("frame")
    page.route("**/frame.jpg*", lambda request: request.abort())
    key(page, "Next frame").click()
    expect(page.locator(".toast")).to_contain_text("The picture did not arrive")


def test_a_bare_video_is_refereed_from_the_page(review, one_slide_video, tmp_path):
    log = tmp_path / "slide.jsonl"
    page = review(lambda: open_video(one_slide_video, log, None)[0], log)
    page.locator("[name=board]").select_option(label="Puck-football")
    page.get_by_label("Camera").fill("1387")
    key(page, "Referee").click()
    expect(page.locator("#panel h2")).to_contain_text("Pass, 12 yards")
    assert Match.read(log).history.state.spot == 37


def tap(page, px):
    picture = page.locator(".window .picture")
    scale = picture.bounding_box()["width"] / page.locator(".window img").evaluate("image => image.naturalWidth")
    expect(page.locator(".window.tapping")).to_be_visible()
    picture.click(position={"x": px[0] * scale, "y": px[1] * scale})


def test_naming_the_carrier_measures_the_play(review, tmp_path):
    video, log = shutil.copy(DEMOS / "mini-football.mp4", tmp_path / "play.mp4"), tmp_path / "play.jsonl"
    about = json.loads((DEMOS / "mini-football.json").read_text())
    carrier = about["settings"].pop("carrier")
    plan = Plan(Setup(about["board"], camera_height=about["camera_height"]), settings=about["settings"])
    page = review(lambda: open_video(video, log, plan)[0], log)
    expect(page.locator("#panel .badge")).to_have_text("question")
    key(page, "Tap: Ball carrier").click()
    tap(page, carrier)
    expect(page.get_by_role("dialog")).to_contain_text("now counts")
    check_layout(page, "review-carrier")
    key(page, "Save").click()
    expect(page.locator(".entry .badge.bad")).to_have_count(0)
    [play] = Match.read(log).history.calls
    assert (play.event["kind"], play.event["by"]) == ("run", "reviewer")
    key(page, "Undo").click()
    key(page, "Save").click()
    expect(page.locator(".entry .badge.bad")).to_have_count(1)
    assert [call.event["by"] for call in Match.read(log).history.calls] == ["camera"]
