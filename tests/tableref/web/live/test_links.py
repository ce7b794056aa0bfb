import pytest

from tableref.live.choices import Choices
from tableref.live.home import Home
from tableref.live.live_table import LiveTable
from tableref.web import server as servers
from tableref.web.keys import Access, Keys
from tableref.web.live import sections
from tableref.web.server import Server
from tests.support.live import Client


@pytest.fixture
def screens(tmp_path, monkeypatch):
    """A player and a spectator."""
    monkeypatch.setattr(servers, "lan_addresses", lambda: ["127.0.0.1"])
    with (
        Home(tmp_path) as home,
        LiveTable(home, Choices().but(game="pocket-afl")) as live_table,
        Server(sections(live_table), keys=Keys(home.folder)) as server,
        Client(server.link()) as player,
        Client(player.get("/api/links").json()["watch"]["url"]) as spectator,
    ):
        live_table.start()
        yield player, spectator


def test_a_spectator_sees_the_game_but_changes_nothing_and_never_learns_the_players_link(screens):
    player, spectator = screens
    assert [each.get("/api/access").json()["access"] for each in screens] == ["play", "watch"]
    assert spectator.do("enter", event={"type": "roll", "face": 3}).status_code == 403
    assert spectator.post("/api/links/watch/replace").status_code == 403
    player.enter(type="roll", face=3)
    assert spectator.texts() == player.texts() != []
    paths = [path for path, ways in player.get("/api/openapi.json").json()["paths"].items() if "get" in ways]
    key = player.url.partition("?key=")[2]
    assert [path for path in paths if path != "/api/events" and key in spectator.get(path).text] == []
    assert {spectator.get(path).status_code for path in ("/api/links", "/api/screens/qr.svg")} == {403}


def test_a_replaced_link_stops_at_once_and_the_other_goes_on(screens):
    player, spectator = screens
    with spectator.events() as events:
        next(events)
        links = player.post("/api/links/watch/replace").json()
        player.enter(type="roll", face=3)
        list(events)
    assert spectator.get("/api/state").status_code == 401
    assert links["play"]["url"] == player.url
    with Client(links["watch"]["url"]) as invited:
        assert invited.get("/api/state").status_code == 200


def test_whoever_replaces_the_players_link_stays_in_and_a_restart_keeps_the_new_one(screens, tmp_path):
    player, _ = screens
    links = player.post("/api/links/play/replace").json()
    assert player.get("/api/access").json() == {"access": "play"}
    with Client(player.url) as former:
        assert former.get("/api/state").status_code == 401
    assert links["play"]["url"].endswith(Keys(tmp_path)[Access.PLAY])
