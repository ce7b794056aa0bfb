"""The game's time, which is the source's less every stoppage."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GameClock:
    behind_s: float = 0.0
    """How far the game's time lay behind the source's when the clock last started."""
    stopped_at: float | None = None

    def read(self, source_t: float) -> float:
        t = max(0.0, source_t - self.behind_s)
        return t if self.stopped_at is None else min(t, self.stopped_at)

    def stopped(self, source_t: float) -> "GameClock":
        return GameClock(self.behind_s, self.read(source_t))

    def started(self, source_t: float) -> "GameClock":
        return self if self.stopped_at is None else GameClock(source_t - self.stopped_at)

    def set_to(self, t: float, source_t: float) -> "GameClock":
        return GameClock(source_t - t, None if self.stopped_at is None else t)
