"""The clicks that it takes to teach drawn tables in a real browser: `python -m benchmarks.teaching SEED...`."""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from tableref.evidence.stills import encode_jpeg
from tests.support.browser import BROWSERS, FLAGS
from tests.support.drawn_tables import mini_football_table, puck_football_table
from tests.support.teaching import table_with_a_camera
from tests.support.teaching_page import LAPTOP, Player

TABLES = {"puck-football": puck_football_table, "mini-football": mini_football_table}
PATIENCE_MS = 180_000


def clicks(browser, table):
    empty, laid = (encode_jpeg(table.photo(solids), 95) for solids in ((), table.pieces))
    height = round(table.stage.camera.position_mm[2])
    with tempfile.TemporaryDirectory() as home, table_with_a_camera(Path(home), empty, camera_height=height) as served:
        _, url, show = served
        page = browser.new_page(viewport={"width": LAPTOP[0], "height": LAPTOP[1]})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{url}setup.html#table")
        player = Player(page, Path(home))
        player.teach(table.board, table.corners_px, table.stage.camera.size_px, partial(show, laid), f"{table.seed}")
        page.close()
    return player.clicks


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="+")
    parser.add_argument("--game", choices=TABLES, default="puck-football")
    parser.add_argument("--font", action="append", help="Several are used in turn.")
    asked = parser.parse_args()
    fonts = asked.font or [None]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS))), args=FLAGS
        )
        for index, seed in enumerate(asked.seeds):
            made = clicks(browser, TABLES[asked.game](seed, fonts[index % len(fonts)]))
            print(f"{asked.game} {seed}: {len(made)} clicks: {'; '.join(made)}", flush=True)


if __name__ == "__main__":
    main()
