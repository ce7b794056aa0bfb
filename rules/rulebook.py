"""What all engines do alike: time moves on first, then the event goes to the rule for its type."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Generic, Protocol, TypeVar

from rules.engine import IllegalError, Json, Step, because, require
from rules.fields import Fields, plain

TICK = "tick"


class InProgress(Protocol):
    @property
    def now(self) -> Fraction: ...

    @property
    def over(self) -> bool: ...

    def view(self) -> Json: ...


Game = TypeVar("Game", bound=InProgress)


@dataclass(frozen=True)
class Rulebook(Generic[Game]):
    """An `Engine`, put together from a game's rules."""

    opening: Callable[[Fields], Game]
    pass_time: Callable[[Game, Fraction], Step[Game]]
    rules: Mapping[str, Callable[[Game, Fields], Step[Game]]]
    """By event type."""
    set_by_hand: Callable[[Game, Fields], Step[Game]]
    excuse: Callable[[Game], Game] | None = None
    """Switches off any penalty for slow play, until the next play. An event asks for it with `excused`."""

    def begin(self, options: Mapping[str, Any]) -> Game:
        return self.opening(Fields(options, "the options"))

    def apply(self, state: Game, event: Mapping[str, Any]) -> Step[Game]:
        fields = Fields(event, "an event")
        kind = fields.choice("type", (*self.rules, TICK))
        t = fields.number("t", state.now)
        if t < state.now:
            raise IllegalError(f"time cannot go backwards, from {plain(state.now)} s to {plain(t)} s")
        step = self.pass_time(self.excuse(state) if self.excuse and fields.flag("excused") else state, t)
        if kind == TICK:
            return step
        require(not step.state.over, "the game is over")
        return step.then(lambda game: self.rules[kind](game, fields))

    def adjust(self, state: Game, changes: Mapping[str, Any]) -> Step[Game]:
        fields = Fields(_completed(changes, state.view()), "an adjustment")
        return because("The game goes on from here.", state).then(lambda game: self.set_by_hand(game, fields))

    def view(self, state: Game) -> Json:
        return state.view()


def _completed(changes: object, shown: Json) -> object:
    """Unlike `start`, an adjustment may name one team alone, and leave a key blank."""
    if not isinstance(changes, Mapping):
        return changes
    return {
        key: {**shown[key], **value} if isinstance(value, Mapping) and isinstance(shown.get(key), dict) else value
        for key, value in changes.items()
        if value is not None
    }
