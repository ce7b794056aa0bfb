"""Players, their pages and the ratings as JSON."""

from collections import Counter
from collections.abc import Sequence

from rules.engine import Json
from tableref.club import profile
from tableref.club.club import Club
from tableref.club.profile import Appearance
from tableref.club.ratings import SETTLED_GAMES, Rating
from tableref.club.results import Person
from tableref.club.roster import Player
from tableref.games.records import Stat
from tableref.games.registry import GAMES, load_game, load_statistics, plugin

OUTCOMES = ("won", "tied", "lost")
FORM_GAMES = 10
RATING_POINTS = 100
MAPPED_GAMES = 30
MOST_LANDINGS = 400


def player_view(player: Player) -> Json:
    return {"id": player.id, "name": player.name, "retired": player.retired}


def ratings_view(club: Club, game: str) -> list[Json]:
    """Best first, with those who have played too few games to tell after the rest."""
    histories = club.ratings(game).histories
    rated = [(player, history) for player in club.roster.players if (history := histories.get(player.id))]
    rated.sort(key=lambda pair: (len(pair[1]) < SETTLED_GAMES, -pair[1][-1].value))
    return [
        {"id": player.id, "name": player.name} | _rating(history) for player, history in rated if not player.retired
    ]


def finished(club: Club, player: Player, game: str) -> list[Appearance]:
    results = [one for one in club.results.of_player(player.id) if one.game == game and one.winner is not None]
    return profile.appearances(results, player.id)


def player_page(club: Club, player: Player, game: str | None) -> Json:
    """For one game: by default the one that they have played most."""
    counts = Counter(result.game for result in club.results.of_player(player.id) if result.winner is not None)
    games = [
        {"game": name, "title": load_game(name).title, "played": count}
        for name, count in counts.most_common()
        if name in GAMES
    ]
    page = player_view(player) | {
        "other_names": club.roster.other_names(player),
        "merged": [{"id": other.id, "name": other.name} for other in club.roster.merged_into(player)],
        "games": games,
    }
    chosen = game or next((name for name, _ in counts.most_common() if name in GAMES), None)
    return page | {"record": _record(club, player, chosen) if chosen else None}


def game_row(club: Club, played: Appearance, stat: Stat | None = None) -> Json:
    result = played.result
    competition = club.competitions.get(result.assignment.competition) if result.assignment else None
    return {
        "id": result.id,
        "date": result.date,
        "outcome": played.outcome,
        "scores": played.scores,
        "opponents": _names(club, played.opponents),
        "partners": _names(club, played.partners),
        "competition": competition.name if competition else None,
        "typed": result.typed,
        "swapped": played.side == 1,
        "handicapped": result.handicapped,
        "questions": result.questions,
        "value": stat.value(Counter(played.person.counts)) if stat else None,
    }


def _record(club: Club, player: Player, game: str) -> Json:
    played, stats, club_play = finished(club, player, game), load_statistics(game).stats, plugin(game).club()
    history, totals = club.ratings(game).histories.get(player.id, []), profile.totals(played)
    outcomes, by_id = Counter(one.outcome for one in played), {one.result.id: one for one in played}
    ranking = [row["id"] for row in ratings_view(club, game) if not row["provisional"]]
    mapped = {
        one.result.id: one.person.seat for one in [one for one in played if one.result.mapped][: -MAPPED_GAMES - 1 : -1]
    }
    return {
        "game": game,
        "title": load_game(game).title,
        "played": len(played),
        **{outcome: outcomes[outcome] for outcome in OUTCOMES},
        "rating": _rating(history) | {"rank": ranking.index(player.id) + 1 if player.id in ranking else None}
        if history
        else None,
        "ratings": [
            {"rating": round(one.value), "game": game_row(club, by_id[one.game_id])} for one in history[-RATING_POINTS:]
        ],
        "form": [game_row(club, one) for one in played[-FORM_GAMES:]],
        "head_to_head": _records(club, profile.head_to_head(played)),
        "partners": _records(club, profile.head_to_head(played, partners=True)),
        "bests": [
            {"label": best.label, "value": best.value, "percent": bool(best.stat and best.stat.percent)}
            | {"stat": best.stat and best.stat.key, "game": game_row(club, by_id[best.game_id], best.stat)}
            for best in profile.bests(played, [stat for stat in stats if stat.key in club_play.bests])
        ],
        "figures": [
            {"key": stat.key, "label": stat.label, "percent": stat.percent, "value": stat.value(totals)}
            for stat in (stats if totals else ())
        ],
        "maps": [
            {"title": club_play.landings_title, "outline": outline, "landings": landings[:MOST_LANDINGS]}
            for outline, landings in (club.index.landings(mapped) if mapped else ())
        ],
    }


def _rating(history: Sequence[Rating]) -> Json:
    before = history[-2] if len(history) > 1 else Rating()
    return {
        "rating": round(history[-1].value),
        "deviation": round(history[-1].deviation),
        "change": round(history[-1].value) - round(before.value),
        "games": len(history),
        "provisional": len(history) < SETTLED_GAMES,
    }


def _records(club: Club, records: dict[str, Counter[str]]) -> list[Json]:
    return [
        {"id": other, "name": club.roster[other].name} | {outcome: counts[outcome] for outcome in OUTCOMES}
        for other, counts in records.items()
    ]


def _names(club: Club, people: Sequence[Person]) -> list[str]:
    return [club.roster[person.player].name if person.player else person.name for person in people]
