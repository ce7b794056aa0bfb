"""Reading the rest of a game again after a correction, changing no more than the correction forces."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rules.engine import Json, RuleError
from tableref.games.descriptor import Game
from tableref.games.referee import Referee
from tableref.match.draft import Draft, substance
from tableref.match.history import Call, GameHistory
from tableref.match.ledger import Entry
from tableref.match.lines import LogError
from tableref.match.position import Position
from tableref.match.verdicts import Ruling, read_observation, rule


class Rereading:
    """A return slide looks just like a play, so overturning a fumble changes which of the later slides count.

    Each later observation that no person has settled is ruled on again. Each later call whose meaning changes is
    marked. A wait that only the correction has made too long is excused.
    """

    def __init__(self, old: GameHistory, draft: Draft, referee: Callable[[], Referee[Any]]) -> None:
        self._old, self._draft, self._referee = old, draft, referee
        self._new = draft.history()
        self._touched = {self._new.ledger[line.body["id"]] for line in draft.lines}
        self._reread: list[str] = []
        self._excused: list[str] = []

    def write(self, *, undoing: bool) -> None:
        """An undo brings back the marks that there were, and adds none to the calls that it leaves as they were."""
        entries, ruled_again = self._new.ledger.entries, set[str | None]()
        first = next(place for place, entry in enumerate(entries) if entry in self._touched)
        at = self._new.position_before(entries[first])
        for entry in entries[first:]:
            if entry.type == "observation" and (after := self._rule_again(entry, at)):
                at = after
                ruled_again.add(entry.id)
            elif entry.is_event and not entry.void and entry.observation not in ruled_again:
                at = at.after(entry.event_after(at.t)) if undoing else self._play_again(entry, at)
        self._draft.note_effects(reread=self._reread, excused=self._excused)

    def _rule_again(self, entry: Entry, at: Position) -> Position | None:
        """The position after an observation's new events. None if its ruling stands."""
        if entry.void or entry.id not in self._old.ledger or self._new.ledger.settled(entry.id):
            return None
        was = self._old.position_before(self._old.ledger[entry.id])
        if was.state == at.state:
            return None
        was = was.excused() if self._is_excused(self._old, entry) else was
        excuse = self._is_excused(self._new, entry) or self._needs_excuse(entry, was, at)
        start = at.excused() if excuse else at
        ruling, earlier = self._ruling(entry, start), self._ruling(entry, was)
        if ruling is None or earlier is None or _gist(ruling) == _gist(earlier):
            return None
        names = self._draft.replace_ruling(self._new, entry, ruling.events, by_referee=True)
        self._replace_question(entry, ruling.question)
        self._excused += names[:1] if excuse else []
        for name, event in zip(names, ruling.events, strict=True):
            start = at = self._step(self._old.ledger.get(name), start, event)
        return at

    def _play_again(self, entry: Entry, at: Position) -> Position:
        old = self._old.ledger.get(entry.id)
        event = entry.event_after(at.t)
        if old is None or (was := self._old.position_before(old)).state == at.state:
            return at.after(event)
        if not entry.excused and self._needs_excuse(entry, was, at):
            self._excused.append(entry.id)
            at = at.excused()
        return at.after(event) if entry in self._touched or entry.keeps_time else self._step(old, at, event)

    def _step(self, old: Entry | None, at: Position, event: Json) -> Position:
        """Play an event, and mark it if it means something else than it did."""
        after, call = at.after(event), old and self._old.call_of(old)
        if call and self._means_else(call, at, after):
            self._reread.append(call.id)
        return after

    def _ruling(self, entry: Entry, at: Position) -> Ruling | None:
        proposed = types if isinstance(types := entry.body.get("proposed"), list) else ()
        referee, doubt = self._referee(), str(entry.body.get("doubt", ""))
        try:
            return rule(self._new.header.game, referee, at, read_observation(entry, referee), proposed, doubt)
        except (LogError, RuleError):
            return None  # Another program's observation: its events stay as they are.

    def _replace_question(self, observation: Entry, question: Json | None) -> None:
        asked = [entry for entry in self._new.ledger.group(observation.id) if entry.is_open_question]
        if [substance(entry.body) for entry in asked] != ([question] if question else []):
            for entry in asked:
                self._draft.write({"type": "void", "target": entry.id}, by_referee=True)
            if question:
                self._draft.write(question | {"observation": observation.id}, by_referee=True)

    def _needs_excuse(self, entry: Entry, was: Position, at: Position) -> bool:
        game, t = self._new.game, entry.t
        return t is not None and wait_is_penalised(game, at, t) and not wait_is_penalised(game, was, t)

    def _means_else(self, call: Call, before: Position, after: Position) -> bool:
        if (call.refused is None) != (after is not before):
            return True
        return _meaning(self._new.game, call.before, call.after) != _meaning(self._new.game, before.state, after.state)

    @staticmethod
    def _is_excused(history: GameHistory, observation: Entry) -> bool:
        return any(entry.excused and not entry.void for entry in history.ledger.group(observation.id))


def refund_dispute(old: GameHistory, draft: Draft) -> None:
    """If the draft rules on the latest call, withdraw the penalties for the time that has been spent on it since."""
    new = draft.history()
    touched = {new.ledger[line.body["id"]].id for line in draft.lines}
    penalties = []
    for call in reversed(old.calls):
        if not call.entry.keeps_time:
            break
        if call.id not in touched and wait_is_penalised(old.game, old.position_before(call.entry), call.t):
            penalties.append(call.id)
    else:
        return
    if call.id in touched and not old.game.scoreboard(old.state).over:
        for name in penalties:
            draft.write({"type": "void", "target": name})


def wait_is_penalised(game: Game[Any], at: Position, t: float) -> bool:
    excused = at.excused()
    if excused.state == at.state:
        return False
    charged, free = (replace(game.scoreboard(position.at(t).state), clocks=()) for position in (at, excused))
    return charged != free


def _meaning(game: Game[Any], before: Any, after: Any) -> list[tuple[bool, bool, int]]:
    """For each side: whether the turn was theirs, whether the next one is, and what they scored."""
    sides = zip(game.scoreboard(before).sides, game.scoreboard(after).sides, strict=True)
    return [(was.active, now.active, now.score - was.score) for was, now in sides]


def _gist(ruling: Ruling) -> tuple[list[Json], Json | None]:
    return [substance(event) for event in ruling.events], ruling.question
