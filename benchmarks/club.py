"""The club at scale, a report of a long season, and kills at random moments.

    python -m benchmarks.club [pages] [report] [kills] [--games N] [--kills N]

Times are the whole process's CPU time, which a busy machine changes little. The kills need `fork`.
"""

import argparse
import json
import os
import random
import resource
import signal
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.running import print_row, print_table, tableref
from tableref.club import evening, membership, organising, scoring
from tableref.club.club import Club
from tableref.club.competition import Competition, Rules
from tableref.club.logs import Ticket
from tableref.club.progress import evening_of, now
from tableref.club.results import Assignment
from tableref.live.choices import Choices
from tableref.live.home import Home
from tableref.live.live_table import LiveTable
from tableref.match.commands import Amend, Enter
from tests.support.club import GAME, NO_OVERTIME, club_at
from tests.support.games import SHORT_GAMES, random_game

PLAYERS = 200
REPEATS = 9
FIRST_GAME = datetime(2024, 1, 1, tzinfo=UTC)
STEPS_A_LIFE = 12
KILLS_A_CLUB = 10


def pages(scratch, given):
    """The hardest case: every game is one game's, in one league of everybody, with its slides measured."""
    chance = random.Random(1)
    with club_at(scratch) as club:
        league = club.create(*(f"Player {number}" for number in range(PLAYERS)), format="league", options=NO_OVERTIME)
        stored = Club(scratch, club.table.archive)
        (competition,) = stored.competitions.values()
        for number, fixture in enumerate(competition.fixtures[: given.games]):
            _write_league_game(scratch, stored, competition, fixture, number, chance)
    with club_at(scratch) as club:
        print_table("Opening the club", "CPU time")
        print_row(f"Reading {given.games} logs for the first time", _timed(lambda: club.get(league)))
    with club_at(scratch) as club:
        players = [player["id"] for player in club.get("players")["players"]]
        print_row("After a restart, to the first standings", _timed(lambda: club.get(league)))
        print_row("And then to the first player's page", _timed(lambda: club.get(f"players/{players[0]}")))

        def new_game():
            club.call("POST", f"{club.next(league)}/start")
            club.finish(7, 3)

        def overturn():
            game = chance.randrange(given.games)
            club.overturn(f"game-{game:05}", "end", *chance.choice(((99, 0), (0, 99))))

        print_table("Median and slowest of 9", "Standings, with who is next", "A player's page")
        for title, change in (
            ("Nothing new", None),
            ("A game has ended", new_game),
            ("An old result is changed", overturn),
        ):
            requests = (lambda: club.get(league), lambda: club.get(f"players/{chance.choice(players)}"))
            print_row(title, *(_repeated(change, request) for request in requests))
        assert sum(row["played"] for row in club.get(league)["tables"][0]["rows"]) == 2 * (given.games + 2 * REPEATS)


def _write_league_game(folder, club, competition, fixture, number, chance):
    date = FIRST_GAME + timedelta(hours=number)
    people = (club.roster[competition.entrant(entrant).players[0]] for entrant in fixture.pair)
    players = {side: [(player.id, player.name)] for side, player in zip(("red", "blue"), people, strict=True)}
    ticket = Ticket(
        assignment=Assignment(competition.id, fixture.id, fixture.home), order=date.timestamp(), players=players
    )
    header = {"game": GAME, "options": NO_OVERTIME, "written": {"date": date.isoformat()}}
    slides = [
        {
            "type": "slide",
            "lane": "run",
            "result": result,
            "yards": 4,
            "x": chance.uniform(950, 1200),
            "y": chance.uniform(0, 140),
        }
        for result in ("gain", "fumble") * 2
    ]
    end = {"type": "adjust", "id": "end", "set": _final(*chance.choices(range(30), k=2))}
    _write(
        folder / "games" / f"game-{number:05}" / "game.jsonl",
        header | {"club": ticket.model_dump(mode="json")},
        *slides,
        end,
    )


def _write(log, *lines):
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_text("".join(json.dumps(line) + "\n" for line in lines))


def _final(red, blue):
    return {"score": {"red": red, "blue": blue}, "clock": 0}


def _milliseconds(act):
    began = time.process_time()
    act()
    return 1000 * (time.process_time() - began)


def _timed(act):
    return f"{_milliseconds(act) / 1000:.2f} s"


def _repeated(change, request):
    times = []
    for _ in range(REPEATS):
        if change:
            change()
        times.append(_milliseconds(request))
    return f"{statistics.median(times):.0f} ms, {max(times):.0f} ms"


def report(scratch, given):
    """Whole games of every kind, played at random on the keypad."""
    chance, names, events_in_all = random.Random(1), list(SHORT_GAMES), 0
    for number in range(given.games // 2):
        options, events, _ = random_game(name := names[number % len(names)], chance.randrange(8))
        people = (f"Player {one}" for one in chance.sample(range(PLAYERS), 8))
        sides = dict(zip(("red", "blue", "home", "away", "south", "north", "west", "east"), people, strict=True))
        _write(scratch / "logs" / f"{number:05}.jsonl", {"game": name, "options": options, "names": sides}, *events)
        events_in_all += len(events)
    tableref("report", scratch / "logs", "-o", page := scratch / "report.html")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print_table("`report`", "Page", "Peak memory", "CPU time")
    size, seconds = f"{page.stat().st_size / 1e6:.1f} MB", f"{used.ru_utime + used.ru_stime:.0f} s"
    print_row(f"{given.games // 2} games, {events_in_all} events", size, f"{used.ru_maxrss / 1e3:.0f} MB", seconds)


def kills(scratch, given):
    """A child runs an evening, and reports each step before and after taking it. It is killed part-way."""
    chance, cut_short, faults = random.Random(1), Counter(), 0
    _run_evening(scratch / "warm", "warm", "swiss", lambda *said: None)
    for number in range(given.kills):
        if number % KILLS_A_CLUB == 0:
            folder, expected = scratch / str(number), {}
            format_name = chance.choice(("league", "swiss", "winner-stays-on", "knockout", "groups"))
        said = _killed(folder, str(number), format_name, chance)
        expected |= {game: [scores] for stage, _, game, scores in said if stage == "done" and game}
        stage, step, game, scores = said[-1]
        cut_short[step if stage == "begun" else "between steps"] += 1
        if stage == "begun" and game:
            expected[game] = [*expected.get(game, [None]), scores]
        found = _results_after(folder)
        faults += sum(found.get(game) not in expected.get(game, [None]) for game in {*found, *expected})
        expected = {game: [scores] for game, scores in found.items()}
    print_table("Kills", "Results lost, changed or invented", "Killed while")
    print_row(given.kills, faults, ", ".join(f"{step} {count}" for step, count in cut_short.most_common()))


def _killed(folder, life, format_name, chance):
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            _run_evening(folder, life, format_name, lambda *said: os.write(writing, f"{json.dumps(said)}\n".encode()))
            signal.pause()
        finally:
            os._exit(1)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        said = [pipe.readline() for _ in range(1 + 2 * chance.randrange(STEPS_A_LIFE))]
        time.sleep(chance.expovariate(1 / 0.006))
        os.kill(child, signal.SIGKILL)
        assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "the evening failed by itself"
        return [json.loads(line) for line in (*said, *pipe)]


def _run_evening(folder, life, format_name, say):
    def step(name, act, game=None, scores=None):
        say("begun", name, game, scores)
        outcome = act()
        say("done", name, game, scores)
        return outcome

    chance = random.Random(life)
    with Home(folder) as home, LiveTable(home, Choices().but(game=GAME)) as table:
        club = step("opening", lambda: Club(folder, table.archive))
        for number in range(STEPS_A_LIFE):
            progress = step("reading logs and planning", lambda: club.refresh() or club.featured())
            scores, roll = chance.sample(range(30), 2), chance.random()
            fixture = next(iter(progress.upcoming(evening_of(now()), 1)), None) if progress else None
            logged = [one.id for one in club.results.by_id.values() if not one.typed and one.winner is not None]
            if fixture is None:
                step("making a competition", partial(_new_competition, club, format_name))
            elif roll < 0.2 and logged:
                match = table.archive.match(game := chance.choice(logged))
                amend = Amend(match.history.calls[-1].id, {"type": "adjust", "set": _final(*scores)})
                step("correcting", partial(match.do, amend), game, scores)
            elif roll < 0.6:
                typed = (club, progress, fixture.id, f"{life}-{number}", scoring.Score(tuple(scores)), None)
                step("typing a result", partial(scoring.type_for_fixture, *typed), f"typed-{life}-{number}", scores)
            else:
                step("starting a game", partial(evening.start_fixture, club, table, progress, fixture.id))
                end = Enter({"type": "adjust", "set": _final(*scores)})
                step("ending a game", partial(table.current().match.do, end), table.current().id, scores)


def _new_competition(club, format_name):
    competition = Competition(os.urandom(6).hex(), "Cup", now(), Rules(game=GAME, format=format_name))
    for player in membership.add_players(club, "ABCDEFG"):
        entrant = organising.new_entrant(competition, club.roster, [player.id], 0)
        competition = replace(competition, entrants=(*competition.entrants, entrant))
    club.save(replace(competition, featured=club.next_featured()))


def _results_after(folder):
    """Every file must open, and each finished game must count in one fixture, as it does when rebuilt from the logs."""
    with Home(folder) as home, LiveTable(home, Choices()) as table:
        club = Club(folder, table.archive)
        club.refresh()
        assert not club.notices, club.notices
        assert not club.unreadable, club.unreadable
        finished = {one.id: list(one.scores) for one in club.results.by_id.values() if one.winner is not None}
        progresses = [club.progress(competition) for competition in list(club.competitions)]
        counted = [
            game.id
            for one in progresses
            for fixture in one.competition.fixtures
            for game in one.outcomes(fixture).games
        ]
        assert sorted(counted) == sorted(finished)
        club.rebuild()
        assert finished == {one.id: list(one.scores) for one in club.results.by_id.values() if one.winner is not None}
        return finished


def main():
    suites = {"pages": pages, "report": report, "kills": kills}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", choices=[*suites, []])
    parser.add_argument("--games", type=int, default=10_000, help="in the club; the report has half as many")
    parser.add_argument("--kills", type=int, default=1000)
    given = parser.parse_args()
    for name in given.suites or suites:
        with tempfile.TemporaryDirectory() as scratch:
            suites[name](Path(scratch), given)


if __name__ == "__main__":
    main()
