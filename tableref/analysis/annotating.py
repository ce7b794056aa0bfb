"""A whole recording with the score and each call drawn on it."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import cv2

from calibration.camera.model import Camera
from common.arrays import Image
from common.shapes import Exhibit, Ink
from tableref.analysis.exhibits import Exhibits
from tableref.analysis.recording import Analysis, Progress
from tableref.evidence.drawing import INKS, WHITE, draw_shapes, tag, through
from tableref.match.history import Position
from tableref.match.match import Match
from tableref.match.play_by_play import clock_time, score_line
from tableref.pipeline import logged_camera
from vision.sources.frame import Frame, SourceError
from vision.stabilise.handheld import Stabiliser

MAX_SIDE_PX = 1920
SHOWN_S = 2.0
"""How long a call stays drawn."""


@dataclass(frozen=True)
class _Shown:
    t: float
    exhibit: Exhibit
    camera: Camera | None


class _Game:
    """One match, looked up by the recording's time."""

    def __init__(self, match: Match) -> None:
        self.history, self.offset_s = match.history, match.header.video_offset
        exhibits = Exhibits(match)
        self.shown = [
            _Shown(entry.body["t"], exhibits.exhibit(entry), logged_camera(entry, exhibits.table))
            for entry in exhibits.called()
        ]
        self.counted = [call for call in self.history.calls if not call.refused]
        self.settled_at = [self._when_seen(call.entry.observation, call.t) for call in self.counted]

    def draw(self, image: Image, video_t: float, scale: float) -> None:
        t, text_px = video_t - self.offset_s, max(12, min(image.shape[:2]) // 32)
        latest = bisect_right(self.shown, t, key=lambda shown: shown.t) - 1
        if latest >= 0 and t - (shown := self.shown[latest]).t < SHOWN_S:
            draw_shapes(image, shown.exhibit.shapes, through(shown.camera, scale), text_px * 2 // 3)
            ink = INKS[Ink.DOUBT if shown.exhibit.close else Ink.FOCUS]
            tag(image, shown.exhibit.title, (image.shape[1] / 2, len(image) - 2 * text_px), ink, text_px * 3 // 2)
        tag(image, self._scoreboard(t), (image.shape[1] / 2, text_px), WHITE, text_px)

    def _scoreboard(self, t: float) -> str:
        history, at = self.history, self.history.opening
        if done := bisect_right(self.settled_at, t):
            at = Position(at.engine, self.counted[done - 1].after, self.counted[done - 1].t)
        board = history.game.scoreboard(at.at(t).state)
        clocks = (clock_time(clock.seconds) for clock in board.clocks[:1])
        return "  |  ".join([score_line(board, history.header.names), *clocks, board.headline])

    def _when_seen(self, observation: str | None, t: float) -> float:
        """A play's event is timed at its start, but its result should not show before its end."""
        return max(t, float(self.history.ledger[observation].body["t"])) if observation else t


def annotated_frames(analysis: Analysis, progress: Progress | None = None) -> Iterator[Frame]:
    games = [_Game(match) for match in analysis.matches]
    scale = min(1.0, MAX_SIDE_PX / max(analysis.video.size))
    with suppress(SourceError):  # The analysis has reported the break already.
        for frame in _as_measured(analysis):
            image = cv2.resize(frame.bgr, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            next((game for game in reversed(games) if game.offset_s <= frame.t), games[0]).draw(image, frame.t, scale)
            yield Frame(image, frame.t, frame.index)
            if progress:
                progress(frame.t, analysis.video.stated_seconds)


def _as_measured(analysis: Analysis) -> Iterator[Frame]:
    """Each frame is laid from the one before, which is far quicker than laying it afresh."""
    video, exhibits = analysis.video, Exhibits(analysis.matches[-1])
    onto = exhibits.reference(video, video.times[-1])
    return video.frames() if onto is None else map(Stabiliser(onto, exhibits.table), video.frames())
