"""Building a keypad. A game lists all its keys, and its engine says which of them are legal now."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from rules.engine import Engine, Json, RuleError, State
from rules.teams import PerTeam
from tableref.games.descriptor import Action
from tableref.games.options import Kind, Option

FIRST = object()


def pressed(action: Action, values: Mapping[str, Any] | None = None) -> Json:
    """The event that a key enters. An input that is not given takes its default, and a blank one is left out."""
    event = deepcopy(action.event)
    for option in action.inputs:
        value = (values or {}).get(option.key, option.default)
        if value is not None:
            *parents, last = option.key.split(".")
            place = event
            for parent in parents:
                place = place.setdefault(parent, {})
            place[last] = value
    return event


def legal(engine: Engine[State], state: State, actions: Iterable[Action]) -> list[Action]:
    return [action for action in actions if _accepts(engine, state, pressed(action))]


def number(key: str, label: str, default: float | None) -> Option:
    return Option(key, "", Kind.NUMBER, default, label=label)


def flag(key: str, label: str, default: bool = False) -> Option:
    return Option(key, "", Kind.FLAG, default, label=label)


def one_of(key: str, label: str, choices: Iterable[Any], default: Any = FIRST) -> Option:
    listed = tuple(choices)
    return Option(key, "", Kind.CHOICE, listed[0] if default is FIRST else default, listed, label)


def listing(key: str, label: str, items: Iterable[str], default: Iterable[str] = ()) -> Option:
    return Option(key, f"Any of {', '.join(items)}, with commas between", Kind.LIST, list(default), label=label)


def team_numbers(key: str, label: str, values: PerTeam[int]) -> list[Option]:
    return [number(f"{key}.{team}", f"{team.title()} {label}", values[team]) for team in values.teams]


def _accepts(engine: Engine[State], state: State, event: Json) -> bool:
    try:
        engine.apply(state, event)
    except RuleError:
        return False
    return True
