"""The roster, old games matched by name, ratings, and a player's page."""

import random
import shutil
from pathlib import Path

import pytest
from openskill.models import PlackettLuce

from tests.support.club import club_at, write_game

RELEASED = Path(__file__).parents[4] / "fixtures" / "released" / "format-1" / "home"


def record(club, player):
    return club.get(f"players/{player}")["record"] or {"played": 0}


def unmatched(club):
    return {one["name"]: [like["name"] for like in one["like"]] for one in club.get("players/unmatched")["names"]}


def test_a_released_folder_opens_and_its_names_are_offered(folder):
    shutil.copytree(RELEASED, folder)
    with club_at(folder) as club:
        assert unmatched(club) == {"Left": [], "Right": []}
        club.add("left", "Wright")
        assert (unmatched(club), club.get("club")["notices"]) == ({"Right": ["Wright"]}, [])


def test_exact_names_match_by_themselves_and_near_ones_only_when_confirmed(club, folder):
    for number, name in enumerate(
        ("zoë  BROWN", "Zoe\u0308 Brown", "Zoe Brown", "Zoe B.", "Brown, Zoe", "Kit & Zoë Brown")
    ):
        write_game(folder, f"old-{number}", (name, "Max"), 7, 0)
    zoe, _ = club.add("Zoë Brown", "Max")
    assert record(club, zoe)["played"] == 3
    assert unmatched(club) == {"Kit": []} | {name: ["Zoë Brown"] for name in ("Zoe Brown", "Zoe B.", "Brown, Zoe")}
    club.call("POST", f"players/{zoe}/names", name="Zoe B.")
    assert record(club, zoe)["played"] == 4
    club.call("DELETE", f"players/{zoe}/names?name=Zoe B.")
    assert record(club, zoe)["played"] == 3


def test_renaming_keeps_the_history_even_when_someone_new_takes_the_name(folder):
    write_game(folder, "old", ("Ann", "Bo"), 7, 0)
    with club_at(folder) as club:
        ann, _ = club.add("Ann", "Bo")
        assert "merge" in club.refused("PATCH", f"players/{ann}", name="bo")
        club.call("PATCH", f"players/{ann}", name="Ann Lee")
        (newcomer,) = club.add("Ann")
    write_game(folder, "new", ("Ann", "Bo"), 0, 7)
    (folder / "club-index.sqlite").unlink()
    with club_at(folder) as club:
        assert [(record(club, one)["won"], record(club, one)["lost"]) for one in (ann, newcomer)] == [(1, 0), (0, 1)]


def test_merging_joins_two_histories_and_can_be_undone(club, folder):
    write_game(folder, "one", ("Rob", "Cy"), 7, 0)
    write_game(folder, "two", ("Bob", "Cy"), 7, 0)
    rob, bob, cy = club.add("Rob", "Bob", "Cy")
    cup = club.create("Bob", "Cy")
    assert "same game" in club.refused("POST", f"players/{rob}/merge", into=cy)
    club.call("POST", f"players/{bob}/merge", into=rob)
    assert (record(club, rob)["won"], record(club, rob)["rating"]["games"], [*club.points(cup)]) == (
        2,
        2,
        ["Rob", "Cy"],
    )
    assert "one player already" in club.refused("POST", f"players/{rob}/merge", into=bob)
    assert "retire" in club.refused("DELETE", f"players/{rob}")
    club.call("DELETE", f"players/{bob}/merge")
    assert [record(club, one)["won"] for one in (rob, bob)] == [1, 1]


def test_a_list_is_previewed_and_then_added_once(club):
    club.add("Ann Lee")
    data = "Members\r\n\r\nSurname;First name;Paid\r\nLee;Ann;1\r\nRoy;Zoë;0\r\n".encode("cp1252")
    preview = club.client.post("/api/players/import?dry_run=true", content=data).json()
    assert (preview["names"], preview["known"], len(club.get("players")["players"])) == (
        ["Ann Lee", "Zoë Roy"],
        ["Ann Lee"],
        1,
    )
    for _ in range(2):
        club.client.post("/api/players/import", content=data).raise_for_status()
    assert [player["name"] for player in club.get("players")["players"]] == ["Ann Lee", "Zoë Roy"]
    assert "which column" in club.client.post("/api/players/import", content="Lee,Ann\nRoy,Zoe").json()["error"]


def test_ratings_after_corrections_equal_the_librarys_own_from_the_start(club):
    chance, players, games = random.Random(1), club.add(*"ABCDE"), {}
    for _ in range(25):
        if games and chance.random() < 0.3:
            (corrected := games[game_id := chance.choice(list(games))])["scores"].reverse()
            club.call("PUT", f"results/{game_id}", scores=corrected["scores"])
        else:
            people, size = chance.sample(players, 4), chance.choice((1, 2))
            game = {"players": [people[:size], people[-size:]], "scores": chance.choices(range(3), k=2)}
            games[club.call("POST", "results", game="puck-football", **game)["id"]] = game
        shown = club.get("ratings")["ratings"][0]["players"]
    model = PlackettLuce(mu=1500, sigma=350, beta=175, tau=3.5)
    ratings = {player: model.rating() for player in players}
    for game in games.values():
        after = model.rate([[ratings[one] for one in side] for side in game["players"]], scores=game["scores"])
        ratings |= zip(sum(game["players"], []), sum(after, []), strict=True)  # noqa: RUF017
    assert {row["id"]: row["rating"] for row in shown} == {one: round(rating.mu) for one, rating in ratings.items()}


@pytest.fixture
def season(club, folder):
    slide = {"type": "slide", "lane": "run", "result": "gain"}
    plays = [slide | {"id": "a", "yards": 4, "x": 1000, "y": 40, "toward": "blue"}, slide | {"id": "b", "yards": 3}]
    plays += [
        slide | {"id": "c", "result": "fumble"},
        slide | {"id": "d", "yards": 6, "x": 120, "y": 400, "toward": "red"},
    ]
    for day, (names, red, blue) in enumerate((("AB", 14, 0), ("AC", 7, 6), ("BA", 21, 20), ("AB", 3, 3)), 1):
        write_game(folder, f"game-{day}", names, red, blue, f"2026-03-0{day}T20:00:00+00:00", plays * (day < 2))
    return club.add(*"ABC")


def test_a_players_page_has_form_head_to_head_bests_and_landings(club, season):
    first, second = (record(club, player) for player in season[:2])
    assert [game["outcome"] for game in first["form"]] == ["won", "won", "lost", "tied"]
    assert [(one["name"], one["won"], one["tied"], one["lost"]) for one in first["head_to_head"]] == [
        ("B", 1, 1, 1),
        ("C", 1, 0, 0),
    ]
    assert {best["label"]: (best["value"], best["game"]["id"]) for best in first["bests"]} == {
        "Highest score": (20, "game-3"),
        "Biggest win": (14, "game-1"),
        "Most wins in a row": (2, "game-2"),
        "Total yards, in a game": (7, "game-1"),
    }
    landings = [[(one["call"], one["at"]) for one in page["maps"][0]["landings"]] for page in (first, second)]
    assert landings == [[("a", [1000, 40])], [("d", [1100, 10])]]


def test_each_figure_leads_to_its_games_and_their_calls(club, season):
    games = f"players/{season[0]}/games"
    assert [one["id"] for one in club.get(f"{games}?game=puck-football&against={season[1]}&outcome=won")["games"]] == [
        "game-1"
    ]
    assert [(one["id"], one["value"]) for one in club.get(f"{games}?game=puck-football&stat=yards")["games"]] == [
        ("game-1", 7)
    ]
    assert [(call["id"], call["by"]) for call in club.get(f"{games}/game-1/calls?stat=yards")["calls"]] == [
        ("a", 4),
        ("b", 3),
    ]
