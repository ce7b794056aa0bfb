import json
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

from tableref.games.registry import GAMES
from tableref.live import presses
from tableref.match.match import Match
from tests.support.games import random_game
from tests.support.live import eventually, served

TIMEOUT = {"type": "timeout", "team": "red"}
HANGER = {"type": "slide", "lane": "run", "result": "hanger"}


@pytest.fixture
def table(tmp_path):
    with served(tmp_path, game="puck-football", names={"red": "Ana"}) as (live_table, client):
        live_table.start()
        yield live_table, client


@pytest.fixture
def client(table):
    return table[1]


def scores(state):
    return [side["score"] for side in state["scoreboard"]["sides"]]


def lines(events, count):
    return list(islice(((name, data) for kind, name, data in events if kind == "line"), count))


@pytest.mark.parametrize("game", GAMES)
def test_with_no_camera_the_keypad_alone_keeps_the_game(tmp_path, game):
    with served(tmp_path, game=game, options=random_game(game, 0)[0]) as (live_table, client):
        live_table.start()
        for _ in range(12):
            key = next(key for key in client.state()["keypad"] if not key["inputs"])
            client.enter(**key["event"])
        replayed = Match.read(live_table.live_game.match.path).history
        assert len(client.texts()) == len(replayed.calls) == 12
        assert client.state()["position"] == json.loads(json.dumps(replayed.game.engine.view(replayed.state)))


def test_two_phones_pressing_at_once_enter_one_event_once(client):
    seen = client.state()["revision"]
    with ThreadPoolExecutor(2) as phones:
        replies = list(
            phones.map(lambda name: client.do("enter", event=TIMEOUT, id=name, device=name, seen=seen), "ab")
        )
    assert sorted(reply.json()["repeated"] for reply in replies) == [False, True]
    assert client.state()["position"]["timeouts"]["red"] == 2


def test_a_second_phone_a_moment_late_repeats_nothing_but_one_phone_may_press_twice(client, monkeypatch):
    monkeypatch.setattr(presses, "TOGETHER_SECONDS", 600)
    monkeypatch.setattr(presses, "DOUBLE_TAP_SECONDS", 0)
    replies = [client.do("enter", event=TIMEOUT, device=name, seen=client.state()["revision"]) for name in "aba"]
    assert [reply.json()["repeated"] for reply in replies] == [False, True, False]


def test_two_phones_pressing_undo_at_once_take_back_one_call(client):
    client.enter(**TIMEOUT)
    client.enter(**HANGER)
    seen = client.state()["revision"]
    for name in "ab":
        client.do("undo", device=name, seen=seen)
    assert client.texts() == ["Timeout, Ana"]


def test_a_key_on_a_screen_that_is_out_of_date_is_refused(client):
    seen = client.state()["revision"]
    client.enter(**HANGER)
    reply = client.do("enter", event=TIMEOUT, seen=seen)
    assert reply.status_code == 409
    assert "Run, hanger, by player." in reply.json()["error"]


def test_a_command_sent_again_is_entered_once(client):
    seen = client.state()["revision"]
    client.do("enter", event=TIMEOUT, id="once", seen=seen)
    client.enter(**HANGER)
    assert client.do("enter", event=TIMEOUT, id="once", seen=seen).json()["repeated"]
    assert len(client.texts()) == 2


def test_a_dry_run_tells_which_later_calls_a_correction_would_cost(client):
    hanger = client.enter(**HANGER)["lines"][0]["id"]
    client.enter(type="declare", play="pat")
    reply = client.do("amend", target=hanger, event=HANGER | {"result": "miss"}, dry_run=True).json()
    assert [call["text"] for call in reply["dropped"]] == ["Extra point declared"]
    assert (scores(reply), scores(client.state())) == ([0, 0], [6, 0])


def test_an_assumed_declaration_and_a_close_call_offer_their_alternatives(client):
    client.enter(type="declare", play="run", assumed=True)
    client.enter(type="slide", lane="run", result="gain", yards=6, alternative={"lane": "run", "result": "fumble"})
    declared, slide = client.state()["calls"]
    assert [other["label"] for other in declared["alternatives"]] == ["Pass", "Punt"]
    client.do("amend", target=slide["id"], event=slide["alternatives"][1]["event"]).raise_for_status()
    assert client.state()["position"]["possession"] == "blue"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"do": "dance"}, 400, "do: "),
        ({"do": "amend", "target": "slide-2"}, 400, "lacks"),
        ({"do": "void", "target": "nothing"}, 400, "nothing in this game"),
        ({"do": "enter", "event": {"type": "dunk"}}, 400, "dunk"),
        ({"do": "enter", "event": {"type": "decline"}}, 409, "penalty"),
        ({"do": "undo"}, 409, "nothing to undo"),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(client, body, status, cause):
    reply = client.post("/api/commands", json=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]
    assert client.texts() == []


def test_the_stream_gives_each_line_in_words_and_then_the_state(client):
    with client.events() as events:
        assert next(events)[0] == "state"
        client.enter(**HANGER)
        [(_, said)] = lines(events, 1)
        kind, _, state = next(events)
    assert (said["text"], said["score"], said["counts"]) == ("Run, hanger", {"red": 6, "blue": 0}, True)
    assert (kind, scores(state)) == ("state", [6, 0])


def test_the_stream_resumes_after_an_id_even_into_the_next_game(client):
    first = client.state()["id"]
    for play in ("run", "pass", "punt"):
        client.enter(type="declare", play=play)
    second = client.post("/api/evening/start").json()["id"]
    client.enter(**TIMEOUT)
    with client.events(headers={"Last-Event-ID": f"{first}:2"}) as events:
        assert [name for name, _ in lines(events, 3)] == [f"{first}:3", f"{first}:4", f"{second}:2"]


def test_a_warm_up_is_shown_but_leaves_no_game_behind(tmp_path):
    with served(tmp_path, game="puck-football") as (_, client):
        client.post("/api/evening/warm-up")
        client.enter(**HANGER)
        assert (client.state()["stage"], scores(client.state())) == ("warm-up", [6, 0])
        assert client.get("/api/games").json()["games"] == []
        assert scores(client.post("/api/evening/start").json()) == [0, 0]


def test_two_phones_pressing_rematch_start_one_game(client):
    seen = client.state()["revision"]
    assert len({client.post("/api/evening/start", json={"seen": seen}).json()["id"] for _ in "ab"}) == 1
    assert len(client.get("/api/games").json()["games"]) == 2


def test_a_game_that_was_left_can_be_continued(client):
    first = client.state()["id"]
    client.enter(**HANGER)
    client.post("/api/evening/start", json={"names": {"red": "Cy"}})
    listed = client.get("/api/games").json()["games"]
    assert [(game["sides"][0]["name"], game["current"]) for game in listed] == [("Cy", True), ("Ana", False)]
    state = client.post(f"/api/games/{first}/resume").json()
    assert (scores(state), state["waiting"]) == ([6, 0], True)


def test_a_damaged_game_does_not_hide_the_others(table):
    live_table, client = table
    (live_table.home.games / "0-old").mkdir()
    (live_table.home.games / "0-old" / "game.jsonl").write_text("nonsense")
    good, damaged = client.get("/api/games").json()["games"]
    assert good["current"] and "line 1" in damaged["error"]
    assert client.post("/api/games/missing/resume").status_code == 400


def test_the_game_ends_by_itself_when_time_runs_out(tmp_path):
    with served(tmp_path, game="puck-football", options={"game_seconds": 0.1, "overtime": "none"}) as (
        live_table,
        client,
    ):
        live_table.start()
        eventually(lambda: client.state()["stage"] == "over")
        assert Match.read(live_table.live_game.match.path).history.state.winner == "tie"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"board": "../somewhere"}, "no board"),
        ({"camera": "file:///game.mp4"}, "a stream's address"),
        ({"camera_height": 1.2}, "millimetres"),
        ({"options": {"mode": "fierce"}}, "mode"),
        ({"settings": {"file": "x"}}, "no setting"),
        ({"proposed": ["timeout"]}, "makes no call"),
        ({"names": {"red": "x" * 61}}, "up to 60"),
        ({"game": "chess"}, "unknown game"),
    ],
)
def test_a_bad_choice_is_refused_and_changes_nothing(client, changes, cause):
    before = client.get("/api/setup").json()
    reply = client.patch("/api/setup", json=changes)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]
    assert client.get("/api/setup").json() == before


def test_a_starting_position_is_for_one_game_only(tmp_path):
    with served(tmp_path, game="puck-football", options={"start": {"score": {"red": 7, "blue": 0}}}) as (
        live_table,
        client,
    ):
        live_table.choose()
        for stage, expected in (("warm-up", [7, 0]), ("start", [7, 0]), ("start", [0, 0])):
            client.post(f"/api/evening/{stage}").raise_for_status()
            assert scores(client.state()) == expected
        assert live_table.home.choices().options == {}


@pytest.mark.parametrize("do", ["amend", "void", "uphold", "insert", "undo"])
def test_no_command_from_a_stale_tab_overwrites_a_newer_ruling(client, do):
    call = client.enter(**HANGER)["lines"][0]["id"]
    seen = client.state()["revision"]
    client.do("amend", target=call, event=HANGER | {"result": "miss"}, by="Bo", seen=seen).raise_for_status()
    reply = client.do(do, target=call, event=HANGER | {"result": "fumble"}, seen=seen)
    assert (reply.status_code, client.texts()) == (409, ["Run, no target"])
    assert "Changed to: Run, no target, by Bo" in reply.json()["error"]


def test_a_double_tap_is_one_press_even_if_the_screen_has_caught_up_between_them(client, monkeypatch):
    monkeypatch.setattr(presses, "DOUBLE_TAP_SECONDS", 600)
    for name in "ab":
        client.do("enter", event=TIMEOUT, id=name, device="phone", seen=client.state()["revision"])
    assert len(client.texts()) == 1


@pytest.mark.parametrize("field", ["event", "note", "target", "type", "key"])
def test_half_of_a_surrogate_pair_breaks_nothing(client, field):
    events = {"event": {"comment": "\ud83d"}, "type": {"type": "\ud83d"}}
    more = {} if field in events else {"\ud83d": 1} if field == "key" else {field: "\ud83d"}
    body = json.dumps({"do": "enter", "event": TIMEOUT | events.get(field, {})} | more)
    reply = client.post("/api/commands", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == (200 if field == "event" else 400)
    assert len(client.state()["calls"]) == (field == "event")


def test_a_screen_that_asks_for_changes_can_keep_the_whole_state_from_them(client):
    with client.events(params={"changes": True, "lines": False}) as events, client.events() as others:
        news = ((kind, data) for kind, _, data in events if kind != "status")
        _, state = next(news)
        for event in (TIMEOUT, HANGER):
            client.enter(**event)
            kind, change = next(news)
            assert kind == "change" and "title" not in change
            state |= change
        assert state | {"status": None} == client.state() | {"status": None}
        assert [data["line"]["type"] for _, data in lines(others, 2)] == ["timeout", "slide"]
