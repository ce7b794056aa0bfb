"""Competitions at the table, through the HTTP API."""

import csv
import io
import json

import pytest
from fastapi.testclient import TestClient

from tableref.games.registry import GAMES
from tableref.match.commands import Amend
from tableref.match.match import Match
from tableref.web.app import create_app
from tableref.web.keys import Access, Keys
from tableref.web.live import sections
from tests.support.club import NO_OVERTIME, club_at, write_game


def start(club, competition):
    return club.call("POST", f"{club.next(competition)}/start")["game"]


def test_one_tap_starts_the_next_game_once_and_its_end_moves_the_standings(club):
    cup = club.create("Ann", "Bo", "Cy", options={"game_seconds": 120})
    fixture = club.next(cup)
    assert club.call("POST", f"{fixture}/start") == club.call("POST", f"{fixture}/start")
    header = club.table.current().match.header
    assert (header.names, header.options) == ({"red": "Bo", "blue": "Cy"}, {"game_seconds": 120})
    assert club.table.choices.options == {}
    club.finish(7, 3)
    assert club.points(cup) == {"Bo": 2, "Ann": 0, "Cy": 0}
    assert club.get("club/next")["call"]["next"]["id"] not in fixture
    assert "decided already" in club.refused("POST", f"{fixture}/start")


def test_a_game_under_way_is_left_only_when_told_and_is_continued_later(club):
    cup = club.create("Ann", "Bo", "Cy", "Di")
    first = club.next(cup)
    game = start(club, cup)
    club.enter(type="slide", lane="run", result="gain", yards=4)
    second = club.next(cup)
    assert "under way" in club.refused("POST", f"{second}/start")
    assert "being played" in club.refused("POST", f"{first}/results", scores=[1, 0])
    club.call("POST", f"{second}/start", leave=True)
    club.finish(1, 0)
    assert (club.next(cup), start(club, cup)) == (first, game)


def test_sides_alternate_in_a_longer_match_and_undoing_the_last_play_reopens_it(club):
    cup = club.create("Ann", "Bo", best_of=3)
    for red, blue, first in ((7, 0, "Ann"), (0, 3, "Bo")):
        start(club, cup)
        assert club.table.current().match.header.names["red"] == first
        club.finish(red, blue)
    assert club.get(cup)["champion"] == "Ann"
    club.call("POST", "commands", do="undo")
    assert (club.get(cup)["champion"], club.get(cup)["call"]["playing"]["score"]) == (None, [1, 0])


@pytest.mark.parametrize("game", GAMES)
def test_every_game_starts_as_singles_and_as_doubles_with_each_of_its_handicaps(club, game):
    for handicap in (None, *(one.key for one in GAMES[game].club().handicaps)):
        for entrants in (("Ann", "Bo"), ("Ann+Cy", "Bo+Di")):
            rules = {"game": game, "doubles": "+" in entrants[0], "handicap": handicap}
            cup = club.create(*entrants, handicaps=(1, 4), **rules)
            start(club, cup)
            history = club.table.current().match.history
            scores = [side.score for side in history.game.scoreboard(history.state).sides]
            assert scores == [0, 3 * (handicap == "points")]
            sides = club.get("club/next")["call"]["playing"]
            assert [sides[side]["name"] for side in ("home", "away")] == [one.replace("+", " & ") for one in entrants]


def test_a_head_start_that_a_kill_cut_off_is_given_on_resuming_and_the_game_is_not_rated(folder):
    with club_at(folder) as club:
        cup = club.create("Ann", "Bo", handicaps=(0, 6), handicap="points")
        log = folder / "games" / (game := start(club, cup)) / "game.jsonl"
    log.write_text(log.read_text().splitlines()[0] + "\n")
    with club_at(folder, resume=game) as club:
        assert [side["score"] for side in club.get("state")["scoreboard"]["sides"]] == [0, 6]
        club.finish(0, 6)
        assert (club.points(cup)["Bo"], club.get("ratings")["ratings"]) == (2, [])


def test_in_doubles_each_partner_has_their_own_figures(club):
    start(club, club.create("Ann+Cy", "Bo+Di", game="puckpool", doubles=True))
    for side, sunk in (("south", ["black"]), ("south", []), ("west", []), ("north", [])):
        club.enter(type="shot", side=side, first_contact="black", sunk=sunk)
    club.enter(type="forfeit", side="east")
    records = {name: club.get(f"players/{club.add(name)[0]}")["record"] for name in ("Ann", "Cy", "Di")}
    figures = {name: {one["key"]: one["value"] for one in record["figures"]} for name, record in records.items()}
    assert [(figures[name]["shots"], figures[name]["pots"]) for name in ("Ann", "Cy")] == [(2, 1), (1, 0)]
    assert [record["won"] for record in records.values()] == [1, 1, 0]
    assert records["Ann"]["partners"][0]["name"] == "Cy"


def test_a_typed_result_counts_once_from_two_tabs_and_can_be_corrected(club):
    cup = club.create("Ann", "Bo", best_of=3)
    results = f"{club.next(cup)}/results"
    typed = club.call("POST", results, id="a", game_number=1, scores=[5, 8], winner="home")
    assert club.call("POST", results, id="a", game_number=1, scores=[5, 8], winner="home") == typed
    assert "has a result already" in club.refused("POST", results, id="b", game_number=1, scores=[5, 8])
    assert club.get(cup)["call"]["next"]["score"] == [1, 0]
    club.call("PUT", f"results/{typed['id']}", scores=[5, 8])
    assert club.get(cup)["call"]["next"]["score"] == [0, 1]
    club.call("DELETE", f"results/{typed['id']}")
    assert club.get(cup)["call"]["next"]["score"] is None


def test_a_game_begun_from_the_tables_own_keys_is_offered_for_its_fixture(club):
    cup = club.create("Ann", "Bo")
    club.call("POST", "evening/start", names={"red": "bo", "blue": "ANN"})
    club.finish(7, 3)
    offer = club.get("club/next")["call"]["friendly"]
    club.call("PUT", f"{cup}/fixtures/{offer['fixture']}/games/{offer['game']}")
    assert club.points(cup) == {"Bo": 2, "Ann": 0}
    club.call("DELETE", f"results/{offer['game']}/fixture")
    assert (club.points(cup)["Bo"], club.get("club/next")["call"]["friendly"]) == (0, None)


def test_a_correction_made_while_the_table_was_off_reaches_standings_and_ratings(folder):
    with club_at(folder) as club:
        cup = club.create("Ann", "Bo", options=NO_OVERTIME)
        game, call = start(club, cup), club.finish(7, 3)
        won, lost = club.get("ratings")["ratings"][0]["players"]
    with Match.open(folder / "games" / game / "game.jsonl") as match:
        match.do(Amend(call, {"type": "adjust", "set": {"score": {"red": 3, "blue": 7}, "clock": 0}}))
    with club_at(folder) as club:
        assert club.points(cup) == {"Bo": 2, "Ann": 0}
        ratings = {row["name"]: row["rating"] for row in club.get("ratings")["ratings"][0]["players"]}
        assert ratings == {"Bo": won["rating"], "Ann": lost["rating"]}


def test_exports_keep_names_as_text(club):
    cup = club.create("=1-1", '<b>Zoë, "Z"')
    club.call("POST", f"{club.next(cup)}/results", scores=[3, 7])
    standings, results = (
        list(csv.DictReader(io.StringIO(club.client.get(f"/api/{cup}/{name}.csv").content.decode("utf-8-sig"))))
        for name in ("standings", "results")
    )
    assert [(row["player"], row["points"], row["scored"]) for row in standings] == [
        ('<b>Zoë, "Z"', "2", "7"),
        ("'=1-1", "0", "3"),
    ]
    assert (results[0]["game_scores"], results[0]["date"][:2]) == ("3 to 7", "20")
    page = club.client.get(f"/api/{cup}/print.html").text
    assert "&lt;b&gt;Zoë" in page and "<b>" not in page


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"game": "chess"}, "unknown game"),
        ({"format": "ladder"}, "rules.format"),
        ({"best_of": 0}, "rules.best_of"),
        ({"options": {"game_seconds": -1}}, "game_seconds"),
        ({"finalists": 1}, "two or more"),
        ({"handicap": "games"}, "more than one game"),
        ({"handicap": "stones"}, "no handicap called"),
        ({"win_points": 0}, "worth more"),
        ({"doubles": True}, "in pairs"),
        ({"tie_breaks": ["wins", "wins"]}, "used once"),
    ],
)
def test_bad_rules_are_refused_with_the_cause_and_leave_nothing(club, rules, cause):
    entrants = [{"players": [player]} for player in club.add("Ann", "Bo")]
    rules = {"game": "puck-football", "format": "round-robin"} | rules
    assert cause in club.refused("POST", "competitions", name="Cup", rules=rules, entrants=entrants)
    assert club.get("competitions") == {"competitions": []}


def test_rules_that_play_has_fixed_stay_and_a_final_can_be_added(club):
    cup = club.create("Ann", "Bo")
    club.call("POST", f"{club.next(cup)}/results", scores=[3, 7])
    assert "no longer" in club.refused("PATCH", cup, rules={"best_of": 3})
    assert club.call("PATCH", cup, rules={"finalists": 2})["call"]["next"]["label"] == "Final"


def test_the_routes_are_in_the_openapi_page(club):
    paths = json.dumps(list(club.get("openapi.json")["paths"]))
    assert all(f'"/api/{path}"' in paths for path in ("players", "competitions", "ratings", "practice", "club/backup"))


def test_a_spectator_sees_the_club_and_can_change_nothing(club):
    cup, keys = club.create("Ann", "Bo"), Keys()
    app = create_app(sections(club.table), keys)
    spectator = TestClient(app, base_url="http://127.0.0.1", headers={"Authorization": f"Bearer {keys[Access.WATCH]}"})
    assert spectator.get(f"/api/{cup}").json() == club.get(cup)
    paths = club.get("openapi.json")["paths"]
    changes = [(method, path) for path, methods in paths.items() for method in methods if method != "get"]
    statuses = {spectator.request(*asked).status_code for asked in (*changes, ("get", "/api/club/backup"))}
    assert statuses == {403}


def test_a_result_with_an_open_question_is_marked(club, folder):
    cup = club.create("Ann", "Bo")
    question = {"type": "question", "id": "q", "text": "Was it a hanger?", "choices": ["Yes", "No"]}
    write_game(folder, "doubtful", ("Ann", "Bo"), 7, 6, events=[question])
    club.call("POST", "club/rebuild")
    club.call("PUT", f"{club.next(cup)}/games/doubtful")
    assert [fixture["games"][0]["questions"] for fixture in club.get(cup)["in_doubt"]] == [1]
