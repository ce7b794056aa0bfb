"""Making a film: a game's highlights, an evening's, every play, or one call."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from pathlib import Path

import cv2
import numpy as np

from common.arrays import Image
from common.errors import InputError
from common.text import isolated
from tableref.evidence.drawing import letterboxed
from tableref.evidence.films import NOMINAL_RATE_HZ, write_film
from tableref.evidence.lettering import can_write
from tableref.evidence.replays import Replay
from tableref.highlights.cutting import FilmScene, LoggedGame, RecordedFootage, best_plays, every_play
from tableref.highlights.graphics import UPRIGHT, WIDE, Layout
from tableref.highlights.plays import CalledPlay
from tableref.match.play_by_play import caveat, clock_time, score_line
from tableref.match.recordings import usual_places
from vision.sources.frame import Frame, SourceError

SHORTEST_S, LONGEST_S = 10.0, 90.0
OPENING_S, CLOSING_S = 2.0, 3.0
MOST_RESULTS = 8
QUALITY = 25
"""A minute and a half of a table comes to a few megabytes, well within what messengers take."""


@dataclass(frozen=True)
class Film:
    games: Sequence[LoggedGame]
    scenes: Sequence[FilmScene]
    kicker: str = ""
    """What the opening card calls it. A clip has no cards."""
    closing_s: float = 0.0

    @classmethod
    def of_highlights(cls, games: Sequence[LoggedGame]) -> "Film":
        cards_s = OPENING_S + CLOSING_S
        scenes = best_plays(games, SHORTEST_S - cards_s, LONGEST_S - cards_s)
        return cls(
            games, scenes, "Highlights", max(CLOSING_S, SHORTEST_S - OPENING_S - sum(it.seconds for it in scenes))
        )

    @classmethod
    def of_every_play(cls, games: Sequence[LoggedGame]) -> "Film":
        return cls(games, every_play(games), "Every play", CLOSING_S)

    @classmethod
    def of_one_play(cls, game: LoggedGame, play: CalledPlay) -> "Film":
        return cls([game], [replace(game.scene(play), closely=True)])

    @property
    def seconds(self) -> float:
        return sum(scene.seconds for scene in self.scenes) + (OPENING_S + self.closing_s if self.kicker else 0)

    def warnings(self) -> Iterator[str]:
        for game in self.games:
            lost = [it for it in self.scenes if it.game is game and it.play.observation and not it.filmed]
            if game.problem:
                instead = "its stills" if any(it.still for it in lost) else "only captions"
                yield f"{game.problem}, so the film has {instead}"
            elif lost:
                yield f"{game.log}: the recording lacks the play at {', '.join(clock_time(it.play.t) for it in lost)}"
        for name in dict.fromkeys(name for game in self.games for name in game.history.names.values()):
            if not can_write(name):
                yield f"this computer has no font for some letters of {isolated(name)}; the Noto fonts have them"

    def save(self, path: Path, upright: bool = False, progress: Callable[[float, float], None] | None = None) -> None:
        if not self.scenes:
            raise InputError(f"{', '.join(str(game.log) for game in self.games)}: there is no play to show")
        self._check_free(path)

        def frames() -> Iterator[Frame]:
            seconds = self.seconds
            for number, picture in enumerate(self._pictures(UPRIGHT if upright else WIDE)):
                yield Frame(picture, number / NOMINAL_RATE_HZ)
                if progress:
                    progress(number / NOMINAL_RATE_HZ, seconds)

        write_film(path, frames(), QUALITY)

    def _check_free(self, path: Path) -> None:
        if path.suffix.lower() != ".mp4":
            raise InputError(f"{path}: a film's name must end in .mp4")
        recordings = [file for game in self.games if game.video for file in (game.video.path, *game.video.chapters)]
        recordings += [file for game in self.games for file in usual_places(game.match.header.recording, game.log)]
        if path.exists() and any(file.exists() and path.samefile(file) for file in recordings):
            raise InputError(f"{path}: that is the game's own recording; give the film another name")

    def _pictures(self, layout: Layout) -> Iterator[Image]:
        """A scene ends on the frame nearest to its planned end, so that rounding does not add up."""
        if self.kicker:
            yield from repeat(self._opening(layout), _frames(OPENING_S))
        planned_s = 0.0
        for scene in self.scenes:
            yield from _scene_pictures(scene, layout, _frames(planned_s + scene.seconds) - _frames(planned_s))
            planned_s += scene.seconds
        if self.kicker:
            yield from repeat(self._closing(layout), _frames(planned_s + self.closing_s) - _frames(planned_s))

    def _opening(self, layout: Layout) -> Image:
        history = self.games[0].history
        titles = ", ".join(dict.fromkeys(game.history.game.title for game in self.games))
        date = str(history.header.written.get("date", ""))[:10]
        sides = history.game.scoreboard(history.state).sides
        players = " v ".join(isolated(history.names.get(side.key, "")) or side.label for side in sides)
        return layout.card(
            layout.size, self.kicker, players if len(self.games) == 1 else f"{len(self.games)} games", [titles, date]
        )

    def _closing(self, layout: Layout) -> Image:
        histories = [game.history for game in self.games]
        boards = [history.game.scoreboard(history.state) for history in histories]
        if len(histories) == 1:
            history, board = histories[0], boards[0]
            doubts = [f"This rests on {caveat(history, history.rests_on)}."] if history.rests_on else []
            kicker = "Result" if board.over else "So far"
            return layout.card(layout.size, kicker, score_line(board, history.names), [board.headline, *doubts])
        rows = [
            score_line(board, history.names)
            + " (unfinished)" * (not board.over)
            + " (unsettled)" * bool(history.rests_on)
            for history, board in zip(histories, boards, strict=True)
        ]
        more = [f"and {len(rows) - MOST_RESULTS} earlier games"] if len(rows) > MOST_RESULTS else []
        return layout.card(layout.size, "The evening", "Results", [*rows[-MOST_RESULTS:], *more])


def _frames(seconds: float) -> int:
    return round(seconds * NOMINAL_RATE_HZ)


def _scene_pictures(scene: FilmScene, layout: Layout, count: int) -> Iterator[Image]:
    """The score and the call change when the play ends."""
    play, game, done = scene.play, scene.game, 0
    during = layout.score_band(play.before, game.history.names), layout.caption_band(None, _situation(play))
    measured = scene.filmed.exhibit.detail if scene.filmed and scene.closely else ""
    note = " ".join(filter(None, (play.caveat, play.reasons, measured)))
    after = layout.score_band(play.after, game.history.names), layout.caption_band(play, note)
    try:
        if scene.filmed and game.video:
            replay = Replay(scene.filmed, RecordedFootage(game.video, game.exhibits), layout.picture, scene.closely)
            shown, whole = None, layout.blank(0)
            while done < count:
                s = done / NOMINAL_RATE_HZ
                if (picture := replay.picture(s)) is not shown:
                    above, below = during if s < replay.play_s else after
                    shown, whole = picture, np.vstack([above, picture, below])
                yield whole
                done += 1
    except SourceError:  # The recording breaks off: the rest of the scene is its still, or its words.
        pass
    if done < count:
        yield from repeat(np.vstack([after[0], _still(scene, layout), after[1]]), count - done)


def _situation(play: CalledPlay) -> str:
    return f"{clock_time(play.t)} · {play.before.headline}"


def _still(scene: FilmScene, layout: Layout) -> Image:
    data = np.fromfile(scene.still, np.uint8) if scene.still else np.empty(0, np.uint8)
    if data.size and (image := cv2.imdecode(data, cv2.IMREAD_COLOR)) is not None:
        return letterboxed(image, layout.picture)
    return layout.card(layout.picture, clock_time(scene.play.t), scene.play.title, [scene.play.after.headline])
