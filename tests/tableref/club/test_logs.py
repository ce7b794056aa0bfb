"""What the club reads from the log of each game."""

import pytest

from tableref.club.logs import digest
from tableref.games.registry import plugin
from tableref.games.seats import seats_by_side
from tableref.match.match import Match
from tests.support.games import RANDOM_GAMES, random_game
from tests.tableref.report.logs import write_log


def read(path, game, options, events):
    names = {seat: seat for seats in seats_by_side(game, options).values() for seat in seats}
    return digest("game", Match.read(write_log(path, game, events, options=options, names=names)), path).result


@pytest.mark.parametrize(("game", "seed"), [pair for pair in RANDOM_GAMES if pair[1] < 2])
def test_any_games_log_gives_the_winner_that_its_rules_do(tmp_path, game, seed):
    options, events, states = random_game(game, seed)
    result = read(tmp_path / "game.jsonl", game, options, events)
    winner = None if result.winner is None else [*seats_by_side(game, options), "tie"][result.winner]
    assert winner == states[-1].winner


def test_in_carrom_doubles_a_late_drop_is_credited_to_whoever_made_the_strike(tmp_path):
    strikes = [{"type": "shot", "side": side, "first_contact": "white"} for side in ("south", "east", "north")]
    events = [*strikes, {"type": "late-drop", "sunk": ["white"]}]
    result = read(tmp_path / "game.jsonl", "carrom", plugin("carrom").club().doubles, events)
    pots = {person.seat: person.counts.get("pots", 0) for side in result.sides for person in side}
    assert pots == {"south": 0, "north": 1, "east": 0, "west": 0}
