"""What follows the table while it is measured: a stand-in for a page, or a real one."""

import contextlib
import shutil
import threading
import time

import httpx

PREVIEW_SECONDS = 0.1
STAMP_CHANGES = """() => {
  window.changes = [];
  new MutationObserver(() => requestAnimationFrame(() => changes.push(Date.now() / 1000)))
    .observe(document.getElementById("calls"), { childList: true, subtree: true });
}"""


class Screen:
    """Loads the table as a page does, and notes when each observation arrives."""

    def __init__(self, client, previews=True):
        self.heard = []
        for work in (self._listen, self._preview) if previews else (self._listen,):
            threading.Thread(target=self._until_closed, args=(work, client), daemon=True).start()

    def _until_closed(self, work, client):
        with contextlib.suppress(httpx.HTTPError, RuntimeError):
            work(client)

    def _listen(self, client):
        with client.events() as events:
            for kind, _, data in events:
                if kind == "line" and data["line"]["type"] == "observation":
                    self.heard.append(time.monotonic())
                elif kind == "state" and data.get("calls") and data["calls"][-1]["evidence"]:
                    threading.Thread(target=self._until_closed, args=(_fetch(data["calls"][-1]), client)).start()

    def _preview(self, client):
        stamp = ""
        while True:
            stamp = client.get("/api/preview.jpg", params={"after": stamp}).headers.get("ETag", stamp)
            time.sleep(PREVIEW_SECONDS)


def _fetch(call):
    return lambda client: client.get(call["evidence"])


@contextlib.contextmanager
def real_page(url):
    """Gives a function that lists when the page redrew its calls, on `time.monotonic`'s scale."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.evaluate(STAMP_CHANGES)
        yield lambda: [each - time.time() + time.monotonic() for each in page.evaluate("changes")]
