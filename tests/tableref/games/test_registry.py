"""A game is added from outside the packages, and every command and page then has it."""

import json

import cv2
import numpy as np
import pytest

import tableref as api
from calibration.boards.models import BOARD_TYPES
from tableref.games.registry import GAMES
from tableref.plugins import Board, Frame
from tableref.setup.tables import Setup
from tests.support.coin_toss import CoinToss
from tests.support.live import served
from tests.support.render import write_video


@pytest.fixture(autouse=True)
def registered():
    games, boards = set(GAMES), set(BOARD_TYPES)
    api.register_game(CoinToss())
    yield
    for known, before in ((GAMES, games), (BOARD_TYPES, boards)):
        for name in set(known) - before:
            del known[name]


@pytest.fixture
def tosses(tmp_path):
    """The coin lands right, left and right."""

    def frame(index):
        image, x = np.full((120, 160, 3), 90, np.uint8), (None, 120, None, 40, None, 120)[index // 5]
        return Frame(cv2.circle(image, (x, 60), 9, (255,) * 3, -1) if x else image, index / 10)

    return write_video(tmp_path / "tosses.mp4", map(frame, range(30)))


def test_it_is_kept_on_the_keypad(tmp_path):
    with served(tmp_path, game="coin-toss") as (live_table, client):
        assert "Coin toss" in [game["title"] for game in client.get("/api/setup").json()["games"]]
        client.post("/api/presets/choose", json={"name": "quick"}).raise_for_status()
        live_table.start()
        for key in (0, 1, 0):
            client.enter(**client.state()["keypad"][key]["event"])
        assert client.state()["position"] == {"score": {"left": 2, "right": 1}, "winner": "left"}


def test_it_is_refereed_from_frames_with_evidence_and_a_report(tableref, tosses, tmp_path):
    log = tmp_path / "game.jsonl"
    words = ("--game", "coin-toss", "--preset", "quick", "-o", log, "--evidence", tmp_path / "evidence")
    assert tableref("analyze", tosses, *words)[0] == 0
    assert api.replay(log).state == {"score": {"left": 1, "right": 2}, "winner": "right"}
    assert len(list((tmp_path / "evidence").glob("*.jpg"))) == 3
    assert ["Coins", "landed", "1", "2"] in [line.split() for line in tableref("report", log)[1].splitlines()]
    assert json.loads(tableref("call", tosses, "--game", "coin-toss", "--at", 1.7, "--json")[1])["objects"] == [
        {"kind": "coin", "px": pytest.approx([40, 60], abs=0.5)}
    ]


def test_its_own_flags_and_the_python_api_take_it(tableref, tosses):
    assert "First to 7" in tableref("analyze", tosses, "--game", "coin-toss", "--preset", "quick", "--target", 7)[1]
    assert api.analyze(tosses, game="coin-toss", preset="quick")[0].state["winner"] == "right"


def test_a_game_may_bring_its_own_kind_of_board_and_another_may_borrow_it(tmp_path):
    class Halves(Board):
        divide: float

    api.register_game(
        type("Own", (CoinToss,), {"name": "halves", "board_kind": "halves", "board_type": lambda _: Halves})()
    )
    api.register_game(type("Borrower", (CoinToss,), {"name": "thirds", "board_kind": "halves"})())
    (tmp_path / "board.toml").write_text('format = 1\ngame = "halves"\nsize = [400, 300]\ndivide = 200\n')
    assert [Setup(tmp_path, chosen_game=game).game for game in (None, "thirds")] == ["halves", "thirds"]
    with pytest.raises(api.InputError, match="that board is for halves or thirds, not carrom"):
        _ = Setup(tmp_path, chosen_game="carrom").game


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [("carrom", None, "already"), ("../up", None, "small letters"), ("new", "chess", "no such game")],
)
def test_a_game_that_does_not_fit_is_refused(name, kind, cause):
    with pytest.raises(api.InputError, match=cause):
        api.register_game(type("Misfit", (CoinToss,), {"name": name, "board_kind": kind})())


@pytest.mark.parametrize(
    ("board", "game", "played"),
    [("carrom", None, "puckpool"), ("carrom", "carrom", "carrom"), (None, "carrom", "carrom")],
)
def test_a_carrom_board_is_puckpools_unless_the_laws_are_chosen(board, game, played):
    assert Setup(board, chosen_game=game).game == played
