"""Targets and their values are proposed on tables of other designs."""

import pytest

from tableref.editor.library import usual_board
from tableref.games.editor import changed
from tableref.games.puck_football.editor import PuckFootballEditor, survey
from tableref.games.puck_football.editor.outcomes import as_typed, printed_worth, typed_worth
from tests.support.drawn_tables import puck_football_table
from tests.support.teaching import area
from vision.teaching.surface import Surface


def brief(worth):
    return worth and (worth.keys["result"], worth.keys["yards"], worth.keys["loss_of_down"])


@pytest.mark.parametrize(
    ("text", "worth", "exact"),
    [
        ("+12", ("gain", 12, False), True),
        ("HOLDING \u221210", ("penalty", -10, False), True),
        ("Personal Foul -15", ("penalty", -15, True), True),
        ("SACKED 6", ("gain", -6, False), True),
        ("INT", ("interception", None, False), True),
        ("FUNOLE", ("fumble", None, False), False),
        ("HOLD 16", ("penalty", -10, False), False),
        ("9+", None, False),
        ("I", None, False),
        ("", None, False),
    ],
)
def test_print_is_understood_and_a_guess_is_not_called_exact(text, worth, exact):
    found, its_exact = printed_worth(text)
    assert (brief(found), its_exact) == (worth, exact)


def test_every_value_is_shown_as_it_may_be_typed():
    zones = [zone for zone in usual_board("puck-football").zones if zone.lane != "kick"]
    assert all(typed_worth(as_typed(zone)).is_that_of(zone) for zone in zones)


def test_with_no_reader_targets_on_bare_wood_are_outlined_and_one_typed_value_serves_both_ends(monkeypatch):
    monkeypatch.setattr(survey, "can_read", lambda: False)
    table = puck_football_table(7)
    true, surface = table.board, Surface(table.picture.copy(), table.board.size)
    board = changed(usual_board("puck-football"), {"size": true.size})
    outcome = PuckFootballEditor(board, surface).proposal()
    board = changed(board, outcome.changes)
    assert len(board.zones) == len(true.zones)
    assert max(min(area(it).hausdorff_distance(area(zone)) for it in board.zones) for zone in true.zones) < 2.5
    cards = [part.card for part in PuckFootballEditor(board, surface, outcome.hints).sheets()[1].parts if part.card]
    unset = [card for card in cards if not card.text]
    assert 2 * len(unset) == sum(zone.lane != "kick" for zone in true.zones)
    assert {zone.end for zone in changed(board, unset[0].put("7").changes).zones if zone.yards == 7} == {"red", "blue"}
