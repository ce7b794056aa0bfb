"""Whatever a board file holds, its editor draws it, and every grip, length and key gives a board or a plain refusal."""

import random
from contextlib import suppress

import numpy as np
import pytest

from calibration.boards.models import BOARD_TYPES
from common.errors import InputError
from tableref.editor.library import usual_board
from tableref.games.editor import changed
from tableref.games.registry import editor_class
from tableref.web.overlay import overlay
from vision.teaching.surface import Surface

ODD_MM = (-50.0, 0.0, 0.01, 3.0, 205.0, 5000.0)


def edits(editor, dice):
    for sheet in editor.sheets():
        for part in dice.sample(list(sheet.parts), min(len(sheet.parts), 3)):
            yield from (lambda it=it: it.put((dice.choice(ODD_MM), dice.choice(ODD_MM))) for it in part.grips)
            yield from (lambda it=it: it.put(dice.choice(ODD_MM)) for it in part.measures)
            yield from (lambda it=it: it.make({}).changes for it in part.choices if it.group != "Worth")
        if sheet.tap:
            yield lambda sheet=sheet: sheet.tap((dice.choice(ODD_MM), dice.choice(ODD_MM))).changes
    for piece in editor.pieces():
        yield from (lambda it=it: it.put(dice.choice(ODD_MM)) for it in piece.measures)


@pytest.mark.parametrize("game", BOARD_TYPES)
def test_no_run_of_odd_edits_breaks_the_editor(game):
    first = board = usual_board(game)
    surface, dice = Surface(np.full((100, 200, 3), 128, np.uint8), board.size), random.Random(8)
    for _ in range(30):
        editor = editor_class(game)(board, surface)
        assert overlay(editor.shapes(), None)
        assert all("\n" not in problem.text for problem in editor.problems())
        with suppress(InputError):
            board = changed(board, dice.choice(list(edits(editor, dice)))())
    assert board != first
