import random
from contextlib import closing
from dataclasses import replace

import pytest

from tableref.games.registry import GAMES
from tableref.highlights.cutting import LoggedGame
from tableref.highlights.film import Film
from tableref.highlights.plays import plays
from tableref.match.commands import Enter
from tableref.match.header import Header
from tableref.match.match import Match

HANGER = {"type": "slide", "lane": "pass", "result": "hanger"}


def gain(yards):
    return {"type": "slide", "lane": "pass", "result": "gain", "yards": yards}


def labels(game, *events, **options):
    match = Match.create(Header(game, options))
    for event in events:
        match.do(Enter(event))
    return [play.labels for play in plays(match.history)]


def test_long_gains_hangers_and_changes_of_lead_matter():
    assert labels("puck-football", gain(4), gain(20), HANGER, start={"score": {"red": 0, "blue": 3}}) == [
        [],
        ["Gain of 20 yards"],
        ["Takes the lead", "Score", "Hanger"],
    ]


def test_a_turnover_is_no_long_gain():
    assert labels("puck-football", {"type": "slide", "lane": "pass", "result": "interception"}) == [[]]


def test_several_pots_at_once_matter_unless_the_striker_went_too():
    shot = {"type": "shot", "side": "south", "first_contact": "black", "sunk": ["black", "black"]}
    assert "2 at once" in labels("puckpool", shot)[0]
    assert "2 at once" not in labels("puckpool", shot | {"sunk": ["black", "striker"]})[0]


@pytest.mark.parametrize("game", GAMES)
def test_a_film_of_any_number_of_games_lasts_10_to_90_seconds_and_keeps_the_order_of_play(game, tmp_path):
    games = []
    for seed in range(2):
        chance = random.Random(seed)
        with closing(Match.create(Header(game), tmp_path / f"{seed}.jsonl")) as match:
            for _ in range(50):
                keys = [key for key in match.history.game.actions(match.history.state) if not key.inputs]
                if keys:
                    match.do(Enter(chance.choice(keys).event))
        games.append(LoggedGame(tmp_path / f"{seed}.jsonl"))
    for film in (Film.of_highlights(games[:1]), Film.of_highlights(games)):
        assert 10 <= round(film.seconds, 6) <= 90
        places = [(games.index(scene.game), scene.game.scenes.index(scene)) for scene in map(plain, film.scenes)]
        assert places == sorted(places)
        endings = [scene.play for scene in film.scenes if "Final" in scene.play.labels]
        assert len(endings) == sum(it.history.game.scoreboard(it.history.state).over for it in film.games)


def plain(scene):
    return replace(scene, closely=False)
