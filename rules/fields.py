"""Reading options and events, which arrive as JSON that anyone may have typed."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeGuard, TypeVar

from rules.engine import MalformedError
from rules.teams import PerTeam

Value = TypeVar("Value")

REQUIRED: Any = object()
LONGEST_QUOTE = 40


class Fields:
    """One JSON object. Each reader returns a checked value, or raises `MalformedError` naming the field."""

    def __init__(self, values: object, name: str, prefix: str = "") -> None:
        if not isinstance(values, Mapping):
            raise MalformedError(f"{name} must be an object, not {_quoted(values)}")
        self._values = values
        self._name = name
        self._prefix = prefix

    def has(self, *keys: str) -> bool:
        """Whether any of these is given. A null is not."""
        return any(self._values.get(key) is not None for key in keys)

    def only(self, *keys: str) -> "Fields":
        for key in self._values:
            if key not in keys:
                raise MalformedError(f"unknown key {_quoted(key)} in {self._name}; the keys are {', '.join(keys)}")
        return self

    def choice(self, key: str, choices: Iterable[Value], default: Value = REQUIRED) -> Value:
        return self._pick(key, self._value(key, default), tuple(choices))

    def choices(self, key: str, choices: Iterable[Value], default: tuple[Value, ...] = ()) -> tuple[Value, ...]:
        values, allowed = self._value(key, default), tuple(choices)
        if not isinstance(values, list | tuple):
            raise self.refusal(key, "a list", values)
        return tuple(self._pick(key, value, allowed) for value in values)

    def flag(self, key: str, default: bool = False) -> bool:
        value = self._value(key, default)
        if not isinstance(value, bool):
            raise self.refusal(key, "true or false", value)
        return value

    def whole(self, key: str, default: int = REQUIRED, low: int | None = None, high: int | None = None) -> int:
        value = self._value(key, default)
        if not is_number(value) or value != int(value) or not _within(value, low, high):
            raise self.refusal(key, f"a whole number{_limits(low, high)}", value)
        return int(value)

    def number(
        self, key: str, default: Fraction | int = REQUIRED, low: int | None = None, high: Fraction | None = None
    ) -> Fraction:
        """The decimal exactly as it was written, so that no sum of times or yards is ever rounded."""
        value = self._value(key, default)
        if not is_number(value) or not _within(exact := _exact(value), low, high):
            raise self.refusal(key, f"a number{_limits(low, high)}", value)
        return exact

    def positive(self, key: str, default: Fraction | int = REQUIRED) -> Fraction:
        value = self.number(key, default)
        if value <= 0:
            raise self.refusal(key, "a number above 0", plain(value))
        return value

    def nested(self, key: str) -> "Fields":
        return Fields(self._value(key, REQUIRED), self._prefix + key, f"{self._prefix}{key}.")

    def per_team(self, key: str, default: PerTeam[Value], read: Callable[["Fields", str], Value]) -> PerTeam[Value]:
        if key not in self._values:
            return default
        fields = self.nested(key).only(*default.teams)
        first, second = default.teams
        return PerTeam(default.teams, (read(fields, first), read(fields, second)))

    def counts(self, key: str, default: PerTeam[int], high: int | None = None) -> PerTeam[int]:
        return self.per_team(key, default, lambda fields, team: fields.whole(team, low=0, high=high))

    def refusal(self, key: str, wanted: str, value: object) -> MalformedError:
        return MalformedError(f"{self._prefix}{key} must be {wanted}, not {_quoted(value)}")

    def _value(self, key: str, default: Any) -> Any:
        value = self._values.get(key, default)
        if value is REQUIRED:
            raise MalformedError(f"{self._prefix}{key} is missing")
        return value

    def _pick(self, key: str, value: object, choices: tuple[Value, ...]) -> Value:
        # Python holds that True == 1, and JSON does not.
        if isinstance(value, bool) or value not in choices:
            listed = ", ".join("null" if choice is None else str(choice) for choice in choices)
            raise self.refusal(key, f"one of {listed}", value)
        return choices[choices.index(value)]


def _exact(number: float | Fraction) -> Fraction:
    return Fraction(Decimal(str(number))) if isinstance(number, float) else Fraction(number)


def plain(number: Fraction) -> int | float:
    """An exact number as JSON has it."""
    return int(number) if number.denominator == 1 else float(number)


def is_number(value: object) -> TypeGuard[float]:
    """JSON's true is no number, and neither are NaN and the infinities, which fail the comparison."""
    if isinstance(value, bool) or not isinstance(value, int | float | Fraction):
        return False
    return -sys.float_info.max <= value <= sys.float_info.max


def _within(value: Fraction | float, low: int | None, high: Fraction | int | None) -> bool:
    return (low is None or value >= low) and (high is None or value <= high)


def _limits(low: int | None, high: Fraction | int | None) -> str:
    if high is not None:
        return f" from {low} to {plain(Fraction(high))}"
    return "" if low is None else f", {low} or more"


def _quoted(value: object) -> str:
    try:
        text = json.dumps(value)
    except (TypeError, ValueError, RecursionError):
        return f"this {type(value).__name__}"
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}..."
