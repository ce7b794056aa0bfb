"""What every game's engine offers, and how it refuses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

Json = dict[str, Any]
State = TypeVar("State")


class RuleError(ValueError):
    """The rules refuse an option or an event. The message is for the players."""


class MalformedError(RuleError):
    """An option, event type or field that no state could accept."""


class IllegalError(RuleError):
    """A well-formed event that is not allowed now."""


@dataclass(frozen=True)
class Step(Generic[State]):
    """The state after an event, and why, in the players' words."""

    state: State
    reasons: tuple[str, ...] = ()

    def then(self, rule: Callable[[State], "Step[State]"]) -> "Step[State]":
        """Follow this step with another, keeping the reasons of both."""
        following = rule(self.state)
        return Step(following.state, self.reasons + following.reasons)


def because(reason: str, state: State) -> Step[State]:
    return Step(state, (reason,))


def require(allowed: bool, otherwise: str) -> None:
    if not allowed:
        raise IllegalError(otherwise)


class Engine(Protocol[State]):
    """A game's rules. States are immutable, so any of them can be kept and resumed from."""

    def begin(self, options: Mapping[str, Any]) -> State:
        """The opening state."""

    def apply(self, state: State, event: Mapping[str, Any]) -> Step[State]:
        """Advance time to the event's `t` (by default the previous one), then judge it."""

    def adjust(self, state: State, changes: Mapping[str, Any]) -> Step[State]:
        """Set score, possession or position by hand. The keys are those of the `start` option."""

    def view(self, state: State) -> Json:
        """The state as `replay --json` prints it."""
