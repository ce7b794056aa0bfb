"""A real browser, with a clip as its camera."""

import shutil
from itertools import takewhile

import av
import pytest

from tableref.analysis.recording import Plan, referee_recording
from tableref.setup.tables import Setup
from tests.support.browser import BROWSERS, FLAGS, PATIENCE_MS, PHONE, check_layout
from tests.support.live import demo, eventually, served
from vision.sources.videos import Video

api = pytest.importorskip("playwright.sync_api")
SECONDS, RATE_HZ = 7.5, 15
WITHOUT_WEBCODECS = "delete window.VideoEncoder"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """As a recording, and as Chromium's stand-in camera, which plays it round and round."""
    folder = tmp_path_factory.mktemp("clip")
    frames = list(takewhile(lambda frame: frame.t < SECONDS, Video(demo("pocket-afl")[0]).frames()))[::2]
    with av.open(folder / "camera.y4m", "w") as file:
        stream = file.add_stream("rawvideo", rate=RATE_HZ, width=640, height=360, pix_fmt="yuv420p")
        for frame in frames:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(frame.raw.to_ndarray(width=640, height=360), "yuv420p")))
    return folder / "camera.y4m"


@pytest.fixture
def phone(clip):
    if (path := next(filter(None, map(shutil.which, BROWSERS)), None)) is None:
        pytest.skip("the browser tests need Chromium on PATH")
    camera = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
    ]
    with api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=[*FLAGS, *camera])
        context = chromium.new_context(
            viewport=dict(zip(("width", "height"), PHONE, strict=True)), ignore_https_errors=True
        )
        context.set_default_timeout(PATIENCE_MS)
        errors = []
        context.on("weberror", lambda error: errors.append(str(error.error)))
        yield context
        chromium.close()
    assert errors == []


def rolls(history):
    return [call.event["face"] for call in history.calls if call.event["type"] == "roll"]


def test_a_game_filmed_by_a_browser_gets_the_calls_of_the_file(phone, clip, tmp_path):
    wanted = rolls(referee_recording(clip, Plan(Setup("pocket-afl"))).matches[0].history)
    with served(tmp_path, game="pocket-afl") as (live_table, table):
        url = table.post("/api/phone").json()["links"][0]["url"]
        live_table.start()
        page = phone.new_page()
        page.goto(url)
        page.get_by_text("The table is watching.").wait_for()
        eventually(lambda: len(rolls(live_table.live_game.match.history)) >= len(wanted))
        assert rolls(live_table.live_game.match.history)[: len(wanted)] == wanted != []
        assert live_table.feed.format != "Motion JPEG"
        check_layout(page, "phone-camera")


def test_the_first_run_page_invites_an_old_phone_which_gives_way_to_a_second_tab(phone, tmp_path):
    phone.add_init_script(WITHOUT_WEBCODECS)
    with served(tmp_path) as (_, table):
        screen, first, second = (phone.new_page() for _ in range(3))
        screen.goto(f"{table.url}setup.html")
        screen.get_by_text("Show the QR code").click()
        url = screen.get_by_text("The same link").get_attribute("href")
        first.goto(url)
        screen.get_by_text("Motion JPEG").wait_for()
        check_layout(screen, "phone-invitation")
        second.goto(url)
        first.get_by_text("Another phone or tab is now the table's camera.").wait_for()
        second.get_by_text("Connected.").wait_for()
