"""Tables are taught in a browser, from a photo through a wide lens and with no board file."""

import json

import numpy as np
import pytest

from calibration.boards.files import check_folder, load_design
from tableref.editor.board_editor import BoardEditor
from tableref.games.puck_football.editor.outcomes import worths
from tableref.web.editor import Host, editor_section
from tableref.web.server import Server
from tests.support.browser import PHONE, check_layout
from tests.support.live import eventually, served
from tests.support.recordings import FIXTURES
from tests.support.streams import MjpegCamera
from tests.support.teaching import TEACHING, TRUTH, inside, line_miss_mm, outline_miss_mm, rough_corners, true_board
from vision.sources.pictures import read_picture

LAPTOP = (1366, 768)
WITHIN_MM = 1.5
BOX = "element => { const { x, y, width, height } = element.getBoundingClientRect(); return [x, y, width, height]; }"


class Player:
    def __init__(self, page):
        self.page = page

    def settle(self):
        self.page.wait_for_selector('body:not([aria-busy="true"])')

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def type(self, label, text):
        field = self.page.get_by_label(label).first
        field.fill(text)
        field.press("Tab")
        self.settle()

    def give_photo(self, name):
        with self.page.expect_response("**/api/photos/*"):
            self.page.get_by_label("Choose a photo").set_input_files(TEACHING / f"{name}.jpg")
        self.settle()

    def on_screen(self, shares):
        self.page.wait_for_selector(".stage img[src]")
        self.page.evaluate("scrollTo(0, 0)")
        box = self.page.locator(".stage .picture").evaluate(BOX)
        return (np.multiply(shares, box[2:]) + box[:2]).tolist()

    def tap(self, place, size):
        self.page.mouse.click(*self.on_screen(np.divide(place, size)))
        self.settle()

    def drag(self, handle, to):
        x, y, width, height = handle.locator("circle").evaluate(BOX)
        self.page.mouse.move(x + width / 2, y + height / 2)
        self.page.mouse.down()
        self.page.mouse.move(*to)
        self.page.mouse.up()
        self.settle()

    def confirm_corners(self, photo, length, width):
        size_px = read_picture(TEACHING / f"{photo}.jpg").shape[1::-1]
        handles = self.page.locator(".handle")
        handles.nth(3).wait_for()
        for corner in rough_corners(photo):
            to = self.on_screen(np.add(corner, 0.5) / size_px)
            boxes = np.array([handle.locator("circle").evaluate(BOX) for handle in handles.all()])
            self.drag(handles.nth(int(np.linalg.norm(boxes[:, :2] - to, axis=1).argmin())), to)
        self.type("Length", length)
        self.type("Width", width)
        self.look(f"{photo}-corners")
        self.press("Straighten it")
        self.page.get_by_role("button", name="They are right").wait_for()

    def measure(self, label, photo, kind, nth=0):
        self.press(label)
        piece = [each for each in TRUTH["stills"][photo]["objects"] if each["kind"] == kind][nth]
        self.tap(piece["px"], (1920, 1080))
        self.page.wait_for_selector(".close-view polyline", state="attached")

    def save(self, name):
        self.press("Save")
        self.page.get_by_label("Name").fill(name)
        self.press("Save the board")
        self.page.get_by_text("Saved as").wait_for()

    def look(self, name):
        self.page.wait_for_function("() => !document.querySelector('.stage:not([hidden]) img:not([src])')")
        check_layout(self.page, f"editor-{name}")


@pytest.fixture
def begin(open_page, tmp_path):
    with Server([editor_section(BoardEditor(tmp_path), Host())]) as server:

        def begun(title, photo, size):
            player = Player(open_page(server.link("/editor/"), size))
            player.press(title)
            player.look(f"{photo}-start")
            player.give_photo(photo)
            return player

        yield begun


def call(tableref, still, folder, photo):
    height = TRUTH["empty"][photo]["camera_height"]
    status, out, _ = tableref("call", TEACHING / f"{still}.jpg", "--board", folder, "--camera-height", height, "--json")
    assert status == 0
    return json.loads(out)


def test_a_puck_football_table_is_taught_and_then_calls_rightly(begin, tableref, tmp_path):
    photo = "puck-football-wide"
    true, player = true_board(photo), begin("Puck football", photo, LAPTOP)
    player.confirm_corners(photo, "137 cm", "0,46 m")
    player.look("football-lines")
    player.press("They are right")
    for zone in (zone for zone in true.zones if zone.end == "blue"):
        player.tap(inside(zone), true.size)
        player.press(next(worth.label for worth in worths(zone.lane) if worth.is_that_of(zone)))

    player.page.reload()
    player.press("Turned round to red")
    player.tap(inside(true.zones[0]), true.size)
    player.look("football-targets")
    player.press("Next")
    player.type("Height", "13")
    player.give_photo("clear-of-a-target")
    player.measure("Defender", "clear-of-a-target", "defender")
    player.measure("Puck", "clear-of-a-target", "puck")
    player.look("football-pieces")
    player.save("Kitchen table")
    player.look("football-saved")

    folder = tmp_path / "boards" / "kitchen-table"
    taught, mistakes = check_folder(folder)
    assert (mistakes, len(taught.zones)) == ([], len(true.zones))
    assert max(outline_miss_mm(zone, taught) for zone in true.zones) < WITHIN_MM
    assert line_miss_mm(taught, true) < WITHIN_MM
    assert taught.puck.model_dump() == pytest.approx(true.puck.model_dump(), abs=2)
    assert taught.defender.diameter == pytest.approx(true.defender.diameter, abs=2)
    for still in ("clear-of-a-target", "hanger", "in-a-target"):
        assert TRUTH["stills"][still]["call"].items() <= call(tableref, still, folder, photo)["call"].items()


@pytest.mark.parametrize(
    ("title", "game", "sizes", "screen"),
    [
        ("PuckPool", "puckpool", ("66,0 cm", "660"), PHONE),
        ("Miniature football", "mini-football", ('46.77"', "568"), LAPTOP),
    ],
)
def test_proposed_marks_are_confirmed_and_then_place_the_pieces(begin, tableref, tmp_path, title, game, sizes, screen):
    photo, still = f"{game}-wide", f"{game}-pieces"
    player = begin(title, photo, screen)
    player.confirm_corners(photo, *sizes)
    player.look(f"{game}-marks")
    player.press("They are right")
    true = true_board(photo)
    if game == "puckpool":
        player.give_photo(still)
        player.measure("Puck", still, "white")
        player.look("puckpool-pieces")
    else:
        player.type("Length", "2,4 cm")
    player.save("Ours")
    player.look(f"{game}-saved")

    folder = tmp_path / "boards" / "ours"
    assert line_miss_mm(load_design(folder).board, true) < WITHIN_MM
    seen, wanted = (
        np.array([(each["x"], each["y"]) for each in call(tableref, still, board, photo)["objects"]])
        for board in (folder, FIXTURES / "boards" / f"{game}-b")
    )
    assert len(wanted) >= 6
    assert np.median(np.linalg.norm(seen[:, None] - wanted, axis=-1).min(0)) < 0.5


def test_the_editor_is_reached_from_the_first_run_and_its_board_is_chosen_there(open_page, tmp_path):
    photo = "mini-football-dim"
    with (
        MjpegCamera((TEACHING / f"{photo}.jpg").read_bytes(), rate_hz=2) as camera,
        served(tmp_path, camera=camera.url, game="mini-football") as (live_table, client),
    ):
        eventually(lambda: live_table.feed.latest)
        player = Player(open_page(f"{client.url}setup.html#game", LAPTOP))
        player.page.get_by_role("link", name="Teach it your own").click()
        player.press("Take it with the camera")
        player.type("Length", "118,8 cm")
        player.page.reload()
        assert player.page.get_by_label("Length").input_value() == "118,8 cm"
        player.confirm_corners(photo, "1188", "568")
        player.save("Ours")
        player.page.get_by_role("button", name="Play on it").click()
        player.page.get_by_role("button", name="Ours", pressed=True).wait_for()
        assert live_table.choices.board == str(live_table.home.boards / "ours")
        assert client.post("/api/setup/fit").raise_for_status().json()["ready"]


def test_a_target_is_dragged_and_undone_on_a_phone_and_a_reload_loses_nothing(open_page, tmp_path):
    board_editor = BoardEditor(tmp_path)
    with Server([editor_section(board_editor, Host())]) as server:
        player = Player(open_page(server.link("/editor/?back=https://elsewhere.invalid/"), PHONE))
        player.page.locator(".row", has_text="Puck football").get_by_role("button", name="Change").click()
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
        player.press("Undo")
        assert board_editor.design.board == board
