"""Every difference between two rests is a call or a question, and the game keeps in step with the board."""

from functools import cache

import numpy as np
import pytest

from tableref.match.commands import Amend
from tests.support.puckpool import SPREAD, Players, answer, calls, observed, warnings

PUCKS = [("black", 220 + 280j), ("white", 500 + 380j), ("coloured", 600 + 200j), ("black", 330 + 420j)]


@cache
def game(seed):
    """South pots and then misses, and north replies. Gives the players, their frames, and when each shot ran."""
    rng, spans = np.random.default_rng(seed), []
    players = Players([(kind, at + complex(*rng.uniform(-8, 8, 2))) for kind, at in PUCKS[:3]] + [SPREAD[3]])
    for play in (
        lambda: players.pot("south", 0, pocket=0),
        lambda: players.shoot("south", players.pucks[-1].at, 650),
        lambda: players.shoot("north", players.pucks[0].at, 700),
    ):
        began = players.t + 0.33
        play().wait(0.2)
        spans.append((began, players.rested_t + 0.1))
    return players, list(players.frames(fps=20, blur_steps=1)), spans


@cache
def whole(seed):
    players, frames, _ = game(seed)
    return players.refereed(frames)


@pytest.mark.parametrize("cut", range(3))
def test_a_shot_cut_out_of_a_game_is_asked_about_and_the_later_ones_are_called_rightly(cut, seed=1):
    players, frames, spans = game(seed)
    match = players.refereed([frame for frame in frames if not spans[cut][0] < frame.t < spans[cut][1]])
    fields = ("side", "first_contact", "sunk", "fouls")
    assert (len(calls(whole(seed))), whole(seed).history.questions) == (3, [])
    assert calls(match, *fields) == calls(whole(seed), *fields)
    assert calls(match, "close")[cut] == (True,)
    assert match.history.state.view() == whole(seed).history.state.view()
    assert "with no shot seen" in answer(match, "No shot")


def test_a_pot_moved_to_an_earlier_shot_by_a_correction_is_not_counted_twice():
    players = Players(PUCKS).shoot("south", 500 + 380j, 600).pot("north", 3, pocket=3, speed=1300)
    match = players.refereed()
    first, second = match.history.calls
    assert (first.event["sunk"], second.event["sunk"]) == ([], ["black"])
    match.do(
        Amend(
            first.id,
            {key: first.event[key] for key in ("type", "t", "side", "first_contact")} | {"sunk": ["black"] * 2},
        )
    )
    assert calls(match, "sunk", "refused")[-1] == (["black"], None)
    assert match.history.state.remaining["black"] == 1
    assert "counted 2 black and 1 white before this shot" in match.history.questions[0].body["text"]


def test_a_puck_that_drops_from_the_lip_after_the_call_is_taken_off_the_count_and_asked_about():
    players = Players([("black", 55 + 52j), *SPREAD[1:4]])
    del players.pucks[0]
    match = players.wait(0.6).refereed()
    assert [gone.pocket for gone in observed(match, "position")[-1].dropped] == ["north-west"]
    assert match.history.state.remaining["black"] == 1
    assert "went down after the last shot" in answer(match, "The board")


def test_the_coloured_puck_put_back_on_its_own_colour_is_counted_again():
    players = Players(SPREAD[1:]).move_puck("north", 1, None).add_puck("north", "coloured", 370 + 370j)
    match = players.refereed()
    changes = [(len(seen.removed), len(seen.added)) for seen in observed(match, "position")]
    assert (changes[1:], warnings(match)) == ([(1, 0), (0, 1)], "")
