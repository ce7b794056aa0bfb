"""What the club writes in a game's header, and what it reads back from the whole log."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from calibration.boards.models import Board
from common.text import printable
from rules.engine import Json
from tableref.club.results import TIED, Assignment, GameResult, Person
from tableref.games.club_play import Landing
from tableref.games.records import Played, Record, Stat
from tableref.games.registry import load_statistics, plugin
from tableref.games.seats import seats_by_side
from tableref.match.header import Header
from tableref.match.match import Match
from tableref.report.results import read_record

HEADER_KEY = "club"
MOST_PLAYS_TRACED = 600
"""Finding the calls behind a figure counts the game again after each one, which grows with the square."""


class Ticket(BaseModel):
    """In the header, so that a game and the fixture that it counts for reach the disk together."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    assignment: Assignment
    order: float
    players: dict[str, list[tuple[str, str]]]
    """The id and name of each player in each seat."""
    handicapped: bool = False
    opening: Json = {}
    """What an `adjust` event must set before play: a head start."""

    @classmethod
    def of(cls, header: Header) -> "Ticket | None":
        with suppress(ValidationError):
            return cls.model_validate(header.extra.get(HEADER_KEY))
        return None


@dataclass(frozen=True)
class Digest:
    """All that the club keeps of a log."""

    result: GameResult
    landings: Sequence[Landing]
    board: Board | None


def digest(game_id: str, match: Match, log: Path) -> Digest:
    header, history = match.header, match.history
    record, ticket, club_play = read_record(match, log), Ticket.of(header), plugin(header.game).club()
    board, seats = history.game.scoreboard(history.state), seats_by_side(header.game, header.options)
    first, second = (tuple(_people(record, header, side, seats[side], ticket)) for side in seats)
    landings = list(club_play.landings(record))
    finals = [club_play.final_score(history.state, side.key) for side in board.sides]
    scores = [side.score if final is None else final for side, final in zip(board.sides, finals, strict=True)]
    date = _date(header)
    result = GameResult(
        id=game_id,
        game=header.game,
        date=date.isoformat(timespec="seconds") if date else "",
        order=ticket.order if ticket else date.timestamp() if date else 0.0,
        sides=(first, second),
        scores=(scores[0], scores[1]),
        winner=None if not board.over else list(seats).index(board.winner) if board.winner in seats else TIED,
        assignment=ticket.assignment if ticket else None,
        handicapped=bool(ticket and ticket.handicapped),
        begun=has_begun(match),
        questions=len(history.questions),
        mapped=bool(landings),
    )
    return Digest(result, landings, record.board)


def has_begun(match: Match) -> bool:
    return any(call.entry.type not in ("tick", "adjust") for call in match.history.calls)


def calls_behind(match: Match, log: Path, seat: str, stat: Stat) -> list[tuple[Played[Any], int]] | None:
    """The plays that moved one seat's figure, each with how far. None where the game is too long to tell."""
    header, record = match.header, read_record(match, log)
    if len(record.plays) > MOST_PLAYS_TRACED:
        return None
    side, seats = next(item for item in seats_by_side(header.game, header.options).items() if seat in item[1])
    count, key, moved = load_statistics(header.game).count, stat.ratio[0] if stat.ratio else stat.key, []
    if key not in plugin(header.game).club().pairs_counts:
        record = _own_part(record, header.game, seat, seats)
    before = count(replace(record, plays=(), last=match.history.opening.state), side)[key]
    for number, play in enumerate(record.plays, 1):
        after = count(replace(record, plays=record.plays[:number], last=play.after), side)[key]
        if after != before:
            moved.append((play, after - before))
        before = after
    return moved


def landings_by_seat(landings: Sequence[Landing]) -> dict[str, list[Json]]:
    by_seat = defaultdict(list)
    for landing in landings:
        by_seat[landing.seat].append(vars(landing) | {"at": [round(mm, 1) for mm in landing.at]})
    return by_seat


def _people(
    record: Record[Any], header: Header, side: str, seats: Sequence[str], ticket: Ticket | None
) -> Iterator[Person]:
    count = load_statistics(header.game).count
    together = count(record, side)
    for seat in seats:
        counted = dict(count(_own_part(record, header.game, seat, seats), side) if len(seats) > 1 else together)
        counted |= {key: together[key] for key in plugin(header.game).club().pairs_counts}
        counts = {key: int(value) for key, value in counted.items() if value}
        if ticket and seat in ticket.players:
            yield from (Person(seat, printable(name), player, counts) for player, name in ticket.players[seat])
        elif name := " ".join(printable(header.names.get(seat, "")).split()):
            yield Person(seat, name, None, counts)


def _own_part(record: Record[Any], game: str, seat: str, seats: Sequence[str]) -> Record[Any]:
    """Without the partner's plays."""
    seat_of = plugin(game).club().seat_of
    partners = set(seats) - {seat}
    return replace(record, plays=tuple(play for play in record.plays if seat_of(play) not in partners))


def _date(header: Header) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        date = datetime.fromisoformat(str(header.written.get("date")))
        return date if date.tzinfo else date.astimezone()
    return None
