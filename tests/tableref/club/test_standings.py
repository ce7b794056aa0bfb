"""Matches, tie-breaks, withdrawals, and corrections that reach a knockout."""

import pytest

from rules.engine import IllegalError
from tableref.club import organising
from tableref.club.competition import Presence
from tests.support.club import Draw

WIN, DRAW, LOSS = (1, 0), (0, 0), (0, 1)


@pytest.mark.parametrize(
    ("name", "best_of", "games", "winner", "counted"),
    [
        ("round-robin", 3, [WIN, WIN, LOSS], "1", 2),
        ("round-robin", 3, [WIN, LOSS, LOSS], "2", 3),
        ("round-robin", 3, [WIN, DRAW, LOSS], None, 3),
        ("round-robin", 2, [WIN, LOSS], None, 2),
        ("round-robin", 5, [WIN, DRAW, WIN, DRAW, LOSS], "1", 4),
        ("knockout", 1, [DRAW, DRAW, LOSS], "2", 3),
        ("knockout", 2, [WIN, LOSS, WIN], "1", 3),
    ],
)
def test_a_match_ends_when_it_cannot_be_caught(name, best_of, games, winner, counted):
    draw = Draw(2, format=name, best_of=best_of)
    fixture = draw.next()
    for scores in games:
        draw.play(fixture, *scores)
    outcome = draw.progress.outcomes(fixture)
    assert (outcome.decided, outcome.winner, len(outcome.games)) == (True, winner, counted)


def test_games_in_hand_are_the_difference_and_never_win_a_match_unplayed():
    draw = Draw(2, format="round-robin", best_of=3, handicap="games")
    draw.adopt(organising.set_handicap(draw.progress, "2", 5))
    assert draw.progress.outcomes(draw.next()).wins == (0, 1)
    draw.beat("2", "1")
    assert draw.progress.champion == "2"


@pytest.mark.parametrize(
    ("tie_breaks", "order", "placed_by"),
    [
        (None, "2143", "head-to-head"),
        (["score-difference"], "1234", "score-difference"),
        (["buchholz"], "1234", "seeding"),
        (["wins", "sonneborn-berger"], "2134", "sonneborn-berger"),
    ],
)
def test_ties_are_broken_in_the_stated_order(tie_breaks, order, placed_by):
    draw = Draw(4, format="round-robin", tie_breaks=tie_breaks)
    for winner, loser, by in ("219", "131", "149", "241", "329", "431"):
        draw.beat(winner, loser, int(by) + 20 * (winner == "1"))
    assert ("".join(draw.order()), draw.progress.tables[0][0].placed_by) == (order, placed_by)


@pytest.mark.parametrize(
    ("rule", "points"), [("forfeit", {"4": 2, "1": 0, "2": 2, "3": 2}), ("strike-out", {"1": 0, "2": 0, "3": 0})]
)
def test_a_withdrawal_follows_the_stated_rule_and_can_be_taken_back(rule, points):
    draw = Draw(4, format="round-robin", withdrawals=rule)
    draw.beat("4", "1")
    draw.adopt(organising.set_presence(draw.progress, {"4": Presence.WITHDRAWN}))
    assert {row.entrant: row.points for row in draw.progress.tables[0]} == points
    draw.adopt(organising.set_presence(draw.progress, {"4": Presence.PRESENT}))
    assert (len(draw.progress.open), draw.order()[0]) == (5, "4")


def test_a_walkover_is_kept_by_one_who_withdraws_later():
    draw = Draw(3, format="round-robin")
    draw.beat("1", "2")
    for entrant in "32":
        draw.adopt(organising.set_presence(draw.progress, {entrant: Presence.WITHDRAWN}))
    assert draw.progress.outcomes(draw.between("2", "3")).winner == "2"


def test_a_finalist_who_leaves_before_the_final_gives_way_to_the_next():
    draw = Draw(3, format="round-robin", finalists=2)
    for pair in ("12", "13", "23"):
        draw.beat(*pair)
    draw.adopt(organising.set_presence(draw.progress, {"2": Presence.WITHDRAWN}))
    assert draw.next().pair == ("1", "3")


def test_a_correction_before_the_next_round_is_played_just_changes_it():
    draw = Draw(4, format="knockout")
    draw.beat("1", "4")
    draw.beat("2", "3")
    draw.overturn(draw.between("1", "4"))
    assert (draw.progress.dispute, draw.next().pair) == (None, ("4", "2"))


@pytest.fixture(params=["knockout", "round-robin"])
def disputed(request):
    """Seeds 1 and 2 have played the final; then the match that put 2 there is given to 3."""
    draw = Draw(4, format=request.param, finalists=2 * (request.param != "knockout"))
    draw.play_seeds_win()
    draw.overturn(draw.between("2", "3"))
    assert [fixture.pair for fixture in draw.progress.dispute.displaced] == [("1", "2")]
    assert (draw.progress.champion, draw.next()) == (None, None)
    return draw


def test_the_organiser_may_let_a_played_round_stand(disputed):
    key = disputed.progress.dispute.key
    disputed.adopt(organising.settle(disputed.progress, key, replay=False))
    assert (disputed.progress.champion, disputed.progress.knockout[-1].pair) == ("1", ("1", "2"))
    with pytest.raises(IllegalError, match="decided already"):
        organising.settle(disputed.progress, key, replay=True)


def test_or_have_it_played_again_and_an_undone_correction_brings_the_first_final_back(disputed):
    disputed.adopt(organising.settle(disputed.progress, disputed.progress.dispute.key, replay=True))
    assert (disputed.next().knockout, disputed.next().pair) == (True, ("1", "3"))
    disputed.overturn(disputed.between("2", "3"))
    assert (disputed.progress.dispute, disputed.progress.champion) == (None, "1")


def test_a_correction_that_only_swaps_the_finalists_asks_nothing():
    draw = Draw(4, format="round-robin", finalists=2)
    draw.play_seeds_win()
    draw.overturn(next(one for one in draw.competition.fixtures if set(one.pair) == {"1", "2"}))
    assert (draw.order()[:2], draw.progress.dispute, draw.progress.champion) == (["2", "1"], None, "1")


def test_playing_again_sets_aside_only_the_matches_that_follow_from_the_correction():
    draw = Draw(8, format="knockout")
    draw.play_seeds_win()
    draw.overturn(draw.between("1", "8"))
    assert [fixture.pair for fixture in draw.progress.dispute.displaced] == [("1", "4"), ("1", "2")]
    draw.adopt(organising.settle(draw.progress, draw.progress.dispute.key, replay=True))
    draw.play_seeds_win()
    assert (draw.played, draw.progress.champion) == (9, "2")
