"""Carrom's box score, boards, runs and shot map."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from calibration.boards.models import PuckPoolBoard
from rules.carrom import Carrom
from rules.carrom.state import COLOURS, QUEEN, WHITE, Phase, Queen
from tableref.games.carrom.game import describe
from tableref.games.figures import Figure, ReportTable
from tableref.games.puckpool.shot_map import MappedShot, shot_map
from tableref.games.records import Appearance, Played, Record, Stat, Statistics, bars_by_player, both_sides

Play = Played[Carrom]
RUNS = ("1", "2", "3", "4", "5", "6", "7", "8", "9 or more")


@dataclass
class Visit:
    """One player's strikes, from taking the turn to losing it."""

    team: str
    seat: str
    strikes: list[Play] = field(default_factory=list)

    @property
    def run(self) -> int:
        return sum(map(_potted, self.strikes))


@dataclass
class BoardTally:
    visits: list[Visit] = field(default_factory=list)
    from_the_break: bool = False
    ending: Play | None = None

    @property
    def slam(self) -> str | None:
        """`white` or `black`, if the winners cleared their colour from all nine in their first visit."""
        if not (self.ending and self.from_the_break and self.visits and self.ending.after.last_board):
            return None
        winners, last = self.ending.after.last_board.winner, self.visits[-1]
        opening = last.strikes[0].before
        colour = opening.colour_of(winners) if opening.under_way else WHITE
        first_visit = [visit.team for visit in self.visits].count(winners) == 1 and last.team == winners
        cleared = last.strikes[-1] is self.ending and _potted(self.ending) >= self.ending.before.pieces.left[colour]
        return colour if first_visit and cleared else None


def boards(record: Record[Carrom]) -> list[BoardTally]:
    found = [BoardTally()]
    for play in _with_late_drops(record.plays):
        board, kind = found[-1], play.event["type"]
        if kind == "shot":
            seat = play.event["side"]
            board.from_the_break |= play.before.phase is not Phase.PLAY
            if not (play.before.strokes and board.visits and board.visits[-1].seat == seat):
                board.visits.append(Visit(play.before.team_at(seat), seat))
            board.visits[-1].strikes.append(play)
        if kind != "adjust" and (play.before.score, play.before.games) != (play.after.score, play.after.games):
            board.ending = play
        if board.ending or kind == "rerack":
            found.append(BoardTally())
    return [board for board in found if board.visits or board.ending]


def count(record: Record[Carrom], team: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for board in boards(record):
        for visit in (visit for visit in board.visits if visit.team == team):
            counts["visits"] += 1
            for strike in visit.strikes:
                counts.update(_strike_counts(strike, ends_board=strike is board.ending))
        if board.ending and (result := board.ending.after.last_board) and result.winner == team:
            counts.update({"boards": 1, "points": result.points} | ({f"{board.slam}_slams": 1} if board.slam else {}))
    fouls = (play for play in record.plays if play.event["type"] == "foul")
    counts["fouls"] += sum(play.before.team_at(play.event["side"]) == team for play in fouls)
    return counts


def of_game(record: Record[Carrom]) -> list[Figure]:
    appearances = both_sides(record)
    return [*_board_table(record), *_runs(appearances), *(drawing for one in appearances for drawing in _map([one]))]


def of_player(appearances: Sequence[Appearance[Carrom]]) -> list[Figure]:
    return [*_runs(appearances), *_map(appearances)]


def _with_late_drops(plays: Sequence[Play]) -> list[Play]:
    """Each late drop folded into its strike."""
    folded: list[Play] = []
    for play in (play for play in plays if play.event["type"] != "tick"):
        if play.event["type"] == "late-drop" and folded:
            strike = folded.pop()
            sunk = [*strike.event.get("sunk", ()), *play.event["sunk"]]
            play = replace(strike, event=strike.event | {"sunk": sunk}, after=play.after)
        folded.append(play)
    return folded


def _own(strike: Play) -> str:
    return strike.before.colour_at(strike.event["side"]) if strike.before.under_way else WHITE


def _potted(strike: Play) -> int:
    """The shooter's own pieces that went down at no cost."""
    return 0 if strike.after.last_fouls else int(strike.event.get("sunk", ()).count(_own(strike)))


def _strike_counts(strike: Play, ends_board: bool) -> dict[str, int]:
    own, queen, result = _own(strike), strike.before.pieces.queen, strike.after.last_board
    taken = QUEEN in strike.event.get("sunk", ())
    won = ends_board and result is not None and result.winner == strike.before.team_at(strike.event["side"])
    covered = (taken or queen is Queen.PENDING) and (won or strike.after.pieces.queen == own)
    return {
        "strikes": 1,
        "pots": _potted(strike),
        "queens_taken": taken,
        "queens_covered": covered,
        "fouls": bool(strike.after.last_fouls),
    }


def _board_table(record: Record[Carrom]) -> Iterator[ReportTable]:
    rows = []
    for board in boards(record):
        if board.ending and (result := board.ending.after.last_board):
            was = board.ending.before
            white = record.side(was.team_playing(WHITE)).label if was.under_way else None
            strikes = sum(len(visit.strikes) for visit in board.visits)
            longest = max((visit.run for visit in board.visits), default=0)
            slam = f"{board.slam.title()} slam" if board.slam in COLOURS else ""
            winners = record.side(result.winner).label
            rows.append((f"{was.game_number}.{was.board}", white, winners, result.points, strikes, longest, slam))
    if rows:
        columns = ("Game.board", "Broke", "Won by", "Points", "Strikes", "Longest run", "Slam")
        yield ReportTable("Boards", columns, tuple(rows), "A slam is a board cleared in the winner's first visit.")


def _visits(record: Record[Carrom], team: str) -> list[Visit]:
    return [visit for board in boards(record) for visit in board.visits if visit.team == team]


def _runs(appearances: Sequence[Appearance[Carrom]]) -> Sequence[Figure]:
    def runs(record: Record[Carrom], team: str) -> list[str]:
        return [RUNS[min(visit.run, len(RUNS)) - 1] for visit in _visits(record, team) if visit.run]

    return bars_by_player("Runs: pieces pocketed in one visit", appearances, RUNS, runs)


def _map(appearances: Sequence[Appearance[Carrom]]) -> Sequence[Figure]:
    shots = [
        MappedShot(strike, record.board, _outcome(strike), describe(strike.event))
        for record, side in appearances
        if isinstance(record.board, PuckPoolBoard)
        for visit in _visits(record, side.key)
        for strike in visit.strikes
    ]
    return shot_map(appearances[0][1].label, shots) if shots else []


def _outcome(strike: Play) -> str:
    potted = _potted(strike) or QUEEN in strike.event.get("sunk", ())
    return "Foul" if strike.after.last_fouls else "Pot" if potted else "No pot"


STATISTICS = Statistics(
    stats=(
        Stat("boards", "Boards won"),
        Stat("points", "Points"),
        Stat("strikes", "Strikes"),
        Stat("pots", "Own pieces pocketed"),
        Stat("pots_per_strike", "Pots per strike", ("pots", "strikes"), percent=True),
        Stat("average_run", "Average run", ("pots", "visits")),
        Stat("white_slams", "White slams"),
        Stat("black_slams", "Black slams"),
        Stat("queens_taken", "Queens taken"),
        Stat("queens_covered", "Queens covered"),
        Stat("fouls", "Fouls"),
    ),
    count=count,
    of_game=of_game,
    of_player=of_player,
)
