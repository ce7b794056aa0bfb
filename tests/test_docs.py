"""The examples in the README and docs/ are run, and their links followed."""

import doctest
import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path

import pytest

from tableref.cli import COMMANDS
from tableref.cli.demo import DEMOS
from tests.support.render import write_video
from vision.sources.opening import open_video

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands(page, language):
    """The words after `tableref`, for each line that runs it."""
    lines = (line for block in blocks(page, language) for line in block.replace("\\\n", "").splitlines())
    found = (re.match(r"(?:\$ )?(?:tableref|python run\.py) (.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def pages_where(test):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if test(page)], ids=lambda page: str(page.relative_to(ROOT))
    )


@pytest.fixture(scope="module")
def opening_video(tmp_path_factory):
    frames = takewhile(lambda frame: frame.t < 4, open_video(DEMOS / "puck-football.mp4").frames())
    return write_video(tmp_path_factory.mktemp("docs") / "game.mp4", frames)


@pytest.fixture
def folder(page, opening_video, demo_log, tmp_path, monkeypatch):
    """Holds the start of the demo as game.mp4 and, unless the page makes it, game.jsonl."""
    shutil.copy(opening_video, tmp_path / "game.mp4")
    if re.search(r'-o game\.jsonl|log="game\.jsonl"', page.read_text("utf-8")):
        demo_log.unlink()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABLEREF_HOME", str(tmp_path / "home"))


@pages_where(lambda page: commands(page, "console"))
def test_console_examples_run(page, folder, tableref):
    for words in commands(page, "console"):
        status, _, err = tableref(*words)
        assert status == 0, (words, err)


@pages_where(lambda page: any(">>>" in block for block in blocks(page, "python")))
def test_python_examples_give_what_they_show(page, folder):
    example = doctest.DocTestParser().get_doctest("".join(blocks(page, "python")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(example).failed == 0


@pages_where(lambda page: blocks(page, "jsonl"))
def test_example_logs_replay(page, tableref, tmp_path):
    for block in blocks(page, "jsonl"):
        (tmp_path / "example.jsonl").write_text(block, "utf-8")
        status, _, err = tableref("replay", tmp_path / "example.jsonl")
        assert (status, err) == (0, "")


@pages_where(lambda page: commands(page, "sh"))
def test_examples_that_need_a_camera_or_a_person_use_real_commands_and_flags(page, tableref, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    for words in commands(page, "sh"):
        if words[0] not in ("test", "lint"):
            assert words[0] in COMMANDS
            status, out, _ = tableref(*words[: 2 if words[0] == "board" else 1], "--help")
            assert status == 0
            assert {word for word in words if re.match(r"--?[a-z]", word)} <= set(re.findall(r"--?[a-z-]+", out))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pages_where(lambda page: True)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)


def test_every_page_is_listed():
    """The manual's in the README, and the reference's in its own."""
    for page in PAGES[1:]:
        index = page.with_name("README.md") if page.parent.name == "reference" and page.stem != "README" else PAGES[0]
        assert f"({page.relative_to(index.parent).as_posix()})" in index.read_text("utf-8"), page


@pytest.fixture(scope="module")
def product_text():
    files = (path for path in (ROOT / "tableref").rglob("*") if path.suffix in (".py", ".js", ".html"))
    return "".join(path.read_text("utf-8") for path in files)


@pages_where(lambda page: page.parent.name == "docs" and page.stem not in ("figures", "architecture"))
def test_every_key_that_the_manual_says_to_press_is_on_a_page(page, product_text):
    """Bold is a key's label, or a path of them, unless it opens a numbered step."""
    text = re.sub(r"^\d\. \*\*.*?\*\*", "", page.read_text("utf-8"), flags=re.MULTILINE)
    labels = {label for path in re.findall(r"\*\*(.+?)\*\*", text) for label in path.split(", ")}
    assert {label for label in labels if label not in product_text} == set()


def test_every_flag_in_the_prose_is_a_real_one(tableref, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    real = set(re.findall(r"--[a-z-]+", "".join(tableref(command, "--help")[1] for command in COMMANDS)))
    for page in (page for page in PAGES if page.stem not in ("figures", "architecture")):
        assert set(re.findall(r"`(--[a-z-]+)", page.read_text("utf-8"))) <= real, page
