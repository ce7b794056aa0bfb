"""Carrom's engine, beyond the conformance cases."""

import random
from collections import Counter

import pytest

from rules.carrom import ENGINE
from rules.engine import IllegalError, MalformedError
from tests.rules.playing import adjust, assert_shows, played

SET = Counter(black=9, white=9, coloured=1)
DOUBLES = ["south", "east", "north", "west"]


def strike(side, *sunk, **more):
    return {"type": "shot", "side": side, "first_contact": "white", "sunk": list(sunk), **more}


def late(*sunk):
    return {"type": "late-drop", "sunk": list(sunk)}


def random_event(chance, seat, seats, on_board):
    if chance.random() < 0.06:
        return {"type": "foul", "side": chance.choice(seats), "kind": "jilt"}
    gone = chance.sample([*on_board.elements(), "striker"], chance.choice((0, 1, 1, 1, 2, 3)))
    jumped = [gone.pop()] if gone and chance.random() < 0.1 else []
    return strike(seat, *gone, off_board=jumped, fouls=["push"] * (chance.random() < 0.08))


@pytest.mark.parametrize("seed", range(12))
def test_players_who_put_back_what_they_are_told_keep_all_nineteen_pieces_through_a_match(seed):
    """The table is kept here, apart from the engine: pieces move only as struck, or as the scoreboard orders."""
    chance, seats = random.Random(seed), DOUBLES if seed % 2 else ["south", "north"]
    game, on_board, pocketed, owed = ENGINE.begin({"sides": seats}), SET.copy(), Counter(), Counter()
    while not game.over:
        event = random_event(chance, game.shooter, seats, on_board)
        before, game = game, ENGINE.apply(game, event).state
        if (before.score, before.games) != (game.score, game.games):
            assert 1 <= game.last_board.points <= 12
            on_board, pocketed, owed = SET.copy(), Counter(), Counter()
            continue
        sunk = Counter(kind for kind in event.get("sunk", ()) if kind != "striker")
        told_already = len(before.pieces.returned) if event["type"] == "foul" else 0
        back = Counter(game.pieces.returned[told_already:])
        assert back <= pocketed + sunk
        on_board, pocketed = on_board + back - sunk, pocketed + sunk - back
        assert on_board + pocketed == SET
        assert on_board == Counter(game.pieces.remaining)
        own = game.colour_at(event["side"])
        cost = event["type"] == "foul" or bool(event["fouls"]) + ("striker" in event["sunk"])
        owed[own] += cost + sunk[own] if cost else 0
        owed.subtract({colour: back[colour] for colour in ("black", "white")})
        assert owed == Counter(game.pieces.dues.as_dict())
    assert max(game.games.values) == 2


def test_a_late_drop_gives_back_the_turn_and_saves_the_queen():
    events = strike("south", "coloured"), strike("south")
    assert_shows(played(ENGINE, {"start": {"white": 5}}, *events), turn="north", queen="board")
    view = played(ENGINE, {"start": {"white": 5}}, *events, {"type": "tick", "t": 9}, late("white"))
    assert_shows(view, turn="south", queen="white", strokes=2, remaining={"black": 9, "white": 4, "coloured": 0})


def test_a_striker_that_drops_late_takes_back_the_board():
    start = {"start": {"white": 1, "black": 4, "queen": "white"}}
    assert_shows(played(ENGINE, start, strike("south", "white")), board=2, score={"south": 7, "north": 0})
    view = played(ENGINE, start, strike("south", "white"), late("striker"))
    assert_shows(view, board=1, score={"south": 0, "north": 0}, remaining={"black": 4, "white": 2, "coloured": 0})


@pytest.mark.parametrize("between", [{"type": "foul", "side": "north", "kind": "jilt"}, adjust(black=5)])
def test_a_late_drop_must_follow_its_strike(between):
    with pytest.raises(IllegalError, match="must follow its strike"):
        played(ENGINE, {}, strike("south"), between, late("white"))


def test_a_piece_cannot_drop_twice():
    with pytest.raises(IllegalError, match="2 queen cannot leave"):
        played(ENGINE, {"start": {"white": 5}}, strike("south", "coloured"), late("coloured"))


def test_a_conceded_board_is_scored_as_it_stands():
    view = played(ENGINE, {"start": {"white": 2, "black": 6}}, {"type": "concede", "side": "north"})
    assert_shows(view, last_board={"winner": "south", "points": 9}, breaker="north")


def test_the_break_goes_on_round_the_table_from_whoever_won_the_toss():
    view = played(ENGINE, {"sides": DOUBLES}, adjust(breaker="east"))
    assert_shows(view, turn="east", phase="break", colours={"south": "black", "east": "white"})
    view = played(ENGINE, {"sides": DOUBLES}, adjust(breaker="east"), {"type": "concede", "side": "east"})
    assert_shows(view, breaker="north", board=2)


def test_players_who_do_not_change_sides_keep_their_break_and_their_points():
    won = {"type": "concede", "side": "north"}
    assert_shows(played(ENGINE, {"points": 5}, won), turn="south", seats={"south": "north", "north": "south"})
    view = played(ENGINE, {"points": 5}, won, adjust(seat="south"))
    assert_shows(view, turn="north", colours={"south": "black", "north": "white"}, games={"south": 1, "north": 0})


def test_a_due_cannot_be_set_while_a_piece_is_down():
    with pytest.raises(MalformedError, match="must be 0 while a white is down"):
        played(ENGINE, {"start": {"white": 5}}, adjust(dues={"white": 1}))


def test_a_ruling_names_its_laws_and_who_places_the_due():
    reasons = ENGINE.apply(ENGINE.begin({"start": {"white": 5}}), strike("south", "white", "striker")).reasons
    assert reasons == (
        "South pockets 1 white and the striker.",
        "That costs 1 piece (Law 72).",
        "The 1 white just pocketed cannot stay down (Laws 73-77).",
        "North puts 2 white back in the outer circle (Law 84).",
        "South strikes again (Law 48).",
    )
