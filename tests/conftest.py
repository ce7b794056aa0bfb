import shutil
from itertools import takewhile

import cv2
import pytest

from tableref.cli import run
from tableref.cli.demo import DEMOS
from tests.support.recordings import DEMO_TABLE
from tests.support.render import write_video
from vision.sources.frame import Frame
from vision.sources.opening import open_video

QUICK = (
    "tests/common",
    "tests/rules",
    "tests/calibration/boards",
    "tests/calibration/camera",
    "tests/vision/pieces",
    "tests/vision/sources/test_videos.py",
    "tests/vision/sources/test_decoded.py",
    "tests/tableref/match",
    "tests/tableref/club",
    "tests/tableref/setup",
    "tests/tableref/live",
    "tests/tableref/highlights/test_films.py",
    "tests/tableref/test_released_formats.py",
    "tests/tableref/cli/test_commands.py::test_the_demo",
)
"""With every referee's tests: the logic, and one pass through each library that reads or writes video."""


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tier that takes under two minutes")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        items[:] = [item for item in items if item.nodeid.startswith(QUICK) or item.path.name == "test_referee.py"]


@pytest.fixture
def tableref(capsys):
    """Runs a command line, and gives its exit status, standard output and standard error."""

    def command(*words):
        capsys.readouterr()
        status = run([str(word) for word in words])
        return status, *capsys.readouterr()

    return command


@pytest.fixture(scope="session")
def one_slide():
    """The demo's first slide, a pass for 12 yards that rests 2.5 s in, as 720p frames."""
    frames = takewhile(lambda frame: frame.t < 4.2, open_video(DEMOS / "puck-football.mp4").frames(1.0))
    return [Frame(cv2.resize(frame.bgr, (1280, 720), interpolation=cv2.INTER_AREA), frame.t - 1) for frame in frames]


@pytest.fixture(scope="session")
def one_slide_video(one_slide, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("slide") / "slide.mp4", one_slide)


@pytest.fixture(scope="session")
def _demo_game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    shutil.copy(DEMOS / "puck-football.mp4", folder / "game.mp4")
    assert run(["analyze", str(folder / "game.mp4"), *DEMO_TABLE, "-o", str(folder / "game.jsonl")]) == 0
    (folder / "game.mp4").unlink()
    return folder / "game.jsonl"


@pytest.fixture
def demo_log(_demo_game, tmp_path):
    """A fresh copy of the refereed demo beside its recording: a pass, a penalty, a hanger and the extra point."""
    shutil.copy(DEMOS / "puck-football.mp4", tmp_path / "game.mp4")
    return shutil.copy(_demo_game, tmp_path / "game.jsonl")
