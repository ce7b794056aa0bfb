"""Choosing the plays for a film, and finding the pictures of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from common.errors import InputError
from tableref.analysis.exhibits import Exhibits, is_filmed, is_recorded
from tableref.evidence.replays import FilmedPlay
from tableref.highlights.plays import CalledPlay, Merit, plays
from tableref.match.match import Match
from tableref.match.recordings import find_recording, still_path
from tableref.review.stepping import Stepper
from vision.sources.frame import Frame
from vision.sources.opening import open_source
from vision.sources.videos import Video

STILL_S = 3.0
"""For a play that has only a still, or only words."""


class LoggedGame:
    """A log, read and left alone, with whatever pictures there are of it."""

    def __init__(self, log: Path, recording: Path | None = None) -> None:
        self.log, self.match = log, Match.read(log)
        self.history = self.match.history
        self.exhibits = Exhibits(self.match)
        self.video: Video | None = None
        self.problem = ""
        """Why there is no recording."""
        described = self.match.header.recording
        try:
            path = find_recording(described, log, recording)
            source = open_source(path, described.get("slowdown"), described.get("chapters", ()))
            self.video = source if isinstance(source, Video) else None
        except InputError as error:
            if recording:
                raise
            self.problem = str(error)

    @cached_property
    def scenes(self) -> list["FilmScene"]:
        return [self.scene(play) for play in plays(self.history)]

    def scene(self, play: CalledPlay) -> "FilmScene":
        seen, filmed = play.observation, None
        if seen is None:
            return FilmScene(self, play)
        if (
            self.video
            and is_filmed(seen)
            and self.exhibits.can_measure
            and is_recorded(self.video, seen.body["frame_t"])
        ):
            filmed = self.exhibits.filmed_play(seen)
        still = still_path(self.log.parent, seen.id)
        return FilmScene(self, play, filmed, still if still and still.is_file() else None)


class RecordedFootage:
    """A recording, in the pixels that its game was measured in."""

    def __init__(self, video: Video, exhibits: Exhibits) -> None:
        self._video, self._exhibits, self._stepper = video, exhibits, Stepper(video)
        self.times = video.times

    def frame(self, index: int) -> Frame:
        return self._exhibits.as_measured(self._video, self._stepper.frame(index))


@dataclass(frozen=True)
class FilmScene:
    game: LoggedGame
    play: CalledPlay
    filmed: FilmedPlay | None = None
    still: Path | None = None
    closely: bool = False
    """In slow motion, closing in at the end."""

    @property
    def seconds(self) -> float:
        return self.filmed.seconds(self.closely)[1] if self.filmed else STILL_S

    def at_its_best(self) -> "FilmScene":
        """A plain score is shown at its own speed, unless a line decided it."""
        has_margin = self.filmed is not None and any(view.shapes for view in self.filmed.deciding)
        disputed = bool(self.play.merits.keys() & {Merit.CLOSE, Merit.OVERTURNED})
        return replace(self, closely=disputed or (has_margin and bool(self.play.merits)))


def every_play(games: Sequence[LoggedGame]) -> list[FilmScene]:
    return [scene for game in games for scene in game.scenes if scene.play.observation or scene.play.merits]


def best_plays(games: Sequence[LoggedGame], least_s: float, most_s: float) -> list[FilmScene]:
    """The weightiest that fit, in the order of play. Ordinary plays make up the length of a quiet game's film."""
    scenes = every_play(games)
    ranked = sorted(range(len(scenes)), key=lambda n: (scenes[n].play.weight, bool(scenes[n].filmed), n), reverse=True)
    chosen: dict[int, FilmScene] = {}
    left_s = most_s
    for number in ranked:
        scene = scenes[number]
        if not scene.play.merits and most_s - left_s >= least_s:
            break
        if fitting := next((cut for cut in (scene.at_its_best(), scene) if cut.seconds <= left_s), None):
            chosen[number], left_s = fitting, left_s - fitting.seconds
    return [chosen[number] for number in sorted(chosen)]
