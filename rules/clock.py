"""A clock that counts down in exact seconds, so that ticks cannot change an outcome by rounding."""

from dataclasses import dataclass
from fractions import Fraction

from rules.engine import MalformedError
from rules.fields import Fields


@dataclass(frozen=True)
class Countdown:
    left: Fraction
    started: bool = False

    @property
    def expired(self) -> bool:
        return self.left == 0

    @property
    def running(self) -> bool:
        return self.started and not self.expired

    def start(self) -> "Countdown":
        return Countdown(self.left, started=True)

    def stop(self) -> "Countdown":
        return Countdown(self.left, started=False)

    def less(self, seconds: Fraction | int) -> "Countdown":
        return Countdown(max(Fraction(0), self.left - seconds), self.started)

    def after(self, seconds: Fraction) -> "Countdown":
        return self.less(seconds) if self.started else self

    def set_from(self, fields: Fields, full: Fraction) -> "Countdown":
        """As `start` or an adjustment leaves it."""
        return Countdown(fields.number("clock", self.left, low=0, high=full), self.started)


def require_time_left(start: Fields, key: str = "clock") -> None:
    if start.has(key) and start.number(key) == 0:
        raise MalformedError(f"start.{key} must be above 0: a game cannot resume with no time left")
