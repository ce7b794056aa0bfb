"""Choosing a preset, and keeping carrom on the keypad, in a real browser."""

import pytest

from tests.support.browser import PHONE, check_layout
from tests.support.live import served

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_family_game_is_set_up_saved_and_kept_on_a_phone(tmp_path, open_page):
    with served(tmp_path, game="carrom") as (_, client):
        page = open_page(f"{client.url.rstrip('/')}/setup.html#players", PHONE)
        page.get_by_role("button", name="Family").click()
        expect(page.locator("input[name=points]")).to_have_value("29")
        page.locator("input[name=points]").fill("15")
        page.get_by_role("button", name="Save these options").click()
        page.locator("dialog input").fill("<b>Sunday</b>")
        page.locator("dialog").get_by_role("button", name="Save").click()
        expect(page.get_by_role("button", name="<b>Sunday</b> Your own")).to_have_attribute("aria-pressed", "true")
        check_layout(page, "carrom-presets")
        page.get_by_role("button", name="Start the game").click()
        for key, left in (("2 white", 7), ("Striker pocketed", 8)):
            page.get_by_role("button", name=key, exact=True).click()
            expect(page.get_by_text(f"White: {left} left")).to_be_visible()
        expect(page.get_by_text("1 white, by North")).to_be_visible()
        expect(page.get_by_text("14 to South, 13 to North")).to_be_visible()
        check_layout(page, "carrom-phone")
        television = open_page(client.url)
        expect(television.get_by_text("North to strike")).to_be_visible()
        check_layout(television, "carrom-television")
