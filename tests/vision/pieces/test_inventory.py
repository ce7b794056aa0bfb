import math
import random
from collections import Counter, namedtuple
from itertools import permutations

import pytest

from vision.pieces.differences import Change, Difference
from vision.pieces.inventory import Inventory
from vision.pieces.matching import match

Piece = namedtuple("Piece", "kind x face", defaults=[1])


def apart(one, other):
    return abs(one.x - other.x) if one.kind == other.kind else math.inf


def inventory(*pieces):
    return Inventory(apart, 2, pieces, turned=lambda before, after: before.face != after.face)


def test_a_piece_that_stayed_is_not_taken_for_the_one_that_moved_past_it():
    spare, played, stopped = Piece("puck", 50), Piece("puck", 0), Piece("puck", 100)
    rest = inventory(spare, played).reconcile([stopped, spare])
    assert (rest.still, rest.differences) == ((spare,), (Difference(Change.MOVED, played, stopped),))
    assert rest.pieces == {0: spare, 1: stopped}


def test_hidden_is_not_gone_until_the_piece_turns_up_elsewhere():
    books = inventory(under := Piece("puck", 0))
    assert books.settle(books.reconcile([], is_hidden=lambda piece: True)) == ()
    assert books.pieces == (under,)
    [difference] = books.reconcile([Piece("puck", 70)], is_hidden=lambda piece: True).differences
    assert (difference.change, difference.before) == (Change.MOVED, under)


def test_what_no_observation_claims_is_left_over():
    books = inventory(Piece("black", 0), Piece("white", 30), Piece("die", 60, face=2))
    rest = books.reconcile([Piece("black", 10), Piece("die", 60, face=5), Piece("red", 90)])
    assert len(rest.claim(lambda difference: difference.change is Change.MOVED)) == 1
    assert rest.claim(lambda difference: difference.change is Change.MOVED) == []
    assert [difference.change for difference in books.settle(rest)] == [Change.TURNED, Change.GONE, Change.NEW]


@pytest.mark.parametrize("seed", range(20))
def test_every_piece_of_both_rests_is_accounted_for_once(seed):
    chance = random.Random(seed)
    before, after = (
        [Piece(chance.choice("ab"), chance.randrange(40), chance.randrange(2)) for _ in range(chance.randrange(7))]
        for _ in range(2)
    )
    rest = inventory(*before).reconcile(after, is_hidden=lambda piece: piece.x < 10)
    assert Counter([*rest.still, *(each.after for each in rest.differences if each.after)]) == Counter(after)
    assert len(rest.still) + len(rest.hidden) + sum(bool(each.before) for each in rest.differences) == len(before)
    assert Counter(rest.pieces.values()) == Counter([*after, *rest.hidden])


@pytest.mark.parametrize("seed", range(10))
def test_matching_has_the_least_total_distance(seed):
    chance = random.Random(seed)
    before, after = ([Piece("a", chance.randrange(99)) for _ in range(4)] for _ in range(2))
    least = min(sum(map(apart, before, order)) for order in permutations(after))
    assert sum(apart(*pair) for pair in match(before, after, apart).pairs) == least
