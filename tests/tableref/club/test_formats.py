"""Every format, played through with seeded random results, arrivals and withdrawals."""

import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

from rules.engine import IllegalError
from tableref.club import organising
from tableref.club.competition import Presence
from tableref.club.outcomes import ResultDecision
from tests.support.club import EVENING, Draw

FORMATS = {
    "round-robin": {"finalists": 4},
    "league": {"legs": 2},
    "groups": {"groups": 3},
    "swiss": {"finalists": 2},
    "knockout": {"best_of": 3},
    "winner-stays-on": {"most_in_a_row": 3},
}


def play_out(draw, chance, most=1000, draws=True):
    order = []
    while len(order) < most and (fixture := draw.next()):
        draw.play(fixture, *(chance.choices(range(4), k=2) if draws else chance.sample(range(9), 2)))
        order.append(fixture)
    return order


def meetings(fixtures):
    return Counter(frozenset(fixture.pair) for fixture in fixtures if fixture.away)


def everyone(draw):
    return [entrant.id for entrant in draw.competition.entrants]


def check_nobody_twice_in_a_round(draw):
    places = Counter((one.knockout, one.round, entrant) for one in draw.competition.fixtures for entrant in one.pair)
    assert set(places.values()) <= {1}


def leave(draw, entrant, presence=Presence.WITHDRAWN):
    draw.adopt(organising.set_presence(draw.progress, {entrant: presence}))


@pytest.mark.parametrize("legs", [1, 2, 3])
@pytest.mark.parametrize("count", range(2, 14))
def test_a_round_robin_has_every_pair_in_the_fewest_rounds_and_shares_out_rests_and_sides(count, legs):
    draw = Draw(count, format="round-robin", legs=legs)
    fixtures = draw.competition.fixtures
    assert meetings(fixtures) == dict.fromkeys(map(frozenset, combinations(everyone(draw), 2)), legs)
    assert max(fixture.round for fixture in fixtures) == legs * (count - 1 + count % 2)
    check_nobody_twice_in_a_round(draw)
    for entrant in everyone(draw):
        assert abs(sum(one.home == entrant for one in fixtures) - sum(one.away == entrant for one in fixtures)) <= 1


@pytest.mark.parametrize("seed", range(12))
def test_late_arrivals_meet_everyone_once_and_what_was_played_stays(seed):
    chance = random.Random(seed)
    draw, order = Draw(chance.randint(2, 7), format="round-robin"), []
    for _ in range(3):
        order += play_out(draw, chance, chance.randint(0, 5))
        draw.arrive()
        check_nobody_twice_in_a_round(draw)
    order += play_out(draw, chance)
    assert meetings(order) == dict.fromkeys(map(frozenset, combinations(everyone(draw), 2)), 1)
    assert draw.progress.champion == draw.order()[0]


@pytest.mark.parametrize("count", range(6, 11))
def test_with_six_or_more_hardly_anyone_plays_twice_running(count):
    order = play_out(Draw(count, format="round-robin"), random.Random(count))
    assert sum(bool(set(one.pair) & set(after.pair)) for one, after in pairwise(order)) <= 1


@pytest.mark.parametrize("count", range(2, 20))
def test_a_knockout_gives_its_byes_to_the_top_seeds_and_keeps_them_apart(count):
    draw = Draw(count, format="knockout")
    size = 1 << (count - 1).bit_length()
    draw.play_seeds_win()
    byes = [fixture for fixture in draw.competition.fixtures if fixture.away is None]
    assert sorted(int(bye.home) for bye in byes) == list(range(1, size - count + 1))
    assert {bye.round for bye in byes} <= {1}
    for fixture in (one for one in draw.competition.fixtures if one.away):
        assert sum(map(int, fixture.pair)) == (size >> (fixture.round - 1)) + 1
    assert (draw.played, draw.progress.champion, draw.order()[:2]) == (count - 1, "1", ["1", "2"])


@pytest.mark.parametrize("seed", range(10))
def test_in_a_knockout_all_but_the_champion_lose_exactly_once(seed):
    chance = random.Random(seed)
    draw = Draw(chance.randint(2, 17), format="knockout", best_of=chance.choice((1, 2, 3)))
    play_out(draw, chance)
    assert {row.entrant: row.lost for row in draw.progress.tables[0]} == {
        entrant: int(entrant != draw.progress.champion) for entrant in everyone(draw)
    }


def test_a_latecomer_to_a_knockout_takes_the_lowest_seeds_bye_while_there_is_one():
    draw = Draw(6, format="knockout")
    draw.beat("4", "5")
    assert draw.between(draw.arrive(), "2").round == 1
    draw.beat("1", "4")
    with pytest.raises(IllegalError, match="no bye left"):
        draw.arrive()


@pytest.mark.parametrize(("count", "groups", "advance"), [(8, 2, 2), (9, 3, 2), (13, 4, 2), (12, 3, 3), (11, 5, 1)])
def test_groups_are_even_and_complete_and_group_mates_do_not_meet_again_at_once(count, groups, advance):
    draw = Draw(count, format="groups", groups=groups, advance=advance)
    play_out(draw, random.Random(count))
    members = [[row.entrant for row in table] for table in draw.progress.tables]
    assert len(members) == groups and max(map(len, members)) - min(map(len, members)) <= 1
    pairs = {frozenset(pair): 1 for group in members for pair in combinations(group, 2)}
    assert meetings(draw.competition.stage(knockout=False)) == pairs
    first_round = [fixture for fixture in draw.progress.knockout if fixture.round == 1]
    assert sorted(who for one in first_round for who in one.pair) == sorted(
        who for group in members for who in group[:advance]
    )
    assert not meetings(first_round).keys() & pairs.keys()
    if advance == 2 and groups % 2 == 0:
        halves = {who: 2 * one.slot // len(first_round) for one in first_round for who in one.pair}
        assert all(halves[group[0]] != halves[group[1]] for group in members)
    byes = {one.home for one in first_round if one.away is None}
    assert byes <= (winners := {group[0] for group in members}) or winners <= byes


@pytest.mark.parametrize("seed", range(16))
def test_a_swiss_has_no_rematch_and_no_second_bye_and_seats_everyone_each_round(seed):
    chance = random.Random(seed)
    count = chance.randint(4, 21)
    draw = Draw(count, format="swiss", rounds=(rounds := chance.randint(2, min(7, count // 2))))
    play_out(draw, chance)
    fixtures = draw.competition.fixtures
    assert set(meetings(fixtures).values()) == {1}
    for number in range(1, rounds + 1):
        assert sorted(who for one in fixtures if one.round == number for who in one.pair) == sorted(everyone(draw))
    byes = [one.home for one in fixtures if one.away is None]
    assert len(set(byes)) == len(byes) == rounds * (count % 2)
    assert draw.progress.finished


@pytest.mark.parametrize("seed", range(3))
def test_a_swiss_of_sixteen_pairs_equal_points_and_leaves_one_unbeaten(seed):
    draw = Draw(16, format="swiss")
    assert [fixture.pair for fixture in draw.competition.fixtures[:2]] == [("1", "9"), ("2", "10")]
    play_out(draw, random.Random(seed), draws=False)
    assert Counter(row.won for row in draw.progress.tables[0]) == {4: 1, 3: 4, 2: 6, 1: 4, 0: 1}


def test_a_swiss_bye_goes_to_the_lowest_placed_and_a_latecomer_takes_it_on():
    draw = Draw(5, format="swiss")
    assert draw.competition.fixtures[-1].pair == ("5",)
    draw.beat("1", "3")
    assert draw.between(draw.arrive(), "5").round == 1


def test_a_swiss_ends_when_only_rematches_are_left():
    draw = Draw(4, format="swiss", rounds=6)
    draw.play_seeds_win()
    assert (draw.played, draw.progress.champion) == (6, "1")


@pytest.mark.parametrize("seed", range(10))
def test_winner_stays_on_is_a_plain_queue(seed):
    chance = random.Random(seed)
    draw = Draw(chance.randint(3, 6), format="winner-stays-on", most_in_a_row=(most := chance.choice((0, 2, 3))))
    line, run = everyone(draw), Counter()
    for _ in range(25):
        if chance.random() < 0.1:
            line.append(draw.arrive())
        assert [*draw.next().pair, *draw.progress.queue] == line
        winner, loser = chance.sample(line[:2], 2)
        draw.beat(winner, loser)
        run = Counter({winner: run[winner] + 1})
        line = [winner, *line[2:], loser]
        if run[winner] == most:
            line, run = [*line[1:], winner], Counter()


def test_whoever_leaves_the_queue_and_comes_back_joins_its_end():
    draw = Draw(4, format="winner-stays-on")
    draw.beat("1", "2")
    leave(draw, "1", Presence.AWAY)
    assert draw.next().pair == ("3", "4")
    leave(draw, "1", Presence.PRESENT)
    assert (draw.next().pair, draw.progress.queue) == (("3", "4"), ["2", "1"])


def test_a_league_calls_only_those_who_are_here_and_shares_out_their_evening():
    draw = Draw(8, format="league", legs=2, matches_an_evening=2)
    draw.adopt(organising.take_attendance(draw.progress, ["2", "3", "5", "8"]))
    order = play_out(draw, random.Random(0))
    assert Counter(who for one in order for who in one.pair) == dict.fromkeys("2358", 2)
    assert not draw.progress.finished
    assert draw.progress.upcoming("2026-03-12", 1)


@pytest.mark.parametrize("name", FORMATS)
def test_a_competition_may_begin_empty_fill_up_and_be_deserted(name):
    draw = Draw(0, format=name, **FORMATS[name])
    draw.arrive()
    assert (draw.next(), draw.progress.finished) == (None, False)
    draw.arrive()
    draw.play(draw.next(), 1, 0)
    for entrant in everyone(draw):
        leave(draw, entrant)
    assert (draw.next(), draw.progress.played_on(EVENING)) == (None, True)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", FORMATS)
def test_whatever_happens_nobody_plays_twice_at_once_no_game_is_lost_and_it_ends(name, seed):
    chance = random.Random(seed)
    draw = Draw(chance.randint(4, 8), format=name, **FORMATS[name])
    for _ in range(40):
        _something_happens(draw, chance)
        progress = draw.progress
        check_nobody_twice_in_a_round(draw)
        elsewhere = [who for fixture in progress.open if fixture.elsewhere for who in fixture.pair]
        assert len(set(elsewhere)) == len(elsewhere)
        assert not any(who in elsewhere for fixture in progress.upcoming(EVENING, 3) for who in fixture.pair)
        assert draw.games.keys() <= draw.competition.fixtures_by_id.keys()
    for entrant in draw.competition.having(Presence.AWAY):
        leave(draw, entrant, Presence.PRESENT)
    for _ in range(300 * (name != "winner-stays-on")):
        if draw.progress.dispute:
            draw.adopt(organising.settle(draw.progress, draw.progress.dispute.key, replay=False))
        elif draw.progress.open:
            draw.play(draw.progress.open[0], *chance.sample(range(9), 2))
    assert name == "winner-stays-on" or draw.progress.champion


def _something_happens(draw, chance):
    progress, roll = draw.progress, chance.random()
    fixture = chance.choice(progress.open) if progress.open else None
    won = [one for one in draw.competition.fixtures if progress.outcomes(one).decision is ResultDecision.PLAYED]
    try:
        if roll < 0.06:
            draw.arrive()
        elif roll < 0.14 and len(draw.competition.having(Presence.PRESENT)) > 3:
            leave(draw, chance.choice(everyone(draw)), chance.choice(list(Presence)))
        elif roll < 0.22 and won:
            draw.overturn(chance.choice(won))
        elif roll < 0.27 and fixture:
            draw.adopt(organising.forfeit(progress, fixture.id, fixture.home))
        elif roll < 0.4 and fixture:
            draw.adopt(organising.send_elsewhere(progress, fixture.id, elsewhere=True))
        elif fixture:
            draw.play(organising.playable(progress, fixture.id), *chance.sample(range(9), 2))
    except IllegalError:
        assert draw.progress is progress
