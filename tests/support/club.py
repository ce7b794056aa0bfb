"""A club for tests: its competitions in memory, and its HTTP API with no server."""

import json
from contextlib import contextmanager
from dataclasses import replace

from fastapi.testclient import TestClient

from tableref.club import organising
from tableref.club.competition import Competition, Entrant, Rules
from tableref.club.outcomes import Outcomes
from tableref.club.progress import plan
from tableref.club.results import Assignment, GameResult
from tableref.club.scoring import Score
from tableref.live.choices import Choices
from tableref.live.home import Home
from tableref.live.live_table import LiveTable
from tableref.web.app import create_app
from tableref.web.live import sections

DATE = "2026-03-05T20:00:00+00:00"
EVENING = "2026-03-05"
GAME = "puck-football"
NO_OVERTIME = {"overtime": "none"}


class Draw:
    """A competition with no storage. Its entrants are called by their seeds: "1", "2" and so on."""

    def __init__(self, count, **rules):
        entrants = tuple(Entrant((str(seed),), str(seed)) for seed in range(1, count + 1))
        self.games, self.played = {}, 0
        self.adopt(Competition("cup", "Cup", DATE, Rules(game=GAME, **rules), entrants))

    def adopt(self, competition):
        self.progress = plan(Outcomes(competition, lambda fixture_id: self.games.get(fixture_id, [])))
        self.competition = self.progress.competition

    def arrive(self):
        new = str(len(self.competition.entrants) + 1)
        entered = organising.enter(self.progress, _Anyone(), [new])
        self.adopt(replace(entered, entrants=(*entered.entrants[:-1], replace(entered.entrants[-1], id=new))))
        return new

    def next(self):
        return next(iter(self.progress.upcoming(EVENING, 1)), None)

    def between(self, one, other):
        return [fixture for fixture in self.competition.fixtures if set(fixture.pair) == {one, other}][-1]

    def play(self, fixture, home, away):
        self.played += 1
        assignment, winner = Assignment("cup", fixture.id, fixture.home), Score((home, away)).decided_for
        game = GameResult(str(self.played), GAME, DATE, self.played, ((), ()), (home, away), winner, assignment)
        self.games.setdefault(fixture.id, []).append(game)
        self.adopt(self.competition)

    def beat(self, winner, loser, by=1):
        fixture = self.between(winner, loser)
        self.play(fixture, *((by, 0) if fixture.home == winner else (0, by)))

    def overturn(self, fixture, game=0):
        before = self.games[fixture.id][game]
        self.games[fixture.id][game] = replace(before, scores=before.scores[::-1], winner=1 - before.winner)
        self.adopt(self.competition)

    def play_seeds_win(self):
        while fixture := self.next():
            self.beat(*sorted(fixture.pair, key=int))

    def order(self):
        return [row.entrant for row in self.progress.tables[0]]


class _Anyone:
    def __getitem__(self, player_id):
        return Entrant((), player_id)

    def resolve(self, player_id):
        return player_id


class Organiser:
    """Calls the club's routes by the players' names."""

    def __init__(self, client, table=None):
        self.client, self.table = client, table

    def call(self, method, path, **body):
        response = self.client.request(method, f"/api/{path}", json=body or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path):
        return self.call("GET", path)

    def refused(self, method, path, **body):
        response = self.client.request(method, f"/api/{path}", json=body or None)
        assert response.status_code in (400, 409), response.text
        return response.json()["error"]

    def add(self, *names):
        return [player["id"] for player in self.call("POST", "players", names=names)["players"]]

    def create(self, *entrants, handicaps=(), **rules):
        """An entrant is a name, or two for doubles. Gives the competition's path."""
        entered = [{"players": self.add(*one.split("+"))} for one in entrants]
        for entrant, handicap in zip(entered, handicaps, strict=False):
            entrant["handicap"] = handicap
        rules = {"game": GAME, "format": "round-robin"} | rules
        return f"competitions/{self.call('POST', 'competitions', name='Cup', rules=rules, entrants=entered)['id']}"

    def next(self, competition):
        """The next fixture's path."""
        return f"{competition}/fixtures/{self.get(competition)['call']['next']['id']}"

    def points(self, competition):
        return {row["name"]: row["points"] for row in self.get(competition)["tables"][0]["rows"]}

    def enter(self, **event):
        return self.call("POST", "commands", do="enter", event=event)

    def finish(self, red, blue):
        """End the game of puck football at the table with that score. Gives the id of the call that set it."""
        self.enter(type="slide", lane="run", result="gain", yards=4)
        return self.enter(type="adjust", set={"score": {"red": red, "blue": blue}, "clock": 0})["lines"][0]["id"]

    def overturn(self, game_id, call_id, red, blue):
        event = {"type": "adjust", "set": {"score": {"red": red, "blue": blue}, "clock": 0}}
        order = {"do": "amend", "target": call_id, "event": event}
        response = self.client.post("/review/api/decision", params={"game": game_id}, json=order)
        assert response.is_success, response.text


@contextmanager
def club_at(folder, resume=None):
    with Home(folder) as home, LiveTable(home, Choices().but(game=GAME)) as table:
        if resume:
            table.resume(resume)
        yield Organiser(TestClient(create_app(sections(table)), base_url="http://127.0.0.1"), table)


def write_game(folder, game_id, names, red, blue, date=DATE, events=()):
    """A finished game of puck football, as an earlier evening left it."""
    header = {"format": 1, "game": GAME, "options": NO_OVERTIME, "written": {"date": date}}
    last = {"type": "adjust", "id": "end", "set": {"score": {"red": red, "blue": blue}, "clock": 0}}
    lines = [header | {"names": dict(zip(("red", "blue"), names, strict=True))}, *events, last]
    (log := folder / "games" / game_id / "game.jsonl").parent.mkdir(parents=True)
    log.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return log
