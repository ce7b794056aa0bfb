"""One log, read into all that a report says of it."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from calibration.boards.files import read_board, read_keys
from calibration.boards.models import Board
from common.errors import InputError
from rules.teams import TIE
from tableref.games.descriptor import Game, Side
from tableref.games.records import Played, Record
from tableref.games.registry import load_statistics, plugin
from tableref.games.seats import team_names
from tableref.match.header import Header
from tableref.match.history import Call, GameHistory, Position
from tableref.match.match import Match
from tableref.match.play_by_play import marks
from tableref.setup.catalogue import BOARDS
from vision.observation import Observation


@dataclass(frozen=True)
class Row:
    """A line of the play-by-play."""

    t: float
    situation: str
    call: str
    reasons: tuple[str, ...]
    marks: tuple[str, ...]
    scores: tuple[int, ...]
    scored: bool


@dataclass(frozen=True)
class Details:
    """The bulky part of a result: every play, with the states around it."""

    history: GameHistory
    record: Record[Any]

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return tuple(_rows(self.history))


@dataclass(frozen=True)
class Result:
    file: str
    date: date | None
    game: Game[Any]
    sides: tuple[Side, ...]
    opening_scores: tuple[int, ...]
    counts: dict[str, Counter[str]]
    """By side."""
    winner: str | None
    """A side's key or `TIE`; None if the game is unfinished."""
    open_questions: int
    details: Callable[[], Details]

    @property
    def record(self) -> Record[Any]:
        return self.details().record

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.details().rows

    def outcome(self, side: Side) -> str:
        return {None: "unfinished", TIE: "tied", side.key: "won"}.get(self.winner, "lost")

    def opponent(self, side: Side) -> Side:
        return next(other for other in self.sides if other.key != side.key)

    @property
    def verdict(self) -> str:
        winner = next((side for side in self.sides if side.key == self.winner), None)
        return f"{winner.label} won" if winner else "A tie" if self.winner == TIE else "Unfinished"


def read_result(match: Match, file: Path, hold: bool = True) -> Result:
    """Unless told to `hold` its details, the result reads them from the file again when they are wanted."""
    history, record = match.history, read_record(match, file)
    count, details = load_statistics(history.game.name).count, Details(history, record)
    return Result(
        file=file.name,
        date=_date(match.header),
        game=history.game,
        sides=record.sides,
        opening_scores=_scores(history, history.opening.state),
        counts={side.key: count(record, side.key) for side in record.sides},
        winner=history.game.scoreboard(history.state).winner,
        open_questions=len(history.questions),
        details=(lambda: details) if hold else partial(_read_again, file, file.stat().st_mtime_ns),
    )


def read_record(match: Match, file: Path) -> Record[Any]:
    history = match.history
    sides = _named(history.game.scoreboard(history.state).sides, match.header)
    plays = tuple(_played(match, call) for call in history.calls if not call.refused)
    return Record(sides, plays, history.state, _board(match.header, file))


@lru_cache(maxsize=4)
def _read_again(file: Path, modified_ns: int) -> Details:
    match = Match.read(file)
    return Details(match.history, read_record(match, file))


def _date(header: Header) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(str(header.written.get("date"))).date()
    return None


def _named(sides: tuple[Side, ...], header: Header) -> tuple[Side, ...]:
    given = team_names(header.game, header.options, header.names)
    names = [" ".join(given.get(side.key, "").split()) or side.label for side in sides]
    if len({name.casefold() for name in names}) < len(names):
        names = [f"{name} ({side.label})" for name, side in zip(names, sides, strict=True)]
    return tuple(replace(side, label=name) for side, name in zip(sides, names, strict=True))


def _played(match: Match, call: Call) -> Played[Any]:
    entry, before = call.entry, _when_made(match.history, call)
    return Played(call.t, entry.body, before, call.after, entry.original | entry.body, _seen(match, call), call.id)


def _when_made(history: GameHistory, call: Call) -> Any:
    return Position(history.game.engine, call.before).at(call.t).state


def _seen(match: Match, call: Call) -> Observation | None:
    """A damaged observation costs the report a diagram, not the game."""
    ledger, source = match.history.ledger, call.entry.observation
    with suppress(InputError):
        return match.observation(ledger[source]) if source is not None and source in ledger else None
    return None


def _rows(history: GameHistory) -> Iterator[Row]:
    for call in history.calls:
        if call.refused or not call.reasons:
            continue
        silent = call.entry.type in ("tick", "adjust")
        scores = _scores(history, call.after)
        yield Row(
            t=call.t,
            situation="" if silent else history.game.scoreboard(_when_made(history, call)).headline,
            call="" if silent else history.game.describe(call.entry.body),
            reasons=call.reasons,
            marks=tuple(marks(call)),
            scores=scores,
            scored=scores != _scores(history, call.before),
        )


def _scores(history: GameHistory, state: Any) -> tuple[int, ...]:
    return tuple(side.score for side in history.game.scoreboard(state).sides)


def _board(header: Header, file: Path) -> Board | None:
    if isinstance(keys := header.table.get("board"), dict):
        return read_board(keys, file)
    kind = plugin(header.game).board_kind
    return _built_in_board(kind) if kind and (BOARDS / kind).is_dir() else None


@cache
def _built_in_board(game: str) -> Board:
    return read_board(read_keys(BOARDS / game), game)
