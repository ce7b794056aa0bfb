"""Shots, from synthesised frames to calls, through the real pipeline."""

import pytest

from tests.support.puckpool import COLOURS, SPREAD, Piece, Players, answer, calls, design, observed, rack, warnings
from tests.support.sliding import Physics

BLACK = 372 + 400j
"""A little to one side of the black puck that lies ahead of south."""
CLEAR_LANE = {"aim": 440 + 0j, "start": 440 + 624j}
BLACK_RESTS = Players().shoot("south", BLACK, 800).run.places[-1][1]


def near_the_pocket(kind="black"):
    return [(kind, 220 + 280j), ("white", 500 + 200j), ("black" if kind == "coloured" else "coloured", 520 + 320j)]


def test_the_break_is_called_from_a_checked_rack():
    players = Players(rack(design().board)).shoot("south", 370 + 370j, 1000, start=340 + 624j)
    match = players.refereed()
    assert calls(match, "side", "first_contact", "sunk") == [
        ("south", players.run.kinds[players.run.first_contact], [])
    ]
    assert (match.history.state.phase, warnings(match), match.history.questions) == ("play", "", [])


@pytest.mark.parametrize(
    "table",
    [
        {"name": "carrom"},
        {"name": "puckpool-b", "tilt_deg": 22, "turn_deg": 7, "colours": COLOURS | {"striker": (60, 200, 235)}},
    ],
    ids=["a carrom board", "a small board and a yellow striker, from an angle"],
)
def test_a_pot_is_called_with_its_pocket_and_its_time(table):
    players = Players(near_the_pocket(), **table).pot("south", 0, pocket=0)
    match = players.refereed()
    pockets = [{"kind": "black", "pocket": "north-west"}]
    assert calls(match, "first_contact", "on_the_full", "pockets", "fouls") == [("black", True, pockets, [])]
    assert match.history.calls[0].t == pytest.approx(players.rested_t, abs=0.2)


def test_west_and_east_play_too_and_fetching_the_striker_is_no_foul():
    players = Players().shoot("west", 200 + 250j, 600).fetch("east").shoot("east", 560 + 480j, 600)
    match = players.refereed(sides=["west", "north", "east", "south"])
    assert calls(match, "side", "first_contact", "fouls") == [("west", "white", []), ("east", "black", [])]
    assert "the game had North to play" in answer(match, "East shot out of turn")
    assert match.history.state.last_fouls == ("out-of-turn",)


@pytest.mark.parametrize("start", [370 + 640j, 165 + 624j], ids=["off the front line", "on the red dot"])
def test_a_misplaced_striker_is_a_foul(start):
    assert calls(Players().shoot("south", BLACK, 800, start).refereed(), "fouls") == [(["placement"],)]


def test_an_off_side_puck_may_not_be_hit_directly():
    match = Players([("black", 520 + 600j), *SPREAD[1:3]]).shoot("south", 520 + 600j, 650).refereed()
    assert calls(match, "first_contact", "on_the_full", "fouls") == [("black", True, ["backwards"])]


def test_the_coloured_puck_may_be_hit_off_the_frame():
    players = Players([("coloured", 640 + 250j), *SPREAD[:2]], physics=Physics(1500))
    match = players.shoot("south", 720 + 380j, 1300, start=520 + 624j).refereed()
    assert calls(match, "first_contact", "on_the_full") == [("coloured", False)]
    assert match.history.state.last_fouls == ()


def test_a_first_contact_that_fits_two_rulings_is_asked():
    pucks = [("black", 345 + 400j), ("coloured", 395 + 400j), SPREAD[1]]
    match = Players(pucks).shoot("south", 370 + 400j, 850).refereed()
    ((called, close),) = calls(match, "first_contact", "close")
    other = "black" if called == "coloured" else "coloured"
    assert close
    assert "Another first contact fits" in answer(match, f"{other.title()} first")
    assert calls(match, "first_contact") == [(other,)]


def test_a_puck_off_the_board_is_a_foul_and_goes_back_on_the_star():
    players = Players().shoot("south", 560 + 480j, 1500, start=300 + 624j, jumpers=[4])
    match = players.add_puck("north", "black", 370 + 362j).refereed()
    assert calls(match, "sunk", "off_board") == [([], ["black"])]
    assert (match.history.state.last_fouls, match.history.questions, warnings(match)) == (("off-board",), [], "")


def test_the_striker_can_leave_the_board_too():
    match = Players().shoot("south", speed=2000, jumpers=[0], **CLEAR_LANE).refereed()
    assert calls(match, "sunk", "off_board") == [([], ["striker"])]


def test_a_sunk_coloured_puck_that_is_put_back_off_the_star_is_pointed_out():
    players = Players(near_the_pocket("coloured")).pot("south", 0, pocket=0)
    match = players.add_puck("north", "coloured", 480 + 130j).refereed()
    assert calls(match, "sunk") == [(["coloured"],)]
    assert warnings(match) == "The coloured puck belongs in the middle of the star."


def test_stopping_the_striker_is_interference():
    match = Players().shoot("south", speed=1100, stopped_at_s=0.4, **CLEAR_LANE).refereed()
    assert (calls(match, "fouls"), match.history.questions) == ([(["interference"],)], [])


def test_a_striker_stopped_by_what_may_be_a_shadow_is_asked_about():
    match = Players(skin=(85, 120, 145)).shoot("south", speed=1100, stopped_at_s=0.4, **CLEAR_LANE).refereed()
    answer(match, "Foul: interference")
    assert calls(match, "fouls") == [(["interference"],)]


def test_sliding_under_an_arm_is_no_interference():
    match = Players().shoot("south", speed=900, hovering=(300 + 420j, 1 + 0j), **CLEAR_LANE).refereed()
    assert (calls(match, "fouls"), match.history.questions) == ([([],)], [])


def test_a_push_draws_a_warning_but_lining_the_striker_up_does_not():
    lined_up = Players().carry(340 + 624j, 250, 0.4).shoot("south", speed=650, **CLEAR_LANE).refereed()
    assert (calls(lined_up, "fouls"), warnings(lined_up)) == ([([],)], "")
    pushed = Players(striker=Piece("striker", 440 + 624j)).carry(440 + 624j, -650j, 0.2).send(-650j).refereed()
    assert calls(pushed, "fouls") == [([],)]
    assert "pushed" in warnings(pushed)


@pytest.mark.parametrize("hidden_s", [0.6, 4.6], ids=["briefly", "for longer than the referee waits"])
def test_a_puck_that_stops_under_a_hand_is_not_sunk(hidden_s):
    players = Players().shoot("south", BLACK, 800, hovering=(BLACK_RESTS + 130j, -1j), rest_s=hidden_s)
    match = players.wait(0.4).refereed()
    assert (calls(match, "first_contact", "sunk", "off_board"), match.history.questions) == ([("black", [], [])], [])


def test_a_puck_that_slides_under_a_hand_at_a_pocket_is_likeliest_sunk_and_is_asked_about():
    players = Players(near_the_pocket()).pot("south", 0, pocket=0, hovering=(30 + 110j, -1j))
    match = players.refereed()
    assert calls(match, "first_contact", "sunk", "close") == [("black", ["black"], True)]
    assert "not seen to leave" in answer(match, "A black puck is still")


def test_a_pot_that_a_hand_hid_is_called_once_the_hand_has_gone():
    players = Players(near_the_pocket()).pot("south", 0, pocket=0, hovering=(130 + 160j, -0.6 - 0.8j), rest_s=0.6)
    match = players.wait(0.4).refereed()
    assert (calls(match, "sunk"), match.history.questions) == ([(["black"],)], [])


@pytest.mark.parametrize("offset_mm", [16, 3], ids=["half", "wholly"])
def test_a_puck_that_another_rides_up_on_stays_in_play(offset_mm):
    players = Players([*SPREAD[:4], ("white", BLACK_RESTS + offset_mm)]).shoot("south", BLACK, 800, riders=[1])
    match = players.fetch("north").refereed()
    assert any(puck.bottom for puck in players.pucks)
    assert (calls(match, "type", "sunk", "off_board"), match.history.questions) == ([("shot", [], [])], [])
    assert len(observed(match, "shot")[0].after) == 6


def test_a_puck_under_the_shooters_dark_hand_was_not_the_first_to_move():
    players = Players([*SPREAD, ("white", 345 + 705j)], skin=(45, 55, 95)).shoot("south", BLACK, 800)
    match = players.refereed()
    assert (calls(match, "first_contact", "fouls"), match.history.questions) == ([("black", [])], [])


def test_a_shot_lasts_until_a_puck_that_matches_the_wood_has_stopped():
    players = Players([("white", 370 + 500j), *SPREAD[2:4]], colours=COLOURS | {"white": (160, 205, 230)})
    match = players.shoot("south", 370 + 500j, 800).refereed(players.frames(light=lambda t: 0.55))
    assert (calls(match, "first_contact", "sunk"), match.history.questions) == ([("white", [])], [])
    assert match.history.calls[0].t == pytest.approx(players.rested_t, abs=0.2)
