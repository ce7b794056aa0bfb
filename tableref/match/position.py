"""A game's state at one time, and stepping it on."""

from dataclasses import dataclass
from typing import Any

from rules.engine import Engine, Json, MalformedError, RuleError, Step

NOT_SET_BY_HAND = (
    *("type", "t", "id", "by", "note", "request", "observation", "continued"),
    *("assumed", "refused", "close", "rests_on", "reread", "excused"),
)
"""The keys of an `adjust` that are not changes, where it has no `set`."""


@dataclass(frozen=True)
class Position:
    """A state, and the time that it has reached."""

    engine: Engine[Any]
    state: Any
    t: float = 0.0

    def step(self, event: Json) -> tuple["Position", tuple[str, ...]]:
        step = self._adjust(event) if event.get("type") == "adjust" else self.engine.apply(self.state, event)
        return Position(self.engine, step.state, self.t if event.get("t") is None else event["t"]), step.reasons

    def after(self, *events: Json) -> "Position":
        """After those of the events that the rules take."""
        position = self
        for event in events:
            try:
                position = position.step(event)[0]
            except RuleError:
                continue
        return position

    def at(self, t: float) -> "Position":
        """Later, with nothing having happened. An earlier time changes nothing."""
        return self.step({"type": "tick", "t": t})[0] if t > self.t else self

    def excused(self) -> "Position":
        """With no penalty to come for the time until the next play."""
        return self.step({"type": "tick", "excused": True})[0]

    def _adjust(self, event: Json) -> Step[Any]:
        changes = event.get("set", {key: value for key, value in event.items() if key not in NOT_SET_BY_HAND})
        if not isinstance(changes, dict):
            raise MalformedError("adjust needs `set`, an object of what to change")
        wait = {key: event[key] for key in ("t", "excused") if event.get(key) is not None}
        waited = self.engine.apply(self.state, {"type": "tick"} | wait)
        adjusted = self.engine.adjust(waited.state, changes)
        return Step(adjusted.state, waited.reasons + adjusted.reasons)
