"""Sharing a recording's observations out among the games that it shows."""

from dataclasses import replace

from tableref.match.header import Header
from tableref.match.match import Match
from tableref.pipeline import PipelineResult
from vision.conditioning.gaps import Gap

BREAK_S = 20.0
"""A pause this long, with no play in it, is the players getting ready for the next game."""
OVERRUN_S = 180.0
"""A recording shows no timeouts, so players may go on this long after its clock has run out."""


class Games:
    """The games so far. A play that comes after one game's end opens the next, and starts its clock."""

    def __init__(self, header: Header, split: bool = True) -> None:
        self.matches = [Match.create(header)]
        self._split = split
        self._seen: list[PipelineResult] = []
        """In the latest game."""
        self._gaps: list[Gap] = []
        self._followed_on = False
        """Whether the latest game began with no break after the one before."""

    @property
    def current(self) -> Match:
        return self.matches[-1]

    def observe(self, seen: PipelineResult) -> None:
        after_break = bool(self._seen) and seen.observation.began - self._seen[-1].observation.t >= BREAK_S
        if after_break:
            self.take_a_break()
        if self._split and self._has_ended(seen) and (fresh := self._opened_by(seen)):
            self.matches.append(fresh)
            self._seen, self._gaps = [], []
            self._followed_on = not (after_break or fresh.referee.opens_game(seen.observation))
        self.current.observe(seen.observation, extra=seen.extra, doubt=seen.doubt)
        self._seen.append(seen)

    def mark_gap(self, gap: Gap) -> None:
        if gap.ended > self.current.header.video_offset:
            self.current.mark_gap(gap.began, gap.ended)
            self._gaps.append(gap)

    def take_a_break(self) -> None:
        """Play has paused, or the video has ended. A short game straight after another was really the end of that."""
        if self._followed_on and self._seen[-1].observation.t - self.current.header.video_offset < OVERRUN_S:
            self.matches.pop()
            for late in self._seen:
                self.current.observe(late.observation, extra=late.extra, doubt=late.doubt)
            for gap in self._gaps:
                self.current.mark_gap(gap.began, gap.ended)
            self._followed_on = False

    def _has_ended(self, seen: PipelineResult) -> bool:
        history = self.current.history
        if history.calls and self.current.referee.opens_game(seen.observation):
            return True
        return history.game.scoreboard(history.now.at(seen.observation.began - history.header.video_offset).state).over

    def _opened_by(self, seen: PipelineResult) -> Match | None:
        header = self.matches[0].header
        options = {key: value for key, value in header.options.items() if key != "start"}
        fresh = Match.create(replace(header, options=options, video_offset=round(float(seen.observation.began), 3)))
        counts = fresh.observe(seen.observation, dry_run=True).calls
        return fresh if counts or fresh.referee.opens_game(seen.observation) else None
