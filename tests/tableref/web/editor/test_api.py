"""Changing, keeping and saving a board through the editor's HTTP API."""

import shutil
from contextlib import contextmanager

import numpy as np
import pytest

from calibration.boards.files import check_folder, load_design
from tableref.editor.board_editor import BoardEditor
from tableref.evidence.stills import encode_jpeg
from tableref.setup.catalogue import BOARDS
from tableref.web.editor import Host, editor_section
from tableref.web.server import Server
from tests.support.live import Client
from tests.support.teaching import TEACHING, inside, outline_miss_mm, rough_corners

LINES, TARGETS = 0, 1
BUILT_IN = load_design(BOARDS / "puck-football").board
BARE = encode_jpeg(np.full((410, 1220, 3), 150, np.uint8))


class Page:
    def __init__(self, board_editor, client):
        self.board_editor, self.client = board_editor, client

    @property
    def board(self):
        return self.board_editor.design.board

    def send(self, path, **body):
        return self.client.post(f"/editor/api/{path}", json=body).raise_for_status().json()

    def refusal(self, path, **body):
        response = self.client.post(f"/editor/api/{path}", json=body)
        assert response.status_code == 400
        return response.json()["error"]

    def upload(self, data, use="table"):
        return self.client.post(f"/editor/api/photos/{use}", content=data, headers={"Content-Type": "image/jpeg"})

    def press(self, label, part=None, sheet=TARGETS, **values):
        return self.send("press", sheet=sheet, part=part, label=label, values=values)

    def zone(self, key):
        return next(zone for zone in self.board.zones if zone.id == key)


@contextmanager
def editing(home):
    board_editor = BoardEditor(home)
    with Server([editor_section(board_editor, Host())]) as server, Client(server.link()) as client:
        yield Page(board_editor, client)


@pytest.fixture
def page(tmp_path):
    with editing(tmp_path) as page:
        page.send("open", name="puck-football")
        yield page


def test_a_built_in_board_is_saved_as_a_copy_and_reads_the_same(page, tmp_path):
    assert "A built-in board is called" in page.refusal("save", name="Puck football")
    view = page.send("save", name="../Caf\u00e9 <b>table")
    assert view["folder"] == str(tmp_path / "boards" / "caf\u00e9-b-table")
    assert check_folder(tmp_path / "boards" / view["name"]) == (BUILT_IN, [])
    assert list((tmp_path / "drafts").iterdir()) == []


def test_another_board_is_never_written_over(page, tmp_path):
    shutil.copytree(BOARDS / "puckpool", tmp_path / "boards" / "ours")
    assert "called ours already" in page.refusal("save", name="Ours")
    assert "Give the board a name" in page.refusal("save", name=" ?! ")
    assert "no board" in page.refusal("open", name=str(tmp_path))
    page.send("open", name="ours")
    page.send("type", part="striker", measure=0, text="1 3/4 in")
    page.send("save", name="ours")
    assert load_design(tmp_path / "boards" / "ours").board.striker.diameter == 44.45


def test_a_change_is_undone_after_saving_and_saved_again(page, tmp_path):
    page.send("type", part="defender", measure=0, text="35")
    page.send("save", name="ours")
    assert not page.send("undo")["saved"]
    page.send("save", name="ours")
    assert load_design(tmp_path / "boards" / "ours").board == BUILT_IN


def test_unsaved_work_outlives_the_program_and_a_damaged_draft_is_dropped(page, tmp_path):
    page.send("type", part="ends.0.goal", measure=0, text="93,5 cm")
    restarted = BoardEditor(tmp_path)
    assert restarted.design.board.ends[0].goal == 935
    restarted.store.undo()
    assert restarted.design.board == BUILT_IN
    (page.board_editor.store.folder / page.board_editor.draft.surface).write_bytes(b"cut short")
    assert BoardEditor(tmp_path).draft.board is None


def test_a_dragged_lane_line_moves_both_lanes_and_is_undone(page):
    view = page.send("tap", sheet=LINES, at=(1100, 142), reach=6)
    page.send("drag", part=view["board"]["sheets"][LINES]["selected"]["key"], grip=0, to=(0, 150))
    assert page.board.ends[0].lanes == {"run": (0, 150), "kick": (150, 270), "pass": (270, 410)}
    page.send("undo")
    assert page.board == BUILT_IN


def test_a_target_cannot_be_saved_without_a_worth(page):
    first = BUILT_IN.zones[0]
    page.press("Remove", first.id)
    key = page.send("tap", sheet=TARGETS, at=inside(first))["board"]["sheets"][TARGETS]["selected"]["key"]
    assert "marked ?" in page.refusal("save", name="Ours")
    assert "whole number" in page.refusal("press", sheet=TARGETS, part=key, label="Other\u2026", values={"yards": 1.5})
    page.press("Other\u2026", key, result="penalty", yards=-7, loss_of_down=True)
    assert page.zone(key).model_dump(include={"result", "yards", "loss_of_down"}) == {
        "result": "penalty",
        "yards": -7,
        "loss_of_down": True,
    }
    assert page.send("save", name="Ours")["saved"]


def test_rings_lie_in_order_whichever_is_tapped_first(page):
    rings = [zone for zone in BUILT_IN.zones if zone.result == "ring" and zone.end == "blue"]
    for ring in rings:
        page.press("Remove", ring.id)
    for ring in (rings[1], rings[0], rings[2], rings[2]):
        page.send("tap", sheet=TARGETS, at=inside(ring))
    radii = [zone.circle[2] for zone in page.board.zones if zone.result == "?"]
    assert radii == pytest.approx([ring.circle[2] for ring in rings], abs=0.5)


def test_a_target_with_no_paint_is_shaped_by_hand(page):
    assert "behind a goal line" in page.refusal("tap", sheet=TARGETS, at=(600, 100))
    store = page.board_editor.store
    store.amend(store.draft.model_copy(update={"surface": store.add(BARE)}))
    view = page.send("tap", sheet=TARGETS, at=(990, 205))
    key = view["board"]["sheets"][TARGETS]["selected"]["key"]
    assert "drag this one into shape" in view["note"]
    assert "No painted outline" in page.refusal("press", sheet=TARGETS, part=key, label="Snap to the paint")
    for label, corners in (("Make it square", 4), ("Add a corner", 5), ("Drop a corner", 4), ("Make it round", 0)):
        page.press(label, key)
        assert len(page.zone(key).polygon or ()) == corners
    page.press("Ring 40/35", key)
    page.send("drag", part=key, grip=0, to=(200, 70))
    moved = page.zone(key)
    assert (moved.end, moved.lane, moved.result) == ("red", "pass", "?")


def test_a_crossed_outline_is_named_at_once(page):
    first = BUILT_IN.zones[0]
    view = page.send("drag", part=first.id, grip=1, to=(1030, 40))
    assert [problem["text"] for problem in view["board"]["problems"]] == [
        f"zone {first.id!r} has an outline that crosses itself [ring 1 in the picture]"
    ]


def test_an_end_is_copied_turned_or_mirrored(page):
    page.press("Turned round to red")
    assert max(outline_miss_mm(zone, page.board) for zone in BUILT_IN.zones) < 0.7
    page.press("Mirrored to red")
    assert page.board.ends[1].lanes == BUILT_IN.ends[0].lanes
    assert page.board_editor.editor.problems() == []


def test_ends_and_lanes_are_renamed_with_their_targets(page):
    page.press("Swap red and blue", sheet=LINES)
    page.press("Swap red run and pass", sheet=LINES)
    first = page.board.zones[0]
    assert (page.board.ends[0].name, first.end, first.lane) == ("red", "red", "pass")
    assert page.board_editor.editor.problems() == []


def test_the_yard_lines_check_the_goal_lines(page):
    assert page.send("open", name="mini-football")["board"]["problems"] == []
    [problem] = page.send("drag", part="field.goal_lines.0", grip=0, to=(110, 0))["board"]["problems"]
    assert "ten-yard lines" in problem["text"]


def test_bad_input_is_one_line_and_changes_nothing(page):
    photo = (TEACHING / "puckpool-dim.jpg").read_bytes()
    assert page.upload(b"not a picture").json() == {"error": "That file: the picture is damaged or cut short"}
    assert "The table is not in that picture" in page.upload(photo, "pieces").json()["error"]
    assert "Diameter: 'wide' is not a length" in page.refusal("type", part="puck", measure=0, text="wide")
    assert "puck.height should be" in page.refusal("type", part="puck", measure=1, text="2 m")
    assert "Reload" in page.refusal("drag", part="gone", grip=0, to=(1, 1))
    assert "Take a picture" in page.refusal("measure", piece="puck", at=(1, 1))
    assert "no camera" in page.refusal("snapshots/table")
    assert "no board to teach" in page.refusal("game", game="pocket-afl")
    assert page.board == BUILT_IN


def test_a_new_photo_keeps_the_marks_unless_the_size_changes(page):
    corners = rough_corners("puck-football-dim")
    assert page.upload((TEACHING / "puck-football-dim.jpg").read_bytes()).json()["placing"]["length"] == "1220 mm"
    page.send("place", corners=corners, length="1,370", width="460")
    assert page.refusal("straighten").startswith("Check the unit: no table is 460 by 1.37 mm")
    page.send("place", corners=corners, length="410", width="1220")
    assert "marks are kept" in page.send("straighten")["note"]
    assert page.board.zones == BUILT_IN.zones
    page.send("place", corners=corners, length="137", width="")
    assert "it looks like centimetres, for 1370 mm" in page.refusal("straighten")


def test_a_board_that_cannot_be_is_not_saved(page):
    view = page.send("type", part="puck", measure=1, text="130")
    assert "a decimal point seems lost, for 13 mm" in view["board"]["problems"][0]["text"]
    assert "Not saved: the puck cannot be 130 mm high" in page.refusal("save", name="Ours")


def test_saving_over_a_board_keeps_the_earlier_one_which_can_be_brought_back(page, tmp_path):
    page.send("save", name="ours")
    page.send("type", part="defender", measure=0, text="35")
    for _ in range(2):
        page.send("save", name="ours")
    [version] = page.client.get("/editor/api/boards").json()["earlier"]["ours"]
    assert load_design(tmp_path / "boards" / "ours" / "earlier" / version).board == BUILT_IN
    assert "no version" in page.refusal("open", name="ours", version="../..")
    assert not page.send("open", name="ours", version=version)["saved"]
    page.send("save", name="ours")
    assert load_design(tmp_path / "boards" / "ours").board == BUILT_IN
    assert len(page.client.get("/editor/api/boards").json()["earlier"]["ours"]) == 2


def test_a_board_that_another_program_has_saved_since_is_not_written_over(page, tmp_path):
    page.send("save", name="ours")
    other = BoardEditor(tmp_path, b"another")
    other.open(tmp_path / "boards" / "ours")
    other.type_length("defender", 0, "33")
    other.save("ours")
    page.send("type", part="defender", measure=0, text="35")
    assert "changed elsewhere" in page.refusal("save", name="ours")
    assert load_design(tmp_path / "boards" / "ours").board.defender.diameter == 33
    assert page.send("save", name="mine")["saved"]


def test_a_board_is_exported_and_imported_beside_its_namesake(page, tmp_path):
    page.send("save", name="ours")
    data = page.client.get("/editor/api/board.zip", params={"name": "ours"}).content
    view = page.client.post("/editor/api/import", content=data, headers={"Content-Type": "application/zip"}).json()
    assert (view["name"], check_folder(tmp_path / "boards" / "ours-2")) == ("ours-2", (BUILT_IN, []))
