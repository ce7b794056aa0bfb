"""A real browser for tests. Import `browser` and `open_page` into a folder's conftest.py."""

import os
import shutil
from pathlib import Path

import pytest

PHONE = (390, 844)
TELEVISION = (1920, 1080)
PATIENCE_MS = int(os.environ.get("TABLEREF_PATIENCE_MS", 60_000))
"""Only a failing test waits this long, so it can allow for a very busy machine."""
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
"""The browser can reach nothing but the server under test."""


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        pytest.skip("the browser tests need Chromium on PATH (on Debian: apt-get install chromium)")
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=PATIENCE_MS)
    with api.sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """`open_page(url, size)`. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def opened(url, size=TELEVISION):
        viewport = {"width": size[0], "height": size[1]}
        contexts.append(browser.new_context(viewport=viewport, has_touch=size == PHONE, reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        page.on("console", note_breach)
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def check_layout(page, name):
    """Nothing may spill sideways. With TABLEREF_SCREENSHOTS set to a folder, the page is also saved there."""
    if folder := os.environ.get("TABLEREF_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
