"""What happens between shots, from synthesised frames to calls, through the real pipeline."""

import numpy as np
import pytest

from tests.support.puckpool import SPREAD, Piece, Players, answer, calls, design, observed, rack, warnings
from tests.support.refereeing import referee_frames
from vision.sources.frame import Frame

BLACK = 372 + 400j
KNOCK = 9 + 5j


def altered(players, change, from_t, to_t=np.inf):
    return (Frame(change(f.bgr), f.t, f.index) if from_t < f.t < to_t else f for f in players.frames())


def in_the_dark(image):
    return image // 30


def test_a_puck_moved_by_hand_is_a_jilt_or_out_of_turn():
    match = Players().move_puck("south", 0, 380 + 420j).move_puck("south", 3, 570 + 470j).refereed()
    assert calls(match, "side", "kind") == [("south", "jilt"), ("south", "moved-out-of-turn")]


def test_a_hand_that_only_passes_over_pucks_is_nothing():
    match = Players().reach("north", 370 + 450j).refereed()
    assert (match.history.calls, match.history.questions) == ([], [])


@pytest.mark.parametrize(("x", "fouls"), [(450, []), (370, [("north", "moved-out-of-turn")])])
def test_passing_the_striker_is_a_foul_only_if_it_moves_a_puck(x, fouls):
    players = Players(striker=Piece("striker", x + 250j)).wait(0.3, (x + 225j, -1j))
    match = players.send(700j).refereed()
    assert (calls(match, "side", "kind"), match.history.questions) == (fouls, [])


def test_taking_the_striker_from_under_a_puck_is_no_jilt():
    players = Players([Piece("black", 437 + 495j, 7), *SPREAD[1:]], striker=Piece("striker", 455 + 500j))

    def retrieve():
        players.striker, players.pucks[0] = None, Piece("black", 432 + 499j)

    match = players.reach("south", 450 + 480j, retrieve).refereed()
    assert [seen.on_striker for seen in observed(match, "disturbance")] == [True]
    assert (match.history.calls, match.history.questions) == ([], [])


def test_an_earthquake_asks_who_did_it():
    match = Players().shake(KNOCK, slips=[0, 1]).refereed()
    assert match.history.calls == []
    assert not any("loses" in choice["label"] for choice in match.history.questions[0].body["choices"])
    assert answer(match, "North") == "The board was shaken. 2 pucks moved. Who did it?"
    assert calls(match, "side", "kind") == [("north", "earthquake")]


def test_a_major_earthquake_ends_the_game_only_once_it_is_confirmed():
    match = Players().shake(KNOCK, slips=range(5)).refereed()
    assert not match.history.state.over
    answer(match, "South: loses")
    assert match.history.state.winner == "north"


def test_a_knocked_camera_is_no_earthquake_and_the_next_placement_is_true():
    match = Players().shake(KNOCK).shoot("south", BLACK, 800).refereed()
    assert (calls(match, "type", "fouls"), match.history.questions) == ([("shot", [])], [])
    assert observed(match, "shot")[0].placement.at == pytest.approx((370, 624), abs=0.7)


def test_a_count_that_disagrees_is_asked_once_and_can_be_set_right():
    players = Players().move_puck("south", 0, None)
    players.striker = Piece("striker", players.driveline("south"))
    match = players.wait(0.5).refereed()
    assert match.history.state.remaining["black"] == 2
    assert "1 black and 2 white on the board" in warnings(match)
    assert "but the game has 2 black" in answer(match, "The board")
    assert match.history.state.remaining["black"] == 1


def test_a_wrong_rack_is_pointed_out():
    pucks = rack(design().board)
    pucks[:2] = [(pucks[1][0], pucks[0][1]), (pucks[0][0], pucks[1][1])]
    assert "the coloured puck is not on the centre circle" in warnings(Players(pucks).refereed())


def test_racking_under_the_camera_is_no_foul_and_the_rack_is_no_hand():
    players = Players()

    def set_up():
        players.pucks = [Piece(*puck) for puck in rack(players.board)]

    match = players.reach("south", 370 + 300j, set_up).wait(0.2).refereed(start=None)
    assert (match.history.calls, match.history.questions) == ([], [])
    assert observed(match, "position")[-1].rack.faults == ()


def test_a_recording_may_begin_mid_game_with_a_hand_over_a_puck():
    players = Players(opening_hand=(370 + 330j, 1j)).wait(0.4).shoot("north", 200 + 250j, 750)
    match = referee_frames("puckpool", players.table, players.frames())
    assert match.history.calls[0].event["set"] == {"black": 2, "white": 2, "turn": "north"}
    assert (calls(match, "side", "first_contact"), match.history.questions) == ([("north", "white")], [])


@pytest.mark.parametrize("off_t", [0.55, 0.8], ids=["as the player aims", "during the shot"])
def test_a_lamp_going_off_is_no_event(off_t):
    players = Players().shoot("south", BLACK, 800)
    shade = np.linspace(1.0, 0.5, players.size_px[0])[:, None]
    match = players.refereed(altered(players, lambda image: (image * shade).astype(np.uint8), off_t))
    assert (calls(match, "type", "first_contact"), match.history.questions) == ([("shot", "black")], [])
    assert match.history.calls[0].t == pytest.approx(players.rested_t, abs=0.2)


def test_a_shot_played_while_the_lens_was_covered_is_asked_about_not_called_a_jilt():
    players = Players().wait(0.2).shoot("south", BLACK, 800).wait(0.6)
    match = players.refereed(altered(players, np.zeros_like, 0.4, players.rested_t))
    assert calls(match, "type", "side", "close") == [("shot", "south", True)]
    assert "no shot seen" in answer(match, "No shot")
    assert match.history.calls == []


def test_a_dark_room_gives_nothing():
    players = Players().shoot("south", BLACK, 800)
    assert players.refereed(altered(players, in_the_dark, -1)).history.observations == []


def test_an_empty_board_gives_no_calls():
    players = Players([]).shoot("south", BLACK, 700)
    match = referee_frames("puckpool", players.table, players.frames())
    assert (match.history.calls, match.history.questions) == ([], [])
