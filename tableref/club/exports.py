"""A competition's standings and results, as spreadsheets and as a page to print."""

from collections.abc import Iterator
from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined

from rules.engine import Json
from tableref.club import wording
from tableref.club.competition import Presence
from tableref.club.progress import Progress, evening_of, now
from tableref.club.roster import Roster
from tableref.club.scoring import home_first
from tableref.games.registry import load_game

STANDINGS_COLUMNS = (
    *("group", "place", "player", "played", "won", "drawn", "lost", "byes", "games_won", "games_lost"),
    *("scored", "conceded", "points", "placed_by", "note"),
)
RESULTS_COLUMNS = (
    *("round", "date", "home", "away", "home_games", "away_games", "home_scored", "away_scored"),
    *("winner", "note", "game_scores"),
)


def standings_rows(progress: Progress, roster: Roster) -> Iterator[Json]:
    names, gone = wording.entrant_names(progress.competition, roster), progress.competition.having(Presence.WITHDRAWN)
    for number, table in enumerate(progress.tables):
        for place, row in enumerate(table, 1):
            yield {
                "group": wording.group_name(progress, number),
                "place": place,
                "player": names[row.entrant],
                **{key: getattr(row, key) for key in STANDINGS_COLUMNS[3:-2]},
                "placed_by": wording.TIE_BREAKS[row.placed_by] if row.placed_by and row.played else "",
                "note": "winner" if row.entrant == progress.champion else "withdrawn" * (row.entrant in gone),
            }


def results_rows(progress: Progress, roster: Roster) -> Iterator[Json]:
    """Every fixture, with blanks for those still to play."""
    names = wording.entrant_names(progress.competition, roster)
    for fixture in progress.competition.fixtures:
        outcome = progress.outcomes(fixture)
        played = (outcome.decided and fixture.away) or outcome.games
        evening = evening_of(outcome.games[-1].date) if outcome.games else ""
        numbers = (*outcome.wins, *outcome.scores) if played else (None,) * 4
        yield {
            "round": wording.round_name(progress, fixture),
            "date": date.fromisoformat(evening) if evening else "",
            "home": names[fixture.home],
            "away": names.get(fixture.away or "", ""),
            **dict(zip(RESULTS_COLUMNS[4:8], numbers, strict=True)),
            "winner": names.get(outcome.winner or "", ""),
            "note": wording.result_note(fixture, outcome),
            "game_scores": "; ".join("{} to {}".format(*home_first(game, fixture)) for game in outcome.games),
        }


def printable_page(progress: Progress, roster: Roster) -> str:
    competition = progress.competition
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    return environment.get_template("competition.html").render(
        name=competition.name,
        about=f"{load_game(competition.rules.game).title} · {wording.FORMATS[competition.rules.format][0]}",
        date=now()[:10],
        champion=wording.entrant_names(competition, roster).get(progress.champion or ""),
        rules=" ".join(wording.stated_rules(competition)),
        standings=list(standings_rows(progress, roster)),
        results=list(results_rows(progress, roster)),
    )
