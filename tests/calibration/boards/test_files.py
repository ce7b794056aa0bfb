import re
import shutil
import struct
from dataclasses import replace

import pytest

from calibration.boards.files import check_folder, load_design, save_design
from common.errors import BoardError
from tests.calibration.scenes import design_of, folder_of

BOARDS = [game + edition for game in ("puck-football", "puckpool", "mini-football") for edition in ("", "-b")]
FIRST_ZONE = "[[962.5, 7.5], [1005.5, 7.5], [1005.5, 67.5], [962.5, 67.5]]"


def copied(tmp_path, name, change=str):
    folder = shutil.copytree(folder_of(name), tmp_path / "tablé one" / name)
    changed = change((folder / "board.toml").read_text())
    (folder / "board.toml").write_bytes(changed if isinstance(changed, bytes) else changed.encode())
    return folder


def swapping(old, new):
    def change(text):
        assert old in text
        return text.replace(old, new, 1)

    return change


@pytest.mark.parametrize("name", BOARDS)
def test_a_board_has_no_mistakes_and_is_written_back_the_same(tmp_path, name):
    save_design(design_of(name), tmp_path / name)
    assert load_design(tmp_path / name) == design_of(name)
    assert check_folder(tmp_path / name) == (design_of(name).board, [])


def test_quotes_and_accents_in_a_zones_id_are_written_as_text(tmp_path):
    design = design_of("puck-football")
    zone = design.board.zones[0].model_copy(update={"id": 'Zoë\'s "six"\\\n[puck]\x7f 🏈'})
    save_design(replace(design, board=design.board.model_copy(update={"zones": (zone,)})), tmp_path)
    assert load_design(tmp_path).board.zones == (zone,)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: ("# café\n" + text).encode("cp1252"),
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: re.sub(r"(?m)^(?!id).*", lambda line: line[0].upper(), text).replace("SURFACE.JPG", "surface.jpg"),
        lambda text: re.sub('"(.*?)"', "\u201c\\1\u201d", text).replace("= -", "= \u2212"),
        swapping('"puck-football"', '" Puck Football"'),
        swapping("crosshair_height", "Crosshair-Height"),
        swapping("diameter = 44", 'diameter = "44"'),
        swapping("format = 1", 'format = "1"'),
    ],
)
def test_a_file_as_people_type_it_reads_like_a_clean_one(tmp_path, change):
    assert load_design(copied(tmp_path, "puck-football", change)) == design_of("puck-football")


def test_american_spelling_and_names_in_any_case_are_read(tmp_path):
    folder = copied(tmp_path, "puckpool", swapping("centres", "Centers"))
    (folder / "surface.jpg").rename(folder / "Surface.JPG")
    (folder / "board.toml").rename(folder / "Board.TOML")
    assert load_design(folder) == load_design(folder / "Board.TOML") == design_of("puckpool")


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("puck-football", FIRST_ZONE, "[[1200, 8], [1260, 8], [1260, 60]]", "outside the surface"),
        ("puck-football", FIRST_ZONE, "[[970, 100], [990, 100], [990, 160]]", "outside the run lane"),
        ("puck-football", FIRST_ZONE, "[[70, 10], [90, 10], [90, 60]]", "outside the blue end"),
        ("puck-football", FIRST_ZONE, "[[970, 10], [990, 60], [990, 10], [970, 60]]", "crosses itself"),
        ("puck-football", FIRST_ZONE, "[[970, 10], [980, 20], [990, 30]]", "encloses nothing"),
        ("puck-football", f"polygon = {FIRST_ZONE}", "", "needs either a polygon or a circle"),
        ("puck-football", "yards = 1\n", "yard = 1\n", "unknown key 'yard' in zones[1]; did you mean 'yards'?"),
        ("puck-football", "yards = 1\n", "", "needs yards"),
        ("puck-football", '"gain"', '"gian"', "did you mean 'gain'?"),
        ("puck-football", '"ring"', '"fumble"', "which the kick lane cannot have"),
        ("puck-football", "blue-run-gain1-0", "blue-run-gain2-1", "2 zones have the id"),
        ("puck-football", 'name = "red"', 'name = "blue"', "a red end and a blue end"),
        ("puck-football", "window = 24", "window = 54", "wider than the puck"),
        ("puck-football", "run = [0, 140]", "run = [140, 0]", "from a lower y"),
        ("puckpool", "[740, 740]", "[74, 74]", "in millimetres"),
        ("puckpool", "[740, 740]", "[740, 900]", "not the shape of"),
        ("puckpool", "diameter = 31", "diameter = 3.1", "cannot be 3.1 mm across"),
        ("puckpool", "diameter = 31", "diameter = 61", "too wide to fall"),
        ("puckpool", "diameter = 31", "diameter = nan", "puck.diameter should be"),
        ("puckpool", "[712.0, 28.0]", "[28.0, 28.0]", "one pocket in each corner"),
        ("puckpool", "back = 101", "back = 151", "back driveline"),
        ("puckpool", "surface.jpg", "gone.jpg", "gone.jpg: no such file"),
        ("puckpool", '"puckpool"', '"pukpool"', "did you mean 'puckpool'?"),
        ("mini-football", "[96.0, 816.0]", "[816.0, 96.0]", "goal lines must lie between"),
        ("mini-football", "[figure]\nheight = 33", "", "figure is missing"),
    ],
)
def test_the_check_names_each_mistake(tmp_path, name, old, new, words):
    _, found = check_folder(copied(tmp_path, name, swapping(old, new)))
    assert any(words in mistake.text for mistake in found), found


def test_an_unknown_key_does_not_hide_the_other_mistakes(tmp_path):
    folder = copied(tmp_path, "puckpool", lambda text: "colr = 1\n" + text.replace("back = 101", "back = 151"))
    (folder / "surface.jpg").unlink()
    assert len(check_folder(folder)[1]) == 3
    with pytest.raises(BoardError, match=r"board\.toml: unknown key 'colr'"):
        load_design(folder)


def test_a_zone_that_strays_over_its_lane_does_not_stop_a_game(tmp_path):
    assert load_design(copied(tmp_path, "puck-football", swapping("[1005.5, 67.5]", "[1005.5, 150]"))).board.zones


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: "", "the file is empty"),
        (swapping("size = ", "size "), "board.toml, line 3"),
        (lambda text: "SIZE = [1, 2]\n" + text, "'size' is given twice"),
        (lambda text: text + "#" * 600_000, "over the limit"),
        (lambda text: "a = " + "[" * 9000 + "]" * 9000, "nested"),
        (lambda text: "a." * 100_000 + "a = 1", "nested"),
        (lambda text: "a = " + "9" * 9000, "board.toml"),
        (lambda text: text + text[text.index("[[zones]]") :] * 11, "at most 500"),
        (swapping(FIRST_ZONE, str([[970, n] for n in range(201)])), "at most 200"),
    ],
)
def test_a_broken_or_outsize_file_is_refused_in_one_line(tmp_path, change, words):
    with pytest.raises(BoardError, match=words) as refusal:
        load_design(copied(tmp_path, "puck-football", change))
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("name", ["../other.jpg", "..\\other.jpg", "C:/other.jpg", "{outside}", "."])
def test_the_picture_must_lie_inside_the_folder(tmp_path, name):
    outside = tmp_path / "tablé one" / "other.jpg"
    folder = copied(tmp_path, "puckpool", swapping('"surface.jpg"', f"'{name.format(outside=outside)}'"))
    shutil.copy(folder / "surface.jpg", outside)
    with pytest.raises(BoardError, match="inside the board's folder"):
        load_design(folder)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:3], "cut short"),
        (lambda data: b"", "JPEG or a PNG"),
        (lambda data: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 30_000, 30_000) + b"IEND", "megapixels"),
    ],
)
def test_a_bad_picture_is_refused_as_the_board_loads(tmp_path, spoil, words):
    picture = copied(tmp_path, "puckpool") / "surface.jpg"
    picture.write_bytes(spoil(picture.read_bytes()))
    with pytest.raises(BoardError, match=rf"surface\.jpg: .*{words}"):
        load_design(picture.parent)
