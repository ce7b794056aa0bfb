"""Figures that cannot be are named, with their likely cause and their place."""

import random
from contextlib import suppress

import pytest

from calibration.boards.check import mistakes
from calibration.boards.files import Design, load_design, save_design
from calibration.boards.mistakes import Severity
from common.errors import BoardError
from tableref.editor.library import usual_board
from tableref.games.editor import changed


@pytest.mark.parametrize(
    ("game", "path", "value", "words", "at"),
    [
        (
            "puck-football",
            "ends.0.goal",
            290,
            "wrong end (ends[1].goal): measured from the other end it would be 930",
            (290, 205),
        ),
        ("puck-football", "ends.1.goal", 29, "centimetres, for 290 mm", (29, 205)),
        ("puck-football", "ends.1.release", 866, "release line must lie between", (866, 205)),
        ("puck-football", "puck.height", 130, "point seems lost, for 13 mm", None),
        ("puck-football", "puck.crosshair", 1.6, "centimetres, for 16 mm", None),
        ("puck-football", "puck.diameter", 1.75, "inches, for 44.4 mm", None),
        ("puck-football", "size", (48, 16), "inches", None),
        ("puckpool", "striker.height", 70, "for 7 mm", None),
        ("puckpool", "striker.diameter", 25, "may be swapped", None),
        ("puckpool", "pockets.centres.1", (612, 28), "pockets.centres[2]", (612, 28)),
        ("puckpool", "drivelines.back", 4, "inches, for 101.6 mm", (370, 736)),
        ("mini-football", "field.goal_lines.0", 400, "yards deep", (400, 224)),
        ("mini-football", "field.sidelines.1", 42.4, "centimetres, for 424 mm", (456, 42.4)),
        ("mini-football", "figure.height", 1.3, "inches, for 33 mm", None),
    ],
)
def test_a_slip_is_named_with_its_cause_and_place(game, path, value, words, at):
    found = [each for each in mistakes(changed(usual_board(game), {path: value})) if words in each.text]
    assert [(each.severity >= Severity.ERROR, each.at) for each in found] == [(True, at)]


@pytest.mark.parametrize("game", ["puck-football", "puckpool", "mini-football"])
def test_any_one_length_in_the_wrong_unit_is_noticed(game):
    board, dice = usual_board(game), random.Random(3)
    parts = {"puck", "defender", "striker", "pockets", "drivelines", "base", "figure"}
    keys = board.model_dump(include=parts)
    lengths = {f"{part}.{key}": mm for part in keys for key, mm in keys[part].items() if isinstance(mm, float)}
    lengths.pop("puck.crosshair_height", None)  # It may lie at the very bottom of a window.
    for path, mm in lengths.items():
        with suppress(BoardError):
            slipped = changed(board, {path: mm * dice.choice((0.1, 1 / 25.4, 10))})
            assert any(each.severity >= Severity.ERROR for each in mistakes(slipped)), path


def test_a_ring_beneath_a_larger_one_is_said_to_be_hidden():
    board = usual_board("puck-football")
    found = mistakes(board.model_copy(update={"zones": board.zones[::-1]}))
    assert found and all("is hidden by" in each.text for each in found)


def test_a_stored_board_that_cannot_be_still_opens(tmp_path):
    board = changed(usual_board("puck-football"), {"puck.height": 130, "picture": None})
    save_design(Design("old", board, None), tmp_path)
    assert load_design(tmp_path).board == board
