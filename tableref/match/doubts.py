"""Which open questions the game rests on: those whose answers would leave it in different states."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.engine import Json
from tableref.match.ledger import Entry
from tableref.match.position import Position

FOLLOWED_EVENTS = 12
"""Histories that have not met after this many events are taken never to, which keeps a long game's cost linear."""


@dataclass
class _Rivals:
    """Where the game would be, had a question been answered otherwise than it stands."""

    question: Entry
    positions: list[Position]
    events_left: int = FOLLOWED_EVENTS


class Doubts:
    def __init__(self) -> None:
        self.questions: list[Entry] = []
        """Those that the present state rests on, oldest first."""
        self._followed: list[_Rivals] = []

    def ask(self, question: Entry, before: Position, now: Position) -> bool:
        """Take an open question, and say whether it matters. `before` lacks the events that an answer would replace."""
        answers = [question.answer(choice) for choice in range(len(question.choices))]
        if any(answers):
            rivals = _differing([before.after(*events) for events in answers], now)
            if not rivals:
                return False
            self._followed.append(_Rivals(question, rivals))
        # With no events to choose from, the camera cannot tell what happened, and it may have been anything.
        self.questions.append(question)
        return True

    def follow(self, entry: Entry, event: Json, now: Position) -> None:
        """Play an event in every rival history too. A question stops mattering when they have all met this one."""
        for rivals in self._followed:
            if entry.observation is None or entry.observation != rivals.question.observation:
                rivals.positions = [position.after(event) for position in rivals.positions]
            rivals.positions = _differing(rivals.positions, now)
            rivals.events_left -= 1
            if not rivals.positions:
                self.questions.remove(rivals.question)
        self._followed = [rivals for rivals in self._followed if rivals.positions and rivals.events_left]


def _differing(positions: Sequence[Position], now: Position) -> list[Position]:
    """One of each that is not the present one, with time itself left out of it."""
    t = max(now.t, *(position.t for position in positions))
    states, distinct = [now.at(t).state], []
    for position in positions:
        if (state := position.at(t).state) not in states:
            states.append(state)
            distinct.append(position)
    return distinct
