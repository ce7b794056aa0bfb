"""Carrom at a club. Players change seats between games, and keep the name of the seat that they began in."""

from rules.carrom import Carrom
from tableref.games.carrom.game import describe
from tableref.games.club_play import ClubPlay, Landing
from tableref.games.puckpool.club import landing, outline
from tableref.games.puckpool.drills import drills
from tableref.games.records import Played, Record


def seat_of(play: Played[Carrom]) -> str | None:
    """A late drop belongs to the strike before it."""
    if play.event["type"] == "late-drop" and play.before.last_strike:
        before, strike = play.before.last_strike
        return before.player_at(strike.seat)
    return play.before.player_at(play.event["side"]) if "side" in play.event else None


def landings(record: Record[Carrom]) -> list[Landing]:
    return [found for play in record.plays for found in landing(play, record.board, seat_of(play), describe)]


def final_score(match: Carrom, team: str) -> int | None:
    """The scoreboard shows only the last game's points."""
    return match.games[team] if match.options.best_of > 1 else None


CLUB = ClubPlay(
    doubles={"sides": ["south", "east", "north", "west"]},
    seat_of=seat_of,
    pairs_counts=("boards", "points", "white_slams", "black_slams"),
    final_score=final_score,
    bests=("pots_per_strike", "queens_covered", "white_slams"),
    landings=landings,
    landings_title="The pieces that strikes hit first",
    outline=outline,
    drills=drills,
)
