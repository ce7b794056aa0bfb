"""Competitions as JSON."""

from collections.abc import Sequence

from common.text import isolated
from rules.engine import Json
from tableref.club import organising, scoring, wording
from tableref.club.club import Club
from tableref.club.competition import Fixture, Format, Presence
from tableref.club.outcomes import home_side
from tableref.club.progress import Progress, evening_of, now
from tableref.club.results import TIED, GameResult
from tableref.club.standings import Standing
from tableref.games.registry import load_game

FIXTURES_A_PAGE = 100
CALLED_AHEAD = 4
LEADERS = 8
NUMBERS = ("played", "won", "drawn", "lost", "byes", "games_won", "games_lost", "scored", "conceded", "points")


class CompetitionView:
    def __init__(self, club: Club, progress: Progress) -> None:
        self._club, self._progress, self._competition = club, progress, progress.competition
        self._names = wording.entrant_names(progress.competition, club.roster)

    def heading(self) -> Json:
        competition, rules = self._competition, self._competition.rules
        return {
            "id": competition.id,
            "name": competition.name,
            "date": competition.date,
            "game": rules.game,
            "title": load_game(rules.game).title,
            "format": rules.format,
            "format_title": wording.FORMATS[rules.format][0],
            "closed": competition.closed,
            "started": self._progress.started,
            "finished": self._progress.finished,
            "champion": self._names.get(self._progress.champion or ""),
            "disputed": self._progress.dispute is not None,
            "to_play": 0 if competition.closed else len(self._progress.open),
        }

    def whole(self) -> Json:
        competition, progress = self._competition, self._progress
        entrants = [
            {"id": one.id, "name": self._names[one.id], "presence": one.presence, "handicap": one.handicap}
            | {"players": [self._club.roster[player].id for player in one.players]}
            for one in competition.entrants
        ]
        return self.heading() | {
            "rules": competition.rules.model_dump(mode="json") | {"tie_breaks": competition.rules.stated_tie_breaks},
            "stated": wording.stated_rules(competition),
            "entrants": entrants,
            "tables": self.tables(),
            "queue": [self._entrant(entrant) for entrant in progress.queue],
            "bracket": self._bracket(),
            "dispute": self._dispute(),
            "in_doubt": [self.fixture(fixture) for fixture in self._in_doubt()[-LEADERS:]],
            "call": self.call(),
        }

    def tables(self) -> list[Json]:
        rules = self._competition.rules
        through = rules.advance if rules.format is Format.GROUPS else rules.finalists
        return [
            {
                "title": wording.group_name(self._progress, number),
                "through": through,
                "rows": [self._standing(place, row) for place, row in enumerate(table, 1)],
            }
            for number, table in enumerate(self._progress.tables)
        ]

    def leaders(self) -> list[Json]:
        """The top of the table that the last game counted in."""
        progress, game = self._progress, self._club.results.by_id.get(self._club.archive.playing or "")
        if not progress.started or progress.knockout:
            return []
        last = self._competition.fixtures_by_id.get(game.assignment.fixture) if game and game.assignment else None
        table = progress.tables[last.group if last else 0]
        return [self._entrant(row.entrant) | {"points": row.points} for row in table[:LEADERS]]

    def fixtures(self, decided: bool, entrant: str | None, skip: int) -> Json:
        """Results come latest first, and the rest in the order of their rounds."""
        outcomes = self._progress.outcomes
        chosen = [
            fixture
            for fixture in self._competition.fixtures
            if outcomes(fixture).decided == decided and (entrant is None or entrant in fixture.pair)
        ]
        if decided:
            chosen.reverse()
            chosen.sort(key=lambda fixture: -games[-1].order if (games := outcomes(fixture).games) else 0)
        page = chosen[skip : skip + FIXTURES_A_PAGE]
        return {"fixtures": [self.fixture(fixture) for fixture in page], "total": len(chosen)}

    def call(self) -> Json:
        """Who is playing, and who is next."""
        progress = self._progress
        upcoming = progress.upcoming(evening_of(now()), CALLED_AHEAD)
        playing = next((fixture for fixture in progress.busy.values() if progress.at_table(fixture)), None)
        upcoming = [fixture for fixture in upcoming if fixture is not playing]
        return {
            "playing": self.fixture(playing) if playing else None,
            "next": self.fixture(upcoming[0]) if upcoming else None,
            "then": [self.fixture(fixture) for fixture in upcoming[1:]],
            "elsewhere": [self.fixture(fixture) for fixture in progress.open if fixture.elsewhere],
            "queue": [self._names[entrant] for entrant in progress.queue],
            "waiting": "" if upcoming or playing else self._why_nobody_plays(),
            "friendly": self._friendly_to_count(),
            "played_tonight": progress.played_on(evening_of(now())),
        }

    def fixture(self, fixture: Fixture) -> Json:
        progress, outcome = self._progress, self._progress.outcomes(fixture)
        return {
            "id": fixture.id,
            "competition": self._competition.id,
            "round": fixture.round,
            "label": wording.round_name(progress, fixture),
            "knockout": fixture.knockout,
            "home": self._entrant(fixture.home),
            "away": self._entrant(fixture.away) if fixture.away else None,
            "best_of": progress.outcomes.best_of(fixture),
            "decision": outcome.decision,
            "winner": outcome.winner,
            "score": wording.shown_score(progress, fixture, outcome),
            "note": wording.result_note(fixture, outcome),
            "forfeit": fixture.forfeit,
            "elsewhere": fixture.elsewhere,
            "at_table": progress.at_table(fixture),
            "unfinished": outcome.unfinished.id if outcome.unfinished else None,
            "games": [_game(game, fixture) for game in outcome.games],
        }

    def fixture_in_full(self, fixture_id: str) -> Json:
        progress = self._progress
        fixture = organising.find_fixture(progress, fixture_id)
        outcome = progress.outcomes(fixture)
        friendlies = [] if outcome.decided else scoring.friendlies_for(self._club, progress, fixture)
        finished = (game for game in self._club.results.of_fixture(fixture.id) if game.winner is not None)
        return self.fixture(fixture) | {
            "surplus": [_game(game, fixture) for game in finished if game not in outcome.games],
            "friendlies": [{"id": game.id, "date": game.date, "text": _score_line(game)} for game in friendlies],
        }

    def _in_doubt(self) -> list[Fixture]:
        """Those that count a game with an open question."""
        games = [game for game in self._club.results.by_id.values() if game.questions]
        found = (self._competition.fixtures_by_id.get(game.assignment.fixture) for game in games if game.assignment)
        fixtures = dict.fromkeys(filter(None, found))
        return [one for one in fixtures if any(game.questions for game in self._progress.outcomes(one).games)]

    def _entrant(self, entrant_id: str) -> Json:
        return {"id": entrant_id, "name": self._names[entrant_id]}

    def _standing(self, place: int, row: Standing) -> Json:
        entrant = self._competition.entrant(row.entrant)
        return self._entrant(row.entrant) | {
            "place": place,
            "presence": entrant.presence,
            **{key: getattr(row, key) for key in NUMBERS},
            "placed_by": wording.TIE_BREAKS[row.placed_by] if row.placed_by and row.played else None,
            "tie_breaks": {wording.TIE_BREAKS[key]: value for key, value in row.tie_breaks.items()},
        }

    def _bracket(self) -> list[Json]:
        """A match whose entrants are not both known has those that are."""
        progress, rounds = self._progress, self._progress.knockout_rounds
        placed = {(fixture.round, fixture.slot): fixture for fixture in progress.knockout}

        def match(number: int, slot: int) -> Json:
            if (number, slot) in placed:
                return self.fixture(placed[number, slot])
            feeders = (placed.get((number - 1, 2 * slot + half)) for half in (0, 1))
            home, away = (progress.outcomes(feeder).winner if feeder else None for feeder in feeders)
            return {"id": None, "home": home and self._entrant(home), "away": away and self._entrant(away)}

        return [
            {
                "title": wording.knockout_round_name(progress, number),
                "matches": [match(number, slot) for slot in range(1 << (rounds - number))],
            }
            for number in range(1, rounds + 1)
        ]

    def _dispute(self) -> Json | None:
        if (dispute := self._progress.dispute) is None:
            return None
        known = self._competition.fixtures_by_id
        instead = (fixture for fixture in dispute.instead if fixture.id not in known and fixture.away)
        return {"key": dispute.key, "played": self._pairs(dispute.displaced), "instead": self._pairs(list(instead))}

    def _pairs(self, fixtures: Sequence[Fixture]) -> list[Json]:
        return [
            {"label": wording.round_name(self._progress, fixture), "names": [self._names[one] for one in fixture.pair]}
            for fixture in fixtures
        ]

    def _why_nobody_plays(self) -> str:
        progress, competition = self._progress, self._competition
        if progress.dispute:
            return "A correction has changed the knockout. The organiser must decide."
        if progress.finished:
            return ""
        if progress.busy:
            return "Waiting for a result from another table."
        if len(competition.having(Presence.PRESENT)) < 2:
            return "Waiting for players."
        if competition.rules.format is Format.LEAGUE and progress.open:
            return "Those who are here have no more matches this evening."
        needed = {entrant for fixture in progress.open for entrant in fixture.pair}
        away = [
            self._names[entrant] for entrant in competition.having(Presence.AWAY) if entrant in needed or not needed
        ]
        return f"Waiting for {', '.join(away[:CALLED_AHEAD])}{' and others' * (len(away) > CALLED_AHEAD)}."

    def _friendly_to_count(self) -> Json | None:
        """The game at the table, if it was begun from the table's own keys between two who are due to meet."""
        progress = self._progress
        game = self._club.results.by_id.get(self._club.archive.playing or "")
        if game is None or game.assignment or game.id in self._club.results.assignments or game.winner is None:
            return None
        if progress.competition.closed or game.date < progress.competition.date:
            return None
        ids = set(game.players())
        theirs = {one.id for one in self._competition.entrants if self._club.roster[one.players[0]].id in ids}
        due = (fixture for fixture in progress.open if fixture.home in theirs and fixture.away in theirs)
        fixture = next((one for one in due if scoring.first_entrant(self._club, progress, one, game)), None)
        return {"game": game.id, "fixture": fixture.id, "text": _score_line(game)} if fixture else None


def _game(game: GameResult, fixture: Fixture) -> Json:
    winner = "draw" if game.winner == TIED else "home" if game.winner == home_side(game, fixture) else "away"
    return {
        "id": game.id,
        "date": game.date,
        "scores": scoring.home_first(game, fixture),
        "winner": winner,
        "typed": game.typed,
        "swapped": home_side(game, fixture) == 1,
        "questions": game.questions,
    }


def _score_line(game: GameResult) -> str:
    sides = zip(game.sides, game.scores, strict=True)
    return ", ".join(f"{' & '.join(isolated(person.name) for person in side)} {score}" for side, score in sides)
