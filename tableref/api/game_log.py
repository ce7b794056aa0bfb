"""Correcting a game from a program."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tableref.api.results import CallRecord, GameRecord, QuestionRecord, game_record
from tableref.match.commands import Amend, Answer, Command, Insert, Undo, Void
from tableref.match.match import PLAYER, Match


@dataclass(frozen=True)
class GameLog:
    """A game's log, corrected in the name of `by`. Each correction is on the disk when it returns the game as it then
    stands. With `preview`, nothing is written."""

    path: str | Path
    by: str = PLAYER

    def amend(
        self, call: CallRecord | str, event: Mapping[str, Any], *, note: str = "", preview: bool = False
    ) -> GameRecord:
        return self._do(Amend(_id(call), dict(event)), note, preview)

    def void(self, call: CallRecord | str, *, note: str = "", preview: bool = False) -> GameRecord:
        return self._do(Void(_id(call)), note, preview)

    def insert(
        self, after: CallRecord | str | None, event: Mapping[str, Any], *, note: str = "", preview: bool = False
    ) -> GameRecord:
        """After None is at the start of the game."""
        return self._do(Insert(None if after is None else _id(after), dict(event)), note, preview)

    def answer(
        self, question: QuestionRecord | str, choice: int, *, note: str = "", preview: bool = False
    ) -> GameRecord:
        """Choices count from 0."""
        return self._do(Answer(_id(question), choice), note, preview)

    def undo(self, *, preview: bool = False) -> GameRecord:
        return self._do(Undo(), "", preview)

    def _do(self, command: Command, note: str, preview: bool) -> GameRecord:
        with (Match.read if preview else Match.open)(Path(self.path)) as match:
            match.do(command, by=self.by, note=note)
            return game_record(match.history, match.warnings)


def _id(named: CallRecord | QuestionRecord | str) -> str:
    return named if isinstance(named, str) else named.id
