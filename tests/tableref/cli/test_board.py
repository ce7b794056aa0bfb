import shutil

import cv2
import pytest

from tableref.setup.catalogue import BOARDS
from tableref.web import server
from tests.support.live import Client
from tests.support.teaching import TEACHING


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TABLEREF_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def ours(home):
    return shutil.copytree(BOARDS / "puck-football", home / "boards" / "ours")


@pytest.fixture
def visit(tableref, monkeypatch):
    """Runs a command, and has `act(client)` use its page before it is stopped."""

    def run(*words, act):
        def wait(self, *_):
            with Client(self.link()) as client:
                act(client)

        monkeypatch.setattr(server.Server, "wait", wait)
        return tableref("board", *words, "--port", 0, "--no-browser")

    return run


def spoil(folder, *pairs):
    text = (folder / "board.toml").read_text()
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "board.toml").write_text(text)


def test_list_has_taught_boards_first(tableref, ours):
    rows = [row.split() for row in tableref("board", "list")[1].splitlines()]
    assert rows[0] == ["ours", "puck-football", str(ours)]
    assert ["carrom", "puckpool", "built", "in"] in rows


@pytest.mark.parametrize("name", ["puck-football", "puckpool", "mini-football"])
def test_check_passes_a_built_in_board_and_draws_it(tableref, name):
    status, out, err = tableref("board", "check", name)
    assert (status, err) == (0, "")
    assert "no mistakes" in out
    assert max(cv2.imread(f"{name}-check.jpg").shape) == 2400


def test_check_names_each_mistake_and_still_draws_the_zones(tableref, ours):
    spoil(
        ours,
        ("yards = 1\n", "yards = 1\nloss_of_dwon = true\n"),
        ("[[962.5, 7.5], [1005.5, 7.5], [1005.5, 67.5]", "[[962.5, 7.5], [1005.5, 67.5], [1005.5, 7.5]"),
        ("[1005.5, 132.5], [962.5, 132.5]", "[1005.5, 200], [962.5, 200]"),
        ("[1053.5, 7.5]", "[1300, 7.5]"),
    )
    (ours / "surface.jpg").unlink()
    status, _, err = tableref("board", "check", "ours", "-o", "zones.jpg")
    wanted = [
        "did you mean 'loss_of_down'?",
        "crosses itself",
        "outside the run lane",
        "outside the surface",
        "no such file",
    ]
    assert status == 2
    assert [text in line for text, line in zip(wanted, err.splitlines(), strict=True)] == [True] * 5
    assert cv2.imread("zones.jpg")[:, 1900:].min() < 50


def test_print_writes_a_pdf_and_replaces_no_other_file(tableref, tmp_path):
    assert tableref("board", "print", "puckpool", "--paper", "Letter")[0] == 0
    assert (tmp_path / "puckpool.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "game.jsonl").write_text("ours")
    assert tableref("board", "print", "puckpool", "-o", "game.jsonl")[0] == 2
    assert (tmp_path / "game.jsonl").read_text() == "ours"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("print", "carrom"), "has no files"),
        (("print", "puckpool", "--paper", "a3"), "a4"),
        (("check", "nowhere"), "no such board folder"),
        (("edit", "."), "board.toml: no such file"),
        (("new", "gone.jpg"), "gone.jpg: no such file"),
        (("new", "--game", "chess"), "no board to teach"),
        (("new", "-o", BOARDS / "puckpool"), "there already"),
        ((), "Missing command"),
    ],
)
def test_bad_input_is_one_line(tableref, words, cause):
    status, _, err = tableref("board", *words)
    assert (status, err.count("\n")) == (2, 1)
    assert cause in err


def test_new_takes_up_unsaved_work_and_saves_where_it_was_told(visit, tmp_path):
    def straighten(client):
        placing = client.get("/editor/api/draft").json()["placing"] | {"length": "1188", "width": "568"}
        client.post("/editor/api/place", json=placing).raise_for_status()
        client.post("/editor/api/straighten").raise_for_status()

    words = ("new", TEACHING / "mini-football-dim.jpg", "--game", "mini-football", "-o", "Our Field")
    assert "not saved yet" in visit(*words, act=straighten)[2]
    status, out, err = visit(*words, act=lambda client: client.post("/editor/api/save", json={"name": "Our Field"}))
    assert (status, "Taking up" in err) == (0, True)
    assert out.endswith(f"The board is in {tmp_path / 'Our Field'}.\n")


def test_edit_opens_a_board_with_a_mistake_and_mends_it_in_place(visit, tableref, ours):
    def mend(client):
        client.post("/editor/api/type", json={"part": "puck", "measure": 0, "text": "44"}).raise_for_status()
        client.post("/editor/api/save", json={"name": "ours"}).raise_for_status()

    spoil(ours, ("diameter = 44", "diameter = 2"))
    assert tableref("board", "check", "ours")[0] == 2
    assert visit("edit", "ours", act=mend)[0] == 0
    assert tableref("board", "check", "ours")[0] == 0
