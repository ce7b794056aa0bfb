"""The corners of PuckPool that its conformance cases leave out."""

from functools import partial

import pytest

from rules.engine import IllegalError, MalformedError
from rules.puckpool import ENGINE
from tests.rules.playing import adjust, assert_shows, played

after = partial(played, ENGINE)
FOUR = {"sides": ["south", "west", "north", "east"], "colours": "black"}


def shot(side, first_contact="black", **more):
    return {"type": "shot", "side": side, "first_contact": first_contact, **more}


def test_a_partner_who_shoots_out_of_turn_costs_the_team_its_turn():
    assert_shows(after(FOUR, shot("north", sunk=["white"])), turn="west", last_fouls=["opponent-sunk", "out-of-turn"])


def test_a_partner_forfeits_for_the_team():
    assert_shows(after(FOUR, {"type": "forfeit", "side": "east"}), winner="south")


@pytest.mark.parametrize(("white", "winner"), [(1, None), (0, "south")])
def test_an_open_table_is_cleared_only_when_both_colours_are_gone(white, winner):
    assert_shows(
        after({"start": {"black": 0, "white": white}}, shot("south", "coloured", sunk=["coloured"])), winner=winner
    )


def test_a_break_taken_again_keeps_its_spare_shot():
    assert_shows(after({}, shot("south", None, sunk=["striker"]), shot("north", None)), turn="north", shots=2)


def test_there_is_one_striker():
    with pytest.raises(IllegalError):
        after({}, shot("south", sunk=["striker"], off_board=["striker"]))


@pytest.mark.parametrize(
    "event",
    [
        {"type": "shot", "side": "south"},
        shot("south", "striker"),
        shot("south", sunk="black"),
        shot("south", on_the_full=1),
    ],
)
def test_an_ill_formed_shot_is_malformed(event):
    with pytest.raises(MalformedError):
        after({}, event)


def test_counting_nine_pucks_leaves_the_break_to_be_played():
    assert_shows(after({}, adjust(pucks=9)), phase="break", remaining={"black": 9, "white": 9, "coloured": 1})


def test_counting_the_pucks_left_moves_past_the_break():
    view = after({}, adjust(pucks=9, black=9, white=4, turn="north", colours="white"))
    assert_shows(view, phase="play", turn="north", colours={"south": "white", "north": "black"})
    assert view["remaining"] == {"black": 9, "white": 4, "coloured": 1}
