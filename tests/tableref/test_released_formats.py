"""What users stored with each release still opens whole. The files are that release's own, with smaller pictures."""

import json
import shutil

import pytest

import tableref
from calibration.boards.files import load_design
from calibration.table_files import load_table
from tableref.match.match import Match
from tests.support.live import watching
from tests.support.recordings import FIXTURES

FORMAT_1 = FIXTURES / "released" / "format-1"
STATES = json.loads((FORMAT_1 / "states.json").read_text("utf-8"))


@pytest.mark.parametrize("name", STATES)
def test_a_released_log_gives_the_state_that_it_gave(name):
    game, promised = tableref.replay(FORMAT_1 / name), STATES[name]
    assert {key: game.state[key] for key in promised["state"]} == promised["state"]
    assert len(game.events) == promised["events"]


@pytest.mark.parametrize("game", ["puck-football", "puckpool", "mini-football", "pocket-afl"])
def test_a_released_logs_observations_can_be_judged_again(game):
    match = Match.read(FORMAT_1 / f"{game}.jsonl")
    verdicts = [
        match.referee.judge(match.history.position_before(entry).state, match.observation(entry))
        for entry in match.history.observations
    ]
    assert any(verdict.events for verdict in verdicts)


def test_a_released_table_file_and_board_open():
    assert load_table(FORMAT_1 / "puckpool.table").camera.size_px == (1920, 1080)
    assert load_design(FORMAT_1 / "home" / "boards" / "t-puckpool-3").board.game == "puckpool"


def test_a_released_tables_folder_resumes_its_game(tmp_path):
    with watching(shutil.copytree(FORMAT_1 / "home", tmp_path / "home")) as (_, client):
        state = client.state()
    assert state["position"]["score"] == {"red": 6, "blue": 0}
    assert [side["name"] for side in state["scoreboard"]["sides"]] == ["Left", "Right"]
    assert [call["id"] for call in state["calls"]] == ["slide-2", "slide-5"]
