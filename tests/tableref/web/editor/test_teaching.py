"""Tables are taught in a browser, from a camera with a wide lens and with no board file."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.boards.files import check_folder, load_design
from tableref.editor.board_editor import BoardEditor
from tableref.setup.catalogue import BOARDS
from tableref.web.editor import Host, editor_section
from tableref.web.server import Server
from tests.support.browser import PHONE
from tests.support.recordings import FIXTURES
from tests.support.teaching import (
    TEACHING,
    TRUTH,
    inside,
    line_miss_mm,
    outline_miss_mm,
    table_with_a_camera,
    true_board,
)
from tests.support.teaching_page import LAPTOP, Player
from vision.teaching.lettering import can_read

WITHIN_MM = 1.5


def taught(open_page, home, photo, still, screen):
    """The new board's folder, and the clicks that it took."""
    about, pieces = TRUTH["empty"][photo], (TEACHING / f"{still}.jpg").read_bytes()
    empty = (TEACHING / f"{photo}.jpg").read_bytes()
    with table_with_a_camera(home, empty, camera_height=about["camera_height"]) as (live_table, url, show):
        player = Player(open_page(f"{url}setup.html#table", screen), home)
        player.teach(true_board(photo), about["corners"], (1920, 1080), lambda: show(pieces), photo)
        assert live_table.sees
        folder = live_table.home.boards / "our-table"
        assert live_table.choices.board == str(folder)
    return folder, player.clicks


def call(tableref, still, folder, photo):
    height = TRUTH["empty"][photo]["camera_height"]
    status, out, _ = tableref("call", TEACHING / f"{still}.jpg", "--board", folder, "--camera-height", height, "--json")
    assert status == 0
    return json.loads(out)


@pytest.mark.skipif(not can_read(), reason="needs the ocr extra")
def test_a_puck_football_table_takes_fifteen_clicks_at_most_and_then_calls_rightly(open_page, tableref, tmp_path):
    photo = "puck-football-wide"
    folder, clicks = taught(open_page, tmp_path, photo, "clear-of-a-target", LAPTOP)
    true, (board, mistakes) = true_board(photo), check_folder(folder)
    assert len(clicks) <= 15, clicks
    assert (mistakes, len(board.zones)) == ([], len(true.zones))
    assert max(outline_miss_mm(zone, board) for zone in true.zones) < WITHIN_MM
    assert line_miss_mm(board, true) < WITHIN_MM
    assert board.outline_sigma > 0
    for still in ("hanger", "in-a-target"):
        assert TRUTH["stills"][still]["call"].items() <= call(tableref, still, folder, photo)["call"].items()


def test_a_puckpool_board_takes_eight_clicks_on_a_phone_and_then_places_the_pieces(open_page, tableref, tmp_path):
    photo, still = "puckpool-wide", "puckpool-pieces"
    folder, clicks = taught(open_page, tmp_path, photo, still, PHONE)
    assert len(clicks) <= 8, clicks
    assert line_miss_mm(load_design(folder).board, true_board(photo)) < WITHIN_MM
    seen, wanted = (
        np.array([(each["x"], each["y"]) for each in call(tableref, still, board, photo)["objects"]])
        for board in (folder, FIXTURES / "boards" / "puckpool-b")
    )
    assert len(wanted) >= 6
    assert np.median(np.linalg.norm(seen[:, None] - wanted, axis=-1).min(0)) < 0.5


@pytest.fixture
def opened(tmp_path):
    """An editor with the built-in puck football board open, and its address."""
    board_editor = BoardEditor(tmp_path)
    board_editor.open(BOARDS / "puck-football")
    with Server([editor_section(board_editor, Host())]) as server:
        yield board_editor, server.link("/editor/")


def test_a_target_is_dragged_and_undone_on_a_phone_and_a_reload_loses_nothing(open_page, opened):
    board_editor, url = opened
    player = Player(open_page(f"{url}?back=https://elsewhere.invalid/", PHONE))
    player.press("Targets")
    board = board_editor.design.board
    zone = next(zone for zone in board.zones if zone.end == "red" and zone.yards == 10)
    player.tap(inside(zone), board.size)
    player.page.locator(".handle").nth(4).wait_for()
    player.look("football-target-phone")
    to = np.add(zone.polygon[0], (-20, 0))
    player.drag(player.page.locator(".handle").nth(1), player.on_screen(to / board.size))
    player.page.reload()
    player.page.get_by_role("button", name="+10", pressed=True).wait_for()
    assert board_editor.design.board.zones[board.zones.index(zone)].polygon[0] == pytest.approx(to, abs=WITHIN_MM)
    assert player.page.get_by_role("link", name="Back").count() == 0
    player.page.go_back()
    player.heading("Are these the table's lines?")
    player.press("Undo")
    assert board_editor.design.board == board


def test_values_take_a_key_and_enter_each_and_a_second_tab_overwrites_nothing(open_page, opened):
    board_editor, url = opened
    keys = board_editor.draft.board
    unset = [zone | {"result": "?", "yards": None} for zone in keys["zones"][:3]]
    board_editor.store.amend(
        board_editor.draft.model_copy(update={"board": keys | {"zones": unset + keys["zones"][3:]}})
    )
    second, first = (Player(open_page(f"{url}#Targets", LAPTOP)) for _ in range(2))
    expect(first.page.locator(".wanting input").first).to_be_focused()
    first.page.keyboard.type("7\nf\np\n")
    expect(first.page.get_by_role("button", name="They are right")).to_be_focused()
    first.settle("")
    typed = [(zone.result, zone.yards) for zone in board_editor.design.board.zones[:3]]
    assert typed == [("gain", 7), ("fumble", None), ("penalty", -10)]

    label = f"Value of {unset[0]['id']}"
    second.type(label, "9", "Enter")
    expect(second.page.get_by_role("alert")).to_contain_text("changed on another page")
    expect(second.page.get_by_label(label, exact=True)).to_have_value("+7")
    assert board_editor.design.board.zones[0].yards == 7
