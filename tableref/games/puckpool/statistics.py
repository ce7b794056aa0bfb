"""PuckPool's box score, shot map and fouls."""

from collections import Counter
from collections.abc import Sequence

from calibration.boards.models import PuckPoolBoard
from rules.puckpool import PuckPool
from rules.puckpool.fouls import FOULS
from rules.puckpool.state import KINDS
from tableref.games.figures import Drawing, Figure
from tableref.games.puckpool.game import describe
from tableref.games.puckpool.shot_map import MappedShot, shot_map
from tableref.games.records import Appearance, Played, Record, Stat, Statistics, bars_by_player, both_sides


def count(record: Record[PuckPool], team: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for play in _by(record, team, "shot", "foul"):
        counts["fouls"] += bool(play.after.last_fouls)
    for shot in _by(record, team, "shot"):
        fair = not shot.after.last_fouls
        counts["shots"] += 1
        counts["pots"] += _outcome(shot) == "Pot"
        counts["pucks_sunk"] += fair * sum(kind in KINDS for kind in shot.event.get("sunk", ()))
        counts["misses"] += shot.event["first_contact"] is None
    return counts


def of_game(record: Record[PuckPool]) -> list[Figure]:
    appearances = both_sides(record)
    return [*(drawing for one in appearances for drawing in _shot_map([one])), *_fouls(appearances)]


def of_player(appearances: Sequence[Appearance[PuckPool]]) -> list[Figure]:
    return [*_shot_map(appearances), *_fouls(appearances)]


def _by(record: Record[PuckPool], team: str, *types: str) -> list[Played[PuckPool]]:
    plays = (play for play in record.plays if play.event["type"] in types)
    return [play for play in plays if play.before.team_of(play.event["side"]) == team]


def _outcome(shot: Played[PuckPool]) -> str:
    return "Foul" if shot.after.last_fouls else "Pot" if shot.event.get("sunk") else "No pot"


def _fouls(appearances: Sequence[Appearance[PuckPool]]) -> Sequence[Figure]:
    names = {foul: foul.replace("-", " ").capitalize() for foul in FOULS}

    def committed(record: Record[PuckPool], team: str) -> list[str]:
        return [names[foul] for play in _by(record, team, "shot", "foul") for foul in play.after.last_fouls]

    return bars_by_player("Fouls", appearances, list(names.values()), committed)


def _shot_map(appearances: Sequence[Appearance[PuckPool]]) -> list[Drawing]:
    shots = [
        MappedShot(shot, record.board, _outcome(shot), describe(shot.event))
        for record, side in appearances
        if isinstance(record.board, PuckPoolBoard)
        for shot in _by(record, side.key, "shot")
    ]
    return shot_map(appearances[0][1].label, shots) if shots else []


STATISTICS = Statistics(
    stats=(
        Stat("shots", "Shots"),
        Stat("pots", "Fair pots"),
        Stat("pot_percent", "Pot rate", ("pots", "shots"), percent=True),
        Stat("pucks_sunk", "Pucks sunk fairly"),
        Stat("misses", "Touched nothing"),
        Stat("fouls", "Fouls"),
    ),
    count=count,
    of_game=of_game,
    of_player=of_player,
)
